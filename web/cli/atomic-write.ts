// Writes files atomically, so that a full disk or an interruption never leaves a partial file.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../engine/errors.js";

export const toWriteError = (path: string, error: unknown): InputError =>
  new InputError("io_error", `Cannot write ${JSON.stringify(path)}: ${(error as Error).message}`);

/**
 * Writes every file under a temporary name, and only then renames them, in order. A device or a pipe cannot be
 * replaced, and is written directly. Throws InputError.
 */
export async function writeFilesAtomically(files: Map<string, Blob>): Promise<void> {
  const renames: { temporaryPath: string; targetPath: string }[] = [];
  let currentPath = "";
  try {
    for (const [path, contents] of files) {
      currentPath = path;
      await mkdir(dirname(path), { recursive: true });
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing && !existing.isFile()) {
        await writeFile(path, contents.stream());
        continue;
      }
      const targetPath = existing ? await realpath(path) : path;
      const temporaryPath = join(dirname(targetPath), `.${randomUUID()}.tmp`);
      renames.push({ temporaryPath, targetPath });
      await writeFile(temporaryPath, contents.stream(), { flush: true, mode: existing?.mode ?? 0o666 });
    }
    for (const { temporaryPath, targetPath } of renames) {
      currentPath = targetPath;
      await rename(temporaryPath, targetPath);
    }
  } catch (error) {
    await Promise.all(renames.map(({ temporaryPath }) => rm(temporaryPath, { force: true })));
    throw toWriteError(currentPath, error);
  }
}
