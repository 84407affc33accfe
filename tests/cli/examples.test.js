// The scripts in examples/.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readClips } from "unfog";
import { formatCsv, LABELS } from "./label-support.js";
import { createTempDirectory, resolveRepoPath, runCliJson, runPython } from "./support.js";

test("the Gymnasium example records clips, and evaluates the learned reward", () => {
  const { directory: cwd, writeFile } = createTempDirectory();
  const runExample = (command) =>
    runPython([resolveRepoPath("examples/gymnasium_reward.py"), command], { cwd });
  runExample("record");
  const { names, table } = readClips(readFileSync(join(cwd, "clips.csv"), "utf8"));
  const getTotalSpin = (clip) => table[2].values.subarray(50 * clip, 50 * clip + 50).reduce((a, b) => a + b);
  const lowSpinLabels = names
    .slice(1)
    .map((name, clip) => [
      names[clip],
      name,
      getTotalSpin(clip) < getTotalSpin(clip + 1) ? "first" : "second",
    ]);
  const [{ weights }] = runCliJson(
    "learn",
    join(cwd, "clips.csv"),
    writeFile("calm.csv", formatCsv([LABELS[0].slice(0, 3), ...lowSpinLabels])),
    "--out",
    cwd,
  );
  assert.equal(Math.min(...weights), weights[2]);
  assert.ok(Number(runExample("play")) < 0);
});
