import { CLIPS, createFile, GIF, packStudy, WEBM } from "./study-support.js";
import {
  ANIMATED,
  answerWithKeys,
  chooseFiles,
  expect,
  expectAnswerCount,
  getButton,
  startStaticServer,
  test,
} from "./support.js";

test.use({ serviceWorkers: "block" });

const FIRST_SET = CLIPS.replaceAll("<c>", "c");
const SECOND_SET = FIRST_SET.replace("0,3", "0,4");
/** The same pixel on a canvas that is two wide. */
const WIDE_GIF = Buffer.from(GIF).fill(2, 6, 7);

const createVideos = (extension, contents) =>
  ["a", "b", "c"].map((clip) => createFile(`${clip}.${extension}`, contents));

test("with a video that cannot be decoded, Skip is the only answer", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=label`);
  await chooseFiles(page, "Choose files", [
    createFile("clips.csv", FIRST_SET),
    ...createVideos("mp4", "corrupt"),
  ]);
  await expect(page.getByText(/cannot play \w\.mp4/).first()).toBeVisible();
  await expect(getButton(page, "Skip")).toBeEnabled();
  for (const name of ["Left is better", "Right is better", "About equal"])
    await expect(getButton(page, name)).toBeDisabled();
  await expect(page.getByRole("alert")).toContainText("Skip is the only answer");
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("img", { name: /^Left/ }).click({ force: true, position: { x: 60, y: 15 } });
  await getButton(page, "Skip").click();
  await expect(getButton(page, "Undo")).toBeEnabled();
  await expect(page.getByRole("status")).toHaveText(/^0 answers/);

  await chooseFiles(page, "Choose files", createVideos("gif", GIF));
  await answerWithKeys(page, 0, "ArrowLeft");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("videos belong to the clip set that they were accepted with", async ({ page, site }) => {
  const getWidths = () =>
    page.locator("#overlay figure img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  await page.goto(`${site}#v=1&lab=label`);
  await chooseFiles(page, "Choose files", [
    createFile("clips.csv", SECOND_SET),
    ...createVideos("gif", WIDE_GIF),
  ]);
  await expect.poll(getWidths).toEqual([2, 2]);
  await chooseFiles(page, "Choose files", [createFile("clips.csv", FIRST_SET), ...createVideos("gif", GIF)]);
  await expect.poll(getWidths).toEqual([1, 1]);
  await answerWithKeys(page, 0, "ArrowLeft");

  await chooseFiles(page, "Choose files", [
    createFile("clips.csv", SECOND_SET),
    ...createVideos("gif", WIDE_GIF),
  ]);
  await expect(page.getByRole("alert")).toContainText("not the clips that the answers were given on");
  await answerWithKeys(page, 1, "ArrowLeft", "ArrowRight");
  await expect.poll(getWidths).toEqual([1, 1, 1]);

  await getButton(page, "Reset").click();
  await expectAnswerCount(page, 0);
  await chooseFiles(page, "Choose files", createFile("clips.csv", SECOND_SET));
  await expect(page.locator("#overlay figure")).toHaveCount(0);
});

test("a packed study retries dropped connections, and takes no answer meanwhile", async ({ page }) => {
  const { url, close } = await startStaticServer(
    packStudy({ "clips.csv": FIRST_SET, "a.webm": WEBM, "b.webm": WEBM, "c.webm": WEBM }),
  );
  let droppedPattern = /\/study\//;
  await page.route(/\/study\//, (route) =>
    droppedPattern?.test(route.request().url()) ? route.abort("connectionreset") : route.continue(),
  );
  await page.goto(url);
  await expect(page.getByRole("alert")).toContainText("Still loading the study");
  droppedPattern = /\.webm$/;
  await getButton(page, "Go to the clips").click();
  await expect(page.getByText("Still loading the video").first()).toBeVisible();
  await expect(getButton(page, "Left is better")).toBeDisabled();
  await page.keyboard.press("ArrowLeft");
  droppedPattern = undefined;
  await answerWithKeys(page, 0, "ArrowLeft");
  await expect(page.getByText("cannot play")).toHaveCount(0);
  close();
});

test.describe("with animation", () => {
  test.use(ANIMATED);

  test("videos follow the playback speed, also in the next pair", async ({ page, site }) => {
    await page.goto(`${site}#v=1&lab=label`);
    const videos = ["a", "b", "c"].map((clip) => createFile(`${clip}.webm`, WEBM));
    await chooseFiles(page, "Choose files", [
      createFile("clips.csv", CLIPS.replaceAll("<c>", "c")),
      ...videos,
    ]);
    const getPlaybackRates = () =>
      page
        .locator("video")
        .evaluateAll((elements) =>
          elements.map((element) => element.videoWidth && !element.paused && element.playbackRate),
        );
    await expect.poll(getPlaybackRates).toEqual([1, 1]);
    await getButton(page, /^Speed/).click();
    await expect.poll(getPlaybackRates).toEqual([2, 2]);
    await answerWithKeys(page, 0, "ArrowLeft");
    await expect.poll(getPlaybackRates).toEqual([2, 2, 2]); // the pair, and the highest-ranked clip
    await getButton(page, "Pause").click();
    await expect.poll(getPlaybackRates).toEqual([false, false, false]);
  });
});
