// Symbolic regression: the time to fit the control tasks, and the recovery rate of known equations.
import createBench from "#wasm/symbolic-bench.mjs";
import { readWasm } from "../../web/cli/package-files.js";
import { reportProgress } from "../../web/cli/terminal.js";
import { type BenchmarkCase, computeQuantile, createMeasurement, type Measurement } from "./case.js";

type BenchModule = Awaited<ReturnType<typeof createBench>>;

/** As numbered in tests/bench/symbolic.cpp. */
const SUITES = { control: 0, strogatz: 1, physics: 2, heldOut: 3 };

interface Trial {
  suite: number;
  index: number;
  seed: number;
  /** The standard deviation, as a fraction of the target's root mean square. */
  noise: number;
  seconds: number;
}

const loadBenchModule = async (): Promise<BenchModule> =>
  createBench({ wasmBinary: await readWasm("symbolic-bench") });

const listSeeds = (seedCount: number): number[] =>
  Array.from({ length: seedCount }, (_, index) => 101 + index);

function getCpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/**
 * Searches until the problem is solved, `shouldStop` returns true or `trial.seconds` elapse. Returns the CPU
 * seconds.
 */
function runSearch(bench: BenchModule, trial: Trial, shouldStop = () => false): number {
  bench._draw_data(trial.suite, trial.index, trial.noise, trial.seed);
  const start = getCpuSeconds();
  bench._start();
  while (!bench._step() && !shouldStop() && getCpuSeconds() - start < trial.seconds);
  bench._unexplained();
  return getCpuSeconds() - start;
}

async function measureCartPole(): Promise<Measurement[]> {
  const bench = await loadBenchModule();
  const isAccurate = () => bench._unexplained() <= 1e-6;
  const times = listSeeds(11).map((seed) => {
    const time = runSearch(
      bench,
      { suite: SUITES.control, index: 0, seed, noise: 0, seconds: 30 },
      isAccurate,
    );
    return isAccurate() ? time : Number.POSITIVE_INFINITY;
  });
  return [
    createMeasurement(
      "symbolic-cartpole/median",
      computeQuantile(times, 0.5),
      "s",
      "native Operon, not run here: 24 s",
    ),
    createMeasurement("symbolic-cartpole/max", computeQuantile(times, 1), "s"),
  ];
}

/**
 * Runs one problem on each seed. Returns the number of runs that recovered the equation, and all run times.
 */
function solveProblem(bench: BenchModule, problem: Omit<Trial, "seed">, seedCount: number) {
  const name = bench.UTF8ToString(bench._problem_name(problem.suite, problem.index));
  const times: number[] = [];
  let recoveredCount = 0;
  for (const seed of listSeeds(seedCount)) {
    times.push(runSearch(bench, { ...problem, seed }));
    const isRecovered = bench._recovered(problem.noise > 0);
    recoveredCount += isRecovered;
    reportProgress(`${name} ${isRecovered ? "found" : "missed"}: ${bench.UTF8ToString(bench._formula())}`);
  }
  return { name, recoveredCount, times };
}

async function measureControl(): Promise<Measurement[]> {
  const bench = await loadBenchModule();
  const seedCount = 5;
  return Array.from({ length: bench._problem_count(SUITES.control) }, (_, index) => {
    const { name, recoveredCount, times } = solveProblem(
      bench,
      { suite: SUITES.control, index, noise: 0, seconds: 10 },
      seedCount,
    );
    return [
      createMeasurement(`symbolic-control/${name}`, recoveredCount, `of ${seedCount} exact`),
      createMeasurement(`symbolic-control/${name}-median`, computeQuantile(times, 0.5), "s"),
    ];
  }).flat();
}

function createRecoveryCase(
  name: string,
  problem: Omit<Trial, "seed" | "index">,
  seedCount: number,
  against: string,
): BenchmarkCase {
  const measure = async () => {
    const bench = await loadBenchModule();
    const results = Array.from({ length: bench._problem_count(problem.suite) }, (_, index) =>
      solveProblem(bench, { ...problem, index }, seedCount),
    );
    const recoveredCount = results.reduce((total, result) => total + result.recoveredCount, 0);
    const times = results.flatMap((result) => result.times);
    return [
      createMeasurement(`${name}/recovered`, recoveredCount, `of ${times.length} runs`, against),
      createMeasurement(`${name}/median`, computeQuantile(times, 0.5), "s"),
    ];
  };
  return { name, isSlow: true, measure };
}

const describeSrbenchBest = (recoveryRate: string): string =>
  `SRBench's best, on its own data: ${recoveryRate}`;

export const symbolicCases: BenchmarkCase[] = [
  { name: "symbolic-cartpole", measure: measureCartPole },
  { name: "symbolic-control", isSlow: true, measure: measureControl },
  createRecoveryCase(
    "symbolic-strogatz",
    { suite: SUITES.strogatz, noise: 0, seconds: 10 },
    3,
    describeSrbenchBest("30%"),
  ),
  createRecoveryCase(
    "symbolic-noisy",
    { suite: SUITES.strogatz, noise: 0.01, seconds: 10 },
    1,
    describeSrbenchBest("16%"),
  ),
  createRecoveryCase(
    "symbolic-physics",
    { suite: SUITES.physics, noise: 0, seconds: 30 },
    1,
    describeSrbenchBest("56%"),
  ),
  createRecoveryCase(
    "symbolic-held-out",
    { suite: SUITES.heldOut, noise: 0, seconds: 30 },
    1,
    describeSrbenchBest("56%"),
  ),
];
