// `unfog run`: its sources and its output.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createTempDirectory, resolveRepoPath, runCli, runCliJson } from "./support.js";

const SHORT_RUN_ARGS = ["model=simulator", "teacher=weak", "answers=3"];

test("run prints the result, and its link reproduces it", () => {
  const [result] = runCliJson("run", "teach", "teacher=weak", "seed=11");
  assert.deepEqual(Object.keys(result), ["lab", "settings", "metrics", "digest", "link"]);
  assert.equal(result.metrics.answers, 20);
  assert.ok(result.metrics.alignment > 0.8 && result.metrics.score > 0.5);
  assert.ok(result.link.length < 1800);
  assert.deepEqual(runCliJson("run", `https://example.org/unfog/${result.link}`), [result]);
});

test("a version 1 record and its link give the same result", () => {
  const [fromFile] = runCliJson("run", resolveRepoPath("tests/data/v1/record.json"));
  assert.deepEqual(
    [fromFile.metrics.answers, fromFile.metrics.skipped, fromFile.metrics.alignment],
    [7, 1, null],
  );
  assert.deepEqual(runCliJson("run", readFileSync(resolveRepoPath("tests/data/v1/link.txt"), "utf8")), [
    fromFile,
  ]);
});

test("a lab name takes precedence over a file of that name", () => {
  const { directory, writeFile } = createTempDirectory();
  for (const name of ["bandits", "lesson"])
    writeFile(name, readFileSync(resolveRepoPath("tests/data/v1/record.json")));
  const getLabName = (subject) =>
    JSON.parse(
      execFileSync(process.execPath, [resolveRepoPath("bin/unfog.js"), "run", subject, "--json"], {
        cwd: directory,
      }),
    ).lab;
  assert.deepEqual(["bandits", "./bandits", "lesson"].map(getLabName), ["bandits", "teach", "teach"]);
});

test("run prints a summary without --json", () => {
  assert.match(runCli("run", "teach", ...SHORT_RUN_ARGS).stdout, /^alignment +-?\d\.\d{3}$/m);
});
