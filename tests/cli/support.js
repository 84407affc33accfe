import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const resolveRepoPath = (relativePath) =>
  fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
export const runCli = (...args) =>
  spawnSync(process.execPath, [resolveRepoPath("bin/unfog.js"), ...args], { encoding: "utf8" });

export function runCliJson(...args) {
  const { status, stdout, stderr } = runCli(...args, "--json");
  assert.equal(status, 0, stderr);
  return stdout.trim().split("\n").map(JSON.parse);
}

export function assertCliError(args, expectedMessage) {
  const { status, stdout, stderr } = runCli(...args);
  assert.deepEqual([status, stdout, stderr.split("\n").length], [2, "", 2], stderr);
  assert.match(stderr, expectedMessage);
}

export const runPython = (args, options) =>
  execFileSync(process.env.UNFOG_PYTHON ?? "python3", args, { encoding: "utf8", ...options }).trim();

/** Returns a new temporary directory, and a function that writes a file in it and returns the file's path. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "unfog-"));
  function writeFile(name, contents) {
    writeFileSync(join(directory, name), contents);
    return join(directory, name);
  }
  return { directory, writeFile };
}

/** A seeded generator of integers from 0 to `limit` - 1. */
export function createRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}
