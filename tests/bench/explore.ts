// Explore's sample efficiency and run time for each exploration method.

import { loadEngine } from "../../web/cli/package-files.js";
import type { Settings } from "../../web/engine/types.js";
import {
  type BenchmarkCase,
  collectMetrics,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
} from "./case.js";

const NEURAL_METHODS = ["rnd", "disagreement", "icm", "plan2explore", "gfa-rfe", "random"];

async function measureSuboptimality(
  world: string,
  episodeCountsByMethod: Record<string, number[]>,
): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const [method, episodeCounts] of Object.entries(episodeCountsByMethod)) {
    for (const episodes of episodeCounts) {
      const worstGaps = (await collectMetrics(32, "explore", { world, method, episodes }))("worst_gap");
      const successCount = worstGaps.filter((gap) => gap <= 0.05).length;
      measurements.push(
        createMeasurement(
          `explore-${world}/${method}/${episodes}`,
          computeQuantile(worstGaps, 0.5),
          "",
          `${successCount} of 32 within 0.05`,
        ),
      );
    }
  }
  return measurements;
}

async function measureSpeed(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const fourRoomsTimes = Array.from({ length: 17 }, (_, seed) =>
    measureMilliseconds(() => engine.run({ lab: "explore", settings: { seed } })),
  );
  const clickTimes: number[] = [];
  for (let seed = 0; seed < 16; seed++) {
    engine.open({ lab: "explore", settings: { world: "maze", size: 50, seed, episodes: 100 } });
    for (let episode = 0; episode < 5; episode++) engine.step();
    const planForRandomGoal = (): void => {
      engine.nudge("surprise");
      engine.step();
      if (!JSON.stringify(engine.view()).includes("Earns"))
        throw new Error("The view shows no return after the command surprise.");
    };
    clickTimes.push(measureMilliseconds(planForRandomGoal));
  }
  return [
    createMeasurement(
      "explore-speed/400-episodes",
      computeQuantile(fourRoomsTimes, 0.5),
      "ms",
      "with the score over all 104 goals",
    ),
    createMeasurement(
      "explore-speed/click-50x50",
      computeQuantile(clickTimes, 0.5),
      "ms",
      "with the true optimum and the view",
    ),
    createMeasurement("explore-speed/click-50x50-max", computeQuantile(clickTimes, 1), "ms"),
  ];
}

async function measureMethods(
  name: string,
  settings: Settings,
  metrics: string[],
  methods = NEURAL_METHODS,
): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const method of methods) {
    const getMetric = await collectMetrics(5, "explore", { ...settings, method });
    for (const metric of metrics)
      measurements.push(
        createMeasurement(
          `${name}/${method}/${metric}`,
          computeQuantile(getMetric(metric), 0.5),
          "",
          getMetric(metric)
            .map((value) => Number(value.toPrecision(3)))
            .join(" "),
        ),
      );
  }
  return measurements;
}

/** Times the 400 exploration episodes, without the downstream task. */
async function measureExplorationTimes(): Promise<Measurement[]> {
  const engine = await loadEngine();
  return NEURAL_METHODS.map((method) => {
    engine.open({ lab: "explore", settings: { world: "point-maze", method } });
    const time = measureMilliseconds(() => {
      for (let episode = 0; episode < 400; episode++) engine.step();
    });
    return createMeasurement(`explore-times/${method}`, time / 1000, "s");
  });
}

async function measureCaution(): Promise<Measurement[]> {
  const engine = await loadEngine();
  return (engine.list("caution")[0]?.presets ?? []).map(({ name, settings }) => {
    const { metrics } = engine.run({ lab: "caution", settings: { ...settings, seed: 5001, seeds: 32 } });
    if (name === "online") {
      const [ours, peer] = [Number(metrics.regret), Number(metrics.plain_regret)];
      return { name: "caution/online", ours, peer, ratio: peer / ours, unit: "regret", against: "plain" };
    }
    const returns = metrics.curves as Record<string, number[]>;
    const [ours, peer] = [
      computeQuantile(returns.returns ?? [], 0.5),
      computeQuantile(returns.plain_returns ?? [], 0.5),
    ];
    return { name: `caution/${name}`, ours, peer, ratio: ours / peer, unit: "return", against: "plain" };
  });
}

async function measureNoisyTv(): Promise<Measurement[]> {
  const preset = (await loadEngine()).list("explore")[0]?.presets.find(({ name }) => name === "television");
  return measureMethods("explore-television", { ...preset?.settings, rivals: "" }, [
    "television",
    "coverage",
  ]);
}

export const exploreCases: BenchmarkCase[] = [
  { name: "explore-speed", measure: measureSpeed },
  { name: "caution", measure: measureCaution },
  {
    name: "explore-four-rooms",
    isSlow: true,
    measure: () =>
      measureSuboptimality("four-rooms", {
        counts: [150, 400],
        "ucrl-rfe": [150, 400],
        "hf-ucrl-rfe": [150, 400],
        random: [400, 5000],
      }),
  },
  {
    name: "explore-rotated-rooms",
    isSlow: true,
    measure: () =>
      measureSuboptimality("rotated-rooms", {
        counts: [20, 50],
        "ucrl-rfe": [20, 50],
        "hf-ucrl-rfe": [20, 50],
        random: [50, 200],
      }),
  },
  { name: "explore-times", isSlow: true, measure: measureExplorationTimes },
  {
    name: "explore-point-maze",
    isSlow: true,
    measure: () =>
      measureMethods("explore-point-maze", { world: "point-maze", goals: 10 }, ["coverage", "goals_reached"]),
  },
  { name: "explore-television", isSlow: true, measure: measureNoisyTv },
  ...["mountaincar", "acrobot", "cartpole-swingup"].map((world) => ({
    name: `explore-${world}`,
    isSlow: true,
    measure: () => measureMethods(`explore-${world}`, { world, episodes: 100 }, ["coverage", "return"]),
  })),
];
