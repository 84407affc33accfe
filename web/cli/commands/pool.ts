// `unfog pool`: fits one reward model to a study's results and tables of labels.

import { existsSync } from "node:fs";
import { basename, normalize, resolve } from "node:path";
import {
  type InputFile,
  isUnusedFile,
  parseClipFile,
  readInputFile,
  selectClipFile,
  toSubmissions,
} from "../../io/input-files.js";
import type { NumericLabelConvention } from "../../io/labels.js";
import { checkTableSize } from "../../io/table.js";
import {
  type AggregationMetrics,
  type AggregationOptions,
  parseLabelConvention,
  runAggregation,
  withConventionHint,
} from "../aggregation.js";
import { isLink } from "../arguments.js";
import { readUserBytes } from "../files.js";

/** A file is identified by its base name, unless that is not unique. */
function readPoolInputs(
  args: string[],
  convention: NumericLabelConvention | undefined,
): (InputFile & { path: string })[] {
  const pathsByName = Map.groupBy(new Set(args.map((arg) => resolve(arg))), (path) => basename(path));
  return args.flatMap((arg, index) => {
    if (isLink(arg) && !existsSync(arg))
      return [{ name: `link ${index + 1}`, text: arg, kind: "results" as const, one: convention, path: "" }];
    if (isUnusedFile(arg)) return [];
    const name = pathsByName.get(basename(arg))?.length === 1 ? basename(arg) : normalize(arg);
    return [{ ...readInputFile(name, readUserBytes(arg, checkTableSize), convention), path: arg }];
  });
}

/** Each argument is an input file, a link or a setting. */
export function runPoolCommand(args: string[], options: AggregationOptions): Promise<void> {
  const isSetting = (arg: string): boolean => /^(?!v=\d)\w+=/.test(arg) && !existsSync(arg);
  const files = readPoolInputs(
    args.filter((arg) => !isSetting(arg)),
    parseLabelConvention(options),
  );
  const clipFile = selectClipFile(files);
  const clips = clipFile && parseClipFile(clipFile);
  const results = withConventionHint(() => toSubmissions(files, clips));

  // An earlier export that only duplicates other inputs may be overwritten. So may a built-in task's exported
  // clips.
  function getInputPaths({ set_aside: rejections, task }: AggregationMetrics): string[] {
    const rejectionsByName = Map.groupBy(rejections, ({ source }) => source);
    const labelFiles = Map.groupBy(
      files.filter(({ kind }) => kind === "labels"),
      ({ name }) => name,
    );
    const contributingFiles = [...labelFiles].filter(
      ([name, copies]) => (rejectionsByName.get(name)?.length ?? 0) < copies.length,
    );
    const clipFiles = files.filter((file) => file === clipFile && task === "clips");
    return [...contributingFiles.flatMap(([, copies]) => copies), ...clipFiles].map(({ path }) => path);
  }
  return runAggregation({ results, ...(clips && { clips }) }, args.filter(isSetting), options, getInputPaths);
}
