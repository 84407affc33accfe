// The MuJoCo environments: Walker's returns, and the hopper's success rate for each target behaviour.
import {
  type BenchmarkCase,
  computeMean,
  createMeasurement,
  createSeededSettings,
  type Measurement,
  runInPool,
} from "./case.js";

/** The best score for each task in one table of model-free methods. docs/walker.md compares the protocols. */
const PUBLISHED_SCORES = { stand: 925, walk: 851, run: 340 };

function createWalkerCase(name: string, methods: string[], seedCount: number): BenchmarkCase {
  async function measure(): Promise<Measurement[]> {
    const runs = methods.flatMap((method) => createSeededSettings(seedCount, { method }));
    const initialCpuUsage = process.cpuUsage();
    const results = await runInPool("walker", runs);
    const scores = methods.flatMap((method) =>
      Object.entries(PUBLISHED_SCORES).map(([task, publishedScore]) => {
        const methodResults = results.filter(({ settings }) => settings.method === method);
        const values = methodResults.map(({ metrics }) => Number(metrics[task]));
        const description = `${values.map(Math.round).join(", ")}; the best of four model-free methods in Zhang et al. (2024) is ${publishedScore}`;
        return createMeasurement(`${name}/${method}/${task}`, computeMean(values), "", description);
      }),
    );
    return [
      ...scores,
      createMeasurement(
        `${name}/time`,
        process.cpuUsage(initialCpuUsage).user / 60e6 / runs.length,
        "min a run",
      ),
    ];
  }
  return { name, isSlow: true, measure };
}

async function measureHopper(): Promise<Measurement[]> {
  const expectedPatterns = {
    backflip: /flips backwards, lands/,
    forwards: /Goes [1-9][\d.]* m forwards, keeps upright/,
    backwards: /Goes [1-9][\d.]* m backwards, keeps upright/,
  };
  const measurements: Measurement[] = [];
  for (const [goal, reward, teacher, answers] of [
    ["backflip", "linear", "weak", 100],
    ["backflip", "linear", "weak", 20],
    ["backflip", "neural", "weak", 100],
    ["backflip", "neural", "oracle", 100],
    ["forwards", "linear", "weak", 20],
    ["backwards", "linear", "weak", 20],
  ] as const) {
    const settings = { task: "hopper", teacher, "teacher.goal": goal, reward, answers };
    const behaviours = (await runInPool("teach", createSeededSettings(10, settings))).map(({ metrics }) =>
      String(metrics.behaviour),
    );
    const failures = behaviours.filter((behaviour) => !expectedPatterns[goal].test(behaviour));
    measurements.push(
      createMeasurement(
        `hopper/${goal}/${reward}-${teacher}-${answers}`,
        behaviours.length - failures.length,
        "of 10",
        failures.join("; "),
      ),
    );
  }
  return measurements;
}

export const mujocoCases: BenchmarkCase[] = [
  createWalkerCase("walker", ["disagreement"], 3),
  createWalkerCase("walker-explorers", ["icm", "rnd", "gfa-rfe", "plan2explore", "random"], 1),
  { name: "hopper", isSlow: true, measure: measureHopper },
];
