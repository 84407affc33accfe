// Parses LABELS.csv: the columns `first`, `second` and `choice`, and the optional columns below.

import { addErrorContext, InputError } from "../engine/errors.js";
import type { Clips, Label } from "../engine/types.js";
import { checkList, describeValue } from "../engine/validation.js";
import { createNameLookup } from "./clips.js";
import { findHeader, forEachRow, parseName, quoteCell } from "./csv.js";
import { type DecimalMark, parseNumber } from "./numbers.js";

export const LABEL_COLUMNS = ["first", "second", "choice"];
/** In order of precedence, in lower case and without separators. */
const LABELLER_COLUMNS = [
  ...["labeller", "labeler", "annotator", "worker", "rater", "participant"].flatMap((name) => [
    name,
    `${name}id`,
  ]),
  "prolificpid",
];
const MAX_LABEL_COUNT = 200_000;

/** The clip that a numeric choice of 1 prefers. */
export type NumericLabelConvention = "first" | "second";

const CHOICE_BY_NAME = new Map<string, Label["choice"]>([
  ["first", "first"],
  ["second", "second"],
  ["equal", "equal"],
  ["tie", "equal"],
  ["skip", "skip"],
]);

/** Adds a numeric choice's value to `numericChoices`. */
function parseChoice(
  cell: string,
  convention: NumericLabelConvention | undefined,
  numericChoices: Set<unknown>,
): Label["choice"] {
  const namedChoice = CHOICE_BY_NAME.get(cell.toLowerCase());
  if (namedChoice) return namedChoice;
  const value = parseNumber(cell, ".") ?? parseNumber(cell, ",");
  numericChoices.add(value);
  if (value === 0.5 || value === -1) return "equal";
  if (value !== 0 && value !== 1)
    throw new InputError(
      "invalid_data",
      `the choice ${quoteCell(cell)} is not first, second, equal or skip.`,
    );
  if (!convention)
    throw new InputError(
      "ambiguous_label",
      `the choice ${quoteCell(cell)} is ambiguous, since tools differ. Does 1 mean that the first clip is better, or the second?`,
    );
  return (value === 1) === (convention === "first") ? "first" : "second";
}

/** The index of the column that names the labeller, or -1. */
export function findLabellerColumn(names: string[]): number {
  const keys = names.map((name) => name.toLowerCase().replaceAll(/[\s_.-]/g, ""));
  return LABELLER_COLUMNS.map((key) => keys.indexOf(key)).find((index) => index >= 0) ?? -1;
}

function parseCount(cell: string, decimalMarks: DecimalMark[]): number {
  const [count, alternativeCount] = new Set(
    decimalMarks.map((mark) => parseNumber(cell, mark)).filter(Number.isInteger),
  );
  if (count === undefined || count < 0)
    throw new InputError("invalid_data", `the count ${quoteCell(cell)} is not a whole number of 0 or more.`);
  if (alternativeCount !== undefined)
    throw new InputError(
      "invalid_data",
      `the count ${quoteCell(cell)} may be ${count} or ${alternativeCount}. Write it without separators.`,
    );
  return count;
}

/** Like `readLabels`, but also lists the unused columns. */
export function readLabelTable(
  text: string,
  clips?: Clips,
  convention?: NumericLabelConvention,
): { labels: Label[]; unused_columns: string[] } {
  if (clips !== undefined) checkList("clips.names", clips?.names);
  if (convention !== undefined && convention !== "first" && convention !== "second")
    throw new InputError(
      "invalid_argument",
      `convention is ${describeValue(convention)}; expected "first" or "second".`,
    );
  const header = findHeader(text, LABEL_COLUMNS);
  if (!header)
    throw new InputError(
      "invalid_data",
      "The labels have no header row; expected the columns first, second and choice, in a UTF-8 CSV file.",
    );
  const names = header.names.map((name) => name.toLowerCase());
  const duplicateName = names.find((name, index) => name !== "" && names.indexOf(name) < index);
  if (duplicateName)
    throw new InputError(
      "invalid_data",
      `Two columns are named ${quoteCell(duplicateName)}; expected unique names.`,
    );
  const findClipIndex = clips && createNameLookup(clips.names);
  const resolveClipName = (name: string): string => {
    const clipName = findClipIndex ? clips.names[findClipIndex(name) ?? -1] : name;
    if (clipName === undefined)
      throw new InputError("invalid_data", `there is no clip named ${quoteCell(name)}.`);
    return clipName;
  };
  const labellerColumn = findLabellerColumn(names);
  // A semicolon delimiter usually implies decimal commas, so that 1.850 is an integer.
  const decimalMarks: DecimalMark[] = header.delimiter === ";" ? [",", "."] : ["."];
  const hasCounts = names.includes("count");
  const labels: Label[] = [];
  const numericChoices = new Set<unknown>();
  const parseRow = (cells: string[], lineNumber: number): void => {
    const getCell = (name: string): string => parseName(cells[names.indexOf(name)] ?? "");
    if (labels.length === MAX_LABEL_COUNT)
      throw new InputError(
        "limit_exceeded",
        `At row ${lineNumber}, the table exceeds the limit of 200,000 labels.`,
      );
    try {
      labels.push({
        first: resolveClipName(getCell("first")),
        second: resolveClipName(getCell("second")),
        choice: parseChoice(getCell("choice"), convention, numericChoices),
        labeller: parseName(cells[labellerColumn] ?? "").normalize(),
        milliseconds:
          decimalMarks.map((mark) => parseNumber(getCell("milliseconds"), mark)).find(Boolean) ?? 0,
        ...(hasCounts && { count: parseCount(getCell("count"), decimalMarks) }),
        ...(getCell("answer_id") && { answer_id: getCell("answer_id") }),
      });
    } catch (error) {
      throw addErrorContext(error, `Row ${lineNumber}`);
    }
  };
  // A clip's name may begin with #, so a row with a valid choice is never a comment.
  forEachRow(text, header, parseRow, (cells) =>
    CHOICE_BY_NAME.has(cells[names.indexOf("choice")]?.trim().toLowerCase() ?? ""),
  );
  if (labels.length === 0)
    throw new InputError(
      "invalid_data",
      "There are no labels below the header row; expected at least 1 row.",
    );
  if (numericChoices.has(1) && numericChoices.has(-1) && !numericChoices.has(0))
    throw new InputError(
      "invalid_data",
      "With choices of 1 and -1 and no 0, -1 may mean a tie or the other clip. Write first, second or equal.",
    );
  const usedColumns = ["", ...LABEL_COLUMNS, "milliseconds", "count", "answer_id", names[labellerColumn]];
  return { labels, unused_columns: header.names.filter((_, index) => !usedColumns.includes(names[index])) };
}

/** Throws InputError. If `clips` is given, every clip name must be one of `clips.names`. */
export const readLabels = (text: string, clips?: Clips, convention?: NumericLabelConvention): Label[] =>
  readLabelTable(text, clips, convention).labels;
