// Locates and loads the files of the installed package.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createEngine, type Engine } from "../engine/engine.js";

/** Resolves `path` against lib/, which holds all of the package's Node code and its Wasm modules. */
export const resolvePackagePath = (path: string): string => join(import.meta.dirname, path);

export const readWasm = (name: string): Promise<Uint8Array> => readFile(resolvePackagePath(`${name}.wasm`));

export async function loadEngine(): Promise<Engine> {
  return createEngine(await readWasm("engine"));
}
