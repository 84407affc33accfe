// The messages between the page and engine-worker.ts.

import type { SerializedError } from "../engine/errors.js";
import type {
  Choice,
  ExportedReward,
  LabInfo,
  PackedView,
  Plot,
  Settings,
  Snapshot,
  Source,
} from "../engine/types.js";
import type { NumericLabelConvention } from "../io/labels.js";
import type { StudyManifest } from "../io/study-package.js";

export interface VideoFile {
  name: string;
  /** A local file, or a URL. */
  source: Blob | string;
}

export interface ImportRequest {
  /** Text files. */
  files: File[];
  videos: VideoFile[];
  pastedText?: string;
  convention?: NumericLabelConvention;
  /** Discards the previously imported results and labels. */
  shouldClear?: boolean;
}

/** The invitation and the text files of a site that `unfog study` packed. */
export interface StudyPackage {
  link: string;
  manifest: StudyManifest;
  numbersText: string | undefined;
}

export interface ImportResult {
  /** The video file of each clip that has one. */
  videos: [clip: string, video: VideoFile][];
  warning: string;
}

export type SettingsChange = Pick<Source, "settings" | "reuse" | "resetDependents">;

export type WorkerRequest =
  | { op: "list" }
  | { op: "setPlayback"; isPaused: boolean; speed: number; shouldStep: boolean }
  | { op: "open"; source: Source; ignoreCheckpoint: boolean }
  | { op: "changeSettings"; change: SettingsChange }
  | { op: "answer"; question: number; choice: Choice; milliseconds: number }
  | { op: "undo" }
  | { op: "export" }
  | { op: "plots" }
  | { op: "data"; part: string }
  | { op: "importFiles"; importRequest: ImportRequest; source: Source; lab: string }
  | { op: "loadPackage"; contents: StudyPackage }
  | { op: "sendCommand"; name: string; value: string }
  | { op: "openTable"; file: File; settings: Settings };

export interface EngineUpdate {
  view: PackedView;
  /** Present if the record has changed. */
  snapshot?: Snapshot;
  /** Present if files were imported. */
  importResult?: ImportResult | undefined;
  /** Present if the engine is idle. */
  digest?: string | undefined;
}

/** Each request gets one `reply` or `error`, in order. The other messages may arrive at any time. */
export type WorkerMessage =
  | { reply: unknown }
  | { error: SerializedError }
  | { update: EngineUpdate }
  | { loaded: "mujoco" }
  | { lock: string }
  | { failure: string };

export interface ReplyByOperation {
  list: LabInfo[];
  setPlayback: null;
  open: EngineUpdate;
  changeSettings: EngineUpdate;
  answer: EngineUpdate;
  undo: EngineUpdate;
  export: ExportedReward;
  plots: Plot[];
  data: Blob;
  importFiles: EngineUpdate;
  loadPackage: ImportResult;
  sendCommand: EngineUpdate;
  openTable: EngineUpdate;
}
