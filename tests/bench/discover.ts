// Discover's sample efficiency and run time for each dynamics model.

import { loadEngine } from "../../web/cli/package-files.js";
import type { Settings } from "../../web/engine/types.js";
import {
  type BenchmarkCase,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
  runInPool,
} from "./case.js";

const SEEDS = Array.from({ length: 10 }, (_, index) => 1001 + index);

async function collectReturns(settings: Settings): Promise<number[]> {
  const results = await runInPool(
    "discover",
    SEEDS.map((seed) => ({ ...settings, seed })),
  );
  return results.map(({ metrics }) => Number(metrics.return));
}

/** Counts the seeds in which every test episode lasts all 200 steps. */
const countBalancedSeeds = async (settings: Settings): Promise<number> =>
  (await collectReturns(settings)).filter((value) => value === 200).length;

/** Returns the smallest of the listed step counts at which 8 of the 10 seeds balance. */
async function findStepsToBalance(model: string): Promise<number> {
  for (const steps of [5, 7, 10, 15, 20, 30, 45, 70, 100, 150, 200, 300, 500, 1000, 3000]) {
    if ((await countBalancedSeeds({ model, steps, trials: 3 })) >= 8) return steps;
  }
  return Number.POSITIVE_INFINITY;
}

async function measureCartpoleSteps(): Promise<Measurement[]> {
  const [ours, peer] = [await findStepsToBalance("symbolic"), await findStepsToBalance("neural")];
  return [
    { name: "discover-steps", ours, peer, ratio: peer / ours, unit: "real steps", against: "neural PETS" },
  ];
}

async function measureToyReturn(): Promise<Measurement[]> {
  const getMedianReturn = async (model: string): Promise<number> =>
    computeQuantile(await collectReturns({ task: "toy", steps: 500, model }), 0.5);
  const [ours, peer] = [await getMedianReturn("symbolic"), await getMedianReturn("neural")];
  return [{ name: "discover-toy", ours, peer, ratio: ours / peer, unit: "", against: "neural PETS" }];
}

/** The time includes the ten test episodes. */
async function measurePendulum(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const episodeReturns: number[] = [];
  const times = SEEDS.map((seed) =>
    measureMilliseconds(() =>
      episodeReturns.push(
        Number(engine.run({ lab: "discover", settings: { task: "pendulum", seed } }).metrics.return),
      ),
    ),
  );
  return [
    createMeasurement("discover-pendulum/time-max", computeQuantile(times, 1), "ms"),
    createMeasurement("discover-pendulum/return-min", computeQuantile(episodeReturns, 0), ""),
  ];
}

export const discoverCases: BenchmarkCase[] = [
  { name: "discover-pendulum", measure: measurePendulum },
  {
    name: "discover-balance",
    isSlow: true,
    measure: async () => [
      createMeasurement("discover-balance", await countBalancedSeeds({ steps: 30 }), "of 10 seeds"),
    ],
  },
  { name: "discover-steps", isSlow: true, measure: measureCartpoleSteps },
  { name: "discover-toy", isSlow: true, measure: measureToyReturn },
];
