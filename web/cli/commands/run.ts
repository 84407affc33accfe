import { runExperiment } from "../run-experiment.js";
import { formatColumns, formatValue } from "../terminal.js";

export async function runRunCommand(subject: string, args: string[], json: boolean): Promise<void> {
  const result = (await runExperiment(subject, args)).result();
  if (json) return console.log(JSON.stringify(result));
  const { curves: _curves, ...summaryMetrics } = result.metrics;
  const metrics = Object.entries(summaryMetrics).map(([name, value]): [string, string] => [
    name,
    formatValue(value),
  ]);
  console.log(
    formatColumns([["lab", result.lab], ...metrics, ["digest", result.digest], ["link", result.link]]),
  );
}
