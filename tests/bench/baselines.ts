// Baselines that no lab offers as a setting. tests/bench/*_baseline.cpp implement them.
import createBench from "#wasm/bench.mjs";
import { readWasm } from "../../web/cli/package-files.js";
import { reportProgress } from "../../web/cli/terminal.js";
import {
  type BenchmarkCase,
  collectMetrics,
  computeMean,
  createMeasurement,
  createSeededSettings,
  type Measurement,
} from "./case.js";

interface BaselineExports {
  _evaluate_lqr(seed: number, stepCount: number, trialCount: number): number;
  _evaluate_random_pairs(seed: number, hasFreeStarts: boolean): number;
}

const CARTPOLE_SEED_COUNT = 50;
const CARTPOLE_TRIAL_COUNT = 3;
const CARTPOLE_MAX_RETURN = 200;
const DRIVER_SEED_COUNT = 100;

async function loadBaselines(): Promise<BaselineExports> {
  const module = await createBench({ wasmBinary: await readWasm("bench") });
  return module as typeof module & BaselineExports;
}

const listSeeds = (seedCount: number): number[] =>
  createSeededSettings(seedCount, {}).map(({ seed }) => Number(seed));

const countBalanced = (meanReturns: number[]): number =>
  meanReturns.filter((meanReturn) => meanReturn === CARTPOLE_MAX_RETURN).length;

/** Compares Discover with least squares and LQR, on the same transitions and test episodes. */
async function measureLqr(): Promise<Measurement[]> {
  const baselines = await loadBaselines();
  const measurements: Measurement[] = [];
  for (const steps of [5, 7, 10]) {
    const getMetric = await collectMetrics(CARTPOLE_SEED_COUNT, "discover", {
      steps,
      trials: CARTPOLE_TRIAL_COUNT,
    });
    const ours = countBalanced(getMetric("return"));
    const peer = countBalanced(
      listSeeds(CARTPOLE_SEED_COUNT).map((seed) =>
        baselines._evaluate_lqr(seed, steps, CARTPOLE_TRIAL_COUNT),
      ),
    );
    measurements.push({
      name: `discover-lqr/${steps}-steps`,
      ours,
      peer,
      ratio: ours / peer,
      unit: `of ${CARTPOLE_SEED_COUNT} seeds`,
      against: "least squares with LQR",
    });
  }
  return measurements;
}

/** Uses the seeds of teach-learning, which measures the query rules. */
async function measureRandomPairs(): Promise<Measurement[]> {
  const baselines = await loadBaselines();
  const alignments = listSeeds(DRIVER_SEED_COUNT).map((seed, index) => {
    reportProgress(`teach-free-starts: ${index} of ${DRIVER_SEED_COUNT}`);
    return baselines._evaluate_random_pairs(seed, true);
  });
  const meanAlignment = computeMean(alignments);
  const meanSquaredDeviation = computeMean(alignments.map((alignment) => (alignment - meanAlignment) ** 2));
  const standardError = Math.sqrt(meanSquaredDeviation / (DRIVER_SEED_COUNT - 1));
  return [
    createMeasurement(
      "teach-free-starts/random/alignment-20",
      meanAlignment,
      "",
      `standard error ${standardError.toFixed(3)}`,
    ),
  ];
}

export const baselineCases: BenchmarkCase[] = [
  { name: "discover-lqr", isSlow: true, measure: measureLqr },
  { name: "teach-free-starts", isSlow: true, measure: measureRandomPairs },
];
