import { InputError } from "../engine/errors.js";
import type { Table } from "../engine/types.js";
import { forEachRow, guessHeader, type Header, parseName, quoteCell } from "./csv.js";
import { type DecimalMark, detectDecimalMark, parseNumber } from "./numbers.js";

const MAX_TABLE_BYTES = 500 * 2 ** 20;
const MAX_CELL_COUNT = 40_000_000;
const MAX_COLUMN_COUNT = 100;

export function checkTableSize(byteCount: number): void {
  if (byteCount > MAX_TABLE_BYTES)
    throw new InputError(
      "limit_exceeded",
      `The table has ${byteCount.toLocaleString("en")} bytes, more than the limit of 500 MB.`,
    );
}

interface NumberFormat {
  mark: DecimalMark | undefined;
  /** If `mark` is undefined, a number that matches this pattern is ambiguous. */
  ambiguousPattern: RegExp;
}

export class Column {
  values = new Float64Array(1024);
  numberCount = 0;
  /** Maps each distinct text to an integer code, so that a text column can identify episodes. */
  readonly labels = new Map<string, number>();
  firstError = "";

  constructor(
    readonly name: string,
    readonly index: number,
    /** Whether the cells are names, even if they parse as numbers. */
    private readonly isNameColumn: boolean,
  ) {}

  /** Defined if the column has both numbers and other text. */
  get mixedError(): string | undefined {
    return this.firstError && this.numberCount > 0 ? this.firstError : undefined;
  }

  setCell(row: number, lineNumber: number, cell: string, numberFormat: NumberFormat): void {
    if (row === this.values.length) {
      const previousValues = this.values;
      this.values = new Float64Array(2 * row);
      this.values.set(previousValues);
    }
    this.values[row] = this.isNameColumn
      ? this.encodeName(lineNumber, cell)
      : this.parseValue(lineNumber, cell, numberFormat);
  }

  private encodeLabel(label: string): number {
    if (!this.labels.has(label)) this.labels.set(label, this.labels.size);
    return this.labels.get(label) ?? 0;
  }

  private encodeName(lineNumber: number, cell: string): number {
    const name = parseName(cell);
    if (name === "")
      throw new InputError(
        "invalid_data",
        `Row ${lineNumber}, column ${quoteCell(this.name)}: the cell is empty; expected a name.`,
      );
    return this.encodeLabel(name);
  }

  private parseValue(lineNumber: number, cell: string, { mark, ambiguousPattern }: NumberFormat): number {
    let value = parseNumber(cell, mark ?? ".");
    const describeCell = (): string =>
      `Row ${lineNumber}, column ${quoteCell(this.name)}: ${quoteCell(cell)}`;
    if (
      mark === undefined &&
      value !== undefined &&
      ambiguousPattern.test(cell) &&
      parseNumber(cell, ",") !== undefined
    ) {
      throw new InputError(
        "invalid_data",
        `${describeCell()} could have a decimal mark or a thousands separator. Save the file with commas between cells, and no thousands separators.`,
      );
    }
    if (value === undefined) {
      this.firstError ||= `${describeCell()} is not a number.`;
      value = this.encodeLabel(cell);
    } else if (!Number.isNaN(value)) {
      this.numberCount++;
    }
    return value;
  }
}

/** Returns the named columns and each row's line number. The cells of `nameColumn` are parsed as names. */
export function readColumns(
  text: string,
  header: Header,
  maxColumnCount: number,
  nameColumn?: string,
): { columns: Column[]; lineNumbers: number[] } {
  const { delimiter, names, sampleRows } = header;
  const columns = names
    .map((name, index) => new Column(name, index, name.toLowerCase() === nameColumn))
    .filter(({ name }) => name !== "");
  if (columns.length > maxColumnCount)
    throw new InputError(
      "limit_exceeded",
      `The table has ${columns.length} columns, more than the limit of ${maxColumnCount}.`,
    );
  const duplicate = columns.find(({ name, index }) => names.indexOf(name) < index);
  if (duplicate)
    throw new InputError(
      "invalid_data",
      `Two columns are named ${quoteCell(duplicate.name)}; expected unique names.`,
    );
  // A semicolon delimiter often implies decimal commas, which makes 3.800 ambiguous.
  const numberFormat = {
    mark: detectDecimalMark(sampleRows.flat()),
    ambiguousPattern: delimiter === ";" ? /[.,]/ : /,/,
  };
  const lineNumbers: number[] = [];
  forEachRow(text, header, (cells, lineNumber) => {
    if ((lineNumbers.length + 1) * columns.length > MAX_CELL_COUNT)
      throw new InputError(
        "limit_exceeded",
        `At row ${lineNumber}, the table exceeds the limit of 40,000,000 cells.`,
      );
    for (const column of columns)
      column.setCell(lineNumbers.length, lineNumber, cells[column.index] ?? "", numberFormat);
    lineNumbers.push(lineNumber);
  });
  return { columns, lineNumbers };
}

/** Throws InputError. Omits columns that have no name or no values. */
export function readTable(text: string): Table {
  const { columns, lineNumbers } = readColumns(text, guessHeader(text), MAX_COLUMN_COUNT);
  for (const { mixedError } of columns) if (mixedError) throw new InputError("invalid_data", mixedError);
  return columns
    .filter((column) => column.numberCount > 0 || column.labels.size > 0)
    .map(({ name, values, numberCount }) => ({
      name,
      values: values.subarray(0, lineNumbers.length),
      text: numberCount === 0,
    }));
}
