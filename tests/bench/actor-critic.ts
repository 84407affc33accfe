// Compares our TD3 with Stable-Baselines3's TD3 and SAC on Pendulum, on one thread.
import { spawnSync } from "node:child_process";
import createBench from "#wasm/bench.mjs";
import { readWasm } from "../../web/cli/package-files.js";
import {
  type BenchmarkCase,
  computeQuantile,
  createMeasurement,
  type Measurement,
  measureMilliseconds,
} from "./case.js";

const SEEDS = [1, 2, 3, 4, 5];
const [STEPS_PER_ROUND, ROUND_COUNT] = [500, 24];

/** Prints each algorithm's median microseconds per step over five rounds. */
const PEER_SCRIPT = `
import time, torch, statistics, stable_baselines3 as sb3
torch.set_num_threads(1)
for algorithm in (sb3.TD3, sb3.SAC):
    agent = algorithm("MlpPolicy", "Pendulum-v1", batch_size=100, learning_starts=100, policy_kwargs={"net_arch": [64, 64]}, device="cpu")
    agent.learn(200)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        agent.learn(200, reset_num_timesteps=False)
        times.append((time.perf_counter() - start) / 200 * 1e6)
    print(statistics.median(times))
`;

async function measureActorCritic(): Promise<Measurement[]> {
  const module = await createBench({ wasmBinary: await readWasm("bench") });
  const stepTimes: number[] = [];
  const stepsToThreshold = SEEDS.map((seed) => {
    module._begin_practice(seed);
    for (let round = 1; round <= ROUND_COUNT; round++) {
      const microsecondsPerStep =
        (1000 * measureMilliseconds(() => module._practise(STEPS_PER_ROUND))) / STEPS_PER_ROUND;
      if (round > 1) stepTimes.push(microsecondsPerStep);
      if (module._mean_return(50) > -200) return round * STEPS_PER_ROUND;
    }
    return Number.POSITIVE_INFINITY;
  });
  const ours = computeQuantile(stepTimes, 0.5);
  const { status, stdout } = spawnSync(process.env.UNFOG_PYTHON ?? "python3", ["-c", PEER_SCRIPT], {
    encoding: "utf8",
  });
  const peerStepTimes = status === 0 ? stdout.trim().split("\n").map(Number) : [];
  return [
    ...["TD3", "SAC"].map((name, index) => {
      const peer = peerStepTimes[index] ?? null;
      const against = peer
        ? `Stable-Baselines3's ${name}`
        : "the peer needs UNFOG_PYTHON with Stable-Baselines3";
      return {
        name: `actor-critic/${name}`,
        ours,
        peer,
        ratio: peer && peer / ours,
        unit: "µs a step",
        against,
      };
    }),
    createMeasurement("actor-critic/to-minus-200-median", computeQuantile(stepsToThreshold, 0.5), "steps"),
    createMeasurement("actor-critic/to-minus-200-max", computeQuantile(stepsToThreshold, 1), "steps"),
  ];
}

export const actorCriticCases: BenchmarkCase[] = [{ name: "actor-critic", measure: measureActorCritic }];
