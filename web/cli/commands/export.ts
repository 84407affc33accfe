import { runExperiment } from "../run-experiment.js";

/** `unfog export`: prints the learned reward as a Python module, or Walker's policies as JSON. */
export async function runExportCommand(subject: string, args: string[], json: boolean): Promise<void> {
  const engine = await runExperiment(subject, args);
  if (engine.snapshot().lab === "walker") return console.log(JSON.stringify(engine.exportPolicies()));
  const reward = engine.exportReward();
  process.stdout.write(json ? `${JSON.stringify(reward)}\n` : reward.python);
}
