// Formats values, tables and progress for the terminal.
import type { Json } from "../engine/types.js";

export function formatValue(value: Json): string {
  if (value === null) return "-";
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (typeof value === "object")
    return Object.entries(value)
      .map(([name, field]) => `\n  ${name} = ${formatValue(field)}`)
      .join("");
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  return Math.abs(value) < 0.001 ? value.toExponential(2) : value.toFixed(3);
}

/** Formats two columns, with the first padded to a common width. */
export function formatColumns(rows: [string, string][], indent = ""): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `${indent}${name.padEnd(width)}  ${text}`).join("\n");
}

/**
 * If standard error is a terminal, overwrites its last line with `text`. Otherwise writes `text` only if
 * `shouldLog`.
 */
export function reportProgress(text: string, shouldLog = false): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  else if (shouldLog) console.error(text);
}
