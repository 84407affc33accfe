// Playwright cannot drive a stock Firefox, so this goes through WebDriver BiDi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { launch } from "puppeteer-core";
import { expect, getCliDigest, startStaticServer, test } from "./support.js";

/** On Linux, Firefox has WebGL only on a display. */
async function startDisplay() {
  if (process.platform !== "linux" || process.env.DISPLAY) return { env: process.env, stop() {} };
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [displayNumber] = await once(server.stdout, "data");
  return { env: { ...process.env, DISPLAY: `:${String(displayNumber).trim()}` }, stop: () => server.kill() };
}

test("Teach works in Firefox, with the same digest as under Node", async () => {
  test.skip(!process.env.UNFOG_FIREFOX, "No Firefox was found. Install it, or set UNFOG_FIREFOX.");
  const { url, close } = await startStaticServer();
  const { env, stop } = await startDisplay();
  const browser = await launch({
    env,
    headless: false,
    browser: "firefox",
    executablePath: process.env.UNFOG_FIREFOX,
    extraPrefsFirefox: { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 },
  });
  try {
    const page = await browser.newPage();
    const getText = (selector) => page.evaluate((css) => document.querySelector(css)?.textContent, selector);
    const waitUntilIdle = async (answerCount) => {
      await expect
        .poll(async () => (await getText("[role=alert]")) ?? getText("#status"))
        .toMatch(new RegExp(`^${answerCount} answers\\. Which`));
      await expect.poll(() => getText("#digest")).toMatch(/^[\da-f]{16}$/);
      await page.waitForSelector("button:enabled::-p-text(Left is better)");
    };
    await page.goto(`${url}#v=2&lab=teach&seed=3`);
    await waitUntilIdle(0);
    await page.keyboard.press("ArrowLeft");
    await waitUntilIdle(1);
    await page.click("button::-p-text(Right is better)");
    await waitUntilIdle(2);
    const digest = await getText("#digest");

    await page.reload();
    await waitUntilIdle(2);
    expect(await getText("#digest")).toBe(digest);
    expect(getCliDigest(await page.evaluate(() => location.hash))).toBe(digest);
  } finally {
    await browser.close();
    close();
    stop();
  }
});
