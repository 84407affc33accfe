// The entry point of a thread in worker-pool.ts.
import { parentPort } from "node:worker_threads";
import { withMujoco } from "../engine/engine.js";
import { InputError, OutOfMemory, serializeError } from "../engine/errors.js";
import type { Source } from "../engine/types.js";
import { loadEngine } from "./package-files.js";
import { runToCompletion } from "./run-to-completion.js";
import type { WorkerResponse } from "./worker-pool.js";

const engine = await loadEngine();

async function runJob(source: Source): Promise<WorkerResponse> {
  try {
    const { resumable } = await withMujoco(engine, () => engine.open(source));
    if (resumable) await runToCompletion(engine, true, () => {});
    return { result: engine.result() };
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfMemory) return { error: serializeError(error) };
    throw error;
  }
}

parentPort?.on("message", async (source: Source) => parentPort?.postMessage(await runJob(source)));
