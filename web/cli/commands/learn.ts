import { InputError } from "../../engine/errors.js";
import { withFileName } from "../../io/input-files.js";
import { readLabelTable } from "../../io/labels.js";
import { checkTableSize } from "../../io/table.js";
import {
  type AggregationOptions,
  parseLabelConvention,
  runAggregation,
  withConventionHint,
} from "../aggregation.js";
import { readClipFile } from "../clip-file.js";
import { readUserFile } from "../files.js";

export function runLearnCommand(
  [clipsPath, labelsPath, ...args]: string[],
  options: AggregationOptions,
): Promise<void> {
  if (clipsPath === undefined || labelsPath === undefined)
    throw new InputError("invalid_argument", "learn needs CLIPS.csv and LABELS.csv.");
  const convention = parseLabelConvention(options);
  const text = readUserFile(labelsPath, checkTableSize);
  const clips = readClipFile(clipsPath);
  const table = withConventionHint(() =>
    withFileName(labelsPath, () => readLabelTable(text, clips, convention)),
  );
  return runAggregation({ clips, results: [{ source: "", ...table }] }, args, options, () => [
    clipsPath,
    labelsPath,
  ]);
}
