// Serializes a lab's data arrays as CSV or as NumPy's .npz.
import { zipSync } from "fflate";
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { DataArray } from "../engine/types.js";
import { checkObject, checkString } from "../engine/validation.js";
import { formatTextCell } from "./csv.js";

const formatCell = (text: string): string => (/^(\w[\w.-]*)?$/.test(text) ? text : formatTextCell(text));

const getSampleCount = ({ names, values }: DataArray): number => values.length / names.length;

/** Rounds `value` to the fewest digits that parse back to the same 32-bit float. */
function shortenFloat32(value: number): number {
  if (Number.isInteger(value)) return value;
  for (let digits = 7; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return rounded;
  }
}

function* generateCsvChunks(arrays: DataArray[]): Generator<Uint8Array<ArrayBuffer>> {
  const encoder = new TextEncoder();
  const columns = arrays.map(({ names, values, labels }) => {
    const labelCells = labels.map(formatCell);
    const formatNumber = values instanceof Float32Array ? shortenFloat32 : Number;
    return {
      width: names.length,
      values,
      formatValue: labelCells.length > 0 ? (value: number) => labelCells[value] : formatNumber,
    };
  });
  let text = `${arrays.flatMap(({ names }) => names.map(formatCell)).join()}\n`;
  for (let sampleIndex = 0; arrays[0] && sampleIndex < getSampleCount(arrays[0]); sampleIndex++) {
    const cells: unknown[] = [];
    for (const { width, values, formatValue } of columns) {
      for (let index = sampleIndex * width; index < (sampleIndex + 1) * width; index++)
        cells.push(formatValue(values[index] ?? 0));
    }
    text += `${cells.join()}\n`;
    if (text.length < 2 ** 20) continue;
    yield encoder.encode(text);
    text = "";
  }
  yield encoder.encode(text);
}

export const formatCsv = (arrays: DataArray[]): Blob =>
  new Blob([...generateCsvChunks(arrays)], { type: "text/csv" });

/** Returns the NumPy dtype and the encoded values. Text is UTF-32, padded to a common length. */
function encodeNpyValues({ values, whole, labels }: DataArray): [string, ArrayBufferView] {
  if (labels.length === 0)
    return whole ? ["i4", Int32Array.from(values)] : [`f${values.BYTES_PER_ELEMENT}`, values];
  const codePointsByLabel = labels.map((label) =>
    Array.from(label, (character) => character.codePointAt(0) ?? 0),
  );
  const width = codePointsByLabel.reduce((maximum, { length }) => Math.max(maximum, length), 1);
  const codePoints = new Uint32Array(width * values.length);
  for (const [index, value] of values.entries())
    codePoints.set(codePointsByLabel[value] ?? [], index * width);
  return [`U${width}`, codePoints];
}

/** Version 1.0 of the .npy format: a signature, a padded Python dictionary, and the values. */
function encodeNpy(array: DataArray): Uint8Array {
  const [dtype, values] = encodeNpyValues(array);
  const isVector = array.names.length === 1 && (array.whole || array.names[0] === array.name);
  const shape = `(${getSampleCount(array)}, ${isVector ? "" : array.names.length})`;
  const header = `${`{'descr': '<${dtype}', 'fortran_order': False, 'shape': ${shape}}`.padEnd(117)}\n`;
  const file = new Uint8Array(128 + values.byteLength);
  file.set(Uint8Array.from(`\x93NUMPY\x01\0\x76\0${header}`, (character) => character.charCodeAt(0)));
  file.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), 128);
  return file;
}

function formatLabellersCsv(engine: Engine): string {
  const { lab, metrics } = engine.result();
  const { features, labellers } = metrics as {
    features: string[];
    labellers?: { name: string; weights: number[] }[];
  };
  if (!labellers)
    throw new InputError(
      "invalid_state",
      `part is "labellers.csv", but the open lab is ${lab}; expected pool.`,
    );
  const rows = labellers.map(({ name, weights, ...statistics }) => [
    formatTextCell(name),
    ...Object.values(statistics),
    ...weights,
  ]);
  const names = Object.keys(labellers[0] ?? {}).filter((name) => name !== "weights");
  return [[...names, ...features.map((name) => formatTextCell(`weight of ${name}`))], ...rows]
    .map((row) => `${row.join()}\n`)
    .join("");
}

/**
 * `part` is "steps.csv" or "steps.npz" for Explore and Walker. Study, Label and Pool have both formats of
 * "labels" and "clips", and Pool also has "labellers.csv".
 */
export function dataFile(engine: Engine, part: string): Blob {
  checkObject("engine", engine);
  checkString("part", part);
  if (part === "labellers.csv") return new Blob([formatLabellersCsv(engine)], { type: "text/csv" });
  const arrays = engine.data(part);
  if (part.endsWith(".csv")) return formatCsv(arrays);
  const files = Object.fromEntries(arrays.map((array) => [`${array.name}.npy`, encodeNpy(array)]));
  // A fixed modification time makes the archive reproducible.
  return new Blob([zipSync(files, { level: 0, mtime: new Date(1980, 0, 2) }) as Uint8Array<ArrayBuffer>], {
    type: "application/zip",
  });
}
