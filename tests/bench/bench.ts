import createBench from "#wasm/bench.mjs";
import { readWasm } from "../../web/cli/package-files.js";
import { reportProgress } from "../../web/cli/terminal.js";
import { InputError } from "../../web/engine/errors.js";
import { actorCriticCases } from "./actor-critic.js";
import { baselineCases } from "./baselines.js";
import { type BenchmarkCase, formatMeasurement } from "./case.js";
import { discoverCases } from "./discover.js";
import { exploreCases } from "./explore.js";
import { KERNELS } from "./kernels.js";
import { labCases } from "./labs.js";
import { lectureCases } from "./lectures.js";
import { memoryCases } from "./memory.js";
import { mujocoCases } from "./mujoco.js";
import { selectCases } from "./select.js";
import { studyCases } from "./study.js";
import { symbolicCases } from "./symbolic.js";
import { teachLatencyCases } from "./teach-latency.js";
import { teachLearningCases } from "./teach-learning.js";
import { visitorCases } from "./visitors.js";

const CASES: BenchmarkCase[] = [
  ...Object.entries(KERNELS).map(([name, measure]) => ({
    name,
    measure: async () => measure(await createBench({ wasmBinary: await readWasm("bench") })),
  })),
  ...labCases,
  ...teachLatencyCases,
  ...teachLearningCases,
  ...symbolicCases,
  ...discoverCases,
  ...visitorCases,
  ...baselineCases,
  ...actorCriticCases,
  ...exploreCases,
  ...selectCases,
  ...studyCases,
  ...lectureCases,
  ...mujocoCases,
  ...memoryCases,
];

export async function runBenchCommand(name: string | undefined, json: boolean): Promise<void> {
  const selectedCases = CASES.filter((benchmark) =>
    name === undefined ? !benchmark.isSlow : benchmark.name === name,
  );
  if (selectedCases.length === 0) {
    const names = CASES.map((benchmark) => benchmark.name).join(", ");
    throw new InputError(
      "unknown_name",
      `Unknown benchmark ${JSON.stringify(name)}. The benchmarks are ${names}.`,
    );
  }
  process.stdout.once("error", () => process.exit(0)); // the reader has closed the only output
  for (const benchmark of selectedCases) {
    reportProgress(benchmark.name);
    const measurements = await benchmark.measure();
    reportProgress("");
    for (const measurement of measurements)
      console.log(json ? JSON.stringify(measurement) : formatMeasurement(measurement));
  }
}
