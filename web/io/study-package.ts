// The format of a packed study: the marker in its index.html, and the files in its `study/` directory.

import type { Clips, DataArray, Publication } from "../engine/types.js";
import { checkList, checkObject } from "../engine/validation.js";
import { readClips } from "./clips.js";
import { formatCsv } from "./dataset.js";

export const MANIFEST_FILE = "study.json";
export const NUMBERS_FILE = "clips.csv";
/** The start of the tag that marks a packed study's index.html, and holds its link. */
export const META_TAG_START = '<meta name="unfog-study"';

/** `names`, `lengths` and `videos` have an item for each published clip. */
export interface StudyManifest {
  /** The hash of the organiser's complete table. */
  fingerprint: string;
  names: string[];
  /** Each clip's row count in NUMBERS_FILE. If all are 0, the file does not exist. */
  lengths: number[];
  /** File names in `study/`. */
  videos: (string | null)[];
  /** Indices into `names`. Empty if the pairs are adaptive. */
  pairs: number[][];
}

/** `videos` has an item for each of `clips`. */
export function createManifest(
  clips: Clips,
  publication: Publication,
  videos: (string | undefined)[],
): StudyManifest {
  const numericClips = new Set(publication.numeric_clips);
  return {
    fingerprint: publication.fingerprint,
    names: publication.clips.map((clip) => clips.names[clip] ?? ""),
    lengths: publication.clips.map((clip) => (numericClips.has(clip) ? (clips.lengths[clip] ?? 0) : 0)),
    videos: publication.clips.map((clip) => videos[clip] ?? null),
    pairs: publication.pairs.map((pair) => pair.map((clip) => publication.clips.indexOf(clip))),
  };
}

/** The contents of NUMBERS_FILE. */
export function formatPublishedNumbers(clips: Clips, publication: Publication): Blob {
  const numericClips = new Set(publication.numeric_clips);
  const clipByRow = clips.lengths.flatMap((length, clip) => new Array<number>(length).fill(clip));
  const rows = [...clipByRow.keys()].filter((row) => numericClips.has(clipByRow[row] ?? -1));
  const createDataArray = (name: string, values: ArrayLike<number>, labels: string[] = []): DataArray => ({
    name,
    names: [name],
    whole: false,
    labels,
    values: Float64Array.from(rows, (row) => values[row] ?? 0),
  });
  const columns = clips.table.filter((_, column) => publication.columns.includes(column));
  return formatCsv([
    createDataArray("clip", clipByRow, clips.names),
    ...columns.map(({ name, values }) => createDataArray(name, values)),
  ]);
}

export const hasNumbers = ({ lengths }: StudyManifest): boolean => lengths.some((length) => length > 0);

/**
 * Returns the clips for a participant's engine. `numbersText` is the text of NUMBERS_FILE, if that exists.
 */
export function readStudyPackage(manifest: StudyManifest, numbersText?: string): Clips {
  checkObject("manifest", manifest);
  const { fingerprint, names, lengths, videos, pairs } = manifest;
  checkList("manifest.videos", videos);
  return {
    names,
    lengths,
    table: numbersText === undefined ? [] : readClips(numbersText).table,
    filmed: videos.map(Boolean),
    published: { fingerprint, pairs },
  };
}
