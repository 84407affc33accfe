import {
  ANIMATED,
  answerWithKeys,
  expect,
  expectAnswerCount,
  getButton,
  getCliDigest,
  getDigest,
  SIMULATOR_LINK,
  test,
} from "./support.js";

test.use(ANIMATED);

test("answer, reload, share, and reopen in a clean profile", async ({ page, context, browser, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await page.goto(site);
  await expect(page.getByRole("status")).toContainText("Exploring");
  await expect(getButton(page, "Left is better")).toBeDisabled();
  await expectAnswerCount(page, 0);
  await expect(getButton(page, "Undo")).toBeDisabled();

  for (const name of ["Left is better", "Right is better", "About equal", "Skip", "Left is better", "Undo"]) {
    await getButton(page, name).click();
  }
  await expect(page.getByRole("status")).toContainText("3 answers, 1 skipped");
  await answerWithKeys(
    page,
    3,
    ...Array.from({ length: 17 }, (_, index) => ["ArrowLeft", "ArrowRight", "ArrowRight", "e"][index % 4]),
  );
  const expectedDigest = await getDigest(page);
  const policyLabel = await page.getByRole("img", { name: "What it does now" }).getAttribute("aria-label");

  await page.reload();
  await expectAnswerCount(page, 20);
  expect(await getDigest(page)).toBe(expectedDigest);

  await getButton(page, "Share").click();
  await expect(page.getByText("Link copied.")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(page.url());
  expect(link.length).toBeLessThanOrEqual(2000);
  expect(requests.filter((url) => !url.startsWith(site))).toEqual([]);
  await page.close();

  expect(getCliDigest(link)).toBe(expectedDigest);

  const recipientPage = await browser.newPage();
  await recipientPage.goto(link);
  await expectAnswerCount(recipientPage, 20);
  expect(await getDigest(recipientPage)).toBe(expectedDigest);
  await expect(recipientPage.getByRole("img", { name: policyLabel })).toBeAttached();
  await answerWithKeys(recipientPage, 20, "ArrowLeft");
  await recipientPage.close();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });

  test("the canvas matches the pixel ratio, the buttons are in view, and taps answer", async ({
    page,
    site,
  }) => {
    await page.goto(site + SIMULATOR_LINK);
    await expectAnswerCount(page, 0);
    expect(await page.evaluate(() => document.querySelector("canvas").width)).toBe(720);
    await expect(getButton(page, "Undo")).toBeInViewport({ ratio: 1 });
    await getButton(page, "Right is better").tap();
    await expectAnswerCount(page, 1);
    const { x, y } = await page.getByRole("img", { name: /^Left/ }).boundingBox();
    await page.touchscreen.tap(x + 60, y + 90);
    await expectAnswerCount(page, 2);

    const cdpSession = await page.context().newCDPSession(page);
    for (const [index, type] of ["touchStart", "touchMove", "touchMove", "touchMove", "touchEnd"].entries()) {
      await cdpSession.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: index < 4 ? [{ x: x + 60, y: y + 200 - 50 * index }] : [],
      });
    }
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
    await expectAnswerCount(page, 2);
  });
});
