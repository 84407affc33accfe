// `unfog fit`: symbolic regression on the columns of a CSV file.

import type { Engine } from "../../engine/engine.js";
import { InputError } from "../../engine/errors.js";
import type { Result, Settings } from "../../engine/types.js";
import { checkTableSize, readTable } from "../../io/table.js";
import type { FIT_OPTIONS } from "../arguments.js";
import { readUserFile } from "../files.js";
import { loadEngine } from "../package-files.js";
import { formatColumns, formatValue, reportProgress } from "../terminal.js";

type FitOptions = { [Name in keyof typeof FIT_OPTIONS]?: Name extends "target" ? string[] : string };

const MAX_SECONDS = 86_400;
/** The upper bound of `evaluations`, so that only the timeout ends the search. */
const MAX_EVALUATIONS = 1e15;

function runSearch(engine: Engine, timeoutSeconds: number): Result["metrics"] {
  const startMs = performance.now();
  let lastReportMs = startMs;
  let isStopped = false;
  while (engine.step().busy) {
    const nowMs = performance.now();
    if (!isStopped && nowMs - startMs >= 1000 * timeoutSeconds) {
      engine.nudge("stop");
      isStopped = true;
    }
    if (nowMs - lastReportMs < 500) continue;
    lastReportMs = nowMs;
    reportProgress(`Searching, ${Math.round((nowMs - startMs) / 1000)} s`);
  }
  reportProgress("");
  return engine.result().metrics;
}

function formatSummary({ front, ...metrics }: Result["metrics"]): string {
  const fields = Object.entries(metrics).filter(([, value]) => value !== null && String(value) !== "");
  const rows = (front as { size: number; error: number; formula: string }[]).map(
    ({ size, error, formula }): [string, string] => [
      `${String(size).padStart(4)}  ${error.toExponential(2)}`,
      formula,
    ],
  );
  return `${formatColumns(fields.map(([name, value]) => [name, formatValue(value)]))}\n\n${formatColumns([["size  1 - R²", "formula"], ...rows])}`;
}

export async function runFitCommand(path: string, options: FitOptions, json: boolean): Promise<void> {
  const { target: targets = [], seconds, ...givenSettings } = options;
  if (targets.length === 0 || targets.includes(""))
    throw new InputError("invalid_argument", "fit needs --target COLUMN.");
  if (seconds !== undefined && !(Number(seconds) > 0 && Number(seconds) <= MAX_SECONDS)) {
    throw new InputError(
      "invalid_argument",
      `--seconds must be above 0 and at most ${MAX_SECONDS}, not ${JSON.stringify(seconds)}.`,
    );
  }
  const table = readTable(readUserFile(path, checkTableSize));
  const engine = await loadEngine();
  const settings: Settings =
    seconds === undefined ? givenSettings : { evaluations: MAX_EVALUATIONS, ...givenSettings };
  const openTarget = (target: string, includesTable: boolean): unknown =>
    engine.open({ lab: "fit", settings: { ...settings, target }, ...(includesTable && { table }) });
  // Validates every target before the first search starts.
  for (const [index, target] of targets.entries()) openTarget(target, index === 0);
  for (const target of targets) {
    if (targets.length > 1) openTarget(target, false);
    const metrics = runSearch(engine, Number(seconds ?? Number.POSITIVE_INFINITY));
    console.log(json ? JSON.stringify(metrics) : formatSummary(metrics));
    if (seconds !== undefined)
      console.error(`unfog: --evaluations ${metrics.evaluations} repeats this search.`);
  }
}
