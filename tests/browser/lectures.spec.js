import { expect, getButton, getCliDigest, getDigest, test } from "./support.js";

test("the sidebar opens the lectures, where Bandits and Information accept user input", async ({
  page,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=fit`);
  await expect(getButton(page, "Deep Sea")).toHaveCount(0);
  await getButton(page, "Lectures").click();
  await getButton(page, "Play against them").click();
  await getButton(page, "Pull: B").click();
  await page.keyboard.press("d");
  await expect(page).toHaveURL(/plays=BD/);
  expect(await getDigest(page)).toBe(getCliDigest(page.url()));

  await getButton(page, "Information").click();
  await expect(page.getByRole("status")).toContainText("0 answers");
  const penguinTraits = /feathers|in water|other animals|ice and snow/;
  for (let count = 1; count < 19; count++) {
    const status = await page.getByRole("status").textContent();
    if (status.includes("Is it the")) break;
    await page.keyboard.press(penguinTraits.test(status) ? "y" : "n");
    await expect(page.getByRole("status")).toContainText(`${count} answer`);
  }
  await expect(page.getByRole("status")).toContainText("Is it the penguin?");
});
