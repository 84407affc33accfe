// The --out file of a sweep: one line of JSON for each run, from which the sweep can resume.
import { appendFileSync, createReadStream, realpathSync, rmSync, statSync, truncateSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { InputError } from "../engine/errors.js";
import type { Result } from "../engine/types.js";
import { toWriteError } from "./atomic-write.js";

export interface SweepResult extends Result {
  /** Identifies the build that computed the result. */
  release: string;
}

const LINE_PREFIX = '{"lab":"';
const SQLITE_BUSY = 5;
/** Covers the time that the operating system takes to release the locks of a killed process. */
const LOCK_TIMEOUT_MS = 1000;

/**
 * Locks `path` until this process ends. Returns false if another process holds the lock.
 *
 * An exclusive SQLite transaction is Node's only access to the operating system's file locks. Unlike a
 * lock with a heartbeat, it is released at SIGKILL and stays held while the process is suspended or blocked.
 */
function acquireLock(path: string): boolean {
  const lockPath = `${realpathSync(path)}.unfog-lock`;
  try {
    const database = new DatabaseSync(lockPath, { timeout: LOCK_TIMEOUT_MS });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    process.once("exit", () => {
      database.close();
      rmSync(lockPath, { force: true });
    });
    return true;
  } catch (error) {
    // Where the file system cannot lock, the size check in `SweepJournal.append` detects a second writer.
    return (error as { errcode?: number }).errcode !== SQLITE_BUSY;
  }
}

/** Yields each line with its terminator. Latin-1 keeps the byte count of a truncated UTF-8 sequence. */
async function* readLines(path: string): AsyncGenerator<Buffer> {
  let line = "";
  for await (const chunk of createReadStream(path, "latin1")) {
    for (const part of (chunk as string).split(/(?<=\n)/)) {
      line += part;
      if (!part.endsWith("\n")) continue;
      yield Buffer.from(line, "latin1");
      line = "";
    }
  }
  if (line) yield Buffer.from(line, "latin1");
}

/** Returns undefined unless `line` is a complete result. */
function parseResult(line: string): SweepResult | undefined {
  try {
    const result = JSON.parse(line);
    return result.lab && result.settings && result.metrics ? result : undefined;
  } catch {
    return undefined;
  }
}

export class SweepJournal {
  private readonly quotedPath: string;
  private byteCount = 0;

  /** Creates the file if it is missing, and locks it. */
  constructor(
    private readonly path: string,
    private readonly release: string,
  ) {
    this.quotedPath = JSON.stringify(path);
    try {
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
        throw new Error("--out must be a regular file.");
      appendFileSync(path, "", { flag: "a+" });
    } catch (error) {
      throw toWriteError(this.path, error);
    }
    if (!acquireLock(path))
      throw new InputError(
        "io_error",
        `Another sweep is writing to ${this.quotedPath}. Wait for it to end, or give --out another file; each shard needs its own.`,
      );
  }

  /**
   * Reports the stored results and returns their count. Each must be from this release and satisfy
   * `isExpected`. A truncated last line is removed; a rejected file is not modified.
   */
  async resume(
    isExpected: (result: Result, index: number) => boolean,
    onResult: (result: SweepResult, index: number) => void,
  ): Promise<number> {
    let resultCount = 0;
    let hasTruncatedLine = false;
    let hasTerminator = true;
    for await (const bytes of readLines(this.path)) {
      const line = bytes.toString();
      const result = parseResult(line);
      if (!result && !hasTruncatedLine && LINE_PREFIX.startsWith(line.trim().slice(0, LINE_PREFIX.length))) {
        hasTruncatedLine = true;
        continue;
      }
      const location = `Line ${resultCount + 1} of ${this.quotedPath}`;
      if (result && !hasTruncatedLine) this.checkRelease(result, location);
      if (!result || hasTruncatedLine || !isExpected(result, resultCount))
        throw new InputError("would_overwrite", `${location} is not of this sweep. Give --out another file.`);
      onResult(result, resultCount++);
      this.byteCount += bytes.length;
      hasTerminator = line.endsWith("\n");
    }
    if (hasTruncatedLine) this.removeTruncatedLine();
    if (!hasTerminator) this.append("\n");
    return resultCount;
  }

  appendResult(result: SweepResult): void {
    this.append(`${JSON.stringify(result)}\n`);
  }

  private checkRelease({ release }: Partial<SweepResult>, location: string): void {
    if (release === this.release) return;
    const writer =
      release === undefined ? "an earlier release, which recorded no release field" : `release ${release}`;
    throw new InputError(
      "unsupported_version",
      `${location} was written by ${writer}; this is release ${this.release}, whose results may differ. Resume with the release that wrote it, or give --out another file.`,
    );
  }

  private append(text: string): void {
    const actualByteCount = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    if (actualByteCount !== this.byteCount)
      throw new InputError(
        "io_error",
        `Another process modified ${this.quotedPath} during the sweep: it has ${actualByteCount} bytes; expected ${this.byteCount}.`,
      );
    try {
      appendFileSync(this.path, text);
    } catch (error) {
      this.removeTruncatedLine();
      throw new InputError(
        "io_error",
        `Cannot write ${this.quotedPath}: ${(error as Error).message}. The same command resumes after its last complete line.`,
      );
    }
    this.byteCount += Buffer.byteLength(text);
  }

  private removeTruncatedLine(): void {
    try {
      truncateSync(this.path, this.byteCount);
    } catch (error) {
      throw toWriteError(this.path, error);
    }
  }
}
