import { readFileSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { assertCliError, createTempDirectory, resolveRepoPath } from "./support.js";

test("invalid input exits with status 2 and a one-line error", () => {
  const { directory, writeFile } = createTempDirectory();
  const record = readFileSync(resolveRepoPath("tests/data/v1/record.json"));
  const truncatedPath = writeFile("truncated.json", record.subarray(0, 500));
  const oversizedPath = writeFile("oversized.json", "");
  truncateSync(oversizedPath, 40 * 2 ** 20);
  const link = readFileSync(resolveRepoPath("tests/data/v1/link.txt"), "utf8");
  for (const [args, expectedMessage] of [
    [["fly"], /Unknown command "fly"/],
    [["run"], /needs a lab/],
    [["run", "tech"], /Unknown lab "tech"/],
    [["run", "teach", "--fast"], /Unknown option '--fast'/],
    [["run", "teach", "seed"], /Expected name=value/],
    [["run", "teach", "sede=1"], /Unknown setting "sede"/],
    [["run", "teach", "__proto__=1"], /Unknown setting "__proto__"/],
    [["run", "teach", "seed=1", "seed=2"], /given twice/],
    [["run", "teach", "answers=-1"], /from 0 to 5000/],
    [["run", link.slice(0, 200)], /cut short/],
    [["run", link.replace("seed=7", "seed=8")], /altered/],
    [["run", truncatedPath], /cut short/],
    [["run", oversizedPath], /limit of 32 MB/],
    [["run", directory], /Cannot read/],
    [["run", "missing.json"], /Cannot read "missing.json"/],
    [["list", "tech"], /Unknown lab/],
    [["bench", "mlp-huge"], /Unknown benchmark/],
  ]) {
    assertCliError(args, expectedMessage);
  }
});
