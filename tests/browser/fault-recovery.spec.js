import {
  answerWithKeys,
  expect,
  expectAnswerCount,
  getSavedAnswerCounts,
  SIMULATOR_LINK,
  test,
} from "./support.js";

test("a terminated worker is reported, and a reload resumes the experiment", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect(page.getByRole("alert")).toContainText("The engine stopped. The browser ended it.");
  await page.reload();
  await answerWithKeys(page, 2, "ArrowLeft");
});

test("an out-of-memory error is reported, and loses no answer", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.workers()[0].evaluate(() => {
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError("Out of memory");
    };
  });
  await page.goto(`${site}#v=1&lab=walker`);
  await expect(page.getByRole("alert")).toContainText("not enough memory");
  await page.goBack();
  await page.reload();
  await expectAnswerCount(page, 1);
});

test("a tab that closes in the middle of a save keeps every counted answer", async ({
  page,
  context,
  site,
}) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  // Keeps the next transaction open after its write.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value) {
      const keepTransactionAlive = () => this.count().addEventListener("success", keepTransactionAlive);
      const request = put.call(this, value);
      keepTransactionAlive();
      window.isSaving = true;
      return request;
    };
  });
  await page.keyboard.press("ArrowLeft");
  await page.waitForFunction(() => window.isSaving);
  await expect(page.getByRole("status")).toHaveText(/^2 answers/);
  await page.close();
  const reopenedPage = await context.newPage();
  await reopenedPage.goto(site + SIMULATOR_LINK);
  expect(await getSavedAnswerCounts(reopenedPage)).toEqual([2]);
});
