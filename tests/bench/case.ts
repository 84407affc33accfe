import { reportProgress } from "../../web/cli/terminal.js";
import { runInParallel } from "../../web/cli/worker-pool.js";
import type { Result, Settings } from "../../web/engine/types.js";
import type { Measurement } from "./measurement.js";

export * from "./measurement.js";

export interface BenchmarkCase {
  name: string;
  /** A slow case takes minutes, and runs only if it is named. */
  isSlow?: boolean;
  measure(): Promise<Measurement[]>;
}

/** Seeds start at 5001, a range that was not used for tuning. */
export const createSeededSettings = (seedCount: number, settings: Settings): Settings[] =>
  Array.from({ length: seedCount }, (_, index) => ({ ...settings, seed: 5001 + index }));

/** Runs `lab` once for each item of `settingsByRun`, on every core. */
export async function runInPool(lab: string, settingsByRun: Settings[]): Promise<Result[]> {
  const results: Result[] = [];
  await runInParallel(
    settingsByRun.length,
    (index) => ({ lab, settings: settingsByRun[index] as Settings }),
    (result, index) =>
      reportProgress(
        `${JSON.stringify(settingsByRun[index]).slice(0, 60)}: ${results.push(result)} of ${settingsByRun.length}`,
      ),
  );
  return results;
}

/** Returns a function that gives a metric's value for each seed. */
export async function collectMetrics(
  seedCount: number,
  lab: string,
  settings: Settings,
): Promise<(metric: string) => number[]> {
  const results = await runInPool(lab, createSeededSettings(seedCount, settings));
  return (metric) => results.map(({ metrics }) => Number(metrics[metric]));
}
