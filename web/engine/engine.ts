// A typed API over the engine's Wasm module. It runs in a Web Worker and under Node.
import createModule from "#wasm/engine.mjs";
import { type ErrorCode, InputError, NeedsMujoco, OutOfMemory } from "./errors.js";
import { callWithJson } from "./json-call.js";
import type {
  Checkpoint,
  Choice,
  DataArray,
  ExportedReward,
  LabInfo,
  PackedView,
  Policies,
  Publication,
  Result,
  SettingValue,
  Snapshot,
  Source,
  StepResult,
  Table,
  View,
} from "./types.js";
import { checkBoolean, checkObject, checkRecordSize, checkString, checkTable } from "./validation.js";

type EngineReply<Value> =
  { value: Value } | { error: string; code: ErrorCode } | { fault: string } | { needs: "mujoco" };

/** See src/core/answer_id.h. */
const createParticipantId = (): string =>
  `p${Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 16).toString(16)).join("")}`;

/** Holds one experiment at a time. Invalid input throws InputError and leaves the state unchanged. */
export interface Engine {
  list(lab?: string): LabInfo[];
  /**
   * Replaces the open experiment. `dropped` counts the source's events that `source.settings` invalidated.
   * Unless `isInteractive`, the lab skips work that only affects the display. A `resumable` experiment
   * supports checkpoints.
   */
  open(source: Source, isInteractive?: boolean): { dropped: number; resumable: boolean };
  /** Must resolve before a MuJoCo environment (walker or hopper) is opened. */
  loadMujoco(): Promise<void>;
  /** Returns the parts that changed since the last call. An empty part can be deleted. */
  checkpoint(): Checkpoint;
  /** Restores a complete checkpoint. If a part is missing or corrupt, returns false and restarts the run. */
  resume(checkpoint: Checkpoint): boolean;
  /** Performs one bounded unit of work. */
  step(): StepResult;
  /** Steps until the experiment ends or needs user input. */
  finish(): void;
  answer(questionId: number, choice: Choice, milliseconds?: number): void;
  undo(): void;
  /** Sends the command `name` to the open lab, as a control in its view would. */
  nudge(name: string, value?: SettingValue): void;
  /** Claims a job for another engine to run, if one is pending. Pass its result to `submitJobResult`. */
  claimJob(): Source | null;
  submitJobResult(result: Result): void;
  /** Exports the current reward model. */
  exportReward(): ExportedReward;
  exportPolicies(): Policies;
  /** Requires the organiser's role in a study of user-supplied clips. */
  exportPublication(): Publication;
  /** Returns the arrays of `part`, which is named as for `dataFile`. */
  data(part?: string): DataArray[];
  view(): View;
  getPackedView(): PackedView;
  snapshot(): Snapshot;
  /** Calls `finish`, and returns the metrics. */
  result(): Result;
  /** Calls `open` and then `result`. */
  run(source: Source): Result;
  /** Returns the size of the Wasm memory, which never shrinks. */
  getMemoryBytes(): number;
}

export async function createEngine(wasmBinary?: Uint8Array): Promise<Engine> {
  const module = await createModule(wasmBinary ? { wasmBinary } : {});

  function callEngine<Reply>(operation: string, fields: object = {}): Reply {
    const reply = callWithJson<EngineReply<Reply>>(module, module._unfog_call, { ...fields, op: operation });
    if ("error" in reply) throw new InputError(reply.code, reply.error);
    if ("fault" in reply) throw new OutOfMemory(reply.fault);
    if ("needs" in reply) throw new NeedsMujoco();
    return reply.value;
  }

  function getExport<Export extends object>(requiredKey: keyof Export, errorMessage: string): Export {
    const value = callEngine<Export>("export");
    if (!(requiredKey in value)) throw new InputError("invalid_state", errorMessage);
    return value;
  }

  function stageTable(table: Table): void {
    checkTable(table);
    const rowCount = table[0]?.values.length ?? 0;
    const columns = table.map(({ name, text = false }) => ({ name, text }));
    const address = callEngine<number>("stage", { columns, rows: rowCount });
    const cells = new Float64Array(module.HEAPU8.buffer, address, rowCount * table.length);
    for (const [index, { values }] of table.entries()) cells.set(values, index * rowCount);
  }

  const engine: Engine = {
    list: (lab) => callEngine("list", { lab }),
    open(source, isInteractive = false) {
      checkObject("The source", source);
      if ("file" in source && source.file !== undefined) {
        checkString("file", source.file);
        checkRecordSize(source.file.length);
      }
      const { table, clips, settings = {}, resetDependents = false } = source;
      checkBoolean("resetDependents", resetDependents);
      checkObject("settings", settings);
      for (const [name, value] of Object.entries(settings)) {
        if (typeof value === "bigint" || typeof value === "function")
          checkString(`The setting ${name}`, value);
      }
      if (table && clips)
        throw new InputError(
          "invalid_request",
          "The source has both table and clips; expected at most one of them.",
        );
      if (clips !== undefined) checkObject("clips", clips);
      if (table !== undefined) stageTable(table);
      if (clips) stageTable(clips.table);
      // The cells are staged in the module's memory, and are left out of the JSON.
      const request = {
        ...source,
        resetDependents: undefined,
        table: table && true,
        clips: clips && { ...clips, table: undefined },
      };
      return callEngine("open", {
        source: request,
        reset_dependents: resetDependents,
        watched: isInteractive,
        participant: createParticipantId(),
      });
    },
    async loadMujoco() {
      if (module.mujoco) return;
      const { loadMujocoModule, policies } = await import("./mujoco.js");
      module.mujoco = await loadMujocoModule();
      callEngine("policies", { policies });
    },
    checkpoint: () =>
      Object.fromEntries(
        callEngine<{ name: string; address: number; size: number }[]>("checkpoint").map(
          ({ name, address, size }) => [name, module.HEAPU8.slice(address, address + size)],
        ),
      ),
    resume(checkpoint) {
      checkObject("parts", checkpoint);
      for (const [name, bytes] of Object.entries(checkpoint)) {
        const address = callEngine<number>("part", { name, size: bytes.length });
        module.HEAPU8.set(bytes, address);
      }
      return callEngine("resume");
    },
    step: () => callEngine("step"),
    finish() {
      while (engine.step().busy);
    },
    answer: (questionId, choice, milliseconds = 0) =>
      callEngine("answer", { question: questionId, choice, milliseconds }),
    undo: () => callEngine("undo"),
    nudge: (name, value = "") => callEngine("nudge", { name, value: value === null ? null : String(value) }),
    claimJob: () => callEngine("claim"),
    submitJobResult: (result) => callEngine("deliver", { result }),
    exportReward: () => getExport<ExportedReward>("python", "This lab learns policies, and no reward."),
    exportPolicies: () => getExport<Policies>("policies", "Only Walker has policies to export."),
    exportPublication: () => callEngine("publication"),
    data: (part) =>
      callEngine<(DataArray & { address: number; size: number; precise: boolean })[]>("data", { part }).map(
        ({ address, size, precise, ...array }) => ({
          ...array,
          values: new (precise ? Float64Array : Float32Array)(
            module.HEAPU8.buffer as ArrayBuffer,
            address,
            size,
          ).slice(),
        }),
      ),
    view: () => callEngine("view"),
    getPackedView() {
      const { address, size, ...summary } = callEngine<
        Omit<PackedView, "bytes"> & { address: number; size: number }
      >("packed_view");
      return { ...summary, bytes: module.HEAPU8.slice(address, address + size) };
    },
    snapshot: () => callEngine("snapshot"),
    result() {
      engine.finish();
      return callEngine("result");
    },
    run(source) {
      engine.open(source);
      return engine.result();
    },
    getMemoryBytes: () => module.HEAPU8.length,
  };
  return engine;
}

/** Calls `action`. If it throws NeedsMujoco, loads MuJoCo and calls it again. */
export async function withMujoco<Output>(
  engine: Engine,
  action: () => Output | Promise<Output>,
): Promise<Output> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof NeedsMujoco)) throw error;
  }
  await engine.loadMujoco().catch((error: Error) => {
    throw new InputError(
      "io_error",
      `This environment needs MuJoCo, which could not be loaded. Check the network connection. (${error.message})`,
    );
  });
  return action();
}
