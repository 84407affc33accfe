// Classifies an organiser's input files, and converts them to the engine's submissions.
import Papa from "papaparse";
import { addErrorContext, InputError } from "../engine/errors.js";
import type { Clips, FormRow, Submission } from "../engine/types.js";
import { readClipsLeniently } from "./clips.js";
import { findHeader, normalizeLineEndings, parseName } from "./csv.js";
import { findLabellerColumn, LABEL_COLUMNS, type NumericLabelConvention, readLabelTable } from "./labels.js";
import { decodeText } from "./utf8.js";
import { VIDEO_EXTENSION } from "./video-files.js";

export interface InputFile {
  name: string;
  text: string;
  kind: "clips" | "labels" | "results" | "binary";
  /** The convention for numeric choices in a table of labels. The field's name is stored in IndexedDB. */
  one: NumericLabelConvention | undefined;
}

/** Matches the last path segment, also with the number that a browser adds to a repeated download. */
const createExportNamePattern = (stem: string, extension: string): RegExp =>
  new RegExp(`(^|[\\\\/])${stem}( ?\\(\\d+\\))?\\.${extension}$`);

const EXPORTED_LABELS = createExportNamePattern("unfog-labels", "csv");
const EXPORTED_CLIPS = createExportNamePattern("unfog-clips", "csv");
const UNUSED_FILES = [
  createExportNamePattern("reward", "py"),
  createExportNamePattern("unfog-(labels|clips)", "npz"),
  createExportNamePattern("unfog-labellers", "csv"),
  VIDEO_EXTENSION,
];
const BINARY_FILE = /\.(npz|zip|pdf|png|jpe?g|xlsx?|docx?|msg)$/i;

/** Whether a file is a video, or an export that holds no input. Such a file need not be read. */
export const isUnusedFile = (name: string): boolean => UNUSED_FILES.some((pattern) => pattern.test(name));

function classifyText(text: string): InputFile["kind"] {
  if (/^\s*\{/.test(text) || text.slice(0, 2 ** 20).includes("#v=")) return "results";
  if (findHeader(text, LABEL_COLUMNS)) return "labels";
  return findHeader(text, ["clip"]) ? "clips" : "results";
}

/** Throws InputError. */
export function readInputFile(
  name: string,
  bytes: Uint8Array | ArrayBuffer,
  convention?: NumericLabelConvention,
): InputFile {
  if (BINARY_FILE.test(name)) return { name, text: "", kind: "binary", one: convention };
  const text = decodeText(name, bytes);
  return { name, text, kind: classifyText(text), one: convention };
}

/** Calls `read`, and prefixes the message of any InputError with `name`. */
export function withFileName<Value>(name: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? addErrorContext(error, name) : error;
  }
}

/** Parses a table of clips, and prefixes every error with the file's name. Throws InputError. */
export function parseClipFile({ name, text }: Pick<InputFile, "name" | "text">): Clips {
  const clips = withFileName(name, () => readClipsLeniently(text));
  for (const column of clips.omitted ?? []) column.error &&= `${name}: ${column.error}`;
  return clips;
}

/**
 * Selects the only table of clips in `files`. Any other table takes precedence over an exported copy. Throws
 * InputError.
 */
export function selectClipFile(files: InputFile[]): InputFile | undefined {
  const tables = files.filter(({ kind }) => kind === "clips");
  const originals = tables.filter(({ name }) => !EXPORTED_CLIPS.test(name));
  const [first, ...others] = originals.length > 0 ? originals : tables;
  const conflict = others.find(({ text }) => text !== first?.text);
  if (conflict)
    throw new InputError(
      "invalid_data",
      `${first?.name} and ${conflict.name} both hold clips; expected one table of clips.`,
    );
  return first;
}

/** Splits a form's export into rows. A quoted cell may span lines. */
function parseFormRows(text: string, delimiter: string): FormRow[] {
  const rows: FormRow[] = [];
  let [offset, lineCount, labellerColumn] = [0, 0, -1];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data: cells, errors, meta }) {
      lineCount += text.slice(offset, meta.cursor).replace(/\n$/, "").split("\n").length;
      offset = meta.cursor;
      const isWellFormed = errors.every(({ type }) => type !== "Quotes");
      const labeller = isWellFormed ? parseName(cells[labellerColumn] ?? "") : "";
      const isHeader = labellerColumn < 0 && findLabellerColumn(cells) >= 0;
      if (isHeader) labellerColumn = findLabellerColumn(cells);
      const isEmpty = !/[^\s,;]/.test(cells.join(""));
      rows.push({ end_line: lineCount, is_data: rows.length > 0 && !isHeader && !isEmpty, labeller });
    },
  });
  return rows;
}

function toResultSubmission({ name: source, text }: InputFile): Submission {
  if (/^\s*\{/.test(text) || /\.json$/i.test(source)) return { source, file: text };
  const normalized = normalizeLineEndings(text);
  // The delimiter is the one that gives a header with a labeller column, or else Papa Parse's guess.
  const parsePreview = (delimiter: string): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(normalized.slice(0, 2 ** 20), { delimiter, preview: 10, skipEmptyLines: true });
  const delimiter = [",", ";", "\t"].find((candidate) =>
    parsePreview(candidate).data.some((cells) => cells.length > 1 && findLabellerColumn(cells) >= 0),
  );
  if (!delimiter && !/\.[ct]sv$/i.test(source)) return { source, text };
  return {
    source,
    text: normalized,
    rows: parseFormRows(normalized, delimiter ?? parsePreview("").meta.delimiter),
  };
}

/** Returns a submission for each file that is not a table of clips. Throws InputError. */
export function toSubmissions(files: InputFile[], clips?: Clips): Submission[] {
  return files.flatMap((file): Submission[] => {
    const { name: source, text, kind, one: convention } = file;
    if (kind === "clips") return [];
    if (kind === "binary") return [{ source, fault: "It is not a text file. Save it as CSV or plain text." }];
    if (kind === "results") return [toResultSubmission(file)];
    const table = withFileName(source, () => readLabelTable(text, clips, convention));
    return [{ source, ...table, is_export: EXPORTED_LABELS.test(source) }];
  });
}
