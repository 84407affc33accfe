// The Label lab.

import { readFileSync } from "node:fs";
import { CLIPS, createFile, GIF } from "./study-support.js";
import {
  answerWithKeys,
  chooseFiles,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  test,
} from "./support.js";

test("user-supplied clips are labelled, and the answers persist without the files", async ({
  page,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=label`);
  await chooseFiles(page, "Choose files", [
    createFile("clips.csv", CLIPS),
    createFile("a.gif", GIF),
    createFile("B.gif", GIF),
  ]);
  await expect(page.getByRole("alert")).toContainText('no video, and will be drawn: "<c>" (row 6)');
  await expect(page.locator("#overlay figure img").first()).toHaveJSProperty("naturalWidth", 1);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await page.reload();
  await expect(page.getByRole("status")).toHaveText("2 answers. These clips are not at hand");
  await chooseFiles(page, "Choose files", createFile("other.csv", CLIPS.replace("0,3", "0,4")));
  await expect(page.getByRole("alert")).toContainText("not the clips that the answers were given on");
  await chooseFiles(page, "Choose files", createFile("clips.csv", CLIPS));
  await expectAnswerCount(page, 2);
  expect(readFileSync(await downloadFile(page, getButton(page, "Export reward")), "utf8")).toContain(
    'FEATURES = ["x","y"]',
  );

  await chooseFiles(page, "Choose files", createFile("bits.csv", "first,second,choice\na,b,1\n"));
  await getButton(page, "1 is the second").click();
  await expect(page.getByRole("status")).toHaveText("One reward from 1 labeller");
  expect(readFileSync(await downloadFile(page, getButton(page, "Labels: CSV")), "utf8")).toContain(
    "a,b,second,bits.csv",
  );
});

test("columns are chosen on the page, and the clips, answers and Pool's inputs stay", async ({
  page,
  site,
}) => {
  const exportReward = async () =>
    readFileSync(await downloadFile(page, getButton(page, "Export reward")), "utf8");
  await page.goto(`${site}#v=1&lab=label`);
  await chooseFiles(page, "Choose files", createFile("clips.csv", CLIPS));
  await answerWithKeys(page, 0, "ArrowLeft");
  await getButton(page, "Columns to use: y").click();
  await expect(page).toHaveURL(/ignore=y/);
  await expectAnswerCount(page, 1);
  await expect(getButton(page, "Columns to use: y")).toBeFocused();
  expect(await exportReward()).toContain('FEATURES = ["x"]');

  await chooseFiles(
    page,
    "Choose files",
    createFile("latin.csv", Buffer.from("first,second,choice\nä,b,first\n", "latin1")),
  );
  await expect(page.getByRole("alert")).toContainText("latin.csv is not UTF-8");
  await chooseFiles(page, "Choose files", createFile("labels.csv", "first,second,choice\na,b,first\n"));
  await expect(page.getByRole("status")).toContainText("One reward from 1 labeller");
  await getButton(page, "Settings").click();
  await page.getByRole("textbox", { name: "Features" }).fill("y");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/features=y/);
  await page.reload();
  await expect(page.getByRole("status")).toContainText("One reward from 1 labeller");
  expect(await exportReward()).toContain('FEATURES = ["y"]');
});
