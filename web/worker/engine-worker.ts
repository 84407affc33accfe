// Runs the engine off the main thread. It schedules its own steps, so that learning continues in a hidden
// tab.

import { CheckpointedRun } from "../engine/checkpointed-run.js";
import { createEngine, type Engine, withMujoco } from "../engine/engine.js";
import { getErrorMessage, InputError, serializeError } from "../engine/errors.js";
import { type JobWorker, startWorkerPool } from "../engine/job-workers.js";
import type { Settings, Source, Table } from "../engine/types.js";
import { dataFile } from "../io/dataset.js";
import { readTable } from "../io/table.js";
import { openCheckpointStore } from "./checkpoint-store.js";
import type { EngineUpdate, ImportResult, WorkerMessage, WorkerRequest } from "./protocol.js";
import { readText, StudyImporter } from "./study-importer.js";

/** The compute time after which the worker yields to its message queue. */
const TIME_SLICE_MS = 30;
/** A checkpointed run uses longer time slices and throttles its updates, which would slow it down. */
const CHECKPOINTED_RUN = { timeSliceMs: 120, updateIntervalMs: 1000 };

const enginePromise = createEngine();
const importer = new StudyImporter();
let playback = { isPaused: false, speed: 1 };
let timer: ReturnType<typeof setTimeout> | undefined;
let eventCount = 0;
let isExperimentOpen = false;
/** Whether `timer` is only waiting for the last step's display time. */
let isDisplayingStep = false;
/** Defined while the worker pool is running. */
let terminateWorkers: (() => void) | undefined;
let checkpointedRun: CheckpointedRun | undefined;
let lastUpdateMs = 0;

const sendMessage = (message: WorkerMessage): void => postMessage(message);

/** Reports a fatal error. The page then terminates this worker and asks for a reload. */
function reportFailure(error: unknown): void {
  console.error(error);
  sendMessage({ failure: getErrorMessage(error) });
}

function createJobWorker(): JobWorker {
  const worker = new Worker(new URL("./job-worker.ts", import.meta.url), { type: "module" });
  return {
    run: (source) =>
      new Promise((resolve) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.postMessage(source);
      }),
    terminate: () => worker.terminate(),
  };
}

function stopWorkerPool(): void {
  terminateWorkers?.();
  terminateWorkers = undefined;
}

function createUpdate(engine: Engine, hasRecordChanged: boolean): EngineUpdate {
  const view = (checkpointedRun ?? engine).getPackedView();
  if (!hasRecordChanged) return { view };
  const snapshot = engine.snapshot();
  eventCount = snapshot.events;
  return { view, snapshot };
}

function scheduleTimeSlice(engine: Engine, delayMs: number): void {
  clearTimeout(timer);
  isDisplayingStep = false;
  if (isExperimentOpen)
    timer = setTimeout(() => Promise.resolve(engine).then(runTimeSlice).catch(reportFailure), delayMs);
}

function runTimeSlice(engine: Engine): void {
  if (!playback.isPaused)
    terminateWorkers ??= startWorkerPool(
      engine,
      Math.min(8, navigator.hardwareConcurrency) - 1,
      createJobWorker,
    );
  const startMs = performance.now();
  const [runner, timeSliceMs] = checkpointedRun
    ? [checkpointedRun, CHECKPOINTED_RUN.timeSliceMs]
    : [engine, TIME_SLICE_MS];
  let step = runner.step();
  // Steps with a short display time share one update.
  let displayMs = (1000 * step.pause) / playback.speed;
  while (
    step.busy &&
    !(playback.isPaused && displayMs > 0) &&
    Math.max(displayMs, performance.now() - startMs) < timeSliceMs
  ) {
    step = runner.step();
    displayMs += (1000 * step.pause) / playback.speed;
  }
  const isStopping = !step.busy || playback.isPaused;
  if (checkpointedRun?.isCheckpointDue || isStopping) void checkpointedRun?.save();
  if (!checkpointedRun || isStopping || startMs > lastUpdateMs + CHECKPOINTED_RUN.updateIntervalMs) {
    lastUpdateMs = startMs;
    const digest = step.busy ? undefined : engine.result().digest;
    // Teach adds its behaviour to the record in its last step.
    const mayHaveChanged = step.events !== eventCount || (!step.busy && eventCount > 0);
    sendMessage({ update: { ...createUpdate(engine, mayHaveChanged), digest } });
  }
  if (isStopping) stopWorkerPool();
  // A pause takes effect only at a step that has a display time.
  if (!step.busy || (playback.isPaused && displayMs > 0)) return;
  scheduleTimeSlice(engine, displayMs - (performance.now() - startMs));
  isDisplayingStep = displayMs > 0 && !checkpointedRun; // such a run must first save a checkpoint
}

/** A resumable experiment continues from its checkpoint, unless `ignoreCheckpoint`. */
async function openSource(engine: Engine, source: Source, ignoreCheckpoint: boolean): Promise<void> {
  const { resumable } = engine.open(source, true);
  stopBackgroundWork();
  isExperimentOpen = true;
  if (!resumable) return;
  const store = openCheckpointStore(engine.snapshot().link);
  checkpointedRun = new CheckpointedRun(engine, store);
  await (ignoreCheckpoint ? store.clear().catch(() => {}) : checkpointedRun.resume());
}

/** Stops all work for an experiment that has been replaced. */
function stopBackgroundWork(): void {
  clearTimeout(timer);
  stopWorkerPool();
  checkpointedRun = undefined;
}

/** Retries without `target` and `episode`, which may name columns of the previous table. */
function openTable(engine: Engine, table: Table, settings: Settings): void {
  try {
    engine.open({ lab: "fit", table, settings }, true);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    engine.open({ lab: "fit", table, settings: { ...settings, target: "", episode: "" } }, true);
  }
}

async function handleRequest(engine: Engine, request: WorkerRequest): Promise<WorkerMessage> {
  let importResult: ImportResult | undefined;
  switch (request.op) {
    case "list":
      return { reply: engine.list() };
    case "export":
      return { reply: engine.exportReward() };
    case "plots":
      return { reply: engine.view().plots };
    case "data":
      return { reply: dataFile(engine, request.part) };
    case "loadPackage":
      return { reply: importer.loadPackage(engine, request.contents) };
    case "importFiles":
      importResult = await importer.importFiles(engine, request.importRequest, request.source, request.lab);
      stopBackgroundWork();
      break;
    case "setPlayback":
      playback = request;
      if (playback.isPaused) stopWorkerPool();
      if (!playback.isPaused || request.shouldStep) scheduleTimeSlice(engine, 0);
      else if (isDisplayingStep) clearTimeout(timer);
      return { reply: null };
    case "open":
      await openSource(engine, request.source, request.ignoreCheckpoint);
      importResult = await importer.restorePool(engine);
      break;
    case "changeSettings":
      await openSource(engine, { link: engine.snapshot().link, ...request.change }, false);
      importResult = await importer.restorePool(engine);
      break;
    case "openTable":
      openTable(engine, readTable(await readText(request.file)), request.settings);
      stopBackgroundWork();
      break;
    case "sendCommand":
      engine.nudge(request.name, request.value);
      stopWorkerPool(); // a command may restart the lab's jobs
      break;
    case "answer":
      engine.answer(request.question, request.choice, request.milliseconds);
      break;
    case "undo":
      engine.undo();
      break;
  }
  scheduleTimeSlice(engine, 0);
  return { reply: { ...createUpdate(engine, true), importResult } };
}

function reportRequestError(error: unknown): void {
  if (error instanceof InputError) sendMessage({ error: serializeError(error) });
  else reportFailure(error);
}

// A worker that the browser terminates sends no event, but it releases its locks. The page waits for this
// lock.
const lockName = `unfog worker ${Math.random()}`;
void navigator.locks?.request(lockName, () => new Promise(() => sendMessage({ lock: lockName })));

// Requests are handled sequentially, since the client matches replies to them by order.
let requestQueue: Promise<void> = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<WorkerRequest>) => {
  requestQueue = requestQueue
    .then(async () => {
      const engine = await enginePromise;
      let attemptCount = 0;
      const reply = await withMujoco(engine, () => {
        if (++attemptCount > 1) sendMessage({ loaded: "mujoco" });
        return handleRequest(engine, data);
      });
      sendMessage(reply);
    })
    .catch(reportRequestError);
};
