// Reads and inspects the user's files, with file system errors as InputError.
import { createHash } from "node:crypto";
import { existsSync, openAsBlob, readFileSync, statSync } from "node:fs";
import { access, constants, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../engine/errors.js";
import { decodeText } from "../io/utf8.js";
import { toWriteError } from "./atomic-write.js";

export const toReadError = (path: string, error: unknown): InputError =>
  error instanceof InputError
    ? error
    : new InputError("io_error", `Cannot read ${JSON.stringify(path)}: ${(error as Error).message}`);

export function readUserBytes(path: string, checkSize: (byteCount: number) => void): Uint8Array {
  try {
    checkSize(statSync(path).size);
    return readFileSync(path);
  } catch (error) {
    throw toReadError(path, error);
  }
}

export const readUserFile = (path: string, checkSize: (byteCount: number) => void): string =>
  decodeText(path, readUserBytes(path, checkSize));

/** Returns a Blob that reads the file lazily. */
export async function openFile(path: string): Promise<Blob> {
  try {
    await access(path, constants.R_OK);
    return await openAsBlob(path);
  } catch (error) {
    throw toReadError(path, error);
  }
}

/** Whether `path` is an existing file that `otherPath` also names, through any link. */
export function isSameFile(path: string, otherPath: string): boolean {
  if (!existsSync(path) || !existsSync(otherPath)) return false;
  const [file, other] = [statSync(path, { bigint: true }), statSync(otherPath, { bigint: true })];
  return file.dev === other.dev && file.ino === other.ino;
}

export async function computeSha256(contents: Blob): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of contents.stream()) hash.update(chunk);
  return hash.digest("hex");
}

/** Throws InputError if `path` cannot be written. Call it before a long run. */
export async function checkWritable(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
    if (existsSync(path)) await access(path, constants.W_OK);
  } catch (error) {
    throw toWriteError(path, error);
  }
}
