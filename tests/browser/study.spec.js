import { readFileSync } from "node:fs";
import { CLIPS, createFile, GIF, packStudy } from "./study-support.js";
import {
  answerWithKeys,
  chooseFiles,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  startStaticServer,
  test,
} from "./support.js";

const INSTRUCTIONS = "请选择 <b>careful</b> driving,\nnot fast.";

test("a study is set up, taken across two tabs, and pooled", async ({ page, context, site }) => {
  await page.goto(`${site}#v=1&lab=study&repeats=1`);
  await page.getByRole("slider", { name: "Questions" }).fill("3");
  await expect(page).toHaveURL(/questions=3/);
  await getButton(page, "Write the instructions").click();
  await page.getByRole("textbox", { name: "What participants read first" }).fill(INSTRUCTIONS);
  await getButton(page, "Use this").click();
  await expect(page).toHaveURL(/instructions=/);
  await getButton(page, "Get the link").click();
  await expect(page.getByRole("img", { name: "QR code of the link" })).toBeVisible();
  const invitation = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await getButton(page, "Close").click();

  const firstTab = await context.newPage();
  await firstTab.goto(invitation);
  await expect(firstTab.locator("#instructions-text")).toHaveText(INSTRUCTIONS);
  await getButton(firstTab, "Go to the clips").click();
  await answerWithKeys(firstTab, 0, "ArrowLeft", "ArrowRight");
  await expect(getButton(firstTab, "Settings")).toHaveCount(0);
  await firstTab.close();
  const secondTab = await context.newPage();
  await secondTab.goto(invitation);
  await getButton(secondTab, "Continue").click();
  await answerWithKeys(secondTab, 2, "e");
  await secondTab.keyboard.press("ArrowRight");
  await getButton(secondTab, "Get my result").click();
  const result = await secondTab.getByRole("textbox", { name: "Link" }).inputValue();
  const record = await downloadFile(secondTab, getButton(secondTab, "Export file"));

  await getButton(page, "Pool its results").click();
  await getButton(page, "Paste links").click();
  await page.getByRole("textbox", { name: "Paste result links" }).fill(`${result}\n${result.slice(0, -20)}`);
  await getButton(page, "Use this").click();
  await expect(page.getByText(/^Name: Paste 1, row 1; Answers: 4; .*Repeats alike: 1 of 1/)).toBeAttached();
  await chooseFiles(page, "Add files", createFile("<b>mine.json", readFileSync(record)));
  await expect(page.getByRole("status")).toHaveText("One reward from 1 labeller. 2 set aside");
  await expect(page.getByText(/^Source: <b>mine.json; Why: .*count once/)).toBeAttached();
  expect(
    readFileSync(await downloadFile(page, getButton(page, "Labels: CSV")), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(5);
});

test("a packed study opens on a phone", async ({ page }) => {
  const { url, close } = await startStaticServer(
    packStudy({ "clips.csv": CLIPS, "a.gif": GIF, "b.gif": GIF }),
  );
  await page.setViewportSize({ width: 390, height: 780 });
  await page.goto(url);
  await getButton(page, "Go to the clips").click();
  await expect(page.locator("#overlay figure img").first()).toHaveJSProperty("naturalWidth", 1);
  await getButton(page, "Left is better").click();
  await expectAnswerCount(page, 1);
  close();
});
