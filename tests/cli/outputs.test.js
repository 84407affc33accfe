// Commands overwrite only their own earlier outputs, and never leave a partial file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadEngine } from "unfog";
import { assertCliError, createTempDirectory, resolveRepoPath, runCliJson } from "./support.js";

const readFixture = (name) => readFileSync(resolveRepoPath(`tests/data/pooling/${name}`), "utf8");
const listVisibleFiles = (directory) =>
  readdirSync(directory)
    .filter((name) => !name.startsWith("."))
    .map((name) => join(directory, name));
const readAllFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "latin1")]);

test("pooling a directory into itself counts no answer twice", () => {
  const { directory, writeFile } = createTempDirectory();
  for (const name of ["clips.csv", "ana-mon.csv", "ana-wed.csv", "wrap.txt"])
    writeFile(name, readFixture(name));
  const poolDirectory = () => runCliJson("pool", ...listVisibleFiles(directory), "--out", directory)[0];
  const first = poolDirectory();
  const second = poolDirectory();
  assert.deepEqual([first.answers, second.labellers], [64, first.labellers]);
  writeFile("zoe.csv", "first,second,choice\nc1,c2,first\n");
  assert.deepEqual([poolDirectory().answers, poolDirectory().labellers.length], [65, 4]);
});

test("pooling a directory into itself counts no answer twice on a built-in task", async () => {
  const { directory, writeFile } = createTempDirectory();
  const engine = await loadEngine();
  for (const expected of [3, 6]) {
    engine.run({ lab: "study", settings: { role: "participant" } });
    for (const id of [1, 2, 3]) engine.answer(id, "left", 100 * expected + id);
    writeFile(`result-${expected}.json`, engine.snapshot().file);
    assert.equal(runCliJson("pool", ...listVisibleFiles(directory), "--out", directory)[0].answers, expected);
  }
});

test("an input, a hand-written file or an edited output is overwritten only with --force", () => {
  const { directory, writeFile } = createTempDirectory();
  const [clips, labels] = ["clips.csv", "ana-mon.csv"].map((name) =>
    resolveRepoPath(`tests/data/pooling/${name}`),
  );
  function assertProtected(args, message) {
    const originalFiles = readAllFiles(directory);
    assertCliError([...args, "--out", directory], message);
    assert.deepEqual(readAllFiles(directory), originalFiles);
  }
  assertProtected(
    ["pool", clips, writeFile("unfog-labels.csv", readFixture("ana-mon.csv"))],
    /labels.csv" is an input/,
  );
  rmSync(join(directory, "unfog-labels.csv"));
  writeFile("reward.py", "def reward(x):\n    return 1\n");
  assertProtected(["learn", clips, labels], /reward.py" is not an unchanged output.*--force/);
  runCliJson("learn", clips, labels, "--out", directory, "--force");
  runCliJson("learn", clips, labels, "reward=neural", "--out", directory);
  appendFileSync(join(directory, "reward.py"), "# my notes\n");
  assertProtected(["learn", clips, labels], /reward.py" is not an unchanged output/);
  rmSync(join(directory, ".unfog-outputs.json")); // as version 1 left it
  assertProtected(["learn", clips, labels], /reward.py" is not an unchanged output/);
  runCliJson("learn", clips, labels, "--out", directory, "--force");
  rmSync(join(directory, ".unfog-outputs.json"));
  runCliJson("learn", clips, labels, "reward=neural", "--out", directory);
});

test("a failed write preserves the existing files, and prints a one-line error", () => {
  const { directory, writeFile } = createTempDirectory();
  const rows = Array.from({ length: 4000 }, (_, row) => `c${row % 40},${row},${Math.sin(row)}`);
  const clips = writeFile("clips.csv", ["clip,x,y", ...rows].join("\n"));
  const labels = resolveRepoPath("tests/data/pooling/ana-mon.csv");
  for (const args of [
    ["learn", clips, labels],
    ["study", clips],
  ]) {
    const outputDirectory = join(directory, args[0]);
    runCliJson(...args, "--out", outputDirectory);
    const originalFiles = readAllFiles(outputDirectory);
    // The file size limit simulates a full disk.
    const command = [
      process.execPath,
      resolveRepoPath("bin/unfog.js"),
      ...args,
      "seed=2",
      "--out",
      outputDirectory,
    ];
    const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 16; exec "$@"', "sh", ...command], {
      encoding: "utf8",
    });
    assert.equal(status, 2, stderr);
    assert.match(stderr, /^unfog: Cannot write .*EFBIG.*\n$/);
    assert.deepEqual(readAllFiles(outputDirectory), originalFiles);
  }
});
