// Teach's response latency.

import { loadEngine } from "../../web/cli/package-files.js";
import type { Engine } from "../../web/engine/engine.js";
import type { Choice, Settings } from "../../web/engine/types.js";
import {
  type BenchmarkCase,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
} from "./case.js";

/** Opens `source` in interactive mode, and steps until the first question. */
function openToQuestion(engine: Engine, source: Parameters<Engine["open"]>[0]): void {
  engine.open(source, true);
  while (engine.step().busy && !engine.view().can_answer);
}

/** Records a simulated teacher's answers as a human teacher's. */
function createHumanRecord(engine: Engine, settings: Settings): { file: string; choices: Choice[] } {
  engine.run({ settings });
  const record = JSON.parse(engine.snapshot().file);
  record.settings.teacher = "human";
  // The last 10 answers are removed, to be replayed and timed. The same questions recur.
  const choices = record.events.splice(-10).map((event: { choice: Choice }) => event.choice);
  return { file: JSON.stringify(record), choices };
}

async function measureLatency(name: string, settings: Settings, seeds: number[]): Promise<Measurement[]> {
  const engine = await loadEngine();
  if (settings.task === "hopper") await engine.loadMujoco();
  const [openTimes, questionTimes, planningTimes, linkLengths]: [number[], number[], number[], number[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const seed of seeds) {
    const { file, choices } = createHumanRecord(engine, { ...settings, seed });
    openTimes.push(measureMilliseconds(() => openToQuestion(engine, { file })));
    engine.finish();
    for (const choice of choices) {
      const questionId = engine.view().question[0]?.id ?? 0;
      questionTimes.push(
        measureMilliseconds(() => {
          engine.answer(questionId, choice, 1000 + 379 * questionTimes.length);
          engine.snapshot();
          engine.view();
        }),
      );
      planningTimes.push(measureMilliseconds(() => engine.finish()));
    }
    linkLengths.push(engine.snapshot().link.length);
  }
  return [
    createMeasurement(`${name}/open`, computeQuantile(openTimes, 0.5), "ms"),
    createMeasurement(`${name}/next-question`, computeQuantile(questionTimes, 0.5), "ms"),
    createMeasurement(`${name}/next-question-max`, computeQuantile(questionTimes, 1), "ms"),
    createMeasurement(`${name}/drive`, computeQuantile(planningTimes, 0.5), "ms"),
    createMeasurement(`${name}/link-max`, computeQuantile(linkLengths, 1), "characters"),
    createMeasurement(`${name}/memory`, engine.getMemoryBytes() / 2 ** 20, "MB"),
  ];
}

async function measureFirstQuestion(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const time = measureMilliseconds(() => openToQuestion(engine, {}));
  return [createMeasurement("teach-start", time, "ms")];
}

const createLatencyCase = (name: string, settings: Settings, seeds: number[]): BenchmarkCase => ({
  name,
  measure: () => measureLatency(name, settings, seeds),
});

export const teachLatencyCases: BenchmarkCase[] = [
  { name: "teach-start", measure: measureFirstQuestion },
  createLatencyCase("teach-20", { teacher: "weak", answers: 20 }, [1, 2, 3, 4, 5]),
  { ...createLatencyCase("teach-500", { teacher: "weak", answers: 500 }, [1, 2, 3]), isSlow: true },
  createLatencyCase("teach-neural-20", { task: "cartpole", teacher: "noisy", answers: 20 }, [1, 2]),
  {
    ...createLatencyCase("teach-neural-500", { task: "cartpole", teacher: "noisy", answers: 500 }, [1]),
    isSlow: true,
  },
  {
    ...createLatencyCase(
      "teach-hopper-100",
      { task: "hopper", teacher: "weak", "teacher.goal": "backflip", answers: 100 },
      [1],
    ),
    isSlow: true,
  },
];
