// Benchmarks of the lecture labs.

import { loadEngine } from "../../web/cli/package-files.js";
import type { Settings } from "../../web/engine/types.js";
import {
  type BenchmarkCase,
  collectMetrics,
  computeMean,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
} from "./case.js";

async function measureDeepSea(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  const configurations: [string, number, number[]][] = [
    ["psrl", 64, [10, 20, 30, 40, 50]],
    ["boot-dqn", 20, [10, 20]],
    ["epsilon-greedy", 100, [14]],
  ];
  for (const [method, seedCount, sizes] of configurations) {
    for (const size of sizes) {
      const getMetric = await collectMetrics(seedCount, "deep-sea", { method, size });
      const episodes = getMetric("episodes_to_solve").map((value) => value || Number.POSITIVE_INFINITY);
      const solvedByFinalPolicy = getMetric("final_return").filter(
        (value, seed) => value > 0.9 && Number.isFinite(episodes[seed]),
      );
      const description = `solved ${episodes.filter(Number.isFinite).length} of ${seedCount}, and by the final policy too ${solvedByFinalPolicy.length}`;
      measurements.push(
        createMeasurement(
          `deep-sea/${method}/${size}`,
          computeQuantile(episodes, 0.5),
          "episodes",
          description,
        ),
      );
    }
  }
  return measurements;
}

/** Creates a case that reports each metric's mean over seeds, for each method. */
function createMeanMetricsCase(
  name: string,
  lab: string,
  seedCount: number,
  settings: Settings,
  methods: string[],
  metrics: string[],
): BenchmarkCase {
  async function measure(): Promise<Measurement[]> {
    const measurements: Measurement[] = [];
    for (const method of methods) {
      const getMetric = await collectMetrics(seedCount, lab, { ...settings, method });
      for (const metric of metrics)
        measurements.push(
          createMeasurement(
            `${name}/${method}/${metric}`,
            computeMean(getMetric(metric)),
            "",
            `median ${computeQuantile(getMetric(metric), 0.5).toPrecision(3)}`,
          ),
        );
    }
    return measurements;
  }
  return { name, isSlow: true, measure };
}

/** The time until the first seed ends in interactive mode at playback speed 1, display times included. */
async function measureFirstSeedTimes(): Promise<Measurement[]> {
  const engine = await loadEngine();
  return engine
    .list()
    .filter(({ family }) => family === "Lectures")
    .flatMap(({ name, presets }) =>
      presets.map((preset) => {
        let totalMs = measureMilliseconds(() => engine.open({ link: preset.link }, true));
        for (let pause = 1; pause > 1e-4;) {
          const stepMs = measureMilliseconds(() => ({ pause } = engine.step()));
          totalMs += Math.max(stepMs, 1000 * pause);
        }
        return createMeasurement(`lectures-first-race/${name}/${preset.name}`, totalMs / 1000, "s");
      }),
    );
}

const BANDIT_METHODS = ["thompson", "ids", "boltzmann", "epsilon-greedy", "ucb", "inverse-gap", "exp3"];

export const lectureCases: BenchmarkCase[] = [
  { name: "lectures-first-race", measure: measureFirstSeedTimes },
  { name: "deep-sea", isSlow: true, measure: measureDeepSea },
  createMeanMetricsCase("bandits-five", "bandits", 200, {}, BANDIT_METHODS, ["regret"]),
  createMeanMetricsCase(
    "bandits-two",
    "bandits",
    2000,
    { arms: 2, rounds: 100 },
    ["bayes-optimal", ...BANDIT_METHODS],
    ["regret"],
  ),
  createMeanMetricsCase(
    "routes-bridge",
    "routes",
    200,
    {},
    ["thompson", "greedy", "epsilon-greedy"],
    ["regret", "late_regret"],
  ),
  createMeanMetricsCase(
    "routes-obstacles",
    "routes",
    100,
    { problem: "obstacles" },
    ["psmp", "lazysp", "bisect", "direct"],
    ["first_route", "length"],
  ),
  createMeanMetricsCase(
    "bandits-hill",
    "bandits",
    100,
    { problem: "hill" },
    ["one-point", "no-baseline"],
    ["regret"],
  ),
  createMeanMetricsCase("questions", "information", 200, {}, ["greedy", "random"], ["right"]),
  createMeanMetricsCase(
    "position",
    "information",
    100,
    { problem: "position" },
    ["greedy", "random"],
    ["entropy"],
  ),
  createMeanMetricsCase(
    "planning",
    "planning",
    16,
    {},
    ["value-iteration", "policy-iteration", "tree-search"],
    ["cost", "quality"],
  ),
  createMeanMetricsCase(
    "mapping",
    "information",
    32,
    { problem: "mapping" },
    ["greedy", "random"],
    ["travel"],
  ),
  createMeanMetricsCase(
    "imitation",
    "imitation",
    32,
    {},
    ["cloning", "cloning-rl", "dpo", "inverse-rl", "reward"],
    ["score", "moved_start", "moved_walls"],
  ),
];
