import {
  answerWithKeys,
  expect,
  expectAnswerCount,
  getButton,
  getCliDigest,
  getDigest,
  SIMULATOR_LINK,
  startStaticServer,
  test,
} from "./support.js";

const getFrameCount = async (page) =>
  Number(/(\d+) frames/.exec(await page.getByRole("status").textContent())?.[1]);

test("MuJoCo is fetched only for its environments, and is then cached for offline use", async ({
  page,
  context,
}) => {
  const { url, close } = await startStaticServer();
  const requestedUrls = [];
  context.on("request", (request) => requestedUrls.push(request.url()));
  await page.goto(url + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const countCachedMujocoFiles = () =>
    page.evaluate(async () => {
      const files = await (await caches.open((await caches.keys())[0])).keys();
      return files.filter(({ url }) => /mujoco.*wasm$/.test(url)).length;
    });
  expect(requestedUrls.filter((url) => url.includes("mujoco"))).toEqual([]);
  expect(await countCachedMujocoFiles()).toBe(0);

  await page.goto(`${url}#v=1&lab=walker`);
  await expect.poll(countCachedMujocoFiles).toBe(1);
  close();
  await page.reload();
  await expect(page.getByRole("img", { name: /^Run: trained earlier/ })).toBeVisible();
});

test("a failure to load MuJoCo is reported, and the open experiment is kept", async ({
  page,
  context,
  site,
}) => {
  await context.route(/mujoco/, (route) => route.abort());
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await page.goto(`${site}#v=1&lab=walker`);
  await expect(page.getByRole("alert")).toContainText("needs MuJoCo");
  await answerWithKeys(page, 1, "ArrowRight");
});

test("Walker shows the remaining time, resumes after a reload, and restarts on Reset", async ({
  page,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=walker`);
  await expect(page.getByRole("status")).toContainText(/About \d+ min left/);
  await expect.poll(() => getFrameCount(page)).toBeGreaterThan(8000);
  await getButton(page, "Step").click(); // which pauses
  await page.waitForTimeout(1000);
  const frameCount = await getFrameCount(page);
  await page.reload();
  await expect(page.getByText("It went on from a checkpoint")).toBeAttached();
  expect(await getFrameCount(page)).toBeGreaterThanOrEqual(frameCount);
  await getButton(page, "Reset").click();
  await expect.poll(() => getFrameCount(page)).toBeLessThan(frameCount);
});

test("the hopper reports that it plans in the simulator, and its link reproduces under Node", async ({
  page,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=teach&task=hopper`);
  await expectAnswerCount(page, 0);
  await expect(page.getByText("It plans in the simulator itself")).toBeAttached();
  await answerWithKeys(page, 0, "ArrowLeft", "ArrowRight");
  await expect(page).toHaveURL(/&log=/);
  expect(await getDigest(page)).toBe(getCliDigest(page.url()));
});
