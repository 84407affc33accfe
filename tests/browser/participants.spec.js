import { readFileSync } from "node:fs";
import { linkifyit } from "linkify-it";
import { loadEngine } from "unfog";
import { CLIPS, createFile } from "./study-support.js";
import {
  answerWithKeys,
  chooseFiles,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  PHONE,
  seedVersion1Database,
  test,
} from "./support.js";

const INSTRUCTIONS = "Pick the safer drive.";
const VERSION_1_INVITATION = "#v=1&lab=study&role=participant&questions=4&repeats=0";

const getPrompt = (page) => page.getByRole("dialog", { name: "Who is answering?" });

async function startAsSomeoneElse(page, name) {
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("textbox", { name: "Your name" })).toHaveValue("");
  await dialog.getByRole("textbox", { name: "Your name" }).fill(name);
  await getButton(dialog, "Start as someone else").click();
}

/** Presses `control`, checks whose result the dialog says it is, and returns the link. */
async function getResultLink(page, control, expectedOwner) {
  await control.click();
  const dialog = page.getByRole("dialog", { name: "Your result" });
  await expect(dialog).toContainText(`Answered by ${expectedOwner}`);
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  await getButton(dialog, "Close").click();
  return link;
}

async function createSnapshot(source, answerCount) {
  const engine = await loadEngine();
  engine.open(source);
  for (let index = 0; index < answerCount; index++) {
    engine.finish();
    engine.answer(engine.view().question[0].id, "left", 900);
  }
  return engine.snapshot();
}

test("a mailed study is taken on a phone and a shared computer, and each participant is pooled once", async ({
  page,
  browser,
  site,
}) => {
  test.slow();
  await page.goto(`${site}#v=1&lab=study&questions=3&repeats=0`);
  await getButton(page, "Write the instructions").click();
  await page.getByRole("textbox", { name: "What participants read first" }).fill(INSTRUCTIONS);
  await getButton(page, "Use this").click();
  await expect(page).toHaveURL(/instructions=/);
  await getButton(page, "Get the link").click();
  const sentLink = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await getButton(page, "Close").click();
  const [{ url: invitation }] = linkifyit().match(`Please take my study at ${sentLink}. Thank you!`);
  expect(invitation).toBe(sentLink);
  const links = [];

  const phone = await browser.newPage({ ...PHONE, reducedMotion: "reduce" });
  await phone.goto(invitation);
  await expect(phone.locator("#instructions-text")).toHaveText(INSTRUCTIONS);
  await getButton(phone, "Go to the clips").tap();
  for (const name of ["Left is better", "Right is better", "Left is better"])
    await getButton(phone, name).tap();
  links.push(await getResultLink(phone, getButton(phone, "Get my result"), "Unnamed participant"));
  await phone.close();

  // Ana submits a partial result, undoes an answer, and leaves before the end.
  const computer = await browser.newPage({ reducedMotion: "reduce" });
  await computer.goto(`${invitation}&name=ana`);
  await getButton(computer, "Go to the clips").click();
  await answerWithKeys(computer, 0, "ArrowLeft", "ArrowLeft");
  links.push(
    await getResultLink(computer, getButton(computer, "Get my result so far"), "ana (2 of 3 pairs)"),
  );
  await getButton(computer, "Undo").click();
  await answerWithKeys(computer, 1, "ArrowRight");
  await expect(computer).toHaveURL(invitation);

  // Ben opens the invitation in the tab that she left.
  await computer.goto(invitation);
  await expect(getPrompt(computer)).toContainText(/ana2 of 3 pairs · last answer .*\d/);
  await startAsSomeoneElse(computer, "ben");
  await getButton(computer, "Go to the clips").click();
  await answerWithKeys(computer, 0, "ArrowRight", "ArrowRight");
  await computer.keyboard.press("ArrowLeft");
  links.push(
    await getResultLink(computer, getButton(computer, "Get my result"), "ben (3 of 3 pairs, finished)"),
  );
  await getButton(computer, "Earlier results").click();
  const anaRow = computer.getByRole("listitem").filter({ has: computer.getByText("ana", { exact: true }) });
  links.push(await getResultLink(computer, getButton(anaRow, "Get link"), "ana"));
  const anaRecord = readFileSync(await downloadFile(computer, getButton(anaRow, "Get file")));
  await computer.close();

  await getButton(page, "Pool its results").click();
  await getButton(page, "Paste links").click();
  await page
    .getByRole("textbox", { name: "Paste result links" })
    .fill(links.map((link) => `Mine is ${link}.`).join("\n"));
  await getButton(page, "Use this").click();
  await expect(page.getByRole("status")).toContainText("One reward from 3 labellers");
  await chooseFiles(page, "Add files", createFile("ana.json", anaRecord));
  await expect(page.getByText(/ana\.json/).first()).toBeAttached();
  await expect(page.getByRole("status")).toContainText("One reward from 3 labellers");
  const rows = readFileSync(await downloadFile(page, getButton(page, "Labels: CSV")), "utf8")
    .trim()
    .split("\n");
  const getChoices = (name) =>
    rows
      .map((row) => row.split(","))
      .filter((cells) => cells[3] === name)
      .map((cells) => cells[2]);
  expect(rows).toHaveLength(1 + 3 + 2 + 3);
  expect(getChoices("ana")).toEqual(["first", "second"]);
  expect(getChoices("ben")).toEqual(["second", "second", "first"]);
});

test("an invitation asks about a version 1 result of its study, unless it names someone else", async ({
  page,
  site,
}) => {
  const link = `${VERSION_1_INVITATION}&name=Ana&instructions=Earlier%20words`;
  await seedVersion1Database(page, site, await createSnapshot({ link }, 2));
  await page.goto(`${site}${VERSION_1_INVITATION}&name=ben`);
  await getButton(page, "Go to the clips").click();
  await expectAnswerCount(page, 0);

  await page.goto(`${site}${VERSION_1_INVITATION}&name=ANA`);
  await expect(getPrompt(page)).toContainText("2 of 4 pairs");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await expect(getPrompt(page)).toBeVisible();
  await page.reload();
  await getButton(getPrompt(page), "Continue").click();
  await answerWithKeys(page, 2, "ArrowLeft");
  await page.reload();
  await expectAnswerCount(page, 3);
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a forwarded result asks who is answering; with storage blocked, reload and Back lose nothing", async ({
  page,
  site,
}) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "indexedDB", {
      get() {
        throw new DOMException("", "SecurityError");
      },
    }),
  );
  const { link, invitation } = await createSnapshot({ link: `${VERSION_1_INVITATION}&name=ana` }, 2);
  await page.goto(site + link);
  await expect(getPrompt(page)).toContainText("ana2 of 4 pairs");
  await startAsSomeoneElse(page, "");
  await getButton(page, "Go to the clips").click();
  await answerWithKeys(page, 0, "ArrowRight");
  await expect(page.getByRole("alert")).toContainText("kept only in this tab");
  await expect(page).toHaveURL(site + invitation);
  await page.reload();
  await expectAnswerCount(page, 1);
  expect(await getResultLink(page, getButton(page, "Get my result so far"), "Unnamed")).not.toContain(
    "name=",
  );

  await getButton(page, "Start as someone else").click();
  await startAsSomeoneElse(page, "cy");
  await getButton(page, "Go to the clips").click();
  await getButton(page, "Earlier results").click();
  await expect(page.getByRole("listitem")).toContainText("1 of 4 pairs");
  await page.goBack();
  await expectAnswerCount(page, 1);
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("Label asks about answers from another browser, and not about its own", async ({
  page,
  browser,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=label&name=ana`);
  await chooseFiles(page, "Choose files", createFile("clips.csv", CLIPS));
  await answerWithKeys(page, 0, "ArrowLeft");
  const url = page.url();
  await page.goto("about:blank");
  await page.goto(url);
  await expect(page.getByRole("status")).toHaveText("1 answers. These clips are not at hand");
  await expect(page.getByRole("dialog")).toHaveCount(0);

  const other = await browser.newPage();
  await other.goto(url);
  await expect(getPrompt(other)).toContainText("ana1 pair");
  await startAsSomeoneElse(other, "");
  await expect(other.getByRole("status")).toHaveText(/^0 answers/);
  expect(other.url()).not.toMatch(/name=|log=/);
  await other.close();
});
