// The Fit lab.
import { chooseFiles, expect, getButton, test } from "./support.js";

test("Fit loads a table, switches the target, and copies the formula", async ({ page, context, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${site}#v=1&lab=fit&target=missing&operators=add,mul,div`);
  const createCsvFile = (text) => ({ name: "data.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await chooseFiles(page, "Choose a CSV file", createCsvFile("a,b\n1,2\n3,<i>x</i>\n5,6"));
  await expect(page.getByRole("alert")).toHaveText('Row 3, column "b": "<i>x</i>" is not a number.');

  const rows = Array.from({ length: 30 }, (_, row) => [1 + row, 2 + ((row * 7) % 11)]).map(([a, b]) =>
    [a, b, 3 * a * b].join(";"),
  );
  await chooseFiles(page, "Choose a CSV file", createCsvFile(["a;b;area", ...rows].join("\r\n")));
  await expect(page.getByRole("status")).toHaveText("A formula for area: 3*a*b");
  await expect(page).toHaveURL(/operators=add,mul,div/);
  await getButton(page, "Copy: Python").first().click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^3(\.0)? ?\* ?x\[0\] ?\* ?x\[1\] {2}# x\[0\] = "a"/);
  await getButton(page, "Target: b").click();
  await expect(page.getByRole("status")).toContainText(/A formula for b: .*area/);
});
