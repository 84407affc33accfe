// Runs the experiment that a command's LAB|LINK|FILE argument names.

import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { type Engine, withMujoco } from "../engine/engine.js";
import { startWorkerPool } from "../engine/job-workers.js";
import type { Source } from "../engine/types.js";
import { checkRecordSize } from "../engine/validation.js";
import { isLink, parseUniqueAssignments } from "./arguments.js";
import { readUserFile } from "./files.js";
import { loadEngine } from "./package-files.js";
import { runToCompletion } from "./run-to-completion.js";
import { reportProgress } from "./terminal.js";
import { createJobWorker } from "./worker-pool.js";

const readRecord = (path: string): string => readUserFile(path, checkRecordSize);

/**
 * A lab name takes precedence over a file of that name. The labs are listed only if such a file exists, since
 * listing them doubles the time of a short run.
 */
function resolveSource(subject: string, engine: Engine): Source {
  const isPath = /[./\\]/.test(subject);
  if (existsSync(subject) && (isPath || engine.list().every(({ name }) => name !== subject)))
    return { file: readRecord(subject) };
  if (isLink(subject)) return { link: subject.trim() };
  return isPath ? { file: readRecord(subject) } : { lab: subject };
}

/** Runs a lab, a link or a file to completion, and returns its engine. */
export async function runExperiment(subject: string, args: string[]): Promise<Engine> {
  const engine = await loadEngine();
  const settings = parseUniqueAssignments(args);
  const source = { ...resolveSource(subject, engine), settings };
  const { dropped, resumable } = await withMujoco(engine, () => engine.open(source));
  if (dropped > 0)
    console.error(
      `unfog: the ${dropped} stored events do not apply under these settings, and are discarded.`,
    );

  const terminateWorkers = startWorkerPool(engine, availableParallelism() - 1, createJobWorker);
  await runToCompletion(engine, resumable, reportProgress);
  terminateWorkers();
  reportProgress("");
  return engine;
}
