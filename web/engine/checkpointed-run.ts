// Runs a long experiment with periodic checkpoints, and estimates the remaining time.
import type { Engine } from "./engine.js";
import type { Checkpoint, PackedView, StepResult } from "./types.js";

/** Stores the checkpoint of one experiment, for one release. */
export interface CheckpointStore {
  read(): Promise<Checkpoint>;
  /** Writes only the given parts, and deletes those that are empty. */
  write(checkpoint: Checkpoint): Promise<void>;
  clear(): Promise<void>;
}

/** The interval, in compute time, grows from the minimum to the maximum. */
const MIN_CHECKPOINT_INTERVAL_MS = 1000;
const MAX_CHECKPOINT_INTERVAL_MS = 15_000;
/** The remaining time is extrapolated from the progress within this window. */
const RATE_WINDOW_MS = 60_000;

function formatDuration(seconds: number): string {
  if (seconds < 55) return `${Math.max(1, Math.round(seconds / 5)) * 5} s`;
  return `${Math.round(seconds / 60)} min`;
}

export class CheckpointedRun {
  private computeMs = 0;
  private lastSaveMs = 0;
  private pendingSave: Promise<void> = Promise.resolve();
  private storageError: string | undefined;
  private progressSamples: { computeMs: number; progress: number }[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly store: CheckpointStore,
  ) {}

  /** Returns whether a checkpoint was restored. An unreadable checkpoint is ignored. */
  async resume(): Promise<boolean> {
    const checkpoint = await this.store.read().catch(() => ({}));
    return Object.keys(checkpoint).length > 0 && this.engine.resume(checkpoint);
  }

  step(): StepResult {
    const startMs = performance.now();
    const result = this.engine.step();
    this.computeMs += performance.now() - startMs;
    return result;
  }

  get isCheckpointDue(): boolean {
    return (
      this.computeMs - this.lastSaveMs >=
      Math.min(MAX_CHECKPOINT_INTERVAL_MS, MIN_CHECKPOINT_INTERVAL_MS + this.lastSaveMs / 2)
    );
  }

  /** After a failed write, clears the store to free space for answers, and saves no further checkpoints. */
  save(): Promise<void> {
    this.lastSaveMs = this.computeMs;
    if (this.storageError !== undefined) return this.pendingSave;
    const checkpoint = this.engine.checkpoint();
    this.pendingSave = this.pendingSave
      .then(() => (this.storageError === undefined ? this.store.write(checkpoint) : undefined))
      .catch((error: Error) => {
        this.storageError = error.message || error.name;
        return this.store.clear().catch(() => {});
      });
    return this.pendingSave;
  }

  /** Returns the engine's view with the estimated remaining time, since the engine has no clock. */
  getPackedView(): PackedView {
    const view = this.engine.getPackedView();
    if (view.progress < 0) return view;
    this.progressSamples = this.progressSamples.filter(
      ({ computeMs }) => computeMs > this.computeMs - RATE_WINDOW_MS,
    );
    this.progressSamples.push({ computeMs: this.computeMs, progress: view.progress });
    const { computeMs = 0, progress = 0 } = this.progressSamples[0] ?? {};
    const remainingMs = ((1 - view.progress) / (view.progress - progress)) * (this.computeMs - computeMs);
    const estimate =
      this.computeMs - computeMs > MIN_CHECKPOINT_INTERVAL_MS
        ? ` About ${formatDuration(remainingMs / 1000)} left.`
        : "";
    const warning = this.storageError === undefined ? "" : ` No checkpoint can be kept: ${this.storageError}`;
    return {
      ...view,
      status: view.status + estimate + warning,
      note: (view.note + estimate + warning).trim(),
    };
  }
}
