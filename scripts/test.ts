// Sets everything up and runs every test: GoogleTest as Wasm and natively, Node, then Chromium and Firefox.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildProduct } from "./product.ts";
import { findPython, installCondaPackage, installDebianPackage } from "./registries.ts";
import { findProgram, rootDirectory, runProgram, runScript } from "./shell.ts";
import { buildTargets } from "./toolchain.ts";

/** Returns the installed Chromium, or else Debian's. Otherwise installs Playwright's, which needs no path. */
function findChromium(): string | undefined {
  const findExecutable = () =>
    process.env.UNFOG_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
  if (!findExecutable() && !installDebianPackage("chromium"))
    runProgram("npx", ["playwright", "install", "chromium"]);
  return findExecutable();
}

/** Returns the installed Firefox, or else Debian's. On Linux it also needs an X display. */
function findFirefox(): string {
  const findExecutable = () => process.env.UNFOG_FIREFOX ?? findProgram("firefox-esr", "firefox");
  if (!findExecutable()) installDebianPackage("firefox-esr");
  if (!process.env.DISPLAY && !findProgram("Xvfb")) {
    for (const name of ["xvfb", "libgl1-mesa-dri", "libegl1"]) installDebianPackage(name);
  }
  return findExecutable() ?? "";
}

/** Returns GNU parallel (not moreutils' `parallel`): the one on PATH, or else conda-forge's. */
function findParallel(): string {
  if (String(spawnSync("parallel", ["--version"]).stdout).startsWith("GNU")) return "parallel";
  return join(installCondaPackage("parallel", "*"), "bin", "parallel");
}

await runScript(async () => {
  await buildProduct();
  buildTargets("wasm", ["unit_tests"]);
  runProgram("ctest", ["--preset", "wasm"]);
  buildTargets("native", ["unit_tests"]);
  runProgram("ctest", ["--preset", process.env.UNFOG_SLOW_TESTS ? "native" : "native-quick"]);
  process.env.UNFOG_PYTHON ??= findPython();
  process.env.UNFOG_PARALLEL ??= findParallel();
  const cliTestDirectory = join(rootDirectory, "tests", "cli");
  runProgram(process.execPath, [
    "--test",
    `--test-concurrency=${availableParallelism()}`,
    "--test-reporter=spec",
    ...readdirSync(cliTestDirectory)
      .filter((file) => file.endsWith(".test.js"))
      .map((file) => join(cliTestDirectory, file)),
  ]);
  process.env.UNFOG_FIREFOX = findFirefox();
  runProgram("npx", ["playwright", "test"], { env: { ...process.env, UNFOG_CHROMIUM: findChromium() } });
});
