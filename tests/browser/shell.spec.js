import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  ANIMATED,
  answerWithKeys,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  getMeanColour,
  SIMULATOR_LINK,
  test,
} from "./support.js";

test("the first visit downloads at most 1.5 MB gzipped", () => {
  const assets = readdirSync("dist/assets").filter((name) => !name.startsWith("mujoco"));
  const files = ["index.html", "service-worker.js", ...assets.map((name) => `assets/${name}`)];
  const sizes = files.map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(1_500_000);
});

for (const [feature, removalScript] of Object.entries({
  "WebGL 2": "HTMLCanvasElement.prototype.getContext = () => null",
  "WebAssembly SIMD": "WebAssembly.validate = () => false",
  WebAssembly: "delete window.WebAssembly",
})) {
  test(`a browser without ${feature} gets an error message`, async ({ page, site }) => {
    await page.addInitScript(removalScript);
    await page.goto(site);
    await expect(page.getByRole("alert")).toContainText(`Unfog needs ${feature}`);
  });
}

test("plots save as CSV and PNG", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  const table = readFileSync(await downloadFile(page, page.getByRole("button", { name: "CSV" })), "utf8");
  expect(table).toMatch(
    /^"Series","Answers","Confidence","Low","High"\r\n("Its own estimate",\d(,-?[\d.]+){3}\r\n){3}$/,
  );
  const image = readFileSync(await downloadFile(page, page.getByRole("button", { name: "PNG" })));
  expect(image.readUInt32BE(20)).toBe(270); // its height
  expect(image.length).toBeGreaterThan(8000); // a blank one is far smaller
});

test.describe("with animation", () => {
  test.use(ANIMATED);

  test("a paused page paints no frames, and a lost context is restored", async ({ page, site }) => {
    await page.addInitScript(() => {
      const { clear } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.clear = function (mask) {
        window.paintedAt = performance.now();
        clear.call(this, mask);
      };
    });
    await page.goto(site + SIMULATOR_LINK);
    await expectAnswerCount(page, 0);
    await page.keyboard.press("p");
    await page.waitForFunction(() => performance.now() - window.paintedAt > 1000);

    const region = await getButton(page, "Left is better").boundingBox();
    const originalColour = await getMeanColour(page, region);
    await page.evaluate(async () => {
      const canvas = document.querySelector("canvas");
      const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const waitForEvent = (type) =>
        new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
      control.loseContext();
      await waitForEvent("webglcontextlost");
      control.restoreContext();
      await waitForEvent("webglcontextrestored");
    });
    await expect.poll(() => getMeanColour(page, region)).toEqual(originalColour);
  });
});

test("the canvas follows the theme and the window", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await getButton(page, "Dark theme").click();
  await page.reload();
  await expect(getButton(page, "Light theme")).toBeAttached();
  await expect
    .poll(() => getMeanColour(page, { x: 2, y: 2, width: 4, height: 4 }))
    .toEqual([0x1d, 0x21, 0x28]);
  await page.setViewportSize({ width: 500, height: 700 });
  await expect(getButton(page, "Menu")).toBeInViewport();
});
