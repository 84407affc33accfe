// Subprocesses and directories, for the other scripts.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export const rootDirectory: string = dirname(import.meta.dirname);

/** Tools are installed outside the checkout, so that every checkout shares one download and one build of them. */
export const cacheDirectory: string =
  process.env.UNFOG_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "unfog");

/** Throws if the exit status is not 0. Returns the standard output when `options.stdio` is "pipe". */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const result = spawnSync(program, args, { cwd: rootDirectory, stdio: "inherit", ...options });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr ?? `exit status ${result.status}`;
    throw new Error(`${program} ${args.join(" ")} failed: ${cause}`);
  }
  return String(result.stdout ?? "");
}

/** The path of the first of `names` that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

export function appendToPath(directory: string): void {
  process.env.PATH = `${process.env.PATH}${delimiter}${directory}`;
}

export function prependToPath(directory: string): void {
  process.env.PATH = `${directory}${delimiter}${process.env.PATH}`;
}

/** Returns a directory of the cache. On first use, or after an interruption, `populate` creates it. */
export function getCachedDirectory(name: string, populate: (directory: string) => void): string {
  const directory = join(cacheDirectory, name);
  const completionMarker = join(directory, ".complete");
  if (!existsSync(completionMarker)) {
    console.error(`Setting up ${name} in ${cacheDirectory}`);
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(cacheDirectory, { recursive: true });
    populate(directory);
    writeFileSync(completionMarker, "");
  }
  return directory;
}

/** Runs `main`, and on an error prints its message and exits with status 1. */
export async function runScript(main: () => void | Promise<void>): Promise<void> {
  try {
    await main();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}
