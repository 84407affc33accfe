// Writes the exports of `unfog learn` and `unfog pool` without destroying a file that is not Unfog's own.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { dataFile } from "../io/dataset.js";
import { writeFilesAtomically } from "./atomic-write.js";
import { computeSha256, isSameFile, openFile } from "./files.js";

/** Stores the SHA-256 of each file that the last run wrote, to detect later edits. */
const CHECKSUM_FILE = ".unfog-outputs.json";
const DATA_PARTS = ["labels.csv", "labels.npz", "clips.csv", "clips.npz", "labellers.csv"];

type Checksums = Record<string, string>;

/**
 * Without checksums, as after version 1 or a download from the page, a file is taken as unedited if it is part of a
 * complete set of exports, is no newer than the last of them, and, for reward.py, starts and ends as generated.
 */
function isUneditedExport(directory: string, name: string): boolean {
  const toleranceMs = 2000;
  const getModifiedMs = (file: string): number =>
    statSync(join(directory, file), { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;
  if (DATA_PARTS.some((part) => Number.isNaN(getModifiedMs(`unfog-${part}`)))) return false;
  if (getModifiedMs(name) > getModifiedMs("unfog-labellers.csv") + toleranceMs) return false;
  const generatedModule = /^"""A reward that Unfog learned from .*, -1\),\n\]\n$/s;
  return name !== "reward.py" || generatedModule.test(readFileSync(join(directory, name), "utf8"));
}

/** Returns a predicate: whether the file `name` with `checksum` is an unchanged output of an earlier run. */
function createOwnershipPredicate(directory: string): (name: string, checksum: string) => boolean {
  try {
    const checksums: Checksums = JSON.parse(readFileSync(join(directory, CHECKSUM_FILE), "utf8"));
    return (name, checksum) => checksums?.[name] === checksum;
  } catch {
    return (name) => isUneditedExport(directory, name);
  }
}

async function checkOverwrites(directory: string, checksums: Checksums, inputPaths: string[]): Promise<void> {
  const isOwnOutput = createOwnershipPredicate(directory);
  for (const [name, newChecksum] of Object.entries(checksums)) {
    const path = join(directory, name);
    if (!existsSync(path) || !statSync(path).isFile()) continue;
    const checksum = await computeSha256(await openFile(path));
    const isInput = inputPaths.some((inputPath) => isSameFile(path, inputPath));
    if (checksum === newChecksum || (!isInput && isOwnOutput(name, checksum))) continue;
    const reason = isInput ? "is an input of this run" : "is not an unchanged output of an earlier run";
    throw new InputError(
      "would_overwrite",
      `${JSON.stringify(path)} ${reason}, and would be overwritten. Give --out another directory, or add --force.`,
    );
  }
}

/** `inputPaths` are the input files whose data no other input duplicates. Throws InputError. */
export async function writePoolOutputs(
  engine: Engine,
  directory: string,
  inputPaths: string[],
  force: boolean,
): Promise<void> {
  const files = new Map([["reward.py", new Blob([engine.exportReward().python])]]);
  for (const part of DATA_PARTS) files.set(`unfog-${part}`, dataFile(engine, part));
  const checksums: Checksums = {};
  for (const [name, contents] of files) checksums[name] = await computeSha256(contents);
  if (!force) await checkOverwrites(directory, checksums, inputPaths);
  files.set(CHECKSUM_FILE, new Blob([`${JSON.stringify(checksums, null, 1)}\n`]));
  await writeFilesAtomically(
    new Map([...files].map(([name, contents]) => [join(directory, name), contents])),
  );
}
