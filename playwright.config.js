import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  workers: 1, // software rendering takes every core
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    viewport: { width: 1100, height: 640 },
    // Software rendering of animated clips takes every core. Tests that need animation override this.
    reducedMotion: "reduce",
    launchOptions: {
      executablePath: process.env.UNFOG_CHROMIUM,
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    },
  },
});
