// Select's regret on the published setup, the trap instance, the lower-bound instance and the MDP.

import { loadEngine } from "../../web/cli/package-files.js";
import { runExperiment } from "../../web/cli/run-experiment.js";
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

const formatSettings = (settings: Settings): string =>
  Object.entries(settings)
    .map((pair) => pair.join("="))
    .join(" ");

function createRegretCase(
  name: string,
  seedCount: number,
  commonSettings: Settings,
  variants: Settings[],
): BenchmarkCase {
  async function measure(): Promise<Measurement[]> {
    const measurements: Measurement[] = [];
    for (const variant of variants) {
      const getMetric = await collectMetrics(seedCount, "select", { ...commonSettings, ...variant });
      const lateRegrets = getMetric("late_regret");
      const descriptions = [
        `mean ${computeMean(getMetric("regret")).toFixed(1)}`,
        `late ${computeMean(lateRegrets).toFixed(1)} (least ${computeQuantile(lateRegrets, 0).toFixed(1)})`,
        `clean ${lateRegrets.filter((value) => value === 0).length} of ${seedCount}`,
        `points ${computeMean(getMetric("points_used")).toFixed(0)}`,
      ];
      if (commonSettings.instance === "mdp")
        descriptions.push(
          `clean last fifth ${getMetric("last_mistake").filter((round) => round <= 40_000).length}`,
        );
      measurements.push(
        createMeasurement(
          `${name}/${formatSettings(variant)}`,
          computeQuantile(getMetric("regret"), 0.5),
          "median",
          descriptions.join(", "),
        ),
      );
    }
    return measurements;
  }
  return { name, isSlow: true, measure };
}

async function measureSpeed(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const times = Array.from({ length: 33 }, (_, seed) =>
    measureMilliseconds(() => engine.run({ lab: "select", settings: { method: "oful", seed } })),
  );
  const start = performance.now();
  await runExperiment("select", ["show=phases", "noise=0.1", "beta=0.5"]);
  return [
    createMeasurement("select-speed/oful", computeQuantile(times, 0.5), "ms"),
    createMeasurement("select-speed/two-diagrams", (performance.now() - start) / 1000, "s", "on every core"),
  ];
}

/** Whether data selection helps Teach under a hidden feature, and how often Teach reports a poor fit. */
async function measureHiddenFeature(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  const variants: Settings[] = [
    ...[0, 2].flatMap((hidden) =>
      [0, 0.3, 0.6].map((selection) => ({ "teacher.hidden": hidden, selection })),
    ),
    { "teacher.hidden": 2, reward: "neural" },
    { teacher: "noisy" },
    { teacher: "mistake" },
  ];
  for (const variant of variants) {
    const getMetric = await collectMetrics(24, "teach", {
      reward: "linear",
      teacher: "weak",
      model: "simulator",
      answers: 60,
      ...variant,
    });
    const description = `alignment ${computeMean(getMetric("alignment")).toFixed(3)}, misfit ${computeMean(getMetric("misfit")).toFixed(2)}, warned ${getMetric("poor_fit").filter(Boolean).length} of 24`;
    measurements.push(
      createMeasurement(
        `teach-hidden/${formatSettings(variant)}`,
        computeMean(getMetric("score")),
        "score",
        description,
      ),
    );
  }
  return measurements;
}

const BANDIT_METHODS = ["ds-oful", "oful", "suplinucb"].map((method) => ({ method }));

export const selectCases: BenchmarkCase[] = [
  { name: "select-speed", measure: measureSpeed },
  createRegretCase("select-paper", 200, {}, [
    ...BANDIT_METHODS,
    { method: "ds-oful", beta: 4, threshold: 0.05 },
    ...[1, 4, 10].map((beta) => ({ method: "oful", beta })),
  ]),
  createRegretCase("select-trap", 64, { instance: "trap" }, [
    ...BANDIT_METHODS,
    { method: "oful", beta: 1 },
    { method: "oful", beta: 10 },
    { method: "oful", beta: 1, zeta: 0 },
  ]),
  createRegretCase("select-hard", 64, { instance: "hard" }, [
    ...BANDIT_METHODS,
    { method: "ds-oful", mix: 0 },
  ]),
  createRegretCase(
    "select-mdp",
    20,
    { instance: "mdp" },
    ["cert-lsvi-ucb", "lsvi-ucb"].flatMap((method) =>
      [0.1, 0.25, 0.5, 1, 2, 4].map((beta) => ({ method, beta })),
    ),
  ),
  { name: "teach-hidden", isSlow: true, measure: measureHiddenFeature },
];
