// Runs experiments on a pool of worker threads, one for each core.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { deserializeError, type SerializedError } from "../engine/errors.js";
import type { JobWorker } from "../engine/job-workers.js";
import type { Result, Source } from "../engine/types.js";
import { resolvePackagePath } from "./package-files.js";

export type WorkerResponse = { result: Result } | { error: SerializedError };

export function createJobWorker(): JobWorker {
  const worker = new Worker(resolvePackagePath("job-worker.js"));
  return {
    async run(source) {
      worker.postMessage(source);
      const [response] = (await once(worker, "message")) as [WorkerResponse];
      if ("error" in response) throw deserializeError(response.error);
      return response.result;
    },
    terminate: () => void worker.terminate(),
  };
}

/**
 * Runs `getSource(0)` to `getSource(runCount - 1)`, and reports the results in that order. If a run fails,
 * every earlier run is still completed and reported, and then the value of `wrapError` is thrown.
 */
export async function runInParallel(
  runCount: number,
  getSource: (index: number) => Source,
  onResult: (result: Result, index: number) => void,
  wrapError: (error: Error, index: number) => Error = (error) => error,
): Promise<void> {
  const pendingResults = new Map<number, Result | Error>();
  let startedCount = 0;
  let reportedCount = 0;
  let hasFailed = false;

  function reportInOrder(): void {
    for (let next = pendingResults.get(reportedCount); next; next = pendingResults.get(reportedCount)) {
      pendingResults.delete(reportedCount);
      if (next instanceof Error) throw wrapError(next, reportedCount);
      onResult(next, reportedCount);
      reportedCount++;
    }
  }

  async function processRuns(worker: JobWorker): Promise<void> {
    while (startedCount < runCount && !hasFailed) {
      const index = startedCount++;
      try {
        pendingResults.set(index, await worker.run(getSource(index)));
      } catch (error) {
        hasFailed = true;
        pendingResults.set(index, error instanceof Error ? error : new Error(String(error)));
      }
      reportInOrder();
    }
  }

  const workers = Array.from({ length: Math.min(runCount, availableParallelism()) }, createJobWorker);
  try {
    await Promise.all(workers.map(processRuns));
  } finally {
    for (const worker of workers) worker.terminate();
  }
}
