// `unfog sweep`: runs every combination of the given settings.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { type Engine, withMujoco } from "../../engine/engine.js";
import { addErrorContext, InputError } from "../../engine/errors.js";
import type { Result, Settings } from "../../engine/types.js";
import { parseAssignments } from "../arguments.js";
import { loadEngine, readWasm, resolvePackagePath } from "../package-files.js";
import { SweepJournal, type SweepResult } from "../sweep-journal.js";
import { formatValue, reportProgress } from "../terminal.js";
import { runInParallel } from "../worker-pool.js";

const MAX_RUN_COUNT = 1_000_000;
/** Validating a combination takes up to a few milliseconds. */
const MAX_VALIDATED_COMBINATIONS = 1000;

interface Axis {
  name: string;
  values: string[];
  /** Indices into `values` of each listed value and of both ends of each range. */
  boundaryIndices: number[];
  /** The number of consecutive runs that share a value. */
  stride: number;
}

interface Grid {
  lab: string;
  axes: Axis[];
  runCount: number;
}

interface SweepOptions {
  json: boolean;
  out?: string | undefined;
  shard?: string | undefined;
}

function checkRunCount(runCount: number): void {
  if (runCount > MAX_RUN_COUNT)
    throw new InputError(
      "limit_exceeded",
      `The sweep has ${runCount.toLocaleString("en")} runs; expected at most 1,000,000.`,
    );
}

/** Returns `text` alone, or each value of a range such as 1..100. */
function expandRange(name: string, text: string): string[] {
  const range = /^(-?\d+)\.\.(-?\d+)$/.exec(text);
  if (!range) return [text];
  const [first, last] = [Number(range[1]), Number(range[2])];
  if (last < first)
    throw new InputError(
      "invalid_argument",
      `The range ${name}=${text} is empty; expected FIRST..LAST with FIRST at most LAST.`,
    );
  checkRunCount(last - first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
}

/** The last name varies fastest. */
function parseGrid(lab: string, args: string[]): Grid {
  const axes = new Map<string, Axis>();
  for (const [name, text] of parseAssignments(args)) {
    const axis = axes.get(name) ?? { name, values: [], boundaryIndices: [], stride: 1 };
    const firstIndex = axis.values.length;
    axis.values = axis.values.concat(expandRange(name, text));
    axis.boundaryIndices.push(...new Set([firstIndex, axis.values.length - 1]));
    axes.set(name, axis);
  }
  let runCount = 1;
  for (const axis of [...axes.values()].reverse()) {
    axis.stride = runCount;
    runCount *= axis.values.length;
  }
  checkRunCount(runCount);
  return { lab, axes: [...axes.values()], runCount };
}

function getSettings({ axes }: Grid, runIndex: number): Settings {
  return Object.fromEntries(
    axes.map(({ name, values, stride }) => [
      name,
      values[Math.floor(runIndex / stride) % values.length] ?? "",
    ]),
  );
}

/** Returns the shard's first run index and the index after its last. */
function parseShard(shard: string, runCount: number): [number, number] {
  const [index = 0, shardCount = 0] = /^\d+\/\d+$/.test(shard) ? shard.split("/").map(Number) : [];
  if (index < 1 || index > shardCount)
    throw new InputError(
      "invalid_argument",
      `--shard must be I/N, with I from 1 to N, not ${JSON.stringify(shard)}.`,
    );
  return [Math.floor(((index - 1) * runCount) / shardCount), Math.floor((index * runCount) / shardCount)];
}

/** Prefixes the message of `error` with the run's number and settings. */
function wrapRunError(error: Error, grid: Grid, runIndex: number, failureText: string): Error {
  const settings = Object.entries(getSettings(grid, runIndex)).map(([name, value]) => `${name}=${value}`);
  const run = `Run ${runIndex + 1} of ${grid.runCount} (${[grid.lab, ...settings].join(" ")})`;
  return addErrorContext(error, `${run} ${failureText}`);
}

/** Each boundary value on its own, and then combinations of boundary values up to the limit. */
function selectRunsToValidate({ axes }: Grid): number[] {
  const offsetsByAxis = axes.map(({ boundaryIndices, stride }) =>
    boundaryIndices.map((index) => index * stride),
  );
  let combinations = [0];
  for (const offsets of offsetsByAxis)
    combinations = combinations
      .flatMap((runIndex) => offsets.map((offset) => runIndex + offset))
      .slice(0, MAX_VALIDATED_COMBINATIONS);
  return [...new Set([...offsetsByAxis.flat(), ...combinations])].sort((a, b) => a - b);
}

async function validateGrid(engine: Engine, grid: Grid): Promise<void> {
  for (const runIndex of selectRunsToValidate(grid)) {
    try {
      await withMujoco(engine, () => engine.open({ lab: grid.lab, settings: getSettings(grid, runIndex) }));
    } catch (error) {
      throw wrapRunError(error as Error, grid, runIndex, "is invalid, so no run was started");
    }
  }
}

/** The package version, with a hash of the code that computes results: the engine and MuJoCo's version. */
async function computeRelease(): Promise<string> {
  const { version, dependencies } = JSON.parse(await readFile(resolvePackagePath("../package.json"), "utf8"));
  const hash = createHash("sha256")
    .update(await readWasm("engine"))
    .update(dependencies["@mujoco/mujoco"]);
  return `${version}+${hash.digest("hex").slice(0, 12)}`;
}

/** Compares the links of freshly opened labs, which normalise settings. A result's own link may hold answers. */
function matchesRun(engine: Engine, result: Result, grid: Grid, runIndex: number): boolean {
  function getLink(settings: Settings): string {
    engine.open({ lab: grid.lab, settings });
    return engine.snapshot().link;
  }
  try {
    return result.lab === grid.lab && getLink(result.settings) === getLink(getSettings(grid, runIndex));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function formatSummary(settings: Settings, { metrics }: Result): string {
  const numbers = Object.entries(metrics).filter(([, value]) => typeof value === "number");
  const fields = [...Object.entries(settings), ...numbers].map(
    ([name, value]) => `${name}=${formatValue(value)}`,
  );
  return [...new Set(fields)].join(" ");
}

export async function runSweepCommand(
  lab: string,
  args: string[],
  { json, out: outputPath, shard = "1/1" }: SweepOptions,
): Promise<void> {
  const engine = await loadEngine();
  engine.list(lab);
  const grid = parseGrid(lab, args);
  const [shardStart, shardEnd] = parseShard(shard, grid.runCount);
  await validateGrid(engine, grid);

  function printResult(result: SweepResult, runIndex: number): void {
    reportProgress("");
    console.log(json ? JSON.stringify(result) : formatSummary(getSettings(grid, runIndex), result));
    if (runIndex + 1 < shardEnd)
      reportProgress(`${runIndex + 1 - shardStart} of ${shardEnd - shardStart} runs`);
  }

  const release = await computeRelease();
  const journal = outputPath === undefined ? undefined : new SweepJournal(outputPath, release);
  if (!journal) process.stdout.once("error", () => process.exit(0)); // the reader has closed the only output
  const resumedCount = await journal?.resume(
    (result, index) => shardStart + index < shardEnd && matchesRun(engine, result, grid, shardStart + index),
    (result, index) => printResult(result, shardStart + index),
  );
  const firstRunIndex = shardStart + (resumedCount ?? 0);
  await runInParallel(
    shardEnd - firstRunIndex,
    (index) => ({ lab, settings: getSettings(grid, firstRunIndex + index) }),
    (result, index) => {
      const sweepResult = { ...result, release };
      journal?.appendResult(sweepResult);
      printResult(sweepResult, firstRunIndex + index);
    },
    (error, index) => wrapRunError(error, grid, firstRunIndex + index, "failed"),
  ).finally(() => reportProgress(""));
}
