// Parses numbers with locale-specific decimal marks and thousands separators.

export type DecimalMark = "." | ",";

const MISSING_VALUE = /^(|-|na|n\/a|#n\/a|nan|null|none)$/i;
const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED_NUMBER = {
  ".": /^[+-]?[1-9]\d{0,2}([,' \u00a0\u202f]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.' \u00a0\u202f]\d{3})+(,\d*)?$/,
};

/** Returns NaN for a missing value, and undefined if `cell` is not a number with the decimal mark `mark`. */
export function parseNumber(cell: string, mark: DecimalMark): number | undefined {
  let text = cell;
  if (mark === "," || !PLAIN_NUMBER.test(text)) {
    text = text.trim().replaceAll("\u2212", "-");
    if (MISSING_VALUE.test(text)) return Number.NaN;
    if (GROUPED_NUMBER[mark].test(text)) text = text.replaceAll(mark === "." ? /[^\d.+-]/g : /[^\d,+-]/g, "");
    if (mark === ",") text = text.includes(".") ? "" : text.replace(",", ".");
    if (!PLAIN_NUMBER.test(text)) return undefined;
  }
  const value = Number(text);
  return Number.isFinite(value) ? value : undefined;
}

export const isNumber = (cell: string): boolean =>
  Number.isFinite(parseNumber(cell, ".") ?? parseNumber(cell, ","));

/** Returns the decimal mark with which more of `cells` parse, or undefined for a tie. */
export function detectDecimalMark(cells: string[]): DecimalMark | undefined {
  let pointMajority = 0;
  for (const cell of cells)
    pointMajority +=
      Number(parseNumber(cell, ".") !== undefined) - Number(parseNumber(cell, ",") !== undefined);
  if (pointMajority === 0) return undefined;
  return pointMajority > 0 ? "." : ",";
}
