// The settings panel and the sliders.
import { answerWithKeys, expect, expectAnswerCount, getButton, SIMULATOR_LINK, test } from "./support.js";

test("a changed setting updates the link, and keeps a human teacher's answers", async ({ page, site }) => {
  await page.goto(site + SIMULATOR_LINK);
  await answerWithKeys(page, 0, "ArrowLeft");
  await getButton(page, "Settings").click();
  await getButton(page, "Questions: random").click();
  await expect(page).toHaveURL(/query=random/);
  const seed = page.getByRole("textbox", { name: "Seed" });
  await seed.fill("");
  await seed.pressSequentially("seven"); // s and e are also answer keys
  await seed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("seed must be a whole number");
  await seed.fill("7");
  await seed.press("Enter");
  await expect(page).toHaveURL(/seed=7/);
  await expectAnswerCount(page, 1);
});

test("changing the environment resets its dependent settings", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=explore&method=counts&goal=2,2&episodes=5`);
  await getButton(page, "Settings").click();
  await getButton(page, "World: mountaincar").click();
  await expect(page).toHaveURL(/#v=1&lab=explore&world=mountaincar&episodes=5$/);
});

test("sliders change the wind, and Select's threshold", async ({ page, site }) => {
  await page.goto(`${site}#v=1&lab=caution&study=wind&slip=0`);
  await expect(page.getByRole("img", { name: /^Plain: Expects 30.0 and earns 30.0/ })).toBeAttached();
  await page.getByRole("slider", { name: "Wind" }).fill("0.3");
  await expect(page.getByRole("img", { name: /^Plain: Expects 30.0 and earns [0-4]\./ })).toBeAttached();
  await expect(page).toHaveURL(/wind=0.3/);

  // Changes that are sent before any reply must all be applied.
  await page.getByRole("slider").evaluateAll(([wind, radius]) => {
    for (const [slider, value] of [
      [wind, 0.1],
      [radius, 0.5],
      [wind, 0.2],
      [wind, 0.4],
    ]) {
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await expect(page).toHaveURL(/radius=0.5.*wind=0.4/);

  await page.goto(`${site}#v=1&lab=select&instance=trap&seeds=1`);
  await expect(page.getByText(/^Method: DS-OFUL, Γ = 0.1;.* Late regret: 0.0;/)).toBeAttached();
  await page.getByRole("slider", { name: "Threshold Γ" }).fill("0");
  await expect(page.getByText(/^Method: DS-OFUL, Γ = 0;.* Late regret: 300.0;/)).toBeAttached();
});
