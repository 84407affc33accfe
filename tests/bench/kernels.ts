// Single-threaded kernels: networks (compared with TF.js's Wasm backend), rollouts and formula evaluation.
// Runs under Node, and in a browser for tests/bench/browser.js.
import type createBench from "#wasm/bench.mjs";
import {
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
  type Runner,
  type Workload,
} from "./measurement.js";

type BenchModule = Awaited<ReturnType<typeof createBench>>;

const WORKLOADS: Record<string, Workload> = {
  "mlp-small": {
    networkCount: 1,
    inputSize: 8,
    hiddenSize: 64,
    outputSize: 4,
    batchSize: 64,
    isTraining: true,
  },
  "mlp-large": {
    networkCount: 1,
    inputSize: 32,
    hiddenSize: 256,
    outputSize: 32,
    batchSize: 256,
    isTraining: true,
  },
  "mlp-ensemble": {
    networkCount: 7,
    inputSize: 8,
    hiddenSize: 64,
    outputSize: 8,
    batchSize: 32,
    isTraining: true,
  },
  "mlp-forward": {
    networkCount: 1,
    inputSize: 8,
    hiddenSize: 64,
    outputSize: 4,
    batchSize: 512,
    isTraining: false,
  },
};

/**
 * Returns each runner's median microseconds per step. Rounds are interleaved, so that noise affects all
 * alike.
 */
async function measureInterleaved(runners: Runner[]): Promise<number[]> {
  const [warmupRoundCount, roundCount, roundMs] = [6, 11, 100];
  const entries = runners.map((run) => ({ run, steps: 1, times: [] as number[] }));
  for (let round = -warmupRoundCount; round < roundCount; round++) {
    for (const entry of entries) {
      const millisecondsPerStep = measureMilliseconds(() => entry.run(entry.steps)) / entry.steps;
      if (round >= 0) entry.times.push(1000 * millisecondsPerStep);
      entry.steps = Math.min(10 * entry.steps, Math.ceil(roundMs / millisecondsPerStep)); // a browser's timer may measure 0
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  return entries.map((entry) => computeQuantile(entry.times, 0.5));
}

async function loadPeerRunners(workload: Workload): Promise<Runner[]> {
  try {
    return await (await import("./tfjs.js")).createTfjsRunners(workload);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_MODULE_NOT_FOUND") return [];
    throw error;
  }
}

/** Counts the floating-point operations of a step's matrix products. The input gradient is not computed. */
function countFlops({
  networkCount,
  inputSize,
  hiddenSize,
  outputSize,
  batchSize,
  isTraining,
}: Workload): number {
  const weightCount = hiddenSize * (inputSize + hiddenSize + outputSize);
  return 2 * networkCount * batchSize * (isTraining ? 3 * weightCount - inputSize * hiddenSize : weightCount);
}

function withFiniteCheck(run: (steps: number) => number): Runner {
  return (steps) => {
    if (!Number.isFinite(run(steps))) throw new Error("The kernel returned a value that is not finite.");
  };
}

async function measureNetwork(bench: BenchModule, name: string, workload: Workload): Promise<Measurement[]> {
  bench._prepare(
    workload.networkCount,
    workload.inputSize,
    workload.hiddenSize,
    workload.outputSize,
    workload.batchSize,
  );
  const [ours = Number.NaN, peakTime = Number.NaN, ...peerTimes] = await measureInterleaved([
    withFiniteCheck((steps) => bench._repeat(steps, workload.isTraining)),
    withFiniteCheck((steps) => bench._spin(steps, 0.5, 1)),
    ...(await loadPeerRunners(workload)),
  ]);
  const peer = peerTimes.length > 0 ? Math.min(...peerTimes) : null;
  const against = peer ? "TF.js Wasm" : "the peer needs @tensorflow/tfjs and @tensorflow/tfjs-backend-wasm";
  const [gflops, peakGflops] = [countFlops(workload) / ours / 1000, 96 / peakTime];
  const note = `${Math.round((100 * gflops) / peakGflops)}% of the limit of ${peakGflops.toFixed(1)} GFLOP/s`;
  return [{ name, ours, peer, ratio: peer && peer / ours, unit: "µs a step", against, note }];
}

async function measureRollouts(bench: BenchModule): Promise<Measurement[]> {
  const models = ["networks", "simulator"];
  const times = await measureInterleaved(
    models.map((model) => withFiniteCheck((steps) => bench._roll(steps, model === "networks"))),
  );
  return times.map((time, index) =>
    createMeasurement(`rollouts/${models[index]}`, (256 * 50) / time, "million steps/s"),
  );
}

async function measureFormulas(bench: BenchModule): Promise<Measurement[]> {
  const [time = Number.NaN] = await measureInterleaved([withFiniteCheck(bench._score)]);
  return [
    createMeasurement(
      "formulas",
      (30 * 500) / time / 1000,
      "billion nodes/s",
      "native Operon, not run here: 2",
    ),
  ];
}

export const KERNELS: Record<string, (bench: BenchModule) => Promise<Measurement[]>> = {
  ...Object.fromEntries(
    Object.entries(WORKLOADS).map(([name, workload]) => [
      name,
      (bench: BenchModule) => measureNetwork(bench, name, workload),
    ]),
  ),
  rollouts: measureRollouts,
  formulas: measureFormulas,
};
