// Runs the Pool lab and reports its result, for `unfog learn` and `unfog pool`.

import { withMujoco } from "../engine/engine.js";
import { hasErrorCode, InputError } from "../engine/errors.js";
import type { Source } from "../engine/types.js";
import type { NumericLabelConvention } from "../io/labels.js";
import { type ColumnOptions, parseSettings } from "./arguments.js";
import { loadEngine } from "./package-files.js";
import { writePoolOutputs } from "./pool-outputs.js";
import { formatColumns, formatValue } from "./terminal.js";

export interface AggregationOptions extends ColumnOptions {
  json: boolean;
  out?: string | undefined;
  one?: string | undefined;
  force?: boolean | undefined;
}

export interface AggregationMetrics {
  features: string[];
  weights: number[];
  accuracy: number | null;
  labellers: { name: string; answers: number; reliability: number; flagged: boolean; differs: boolean }[];
  set_aside: { source: string; cause: string }[];
  warnings: string[];
  task: string;
}

export function parseLabelConvention({ one }: AggregationOptions): NumericLabelConvention | undefined {
  if (one === undefined || one === "first" || one === "second") return one;
  throw new InputError("invalid_argument", `--one must be first or second, not ${JSON.stringify(one)}.`);
}

/** Calls `read`, and adds the usage of --one to an `ambiguous_label` error. */
export function withConventionHint<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (hasErrorCode(error, "ambiguous_label"))
      error.message += " Say which with --one first or --one second.";
    throw error;
  }
}

const removeControlCharacters = (text: string): string => text.replaceAll(/\p{Cc}/gu, " ");

function formatSummary({ features, weights, accuracy, labellers }: AggregationMetrics): string {
  const labellerRows = labellers.map(({ name, answers, reliability, flagged, differs }): [string, string] => [
    removeControlCharacters(name),
    `${answers} answers, reliability ${reliability.toFixed(2)}${flagged ? ", flagged as random" : ""}${differs ? ", unlike the rest" : ""}`,
  ]);
  const weightRows = features.map((name, index): [string, string] => [
    removeControlCharacters(name),
    Number(weights[index]).toPrecision(4),
  ]);
  return `Weights\n${formatColumns(weightRows, "  ")}\nLabellers\n${formatColumns(labellerRows, "  ")}\nHeld-out accuracy  ${formatValue(accuracy)}`;
}

/** `getInputPaths` lists the files that the outputs must not replace. */
export async function runAggregation(
  data: Omit<Source, "settings">,
  args: string[],
  options: AggregationOptions,
  getInputPaths: (aggregation: AggregationMetrics) => string[],
): Promise<void> {
  const engine = await loadEngine();
  const settings = parseSettings(args, options);
  const { metrics } = await withMujoco(engine, () => engine.run({ ...data, lab: "pool", settings }));
  const aggregation = metrics as unknown as AggregationMetrics;
  if (options.out !== undefined)
    await writePoolOutputs(engine, options.out, getInputPaths(aggregation), options.force ?? false);
  if (data.clips?.remark) console.error(`unfog: ${data.clips.remark}`);
  for (const { source, cause } of aggregation.set_aside)
    console.error(`unfog: set aside ${JSON.stringify(source)}. ${removeControlCharacters(cause)}`);
  for (const warning of aggregation.warnings) console.error(`unfog: ${removeControlCharacters(warning)}`);
  console.log(options.json ? JSON.stringify(metrics) : formatSummary(aggregation));
}
