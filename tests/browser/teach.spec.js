import { readFileSync } from "node:fs";
import {
  ANIMATED,
  answerWithKeys,
  downloadFile,
  expect,
  expectAnswerCount,
  getButton,
  getCliDigest,
  getDigest,
  getMeanColour,
  getSavedAnswerCounts,
  SIMULATOR_LINK,
  selectTile,
  test,
} from "./support.js";

test("the history edits and removes answers, and both persist across a reload", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowLeft", "ArrowLeft");
  const originalDigest = await getDigest(page);
  await getButton(page, "History").click();
  await expect(page.getByRole("img", { name: /^Left: chosen/ })).toHaveCount(3);
  await getButton(page, "Answer 1: Right").click();
  await expect(page.getByRole("img", { name: /^Right: chosen/ })).toHaveCount(1);
  await getButton(page, "Answer 3: Remove").click();
  await expectAnswerCount(page, 2);
  const editedDigest = await getDigest(page);
  expect(editedDigest).not.toBe(originalDigest);
  await page.reload();
  await expectAnswerCount(page, 2);
  expect(await getDigest(page)).toBe(editedDigest);
});

test("a keyboard demonstration initializes the reward, which can be exported", async ({ page, site }) => {
  await page.goto(`${site}${SIMULATOR_LINK}&task=pendulum`);
  await expectAnswerCount(page, 0);
  await getButton(page, "Show it yourself").click();
  await expect(getButton(page, "Anticlockwise")).toBeAttached();
  await page.keyboard.down("ArrowRight");
  await expect(getButton(page, "Keep it")).toBeAttached();
  await page.keyboard.up("ArrowRight");
  await getButton(page, "Keep it").click();
  await expect(page.getByRole("status")).toContainText("0 answers, 1 demonstration");
  await expect(page.getByRole("img", { name: /What it does now.*Spins anticlockwise/ })).toBeAttached();
  await expect(page.getByRole("img", { name: /What it thinks is rewarding/ })).toBeAttached();
  const file = await downloadFile(page, getButton(page, "Export reward"));
  expect(readFileSync(file, "utf8")).toContain("def reward(states):");
});

test("a map edit and its undo update the link, and keep the answers", async ({ page, site }) => {
  await page.goto(`${site}${SIMULATOR_LINK}&task=garden`);
  await answerWithKeys(page, 0, "ArrowLeft");
  await getButton(page, "Paint the garden").click();
  await getButton(page, "Water").click();
  await page.getByRole("img", { name: /^Your garden/ }).click();
  await selectTile(page, "Trees");
  await getButton(page, "Use this garden").click();
  await expect(page).toHaveURL(/map=[^&]*\/pppppwp\.lll\//);
  await expectAnswerCount(page, 1);
  await getButton(page, "Undo").click();
  await expect(page).not.toHaveURL(/map=/);
  await expectAnswerCount(page, 1);
});

test("a second behaviour reuses the exploration data, and the first stays saved", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=teach&task=pendulum`);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await getButton(page, "Teach another behaviour").click();
  await answerWithKeys(page, 0, "ArrowLeft");
  await expect(page.getByRole("img", { name: /none of them new/ })).toBeAttached();
  expect(await getSavedAnswerCounts(page)).toEqual([1, 2]);
});

test("both shared links show the taught behaviour, and the short one has no answers", async ({
  page,
  site,
}) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await getDigest(page);
  await expect(page.getByText(/: \d+% likely$/).first()).toBeAttached();
  const label = await page.getByRole("img", { name: /^What it does now/ }).getAttribute("aria-label");
  await getButton(page, "Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const shortLink = await page.getByRole("textbox", { name: "Behaviour only" }).inputValue();
  expect(link).toBe(page.url());
  expect(shortLink.length).toBeLessThan(link.length);

  const receiver = await page.context().newPage();
  await page.close();
  await receiver.goto(shortLink);
  await expectAnswerCount(receiver, 0);
  await expect(receiver.getByRole("img", { name: label.replace("does now", "was taught") })).toBeAttached();
  await receiver.goto(link);
  await expectAnswerCount(receiver, 2);
  await expect(receiver.getByRole("img", { name: label })).toBeAttached();
});

test.describe("with animation", () => {
  test.use(ANIMATED);

  test("scrubbing pauses the clips, and the next pair plays", async ({ page, site }) => {
    await page.goto(site + SIMULATOR_LINK);
    await expectAnswerCount(page, 0);
    await page.getByRole("slider").click();
    await expect(getButton(page, "Run")).toBeAttached();
    await answerWithKeys(page, 0, "ArrowLeft");
    await expect(getButton(page, "Pause")).toBeAttached();
  });

  test("the uncertainty overlay covers the map at first, and clears after exploration", async ({
    page,
    site,
  }) => {
    await page.goto(site);
    await getButton(page, "Pause").dispatchEvent("click");
    const map = page.getByRole("img", { name: "Where it explored" });
    async function measureGreenness() {
      await map.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await map.boundingBox();
      const [, green, blue] = await getMeanColour(page, {
        x: x + width / 2 + 0.2 * height,
        y: y + 0.2 * height,
        width: 20,
        height: 20,
      });
      return green - blue;
    }
    expect(await measureGreenness()).toBeLessThan(10);
    await getButton(page, "Run").click();
    await expectAnswerCount(page, 0);
    await expect.poll(measureGreenness).toBeGreaterThan(20);
  });
});

test("a simulated teacher gives the same digest in the page as on the command line", async ({
  page,
  site,
}) => {
  await page.goto(`${site}${SIMULATOR_LINK}&teacher=weak&answers=3`);
  await expect(page.getByRole("status")).toContainText("3 answers. The simulated teacher has finished");
  await expect(getButton(page, "Skip")).toBeDisabled();
  expect(await getDigest(page)).toBe(getCliDigest("teach", "model=simulator", "teacher=weak", "answers=3"));
});
