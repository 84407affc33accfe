// The types of the requests and replies between the engine and its hosts.

export type SettingValue = number | string | number[];
export type Settings = Record<string, SettingValue>;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Choice = "left" | "right" | "equal" | "skip";

export interface SettingInfo {
  name: string;
  label: string;
  help: string;
  default: SettingValue;
  /** A description of the type and range. */
  accepts: string;
  choices: string[];
  /** The range of the number, or of each number in a list. Null if the setting is not numeric. */
  low: number | null;
  high: number | null;
  /** The settings that this one depends on. See `resetDependents` of `Source`. */
  follows: string[];
}

export interface LabInfo {
  name: string;
  title: string;
  /** The title of its group in the page's navigation. */
  family: string;
  guide: string;
  /** A URL fragment that opens the lab with its default settings. */
  link: string;
  settings: SettingInfo[];
  presets: { name: string; label: string; settings: Settings; link: string }[];
}

/** Columns of equal length. NaN is a missing value. A `text` column holds an integer code for each label. */
export type Table = { name: string; values: Float64Array; text?: boolean }[];

/** User-supplied clips. `table` concatenates their rows, and has a column for each feature. */
export interface Clips {
  names: string[];
  lengths: number[];
  table: Table;
  /** The line number at which each clip starts in its file. */
  rows?: number[];
  /** A parser warning to show to the user. */
  remark?: string;
  /** Whether the host has a video of each clip. */
  filmed?: boolean[];
  /** Columns that cannot be features. The engine throws an `error` unless its column is deselected. */
  omitted?: { name: string; error?: string }[];
  /** Defined if these clips are the published subset of a packed study. */
  published?: { fingerprint: string; pairs: number[][] };
}

export interface Label {
  first: string;
  second: string;
  choice: "first" | "second" | "equal" | "skip";
  labeller?: string;
  milliseconds?: number;
  /** How many times the answer was given. The default is 1. */
  count?: number;
  /** The identifier that Unfog's exports give the answer. */
  answer_id?: string;
}

/** A row of a form's export. */
export interface FormRow {
  /** The number of lines of the text up to the row's end. */
  end_line: number;
  /** Whether the row should contain a link. */
  is_data: boolean;
  labeller: string;
}

/** A result, a text that contains result links, or a table of labels. `source` names its origin. */
export type Submission = { source: string } & (
  | { link: string }
  | { file: string }
  | { text: string; rows?: FormRow[] }
  | { labels: Label[]; unused_columns?: string[]; is_export?: boolean }
  | { fault: string }
);

/** An experiment to open: a lab's name, a link, or the text of a record file. */
export type Source = ({ lab?: string } | { link: string } | { file: string }) & {
  /** Overrides of the source's settings. */
  settings?: Settings;
  /** For the `fit` lab. It stays loaded until it is replaced. */
  table?: Table;
  /** For `label`, `study` and `pool`. They stay loaded until they are replaced. */
  clips?: Clips;
  /** For `pool`. */
  results?: Submission[];
  labels?: Label[];
  /** Reuses the open experiment's exploration data and model, if the new experiment would reproduce them. */
  reuse?: boolean;
  /** Resets each setting that `follows` one in `settings` to its default. */
  resetDependents?: boolean;
};

/** Serialized parts by name. Only the same release with the same settings can resume from them. */
export type Checkpoint = Record<string, Uint8Array>;

export interface StepResult {
  /** The time for which an interactive host should display this step, in seconds. */
  pause: number;
  busy: boolean;
  /** The record's event count. */
  events: number;
}

export interface Scene {
  title: string;
  caption: string;
  /** Each has a pose (x, y, angle) for every frame. */
  actors: { colour: string; poses: [number, number, number][] }[];
}

export interface Plot {
  title: string;
  x_label: string;
  y_label: string;
  /** `low` and `high` bound an uncertainty band, or are empty. */
  series: { name: string; x: number[]; y: number[]; low: number[]; high: number[] }[];
}

/** The view fields that a host may read. src/view/view.h declares the others. */
export interface View {
  status: string;
  note: string;
  /** From 0 to 1 during a long computation; otherwise -1. */
  progress: number;
  /** Empty, or the current question. */
  question: { id: number; left: Scene; right: Scene }[];
  can_answer: boolean;
  can_undo: boolean;
  /** Non-empty while the user records a demonstration or edits a map. */
  tools: unknown[];
  plots: Plot[];
}

/** A view in the binary format that the UI module draws. Only the same release can decode `bytes`. */
export interface PackedView extends Pick<View, "status" | "note" | "progress" | "can_answer"> {
  /** The id of the displayed question. */
  question: number | null;
  /** Whether the user is recording a demonstration or editing a map. */
  occupied: boolean;
  bytes: Uint8Array;
}

/** The serialized state of an experiment, for saving or sharing. */
export interface Snapshot {
  lab: string;
  settings: Settings;
  /** The participant's random id in Study and Label. Empty in other labs, and for version 1 answers. */
  participant: string;
  /** Equal for all records of one study, whatever their name, role or instructions. Empty outside Study. */
  study: string;
  /** The study's link for participants, with no name and no answers. Empty outside Study. */
  invitation: string;
  answers: number;
  skipped: number;
  demonstrations: number;
  /** The total count of answers, skips, demonstrations, pushes and setting changes. */
  events: number;
  /** A URL fragment, starting with "#". */
  link: string;
  /** A short link with Teach's current behaviour and no answers. Empty if there is no such behaviour. */
  behaviour_link: string;
  /** Whether `link` carries a log. It can be true with no events, since a log also holds the participant's id. */
  has_log: boolean;
  /** The text of a record file. */
  file: string;
}

export interface ExportedReward {
  /** A module whose `reward(states)` needs only NumPy. */
  python: string;
  /** Teach only: the states of the agent's episode. `rewards` has the engine's reward for each step. */
  states: number[][];
  rewards: number[];
  /** Study, Label and Pool only: each clip's return, minus the mean return. */
  returns?: number[];
}

/** What a packed study publishes. The numbers are indices of clips and of columns, in ascending order. */
export interface Publication {
  /** The invitation, which names no unpublished column. */
  link: string;
  fingerprint: string;
  /** Empty if the pairs are adaptive. */
  pairs: number[][];
  clips: number[];
  /** Those of `clips` whose rows are published. */
  numeric_clips: number[];
  columns: number[];
  /** Those of `columns` that participants can see. */
  shown_columns: number[];
}

/** Walker's trained policies. Each is a list of layers, as docs/walker.md describes. */
export interface Policies {
  settings: Settings;
  metrics: Record<string, Json>;
  policies: Record<string, number[][][]>;
}

/**
 * One array of a dataset. `values` is row-major, with a row for each sample and a column for each of `names`.
 */
export interface DataArray {
  name: string;
  names: string[];
  whole: boolean;
  /** If non-empty, `values` are indices into this list. */
  labels: string[];
  values: Float32Array | Float64Array;
}

export interface Result {
  lab: string;
  settings: Settings;
  metrics: Record<string, Json>;
  digest: string;
  link: string;
}
