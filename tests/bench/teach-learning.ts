// Teach's learning curves, as means over simulated teachers, computed by the Compare lab.

import { runExperiment } from "../../web/cli/run-experiment.js";
import { type BenchmarkCase, createMeasurement, type Measurement } from "./case.js";

interface Curve {
  x: number[];
  mean: number[];
  error: number[];
}

/** Keyed by the varied setting's value, and then by metric. */
type Curves = Record<string, Record<string, Curve>>;

async function runVersionedComparison(
  version: number,
  seedCount: number,
  vary: string,
  base: string,
  ...extraArgs: string[]
): Promise<Curves> {
  const args = ["seed=5001", `seeds=${seedCount}`, `vary=${vary}`, `base=${base}`, ...extraArgs];
  return (await runExperiment(`#v=${version}&lab=compare`, args)).result().metrics
    .curves as unknown as Curves;
}

/** With the defaults of version 1: the linear reward where a task has features, and its query synthesis. */
const runComparison = runVersionedComparison.bind(null, 1);
const runCurrentComparison = runVersionedComparison.bind(null, 2);

/** Returns a measurement for each value of the varied setting, each metric and each x in `xsByMetric`. */
function createCurveMeasurements(
  name: string,
  curves: Curves,
  xsByMetric: Record<string, number[]>,
  baseline?: string,
): Measurement[] {
  const getCurveValue = (
    value: string,
    metric: string,
    x: number,
    field: "mean" | "error" = "mean",
  ): number => {
    const curve = curves[value]?.[metric];
    return curve?.[field][curve.x.indexOf(x)] ?? Number.NaN;
  };
  return Object.keys(curves).flatMap((value) =>
    Object.entries(xsByMetric).flatMap(([metric, xs]) =>
      xs.map((x) => {
        const ours = getCurveValue(value, metric, x);
        const measurement = createMeasurement(
          `${name}/${value}/${metric}-${x}`,
          ours,
          "",
          `standard error ${getCurveValue(value, metric, x, "error").toFixed(3)}`,
        );
        if (baseline === undefined || baseline === value) return measurement;
        const peer = getCurveValue(baseline, metric, x);
        return { ...measurement, peer, ratio: ours / peer, against: `${measurement.against}; ${baseline}` };
      }),
    ),
  );
}

async function measureTargetBehaviours(name: string): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const task of ["pendulum", "cartpole"]) {
    const curves = await runComparison(20, "teacher.goal", `task=${task} teacher=oracle answers=40`);
    measurements.push(...createCurveMeasurements(`${name}/${task}`, curves, { score: [20, 40], epic: [40] }));
  }
  return measurements;
}

/**
 * The number of answers that each pretraining method needs to reach the score of no pretraining at 40
 * answers.
 */
async function measurePretraining(name: string): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const [task, goal] of [
    ["cartpole", "park"],
    ["pendulum", "swing"],
  ]) {
    const base = `task=${task} teacher=oracle teacher.goal=${goal} distractors=30 answers=40`;
    const curves = await runComparison(20, "pretraining", base);
    const targetScore = curves.none?.score?.mean.at(-1) ?? Number.NaN;
    const getAnswersToTarget = (method: string): number => {
      const curve = curves[method]?.score;
      return curve?.x[curve.mean.findIndex((score) => score >= targetScore)] ?? Number.POSITIVE_INFINITY;
    };
    for (const method of ["prediction", "contrast"]) {
      const [ours, peer] = [getAnswersToTarget(method), getAnswersToTarget("none")];
      measurements.push({
        name: `${name}/${goal}/${method}`,
        ours,
        peer,
        ratio: peer / ours,
        unit: "answers",
        against: "none",
      });
    }
    measurements.push(...createCurveMeasurements(`${name}/${goal}`, curves, { score: [40] }, "none"));
  }
  return measurements;
}

const MEASURES_BY_NAME: Record<string, (name: string) => Promise<Measurement[]>> = {
  "teach-learning": async (name) =>
    createCurveMeasurements(
      name,
      await runComparison(100, "query", ""),
      { alignment: [8, 10, 20], score: [10, 20] },
      "random",
    ),
  "teach-weak": async (name) => {
    const measurements: Measurement[] = [];
    for (const [task, seedCount] of [
      ["driver", 24],
      ["garden", 12],
    ] as const) {
      const curves = await runCurrentComparison(seedCount, "reward", `task=${task}`, "values=hybrid,linear");
      measurements.push(...createCurveMeasurements(`${name}/${task}`, curves, { score: [20] }, "linear"));
    }
    return measurements;
  },
  "teach-bonus": async (name) => {
    const curves = await runCurrentComparison(12, "bonus", "clips=episodes", "values=0,1");
    return createCurveMeasurements(name, curves, { score: [20], epic: [20] }, "0");
  },
  "teach-garden": async (name) => {
    const curves = await runComparison(
      100,
      "query",
      "task=garden teacher=mistake answers=50",
      "values=regret,information,random",
    );
    return createCurveMeasurements(name, curves, { alignment: [50], score: [50] }, "random");
  },
  "teach-teachers": async (name) =>
    createCurveMeasurements(name, await runComparison(30, "teacher", ""), {
      alignment: [20],
      score: [20],
    }),
  "teach-tricks": measureTargetBehaviours,
  "teach-trick-questions": async (name) => {
    const measurements: Measurement[] = [];
    for (const task of ["pendulum", "cartpole"]) {
      const curves = await runCurrentComparison(6, "teacher.goal", `task=${task} teacher=oracle`);
      measurements.push(...createCurveMeasurements(`${name}/${task}`, curves, { score: [20] }));
    }
    return measurements;
  },
  "teach-trick-rules": async (name) => {
    const base = "task=cartpole teacher=oracle teacher.goal=park answers=40";
    return createCurveMeasurements(
      name,
      await runComparison(20, "query", base),
      { score: [20, 40] },
      "random",
    );
  },
  "teach-pretraining": measurePretraining,
  "teach-crashes": async (name) =>
    createCurveMeasurements(name, await runComparison(20, "clips", "task=garden teacher=mistake"), {
      crashes: [20],
      score: [20],
    }),
  "teach-hacking": async (name) => {
    const base = "teacher=oracle teacher.goal=careful query=random answers=6";
    const curves = await runComparison(40, "pessimism", base, "along=planning", "values=0,1.5");
    return createCurveMeasurements(name, curves, { true_return: [2, 3, 25], learned_return: [2, 3, 25] });
  },
};

export const teachLearningCases: BenchmarkCase[] = Object.entries(MEASURES_BY_NAME).map(
  ([name, measure]) => ({
    name,
    isSlow: true,
    measure: () => measure(name),
  }),
);
