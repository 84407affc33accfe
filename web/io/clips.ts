// Parses CLIPS.csv: the column `clip`, an optional column `step`, and numeric feature columns.

import { InputError } from "../engine/errors.js";
import type { Clips } from "../engine/types.js";
import { findHeader, parseName, quoteCell } from "./csv.js";
import { type Column, readColumns } from "./table.js";

const MAX_FEATURE_COUNT = 500;

/** Maps names that differ only in letter case, or as 7.0 does from 7, to one key. */
const normalizeName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^0*(\d+)(\.0*)?$/, "$1");

/** Returns a lookup of a name's index. It accepts a normalized match if that match is unique. */
export function createNameLookup(names: string[]): (name: string) => number | undefined {
  const indexByName = new Map(names.map((name, index) => [name, index]));
  const indexByNormalizedName = new Map<string, number | undefined>();
  for (const [index, name] of names.entries())
    indexByNormalizedName.set(
      normalizeName(name),
      indexByNormalizedName.has(normalizeName(name)) ? undefined : index,
    );
  return (name) => indexByName.get(name) ?? indexByNormalizedName.get(normalizeName(name));
}

/** Returns each clip's row indices, sorted by `step` if that column exists. */
function groupRowsByClip(clip: Column, step: Column | undefined, lineNumbers: number[]): number[][] {
  const groups = Array.from(clip.labels, (): number[] => []);
  for (let row = 0; row < lineNumbers.length; row++) groups[clip.values[row] ?? 0]?.push(row);
  if (!step) return groups;
  const getStep = (row: number | undefined): number => step.values[row ?? -1] ?? Number.NaN;
  for (const [name, index] of clip.labels) {
    const rows = (groups[index] ?? []).sort((a, b) => getStep(a) - getStep(b));
    const duplicateIndex = rows.findIndex((row, position) => getStep(row) === getStep(rows[position - 1]));
    if (duplicateIndex < 0) continue;
    const [first, second] = [rows[duplicateIndex - 1] ?? 0, rows[duplicateIndex] ?? 0];
    throw new InputError(
      "invalid_data",
      `Row ${lineNumbers[second]} repeats step ${getStep(second)} of clip ${quoteCell(name)}, from row ${lineNumbers[first]}.`,
    );
  }
  return groups;
}

/** Converts a column of True and False to 1 and 0. */
function convertBooleanColumn(column: Column, rowCount: number): void {
  const booleans = [...column.labels.keys()].map((label) =>
    ["false", "true"].indexOf(label.trim().toLowerCase()),
  );
  if (booleans.length === 0 || booleans.includes(-1)) return;
  column.values = column.values.subarray(0, rowCount).map((value) => booleans[value] ?? Number.NaN);
  column.numberCount = column.values.filter(Number.isFinite).length;
}

function throwFirstError(omitted: Clips["omitted"] = []): void {
  for (const { error } of omitted) if (error) throw new InputError("invalid_data", error);
}

function findMissingNumber({ name, values, numberCount }: Column, lineNumbers: number[]): string | undefined {
  if (numberCount === 0 || numberCount === lineNumbers.length) return undefined;
  return `Row ${lineNumbers[values.findIndex(Number.isNaN)]}, column ${quoteCell(name)}: the number is missing.`;
}

/**
 * Like `readClips`, but a column with a missing or malformed number is only listed in `omitted`, so that the
 * settings `features` and `ignore` can deselect it.
 */
export function readClipsLeniently(text: string): Clips {
  const header = findHeader(text, ["clip"]);
  if (!header)
    throw new InputError(
      "invalid_data",
      "The clips have no header row; expected column names, one of them clip, in a UTF-8 CSV file.",
    );
  const { columns, lineNumbers } = readColumns(text, header, MAX_FEATURE_COUNT + 2, "clip");
  const [clipColumn, stepColumn] = ["clip", "step"].map((expectedName) =>
    columns.find(({ name }) => name.toLowerCase() === expectedName),
  );
  if (!clipColumn || lineNumbers.length === 0)
    throw new InputError("invalid_data", "There are no clips below the header row; expected at least 1 row.");
  const stepError = stepColumn && (stepColumn.firstError || findMissingNumber(stepColumn, lineNumbers));
  if (stepError) throw new InputError("invalid_data", stepError);
  const featureCandidates = columns.filter((column) => column !== clipColumn && column !== stepColumn);
  const features: Column[] = [];
  const omitted: NonNullable<Clips["omitted"]> = [];
  for (const column of featureCandidates) {
    const { mixedError } = column;
    if (!mixedError) convertBooleanColumn(column, lineNumbers.length);
    const error = mixedError ?? findMissingNumber(column, lineNumbers);
    if (!error && column.numberCount > 0) features.push(column);
    else omitted.push({ name: parseName(column.name), ...(error && { error }) });
  }
  if (features.length === 0) throwFirstError(omitted);
  const textColumnNames = featureCandidates
    .filter(({ numberCount, labels }) => numberCount === 0 && labels.size > 0)
    .map(({ name }) => quoteCell(name));
  const lastClipName = [...clipColumn.labels.keys()].at(-1) ?? "";
  if (/^(grand )?(total|sum)s?:?$/i.test(lastClipName))
    throw new InputError(
      "invalid_data",
      `Row ${lineNumbers.at(-1)} looks like a total, not a clip: its clip is ${quoteCell(lastClipName)}. Remove the row, or rename the clip.`,
    );
  const groups = groupRowsByClip(clipColumn, stepColumn?.numberCount ? stepColumn : undefined, lineNumbers);
  const rows = groups.flat();
  const isSorted = rows.every((row, position) => row === position);
  return {
    names: [...clipColumn.labels.keys()],
    lengths: groups.map(({ length }) => length),
    ...(textColumnNames.length > 0 && {
      remark: `These columns hold text, and are left out: ${textColumnNames.join(", ")}.`,
    }),
    ...(omitted.length > 0 && { omitted }),
    rows: groups.map(([first]) => lineNumbers[first ?? 0] ?? 0),
    table: features.map(({ name, values }) => ({
      name: parseName(name),
      values: isSorted ? values.subarray(0, rows.length) : Float64Array.from(rows, (row) => values[row] ?? 0),
    })),
  };
}

/** Throws InputError. Text columns other than `clip` are omitted, and listed in `remark`. */
export function readClips(text: string): Clips {
  const clips = readClipsLeniently(text);
  throwFirstError(clips.omitted);
  return clips;
}
