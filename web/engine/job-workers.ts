// Runs a lab's independent jobs, such as the seeds of a comparison, on worker threads.
import type { Engine } from "./engine.js";
import type { Result, Source } from "./types.js";

/** A handle to a thread that has its own engine. */
export interface JobWorker {
  run(source: Source): Promise<Result>;
  terminate(): void;
}

/**
 * Runs `engine`'s jobs on up to `maxWorkerCount` workers, and returns a function that terminates them. Call
 * it before `engine` opens another experiment. If a worker fails, the lab runs that job itself.
 */
export function startWorkerPool(
  engine: Engine,
  maxWorkerCount: number,
  createWorker: () => JobWorker,
): () => void {
  const workers: JobWorker[] = [];
  let isStopped = false;

  async function processJobs(firstJob: Source): Promise<void> {
    const worker = createWorker();
    workers.push(worker);
    for (let job: Source | null = firstJob; job; job = engine.claimJob()) {
      const result = await worker.run(job);
      if (isStopped) return;
      engine.submitJobResult(result);
    }
    worker.terminate();
  }

  for (let index = 0; index < maxWorkerCount; index++) {
    const job = engine.claimJob();
    if (job) processJobs(job).catch(() => {});
  }
  return () => {
    isStopped = true;
    for (const worker of workers) worker.terminate();
  };
}
