import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";
import { runCliJson } from "../cli/support.js";

export { expect };

/** Uses the simulator as the model, which skips the exploration phase. */
export const SIMULATOR_LINK = "#v=2&lab=teach&model=simulator";

export const readFixture = (name) =>
  readFileSync(new URL(`../data/v1/${name}`, import.meta.url), "utf8").trim();

/** Serves dist/ under a sub-path, as a static host might. */
export async function startStaticServer(directory = "dist") {
  const serveFile = sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith("/some/path/")) return response.writeHead(404).end();
    request.url = request.url.slice("/some/path".length);
    serveFile(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/some/path/`, close };
}

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright requires the pattern.
    async ({}, use) => {
      const { url, close } = await startStaticServer();
      await use(url);
      close();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const getButton = (page, name) => page.getByRole("button", { name, exact: true });

/** Runs in the page. Returns whether it shows `answerCount` answers and accepts another. */
function isReadyForAnswer(answerCount) {
  const buttons = [...document.querySelectorAll("button:enabled")];
  return (
    document.querySelector("#status")?.textContent.startsWith(`${answerCount} answers`) &&
    buttons.some(({ textContent }) => textContent === "Left is better")
  );
}

export async function expectAnswerCount(page, answerCount) {
  // `expect` backs off to 500 ms between polls, which would double the wait for each answer. If this wait
  // times out, the assertions continue it and report the failure.
  await page.waitForFunction(isReadyForAnswer, answerCount, { polling: 20, timeout: 5000 }).catch(() => {});
  await expect(page.getByRole("status")).toHaveText(new RegExp(`^${answerCount} answers`));
  await expect(getButton(page, "Left is better")).toBeEnabled();
}

/** Presses each key in turn, starting from `answerCount` answers. */
export async function answerWithKeys(page, answerCount, ...keys) {
  await expectAnswerCount(page, answerCount);
  for (const [index, key] of keys.entries()) {
    await page.keyboard.press(key);
    await expectAnswerCount(page, answerCount + index + 1);
  }
}

/** Overrides the configuration's reduced motion, so that clips play. */
export const ANIMATED = { reducedMotion: "no-preference" };

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/**
 * Taps one point twice, 250 ms apart on the page's clock, whatever the machine's load. `waitForFirstTap` makes
 * the page react in between, which is the worst case. Needs `page.clock.install()` before the page loads.
 */
export async function doubleTap(page, target, waitForFirstTap) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
  for (const afterTap of [waitForFirstTap, () => {}]) {
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await page.clock.runFor(64); // the canvas takes a click over several frames
    await afterTap();
    await page.clock.runFor(186);
  }
  await page.clock.resume();
}

export async function getDigest(page) {
  await expect(page.locator("#digest")).toHaveText(/^[\da-f]{16}$/);
  return page.locator("#digest").textContent();
}

export const getCliDigest = (...args) => runCliJson("run", ...args)[0].digest;

export async function getSavedAnswerCounts(page) {
  await getButton(page, "Saved experiments").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  const titles = await page.getByRole("listitem").locator("b").allTextContents();
  return titles.map((title) => Number.parseInt(title, 10));
}

/** Creates the database as release 0.1.0 did, with `snapshot` as its only experiment. */
export async function seedVersion1Database(page, site, snapshot) {
  const { participant, study, invitation, has_log, behaviour_link, ...fields } = snapshot;
  const { features, ignore, ...settings } = snapshot.settings;
  await page.goto(`${site}service-worker.js`);
  await page.evaluate(
    (experiment) =>
      new Promise((resolve) => {
        const request = indexedDB.open("unfog", 1);
        request.onupgradeneeded = () => {
          const store = request.result.createObjectStore("experiments", {
            keyPath: "id",
            autoIncrement: true,
          });
          store.createIndex("link", "link");
          store.put(experiment);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    { ...fields, settings, updated: 1.7e12, writer: 0.5, revision: 3 },
  );
}

/** Selects a tile in the map editor. When it resolves, any earlier edit has been applied. */
export async function selectTile(page, name) {
  await getButton(page, name).click();
  await expect(getButton(page, name)).toHaveAttribute("aria-current", "true");
}

export async function chooseFiles(page, name, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), getButton(page, name).click()]);
  await chooser.setFiles(file);
}

export async function downloadFile(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return download.path();
}

/** Returns the mean red, green and blue of the screen region `clip`. */
export async function getMeanColour(page, clip) {
  const png = (await page.screenshot({ clip })).toString("base64");
  return page.evaluate(async (data) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const pixels = context.getImageData(0, 0, image.width, image.height).data;
    return [0, 1, 2].map(
      (channel) =>
        (4 * pixels.filter((_, i) => i % 4 === channel).reduce((a, b) => a + b, 0)) / pixels.length,
    );
  }, png);
}
