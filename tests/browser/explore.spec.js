import { readFileSync } from "node:fs";
import { downloadFile, expect, getButton, getCliDigest, getDigest, selectTile, test } from "./support.js";

/** Clicks a cell of a 3 by 3 maze, counted from 1 at the top left. */
async function clickCell(page, name, row, column) {
  const scene = page.getByRole("img", { name });
  const { width, height } = await scene.boundingBox();
  const cell = Math.min(width - 16, height - 90) / 3.12;
  await scene.click({
    position: { x: width / 2 + (column - 2) * cell, y: height / 2 - 7 + (row - 2) * cell },
  });
}

test("a maze is drawn, explored, and solved for a clicked goal", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=explore&map=S../.../...&slip=0&episodes=30&horizon=8&goal=2,2`);
  await getButton(page, "Draw a maze").click();
  await clickCell(page, /^Your maze/, 2, 2);
  await selectTile(page, "Floor");
  await getButton(page, "Use this maze").click();
  await expect(page).toHaveURL(({ hash }) => new URLSearchParams(hash).get("map") === "S../.#./...");
  expect(page.url()).toMatch(/\w$/); // link detectors drop trailing punctuation
  await expect(page.getByRole("status")).toContainText("Now ask for anything");
  await clickCell(page, /^UCRL-RFE/, 1, 3);
  await expect(page.getByRole("img", { name: /^UCRL-RFE.*Earns 6.0 of 6.0: gap 0.00/ })).toBeAttached();
  await expect(page).toHaveURL(/goal=1,3/);
  expect(await getDigest(page)).toBe(getCliDigest(page.url()));
  const csv = readFileSync(await downloadFile(page, getButton(page, "UCRL-RFE's data: CSV")), "utf8");
  expect(csv.trim().split("\n")).toHaveLength(1 + 30 * 8);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });

  test("a swipe over a scene scrolls, and only a tap sets the goal", async ({ page, site }) => {
    await page.goto(`${site}#v=1&lab=explore&map=S../.../...&episodes=30&horizon=8&goal=3,3`);
    await expect(page.getByRole("status")).toContainText("Now ask for anything");
    const scene = page.getByRole("img", { name: /^UCRL-RFE/ });
    const initialBox = await scene.boundingBox();
    const [x, y] = [initialBox.x + initialBox.width / 2, initialBox.y + initialBox.height / 2];
    const cdpSession = await page.context().newCDPSession(page);
    const dispatchTouch = (type, ...touchPoints) =>
      cdpSession.send("Input.dispatchTouchEvent", { type, touchPoints });
    await dispatchTouch("touchStart", { x, y });
    for (const offset of [20, 40, 60, 80]) await dispatchTouch("touchMove", { x, y: y - offset });
    await page.waitForTimeout(300); // a stationary touch does not start momentum scrolling
    await dispatchTouch("touchEnd");
    await expect.poll(async () => (await scene.boundingBox()).y).toBeLessThan(initialBox.y - 30);
    await expect(page).toHaveURL(/goal=3,3/);
    await scene.tap();
    await expect(page).toHaveURL(/goal=2,2/);
  });
});
