import axe from "axe-core";
import {
  expect,
  expectAnswerCount,
  getButton,
  getDigest,
  getMeanColour,
  SIMULATOR_LINK,
  test,
} from "./support.js";

async function findViolations(page) {
  await page.evaluate(axe.source);
  const results = await page.evaluate(() => window.axe.run());
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test("axe-core finds no violation in the overlay or the dialogs", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  await page.keyboard.press("ArrowLeft");
  await expectAnswerCount(page, 1);
  for (const name of ["History", "Settings", "Share", "Close", "Dark theme", "Saved experiments", "Close"]) {
    await getButton(page, name).click();
    expect(await findViolations(page), name).toEqual([]);
  }
  for (const lab of ["explore&episodes=5", "select&rounds=100", "fit", "study", "pool"]) {
    const previousStatus = await page.getByRole("status").textContent();
    await page.goto(`${site}#v=1&lab=${lab}`);
    await expect(page.getByRole("status")).not.toHaveText(previousStatus);
    expect(await findViolations(page), lab).toEqual([]);
  }
});

test("Tab, Enter and Escape suffice to answer, undo and share", async ({ page, site }) => {
  async function activateByKeyboard(name) {
    const isFocused = () => getButton(page, name).evaluate((element) => element === document.activeElement);
    for (let pressCount = 0; pressCount < 60 && !(await isFocused()); pressCount++)
      await page.keyboard.press("Tab");
    await expect(getButton(page, name)).toHaveCSS("outline-style", /solid|auto/);
    await page.keyboard.press("Enter");
  }
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  await activateByKeyboard("Right is better");
  await expectAnswerCount(page, 1);
  await page.keyboard.press("Enter"); // the focus stays
  await expectAnswerCount(page, 2);
  await activateByKeyboard("Undo");
  await expectAnswerCount(page, 1);
  await activateByKeyboard("Share");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/&log=/);
  await page.keyboard.press("Escape");
  await expect(getButton(page, "Share")).toBeFocused();
});

for (const deviceScaleFactor of [1, 1.5, 3]) {
  test.describe(`on a phone at scale ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor, viewport: { width: 360, height: 640 }, hasTouch: true });

    test("the canvas matches the pixel ratio, aligns with the overlay, and is not animated", async ({
      page,
      site,
    }) => {
      await page.goto(site + SIMULATOR_LINK);
      await expectAnswerCount(page, 0);
      await getButton(page, "Left is better").tap();
      await expectAnswerCount(page, 1);
      await getDigest(page);
      const pixelRatio = await page
        .locator("canvas")
        .evaluate(({ width, clientWidth }) => width / clientWidth);
      expect(pixelRatio).toBeCloseTo(deviceScaleFactor, 2);
      const { x, y } = await getButton(page, "Right is better").boundingBox();
      const [red, , blue] = await getMeanColour(page, { x: x + 8, y: y + 8, width: 2, height: 2 });
      expect(red - blue).toBeGreaterThan(100);
      // The last change may not have been painted yet. Animated clips would never be static.
      const isStatic = async () => (await page.screenshot()).equals(await page.screenshot());
      await expect.poll(isStatic).toBe(true);
    });
  });
}
