// Validates the API arguments that do not reach the engine as JSON. The engine validates the others.

import { InputError } from "./errors.js";
import type { Table } from "./types.js";

export const describeValue = (value: unknown): string =>
  typeof value === "object" && value !== null
    ? `of type ${value.constructor?.name}`
    : String(typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : value);

export function checkObject(name: string, value: unknown): void {
  if (typeof value !== "object" || value === null || Symbol.iterator in value)
    throw new InputError("invalid_argument", `${name} is ${describeValue(value)}; expected an object.`);
}

export function checkList(name: string, value: unknown): void {
  if (!Array.isArray(value))
    throw new InputError("invalid_argument", `${name} is ${describeValue(value)}; expected a list.`);
}

export function checkBoolean(name: string, value: unknown): void {
  if (typeof value !== "boolean")
    throw new InputError("invalid_argument", `${name} is ${describeValue(value)}; expected true or false.`);
}

export function checkString(name: string, value: unknown): void {
  if (typeof value !== "string")
    throw new InputError("invalid_argument", `${name} is ${describeValue(value)}; expected a string.`);
}

function checkColumn(column: Table[number]): void {
  checkObject("A column", column);
  const { name, values, text: _, ...unknownFields } = column;
  checkString("A column's name", name);
  const subject = `Column ${JSON.stringify(name)}`;
  for (const key of Object.keys(unknownFields))
    throw new InputError(
      "invalid_argument",
      `${subject} has the unknown key "${key}"; expected name, values and text.`,
    );
  const cells: unknown = values;
  if (ArrayBuffer.isView(cells) && typeof (values[0] ?? 0) === "number") return;
  if (!Array.isArray(cells))
    throw new InputError(
      "invalid_argument",
      `${subject} has values ${describeValue(cells)}; expected a list of numbers.`,
    );
  const index = cells.findIndex((cell) => typeof cell !== "number" && typeof cell !== "boolean");
  if (index >= 0)
    throw new InputError(
      "invalid_argument",
      `${subject} has ${describeValue(cells[index])} at index ${index}; expected a number, or NaN for a missing value.`,
    );
}

export function checkTable(table: Table): void {
  checkList("table", table);
  table.forEach(checkColumn);
  const rowCount = table[0]?.values.length;
  const mismatched = table.find(({ values }) => values.length !== rowCount);
  if (mismatched)
    throw new InputError(
      "invalid_argument",
      `Column ${JSON.stringify(mismatched.name)} has ${mismatched.values.length} values; expected ${rowCount}, as in the first column.`,
    );
}

/** The size limit of a record file. */
const MAX_RECORD_BYTES = 32 * 2 ** 20;

export function checkRecordSize(byteCount: number): void {
  if (byteCount > MAX_RECORD_BYTES)
    throw new InputError(
      "limit_exceeded",
      `The file has ${byteCount.toLocaleString("en")} bytes, more than the limit of 32 MB.`,
    );
}
