import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertCliError, createTempDirectory, resolveRepoPath, runCli, runCliJson } from "./support.js";

const CLI_PATH = resolveRepoPath("bin/unfog.js");
const SHORT_TEACH_ARGS = ["teach", "model=simulator", "teacher=weak", "answers=3"];
const SWEEP = ["sweep", "select", "rounds=200", "method=oful", "method=ds-oful", "seed=1..5", "--json"];
/** Takes far longer than any test, so it is always still running when a test signals it. */
const ENDLESS_SWEEP = ["sweep", "select", "rounds=2000", "seed=1..1000000", "--json"];

const { directory, writeFile } = createTempDirectory();
const expectedOutput = runCli(...SWEEP).stdout;

const readText = (filePath) => readFileSync(filePath, "utf8");
const parseLines = (text) => text.trim().split("\n").map(JSON.parse);
const runInShell = (script, args) =>
  spawnSync("bash", ["-c", script, "bash", process.execPath, CLI_PATH, ...args], { encoding: "utf8" });

/** Resolves once the sweep has stored and printed a result. */
async function startEndlessSweep(context, outputPath) {
  const child = spawn(process.execPath, [CLI_PATH, ...ENDLESS_SWEEP, "--out", outputPath]);
  context.after(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("sweep runs every combination in order, with the results of run", () => {
  const results = runCliJson(
    "sweep",
    ...SHORT_TEACH_ARGS,
    "query=information",
    "seed=1..2",
    "query=random",
    "seed=9",
  );
  assert.deepEqual(
    results.map(({ settings }) => `${settings.query} ${settings.seed}`),
    ["information 1", "information 2", "information 9", "random 1", "random 2", "random 9"],
  );
  const { release, ...result } = results[4];
  assert.match(release, /^\d+\.\d+\.\d+\+[0-9a-f]{12}$/);
  assert.deepEqual(runCliJson("run", ...SHORT_TEACH_ARGS, "query=random", "seed=2"), [result]);
});

test("sweep accepts settings that are valid only together, and prints a summary without --json", () => {
  const { stdout } = runCli(
    "sweep",
    ...SHORT_TEACH_ARGS,
    "teacher.goal=spin",
    "teacher.goal=hold",
    "task=pendulum",
  );
  assert.match(stdout, /^model=simulator .*goal=spin .*score=.*\nmodel=simulator .*goal=hold .*score=.*\n$/);
});

test("the shards that GNU parallel runs concatenate to the whole sweep", () => {
  const command = [process.execPath, CLI_PATH, ...SWEEP, "--shard", "{}/3"];
  const args = ["--keep-order", "--quote", ...command, ":::", "1", "2", "3"];
  assert.equal(String(execFileSync(process.env.UNFOG_PARALLEL ?? "parallel", args)), expectedOutput);
  assert.equal(parseLines(expectedOutput).length, 10);
});

test("invalid arguments are rejected", () => {
  assertCliError(["sweep", "teach", "seed=5..1"], /is empty/);
  assertCliError(["sweep", "teach", "seed=1..2000", "answers=1..2000"], /at most 1,000,000/);
  assertCliError(["sweep", "teach", "teacher=weak", "teacher=wise"], /not "wise"/);
  assertCliError([...SWEEP, "--shard", "0/3"], /from 1 to N/);
  assertCliError([...SWEEP, "--out", directory], /--out must be a regular file/);
});

test("a sweep resumes from any truncation, and repeats no run", () => {
  const markedOutput = expectedOutput.replace(/"digest":"\w+"/, '"digest":"kept"');
  const thirdLineEnd = markedOutput.split("\n", 3).join("\n").length;
  for (const length of [thirdLineEnd - 40, thirdLineEnd, thirdLineEnd + 1, thirdLineEnd + 4, Infinity]) {
    const outputPath = writeFile("truncated.jsonl", markedOutput.slice(0, length));
    assert.equal(runCli(...SWEEP, "--out", outputPath).stdout, markedOutput);
    assert.equal(readText(outputPath), markedOutput);
    assert.ok(!existsSync(`${outputPath}.unfog-lock`));
  }
});

test("a truncated file with CRLF line endings resumes without losing bytes", () => {
  const outputPath = writeFile("crlf.jsonl", expectedOutput.replaceAll("\n", "\r\n").slice(0, -40));
  assert.equal(runCli(...SWEEP, "--out", outputPath).stdout, expectedOutput);
  assert.equal(readText(outputPath).replaceAll("\r", ""), expectedOutput);
});

test("a file from another sweep or without a release is rejected and not modified", () => {
  for (const [text, expectedMessage] of [
    ["my notes", /Line 1 .* is not of this sweep/],
    [expectedOutput.replaceAll('"rounds":200', '"rounds":300'), /Line 1 .* is not of this sweep/],
    [expectedOutput.replaceAll('"rounds"', '"unknown"'), /Line 1 .* is not of this sweep/],
    [expectedOutput.replace(/,"release":"[^"]*"/g, ""), /Line 1 .* was written by an earlier release/],
  ]) {
    const outputPath = writeFile("rejected.jsonl", text);
    assertCliError([...SWEEP, "--out", outputPath], expectedMessage);
    assert.equal(readText(outputPath), text);
  }
});

test("a file from another build of the same package version is rejected", () => {
  const packageDirectory = join(directory, "other-build");
  for (const name of ["bin", "lib", "package.json"])
    cpSync(resolveRepoPath(name), join(packageDirectory, name), { recursive: true });
  symlinkSync(resolveRepoPath("node_modules"), join(packageDirectory, "node_modules"));
  const emptyCustomSection = Buffer.from([0, 2, 1, 120]);
  appendFileSync(join(packageDirectory, "lib/engine.wasm"), emptyCustomSection);
  const outputPath = join(directory, "other-build.jsonl");
  execFileSync(process.execPath, [join(packageDirectory, "bin/unfog.js"), ...SWEEP, "--out", outputPath]);
  assertCliError([...SWEEP, "--out", outputPath], /Line 1 .* written by release \S+; this is release/);
});

test("a suspended sweep keeps its lock, and a killed sweep can be resumed", async (context) => {
  const outputPath = join(directory, "locked.jsonl");
  const aliasPath = join(directory, "alias.jsonl");
  const firstSweep = await startEndlessSweep(context, outputPath);
  firstSweep.kill("SIGSTOP");
  symlinkSync(outputPath, aliasPath);
  assertCliError([...SWEEP, "--out", aliasPath], /Another sweep is writing to ".*alias.jsonl"/);
  assert.equal(runCli(...SWEEP, "--out", join(directory, "unlocked.jsonl")).status, 0);

  firstSweep.kill("SIGKILL");
  await once(firstSweep, "exit");
  const runCount = readText(outputPath).split("\n").length + 2;
  const resumed = runCli(...ENDLESS_SWEEP.with(3, `seed=1..${runCount}`), "--out", outputPath);
  assert.equal(resumed.status, 0, resumed.stderr);
  assert.deepEqual(
    parseLines(readText(outputPath)).map(({ settings }) => settings.seed),
    Array.from({ length: runCount }, (_, index) => index + 1),
  );
});

test("a sweep stops if a process without the lock modifies its file", {
  timeout: 60_000,
}, async (context) => {
  const outputPath = join(directory, "modified.jsonl");
  const child = await startEndlessSweep(context, outputPath);
  appendFileSync(outputPath, "other data\n");
  const [stderrChunks, [exitCode]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  assert.equal(exitCode, 2);
  assert.match(stderrChunks.join(""), /^unfog: Another process modified .*\n$/);
});

const CONFLICTING_SWEEP = [
  "sweep",
  "select",
  "rounds=200",
  "instance=paper",
  "instance=mdp",
  "zeta=0.01",
  "zeta=0.5",
];

test("an invalid combination is reported before any run starts", () => {
  const outputPath = join(directory, "invalid.jsonl");
  assertCliError(
    [...CONFLICTING_SWEEP, "seed=1..3", "--out", outputPath],
    /Run 10 of 12 \(select rounds=200 instance=mdp zeta=0.5 seed=1\) is invalid.*zeta is 0.5; .*at most 0.18/,
  );
  assert.ok(!existsSync(outputPath));
});

test("a run that fails midway is reported, and every earlier result is kept", () => {
  // With 400 listed seeds, the invalid combination lies beyond the 1,000 that are validated in advance.
  const seeds = Array.from({ length: 400 }, (_, index) => `seed=${index + 1}`);
  const outputPath = join(directory, "failed.jsonl");
  const { status, stderr } = runCli(...CONFLICTING_SWEEP, ...seeds, "--shard", "38/50", "--out", outputPath);
  assert.equal(status, 2);
  assert.match(stderr, /^unfog: Run 1201 of 1600 \(.* instance=mdp zeta=0.5 seed=1\) failed: .*\n$/);
  assert.deepEqual(
    parseLines(readText(outputPath)).map(({ settings }) => settings.seed),
    Array.from({ length: 16 }, (_, index) => 385 + index),
  );
});

test("when standard output closes, a sweep finishes its --out file, and otherwise stops", async () => {
  const outputPath = join(directory, "piped.jsonl");
  for (const args of [[...SWEEP, "--out", outputPath], ENDLESS_SWEEP]) {
    const child = spawn(process.execPath, [CLI_PATH, ...args], { timeout: 60_000 });
    child.stdout.destroy();
    assert.deepEqual(await once(child, "exit"), [0, null]);
  }
  assert.equal(readText(outputPath), expectedOutput);
});

test("a failed write to --out gives one line, and leaves complete lines that resume", () => {
  const outputPath = join(directory, "full.jsonl");
  const { status, stdout, stderr } = runInShell('ulimit -f 2; exec "$@"', [...SWEEP, "--out", outputPath]);
  assert.equal(status, 2);
  assert.match(stderr, /^unfog: Cannot write ".*full.jsonl": EFBIG.*\n$/);
  assert.equal(readText(outputPath), stdout);
  assert.equal(runCli(...SWEEP, "--out", outputPath).status, 0);
  assert.equal(readText(outputPath), expectedOutput);
});

test("a failed write to standard output gives one line", { skip: !existsSync("/dev/full") }, () => {
  const { status, stderr } = runInShell('exec "$@" > /dev/full', SWEEP);
  assert.equal(status, 2);
  assert.match(stderr, /^unfog: Cannot write to standard output: ENOSPC.*\n$/);
});
