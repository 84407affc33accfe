import { loadEngine } from "unfog";
import { CLIPS, createFile } from "./study-support.js";
import {
  answerWithKeys,
  chooseFiles,
  expect,
  expectAnswerCount,
  getButton,
  getSavedAnswerCounts,
  SIMULATOR_LINK,
  seedVersion1Database,
  test,
} from "./support.js";

test("Pool's inputs persist across a reload until Clear", async ({ page, site }) => {
  const status = page.getByRole("status");
  async function pasteLinks(text) {
    await getButton(page, "Paste links").click();
    await page.getByRole("textbox", { name: "Paste result links" }).fill(text);
    await getButton(page, "Use this").click();
  }
  await page.goto(`${site}#v=1&lab=pool`);
  await chooseFiles(page, "Add files", [
    createFile("clips.csv", CLIPS),
    createFile("labels.csv", "first,second,choice,labeller\na,b,first,ana\na,b,second,ben\n"),
  ]);
  await expect(status).toHaveText("One reward from 2 labellers");
  await pasteLinks("#v=1&lab=cut");
  await expect(status).toHaveText("One reward from 2 labellers. 1 set aside");
  await page.reload();
  await expect(status).toHaveText("One reward from 2 labellers. 1 set aside");
  await pasteLinks("#v=1&lab=other");
  await expect(page.getByText(/^Source: Paste 2/)).toBeAttached();
  await getButton(page, "Clear").click();
  await expect(status).not.toContainText("labellers");
  const emptyStatus = await status.textContent();
  await page.reload();
  await expect(status).toHaveText(emptyStatus);
});

test("a version 1 database opens, and saving requests persistent storage", async ({ page, site }) => {
  const engine = await loadEngine();
  engine.open({ link: SIMULATOR_LINK });
  engine.finish();
  engine.answer(engine.view().question[0].id, "left", 900);
  const { answers } = engine.snapshot();
  await seedVersion1Database(page, site, engine.snapshot());
  await page.addInitScript(() => {
    window.persistCount = 0;
    navigator.storage.persist = async () => ++window.persistCount < 0;
  });
  await page.goto(site + SIMULATOR_LINK);
  expect(await getSavedAnswerCounts(page)).toEqual([answers]);
  await expect(page.getByRole("dialog")).toContainText("may delete saved work when the disk runs low");
  expect(await page.evaluate(() => window.persistCount)).toBe(0);
  await getButton(page, "Open").click();
  await answerWithKeys(page, answers, "ArrowLeft", "ArrowLeft");
  expect(await getSavedAnswerCounts(page)).toEqual([answers + 2]);
  expect(await page.evaluate(() => window.persistCount)).toBe(1);
});

test("full storage is reported, and the URL still holds every answer", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await answerWithKeys(page, 1, "ArrowLeft");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.reload();
  await expectAnswerCount(page, 2);
  expect(await getSavedAnswerCounts(page)).toEqual([2, 1]);
});

test("blocked storage is reported, and answers are still accepted", async ({ page, site }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await expect(page.getByRole("alert")).toContainText("storage is blocked");
  await page.reload();
  await expectAnswerCount(page, 2);
});
