import { loadEngine } from "unfog";
import {
  answerWithKeys,
  chooseFiles,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  getDigest,
  getSavedAnswerCounts,
  readFixture,
  SIMULATOR_LINK,
  test,
} from "./support.js";

test("a closed tab loses nothing; saved work is listed, exported, deleted and imported", async ({
  page,
  context,
  site,
}) => {
  const firstTab = await context.newPage();
  await firstTab.goto(site + SIMULATOR_LINK);
  await answerWithKeys(firstTab, 0, "ArrowLeft", "ArrowRight");
  const expectedDigest = await getDigest(firstTab);
  await firstTab.close();

  await page.goto(site);
  await getButton(page, "Continue it").click();
  await expectAnswerCount(page, 2);
  expect(await getSavedAnswerCounts(page)).toEqual([2]);
  const file = await downloadFile(page, getButton(page, "Export"));
  await getButton(page, "Delete").click();
  await getButton(page, "Restore").click();
  await getButton(page, "Delete").click();
  await expectAnswerCount(page, 0);
  await page.reload();
  expect(await getSavedAnswerCounts(page)).toEqual([]);

  await chooseFiles(page, "Import a file", file);
  await expectAnswerCount(page, 2);
  expect(await getDigest(page)).toBe(expectedDigest);
  await getButton(page, "Reset").click();
  await expectAnswerCount(page, 0);
  expect(await getSavedAnswerCounts(page)).toEqual([2]);
  await getButton(page, "Open").click();
  await answerWithKeys(page, 2, "e");
  expect(await getSavedAnswerCounts(page)).toEqual([3]);
});

test("two tabs on one experiment do not overwrite each other", async ({ page, context, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  const otherTab = await context.newPage();
  await otherTab.goto(site + SIMULATOR_LINK);
  await getSavedAnswerCounts(otherTab);
  await getButton(otherTab, "Open").click();
  await answerWithKeys(otherTab, 1, "ArrowRight", "ArrowRight");
  await page.reload();
  await answerWithKeys(page, 1, "ArrowLeft");
  await otherTab.reload();
  await answerWithKeys(otherTab, 3, "e");
  expect(await getSavedAnswerCounts(page)).toEqual([4, 2]);
});

test("opening a link never overwrites saved work, and Back returns", async ({ page, context, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowLeft");
  await expect(page).toHaveURL(/log=/);
  await getButton(page, "Reset").click();
  await expectAnswerCount(page, 0);
  await page.goBack();
  await expectAnswerCount(page, 2);

  const otherTab = await context.newPage();
  await otherTab.goto(page.url());
  await getButton(otherTab, "Undo").click();
  await expectAnswerCount(otherTab, 1);
  expect(await getSavedAnswerCounts(otherTab)).toEqual([1, 2]);
});

test("the URL holds an answer by the time that it is counted", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await expectAnswerCount(page, 0);
  await page.evaluate(() => {
    window.urlsByCount = new Map();
    const status = document.querySelector("#status");
    const recordUrl = () => window.urlsByCount.set(Number.parseInt(status.textContent, 10), location.hash);
    new MutationObserver(recordUrl).observe(status, { childList: true });
  });
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight", "ArrowLeft");
  const engine = await loadEngine();
  for (const [count, link] of await page.evaluate(() => [...window.urlsByCount])) {
    engine.open({ link });
    expect(engine.snapshot().answers).toBeGreaterThanOrEqual(count);
  }
});

test("a reload keeps an answer that is missing from the URL", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.waitForFunction(() => history.state.id !== undefined);
  await page.evaluate(() => {
    history.replaceState = () => {};
  });
  await answerWithKeys(page, 1, "ArrowLeft");
  await page.reload();
  await expectAnswerCount(page, 2);
});

test("an invalid link, setting or file is reported, and changes nothing", async ({ page, site }) => {
  const link = readFixture("link.txt");
  await page.goto(site + link.slice(0, 300));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await expect(page).toHaveURL(/log=/);
  const url = page.url();
  for (const [fragment, expectedMessage] of [
    [link.replace("seed=7", "seed=8"), "altered"],
    ["#v=3&lab=teach", "newer"],
    ["#v=1&lab=teach&<b>bold</b>=1", 'Unknown setting "<b>bold</b>"'],
    ["#v=1&lab=teach&teacher=weak&answers=1e9", "from 0 to 5000"],
  ]) {
    await page.goto(site + fragment);
    await expect(page.getByRole("alert")).toContainText(expectedMessage);
    await expect(page).toHaveURL(url);
  }
  await getSavedAnswerCounts(page);
  const buffer = Buffer.from(readFixture("record.json").slice(0, 900));
  await chooseFiles(page, "Import a file", { name: "cut.json", mimeType: "application/json", buffer });
  await expect(page.getByRole("alert")).toContainText("The file is empty or cut short");
  await answerWithKeys(page, 1, "ArrowLeft");
  expect(await getSavedAnswerCounts(page)).toEqual([2]);
});

test("a deleted experiment does not return after Back, unless it is restored", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await page.goto(`${site}${SIMULATOR_LINK}&seed=2`);
  await answerWithKeys(page, 0, "ArrowLeft");
  await getButton(page, "Reset").click();
  await expectAnswerCount(page, 0);
  expect(await getSavedAnswerCounts(page)).toEqual([1, 2]);
  await getButton(page, "Delete").first().click();
  await getButton(page, "Restore").click();
  await getButton(page, "Delete").last().click();
  await getButton(page, "Close").click();
  await page.goBack();
  await expectAnswerCount(page, 1);
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("was deleted");
  await expectAnswerCount(page, 0);
  await expect(page).toHaveURL(/model=simulator$/);
  expect(await getSavedAnswerCounts(page)).toEqual([1]);
});
