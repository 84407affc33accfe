// Reads the CLIPS.csv argument of `unfog learn` and `unfog study`.
import type { Clips } from "../engine/types.js";
import { parseClipFile } from "../io/input-files.js";
import { checkTableSize } from "../io/table.js";
import { readUserFile } from "./files.js";

export const readClipFile = (path: string): Clips =>
  parseClipFile({ name: path, text: readUserFile(path, checkTableSize) });
