// Stores each long run's checkpoint in its own directory under the user's cache directory.
import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { CheckpointStore } from "../engine/checkpointed-run.js";
import { readWasm } from "./package-files.js";

/** A checkpoint that was not modified for this long is deleted. */
const CHECKPOINT_TTL_MS = 30 * 24 * 3600e3;

const removeRecursively = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

export async function openCheckpointStore(link: string): Promise<CheckpointStore> {
  const rootDirectory = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "unfog", "checkpoints");
  const hash = createHash("sha256").update(await readWasm("engine"));
  const directory = join(rootDirectory, hash.update(link).digest("hex").slice(0, 24));
  return {
    async read() {
      for (const path of (await readdir(rootDirectory)).map((name) => join(rootDirectory, name))) {
        if (path !== directory && (await stat(path)).mtimeMs < Date.now() - CHECKPOINT_TTL_MS)
          await removeRecursively(path);
      }
      const readPart = async (name: string) => [name, await readFile(join(directory, name))] as const;
      return Object.fromEntries(await Promise.all((await readdir(directory)).map(readPart)));
    },
    // The engine lists the part that references the others last, so an interrupted write leaves a valid
    // checkpoint.
    async write(checkpoint) {
      await mkdir(directory, { recursive: true });
      for (const [name, bytes] of Object.entries(checkpoint)) {
        const temporaryPath = join(directory, randomUUID());
        await writeFile(temporaryPath, bytes);
        await rename(temporaryPath, join(directory, name));
      }
    },
    clear: () => removeRecursively(directory),
  };
}
