// CSV syntax: detects the delimiter and the header, iterates over rows, and escapes cells.

import Papa from "papaparse";
import { InputError } from "../engine/errors.js";
import { checkString } from "../engine/validation.js";
import { isNumber, parseNumber } from "./numbers.js";

/** The delimiter and the header are detected from this many leading rows. */
const PREVIEW_ROW_COUNT = 500;

const getNonEmptyCells = (row: string[]): string[] => row.filter((cell) => cell.trim() !== "");
const isCommentRow = (row: string[]): boolean => /^\s*#/.test(row[0] ?? "") && !row.slice(1).some(isNumber);
const isUnitsRow = (row: string[]): boolean =>
  row.every((cell) => /^\s*([([].*[^\d.,\s].*[)\]]\s*)?$/.test(cell));
/** Space-aligned columns have no empty cells. */
const getCells = (row: string[], delimiter: string): string[] =>
  delimiter === " " ? getNonEmptyCells(row) : row;
export const quoteCell = (cell: string): string =>
  JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}...` : cell);

/** Trims `cell`, and removes the apostrophe that escapes a formula in spreadsheets. */
export const parseName = (cell: string): string => cell.trim().replace(/^'(?='*[=+@-])/, "");

export interface Header {
  delimiter: string;
  names: string[];
  /** The zero-based index of the first row after the header. */
  dataStartIndex: number;
  /** The leading data rows. */
  sampleRows: string[][];
}

export const normalizeLineEndings = (text: string): string => text.replaceAll(/\r\n?/g, "\n");

/** Parses the leading rows of `text` with each candidate delimiter. */
function parsePreviews(text: string): { delimiter: string; rows: string[][] }[] {
  checkString("text", text);
  const head = normalizeLineEndings(text.slice(0, 2 ** 20));
  return [",", ";", "\t", "|", " "].map((delimiter) => ({
    delimiter,
    rows: Papa.parse<string[]>(head, { delimiter, preview: PREVIEW_ROW_COUNT }).data.map((row) =>
      getCells(row, delimiter),
    ),
  }));
}

/** Finds the first row that contains all of `requiredNames`, in any letter case. */
export function findHeader(text: string, requiredNames: string[]): Header | undefined {
  for (const { delimiter, rows } of parsePreviews(text)) {
    for (const [index, row] of rows.entries()) {
      const names = row.map((name) => name.replace(/^\s*#\s*/, "").trim()); // NumPy prefixes the header with #
      if (delimiter === " " && row[0] === "#") names.shift();
      if (
        getNonEmptyCells(names).length > 1 &&
        requiredNames.every((requiredName) => names.some((name) => name.toLowerCase() === requiredName))
      )
        return { delimiter, names, dataStartIndex: index + 1, sampleRows: rows.slice(index + 1) };
    }
  }
  return undefined;
}

/** Detects the header of a table whose column names are unknown. */
export function guessHeader(text: string): Header {
  // Selects the delimiter with which the most characters parse as numbers.
  const candidates = parsePreviews(text).map(({ delimiter, rows }) => {
    const cells = rows.filter((row) => row.length > 1).flat();
    return { delimiter, rows, score: cells.filter(isNumber).join("").length };
  });
  const { delimiter, rows, score } = candidates.reduce((best, candidate) =>
    candidate.score > best.score ? candidate : best,
  );
  if (score === 0)
    throw new InputError(
      "invalid_data",
      "The table has no numeric row; expected two or more columns of numbers, in a UTF-8 CSV file.",
    );

  // A title may contain a year, so the data starts at the first row with at least the median count of
  // numbers.
  const numberCounts = rows.map((row) =>
    /^\s*#(\s|$)/.test(row[0] ?? "") ? 0 : row.filter(isNumber).length,
  );
  const sortedCounts = numberCounts.filter((count) => count > 0).sort((a, b) => a - b);
  const firstNumericRowIndex = Math.max(
    0,
    numberCounts.findIndex((count) => count >= (sortedCounts[sortedCounts.length >> 1] ?? 1)),
  );
  // The header is the last row with the most distinct text cells. More than half of its cells must be text.
  const headerScores = rows.slice(0, firstNumericRowIndex).map((row) => {
    const textCells = getNonEmptyCells(row).filter(
      (cell) => (parseNumber(cell, ".") ?? parseNumber(cell, ",")) === undefined,
    );
    const isComment = delimiter === " " && row.length > (rows[firstNumericRowIndex]?.length ?? 0) + 1;
    return isUnitsRow(row) ||
      isComment ||
      2 * textCells.length <= getNonEmptyCells(row).length ||
      getNonEmptyCells(row).length < 2
      ? 0
      : new Set(textCells).size;
  });
  const headerIndex = headerScores.lastIndexOf(Math.max(1, ...headerScores));
  const names = rows[headerIndex]?.map((name) => name.trim());
  if (!names)
    throw new InputError(
      "invalid_data",
      "The table has no header; expected a row that names its columns, above the numbers.",
    );
  if (delimiter === " " && names[0] === "#" && names.length > (rows[firstNumericRowIndex]?.length ?? 0))
    names.shift(); // NumPy's prefix
  return { delimiter, names, dataStartIndex: headerIndex + 1, sampleRows: rows.slice(firstNumericRowIndex) };
}

/**
 * Calls `onRow` with each data row and its one-based line number. Skips empty rows, comments, units and
 * repeated headers, unless `isDataRow` accepts them.
 */
export function forEachRow(
  text: string,
  { delimiter, names, dataStartIndex }: Header,
  onRow: (cells: string[], lineNumber: number) => void,
  isDataRow = (_cells: string[]): boolean => false,
): void {
  let lineNumber = 0;
  Papa.parse<string[]>(normalizeLineEndings(text), {
    delimiter,
    step({ data, errors }) {
      const cells = getCells(data, delimiter);
      if (lineNumber++ < dataStartIndex) return;
      if (errors[0])
        throw new InputError(
          "invalid_data",
          `Row ${lineNumber} has a quotation mark that is unmatched or inside an unquoted cell.`,
        );
      if (!/^-?\d/.test(cells[0] ?? "") && !isDataRow(cells)) {
        const repeatsHeader = cells.every((cell, index) => cell.trim() === (names[index] ?? ""));
        if (isCommentRow(cells) || isUnitsRow(cells) || repeatsHeader) return; // an empty row matches `isUnitsRow`
      }
      if (cells.length > names.length && getNonEmptyCells(cells.slice(names.length)).length > 0)
        throw new InputError(
          "invalid_data",
          `Row ${lineNumber} has more cells (${cells.length}) than the header has column names (${names.length}).`,
        );
      onRow(cells, lineNumber);
    },
  });
}

/** Quotes `text`, with a leading apostrophe if a spreadsheet would evaluate it as a formula. */
export const formatTextCell = (text: string): string =>
  `"${text.replace(/^(?!-\d+(\.\d+)?$)'*[=+@\t\r-]/, "'$&").replaceAll('"', '""')}"`;
