// The service worker.
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "../cli/support.js";
import { answerWithKeys, expect, SIMULATOR_LINK, startStaticServer, test } from "./support.js";

test("the page works offline after the first visit", async ({ page }) => {
  const { url, close } = await startStaticServer();
  await page.goto(url + SIMULATOR_LINK);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  close();
  await page.reload();
  await answerWithKeys(page, 0, "ArrowLeft");
});

/** Converts a copy of dist/ to another release, in which every asset has a new name. */
function convertToNextRelease(directory) {
  const names = readdirSync(join(directory, "assets"));
  const getNewName = (name) => name.replace(".", "-next.");
  const fileNames = ["index.html", "service-worker.js", ...names.map((name) => `assets/${name}`)];
  for (const path of fileNames
    .filter((name) => /\.(html|js|css)$/.test(name))
    .map((name) => join(directory, name))) {
    const text = names.reduce(
      (result, name) => result.replaceAll(name, getNewName(name)),
      readFileSync(path, "utf8"),
    );
    writeFileSync(path, text.replace('RELEASE={"name":"', "$&next-"));
  }
  for (const name of names)
    renameSync(join(directory, "assets", name), join(directory, "assets", getNewName(name)));
}

test("a new release replaces every asset, keeps the answers, and works offline", async ({ page }) => {
  const { directory } = createTempDirectory();
  cpSync("dist", directory, { recursive: true });
  const { url, close } = await startStaticServer(directory);
  await page.goto(url + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  convertToNextRelease(directory);
  const requestedUrls = [];
  page.on("request", (request) => requestedUrls.push(request.url()));
  await page.reload();
  await answerWithKeys(page, 1, "ArrowLeft");
  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([expect.stringContaining(" next-")]);
  close();
  await page.reload();
  await answerWithKeys(page, 2, "ArrowLeft");
  const assets = requestedUrls.filter((url) => url.includes("/assets/"));
  expect(assets.length).toBeGreaterThan(8);
  expect(assets.filter((url) => !url.includes("-next."))).toEqual([]);
});
