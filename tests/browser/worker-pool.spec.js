// Labs that distribute their jobs over Web Workers.

import { expect, getCliDigest, getDigest, test } from "./support.js";

test("Compare distributes its seeds over workers, and matches the command line", async ({ page, site }) => {
  const link = "#v=1&lab=compare&seeds=4&values=regret,random&base=model%3Dsimulator%20answers%3D4";
  let workerCount = 0;
  page.on("worker", () => workerCount++);
  await page.goto(site + link);
  await expect(page.getByRole("status")).toContainText("4 of 4 seeds");
  expect(await getDigest(page)).toBe(getCliDigest(link));
  expect(workerCount).toBeGreaterThanOrEqual(
    Math.min(2, await page.evaluate(() => navigator.hardwareConcurrency)),
  );
});

test("a phase diagram computed on the worker pool has the same digest as under Node", async ({
  page,
  site,
}) => {
  await page.goto(`${site}#v=1&lab=select&instance=trap&show=phases&rounds=3000`);
  await expect(page.getByRole("status")).toContainText("20 of 20 rows");
  expect(await getDigest(page)).toBe(getCliDigest(page.url()));
});
