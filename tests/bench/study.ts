// Benchmarks of pooling result links, and of a large set of user-supplied clips.

import { loadEngine } from "../../web/cli/package-files.js";
import type { Submission } from "../../web/engine/types.js";
import { readClips } from "../../web/io/clips.js";
import {
  type BenchmarkCase,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
} from "./case.js";

/** A seeded generator of numbers between 0 and 1. */
function createRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

async function measurePooling(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const random = createRandom(1);
  const times = ["fixed", "adaptive"].map((pairs) => {
    const results = Array.from({ length: 60 }, (_, participantIndex): Submission => {
      engine.run({ lab: "study", settings: { role: "participant", questions: 50, repeats: 0, pairs } });
      for (let id = 1; id <= 50; id++) engine.answer(id, random() < 0.5 ? "left" : "right", 9000 * random());
      return { source: String(participantIndex), link: engine.snapshot().link };
    });
    return createMeasurement(
      `study-pool/${pairs}`,
      measureMilliseconds(() => engine.run({ lab: "pool", results })),
      "ms",
      "60 links of 50 answers",
    );
  });
  const crowdMetrics = Array.from(
    { length: 50 },
    (_, index) => engine.run({ lab: "pool", settings: { simulated: 60, seed: 5001 + index } }).metrics,
  );
  const labellers = crowdMetrics.flatMap(
    (metrics) => metrics.labellers as { name: string; flagged: boolean }[],
  );
  const getFlaggedFraction = (kind: string): number => {
    const matching = labellers.filter(({ name }) => name.includes(kind));
    return matching.filter((labeller) => labeller.flagged).length / matching.length;
  };
  const alignments = crowdMetrics.map(({ alignment }) => Number(alignment));
  return [
    ...times,
    createMeasurement(
      "study-pool/alignment",
      computeQuantile(alignments, 0.5),
      "",
      `least ${computeQuantile(alignments, 0).toFixed(3)}, ${alignments.filter((value) => value >= 0.97).length} of 50 at 0.97`,
    ),
    createMeasurement("study-pool/clickers-flagged", getFlaggedFraction("clicker"), ""),
    createMeasurement("study-pool/others-flagged", getFlaggedFraction("teacher"), ""),
  ];
}

async function measureUserClips(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const random = createRandom(2);
  const lines = [["clip", "step", ...Array.from({ length: 20 }, (_, index) => `f${index}`)].join()];
  for (let row = 0; row < 1e6; row++)
    lines.push(
      [
        `clip-${Math.floor(row / 100)}`,
        row % 100,
        ...Array.from({ length: 20 }, () => random() - 0.5),
      ].join(),
    );
  const text = lines.splice(0).join("\n");
  const start = performance.now();
  const clips = readClips(text);
  const parseTime = performance.now() - start;
  return ["linear", "neural"].flatMap((reward) => {
    const openTime = measureMilliseconds(() => engine.run({ lab: "label", clips, settings: { reward } }));
    const questionTimes = Array.from({ length: 200 }, (_, index) =>
      measureMilliseconds(() => {
        engine.answer(index + 1, random() < 0.5 ? "left" : "right");
        engine.view();
        engine.snapshot();
      }),
    );
    return [
      createMeasurement(
        `study-clips/${reward}/load`,
        (parseTime + openTime) / 1000,
        "s",
        `${Math.round(text.length / 1e6)} MB, of which reading ${(parseTime / 1000).toFixed(1)} s`,
      ),
      createMeasurement(
        `study-clips/${reward}/question`,
        computeQuantile(questionTimes, 0.5),
        "ms",
        `slowest of 200: ${computeQuantile(questionTimes, 1).toFixed(0)}`,
      ),
    ];
  });
}

export const studyCases: BenchmarkCase[] = [
  { name: "study-pool", isSlow: true, measure: measurePooling },
  { name: "study-clips", isSlow: true, measure: measureUserClips },
];
