import { readFileSync } from "node:fs";
import {
  answerWithKeys,
  doubleTap,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  getSavedAnswerCounts,
  PHONE,
  SIMULATOR_LINK,
  test,
} from "./support.js";

const waitForCount = (page, count) => () => expect(page.getByRole("status")).toContainText(`${count} answer`);
const getLeftClip = (page) => page.getByRole("img", { name: /^Left/ }).first();

/** Sends auto-repeats of `key`, each while `target` is enabled and focused. */
async function holdKey(page, key, target) {
  await target.focus();
  for (let repeat = 0; repeat < 4; repeat++) {
    await expect(target).toBeEnabled();
    await page.keyboard.down(key);
  }
  await page.keyboard.up(key);
}

test.describe("on a phone", () => {
  test.use(PHONE);
  test.beforeEach(({ page }) => page.clock.install());

  test("a double tap answers, undoes, removes or deletes once", async ({ page, site }) => {
    await page.goto(site + SIMULATOR_LINK);
    await answerWithKeys(page, 0, "ArrowLeft", "ArrowLeft");
    for (const [target, count] of [
      [getButton(page, "Right is better"), 3],
      [getLeftClip(page), 4],
      [getButton(page, "Undo"), 3],
    ]) {
      await doubleTap(page, target, async () => {
        await expect(page.getByRole("status")).toHaveText(new RegExp(`^${count} answers. Which`));
      });
      await expectAnswerCount(page, count);
    }
    await getButton(page, "History").tap();
    await doubleTap(page, getButton(page, "Answer 2: Remove"), waitForCount(page, 2));
    await expectAnswerCount(page, 2);

    await getButton(page, "Reset").tap();
    await expectAnswerCount(page, 0);
    await getButton(page, "Menu").tap();
    expect(await getSavedAnswerCounts(page)).toEqual([2]);
    await expect(getButton(page, "Delete")).toBeEnabled();
    await doubleTap(page, getButton(page, "Delete"), () => expect(getButton(page, "Restore")).toBeVisible());
    await expect(getButton(page, "Restore")).toBeFocused();
  });

  test("a double tap or a held key in a lecture answers once", async ({ page, site }) => {
    await page.goto(`${site}#v=1&lab=fit`);
    await page.goto(`${site}#v=1&lab=information&problem=questions`);
    await doubleTap(page, getButton(page, "No"), waitForCount(page, 1));
    await holdKey(page, "Enter", getButton(page, "No"));
    await expect(getButton(page, "No")).toBeEnabled();
    await expect(page.getByRole("status")).toContainText("2 answers");

    await page.goto(`${site}#v=1&lab=imitation&you=compare`);
    const getCaption = (count) =>
      page.getByRole("img", { name: new RegExp(`^First walk.* ${count} answer`) });
    await expect(getButton(page, "First is better")).toBeEnabled();
    await doubleTap(page, getButton(page, "First is better"), () => expect(getCaption(1)).toBeAttached());
    await expect(getButton(page, "First is better")).toBeEnabled();
    await expect(getCaption(1)).toBeAttached();
  });

  test("in landscape orientation, taps and keys answer", async ({ page, site }) => {
    await page.setViewportSize({ width: 740, height: 320 });
    await page.goto(site + SIMULATOR_LINK);
    await getButton(page, "Left is better").tap();
    await expectAnswerCount(page, 1);
    await getLeftClip(page).evaluate((clip) => clip.scrollIntoView());
    await answerWithKeys(page, 1, "ArrowRight");
  });
});

test("a held Enter or Space answers once, and keeps the focus", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  for (const [index, key] of ["Enter", "Space"].entries()) {
    await holdKey(page, key, getButton(page, "Left is better"));
    await expectAnswerCount(page, index + 1);
    await expect(getButton(page, "Left is better")).toBeFocused();
  }
  await holdKey(page, "Enter", getButton(page, "Undo"));
  await expectAnswerCount(page, 1);
});

test("a key reveals clips that are off screen, and records nothing", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  const scrollToEnd = () => page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  async function expectReveal(key) {
    await expect(getLeftClip(page)).not.toBeInViewport({ ratio: 0.4 });
    await expectAnswerCount(page, 1);
    await page.keyboard.press(key);
    await expect(getLeftClip(page)).toBeInViewport({ ratio: 1 });
    await expectAnswerCount(page, 1);
  }
  await getButton(page, "History").click();
  await expect(getButton(page, "Answer 1: Remove")).toBeAttached();
  await scrollToEnd();
  await expectReveal("ArrowLeft");
  await getButton(page, "Left is better").focus();
  await scrollToEnd();
  await expectReveal("Enter");
  await getButton(page, "Settings").click();
  await expectReveal("ArrowRight");
  await answerWithKeys(page, 1, "ArrowRight");
  await getButton(page, "About equal").evaluate((element) => element.scrollIntoView());
  await getButton(page, "About equal").click();
  await answerWithKeys(page, 3, "ArrowLeft");
});

test("a lost WebGL context is reported, and blocks answers until it is restored", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  const extension = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await extension.evaluate((control) => control.loseContext());
  await expect(page.getByRole("alert")).toContainText("stopped drawing");
  await expect(getButton(page, "Skip")).toBeDisabled();
  await page.keyboard.press("ArrowLeft");
  await getLeftClip(page).click({ force: true });
  await extension.evaluate((control) => control.restoreContext());
  await expect(page.getByRole("alert")).toHaveCount(0);
  await answerWithKeys(page, 0, "ArrowLeft");
});

test("an answer's time starts when its pair comes into view", async ({ page, site }) => {
  await page.clock.install();
  await page.goto(site + SIMULATOR_LINK);
  await getButton(page, "Settings").click();
  await answerWithKeys(page, 0);
  await page.clock.fastForward("01:00:00");
  await page.keyboard.press("ArrowLeft");
  await answerWithKeys(page, 0, "ArrowLeft");
  await getButton(page, "Share").click();
  const { events } = JSON.parse(
    readFileSync(await downloadFile(page, getButton(page, "Export file")), "utf8"),
  );
  expect(events).toHaveLength(1);
  expect(events[0].milliseconds).toBeGreaterThanOrEqual(350);
  expect(events[0].milliseconds).toBeLessThan(600_000);
});

test("a double click on a clip or on a button answers once", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  const { x, y } = await page.getByRole("img", { name: /^Right/ }).boundingBox();
  await page.mouse.dblclick(x + 60, y + 90, { delay: 200 });
  await expectAnswerCount(page, 1);
  await getButton(page, "Left is better").dblclick({ delay: 200 });
  await expect(getButton(page, "Left is better")).toBeFocused();
  await page.keyboard.press("z");
  await expectAnswerCount(page, 1);
});
