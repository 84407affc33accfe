import { expect, getButton, getCliDigest, getDigest, test } from "./support.js";

test("a push is recorded in the link, which reproduces the run under Node", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=discover&task=toy&steps=10&trials=1`);
  await expect(page.getByRole("status")).toContainText("after 10 real steps");
  await expect(page.getByText("Δs = a;")).toBeAttached();
  for (let clickCount = 0; clickCount < 3; clickCount++)
    await page.getByRole("button", { name: /^Speed/ }).click();
  await getButton(page, "Push right").click();
  await expect(page.getByRole("status")).toContainText("after 160 real steps", { timeout: 90_000 });
  expect(await getDigest(page)).toBe(getCliDigest(page.url()));
});

test("the equation updates after a change of gravity", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=discover&task=pendulum&steps=20&trials=1`);
  await expect(page.getByText(/^Δtheta_dot = .*0\.75\*sin\(theta\)/)).toBeAttached();
  await getButton(page, "Gravity: Moon").click();
  await expect(page.getByText(/^Δtheta_dot = .*0\.1275\*sin\(theta\)/)).toBeAttached();
});
