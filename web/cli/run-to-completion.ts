// Runs an experiment to completion, with checkpoints and progress reports.
import { setImmediate } from "node:timers/promises";
import { CheckpointedRun } from "../engine/checkpointed-run.js";
import type { Engine } from "../engine/engine.js";
import { openCheckpointStore } from "./checkpoint-store.js";

/** `shouldLog` is true for a status that should also be written to a non-interactive log. */
type ProgressCallback = (status: string, shouldLog: boolean) => void;

export async function runToCompletion(
  engine: Engine,
  isResumable: boolean,
  onProgress: ProgressCallback,
): Promise<void> {
  const store = isResumable ? await openCheckpointStore(engine.snapshot().link) : undefined;
  const checkpointedRun = store && new CheckpointedRun(engine, store);
  const runner = checkpointedRun ?? engine;
  if (await checkpointedRun?.resume())
    onProgress(`Resuming from a checkpoint. ${runner.getPackedView().status}`, true);
  let lastReportMs = performance.now();
  while (runner.step().busy) {
    const isCheckpointDue = checkpointedRun?.isCheckpointDue ?? false;
    if (isCheckpointDue) await checkpointedRun?.save();
    if (!isCheckpointDue && performance.now() - lastReportMs < (checkpointedRun ? 1000 : 250)) continue;
    lastReportMs = performance.now();
    onProgress(runner.getPackedView().status, isCheckpointDue);
    await setImmediate(); // processes messages from the worker threads
  }
  await store?.clear().catch(() => {});
}
