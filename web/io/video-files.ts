// Matches video files to clips by name.
import type { Clips } from "../engine/types.js";
import { createNameLookup } from "./clips.js";
import { quoteCell } from "./csv.js";

export const VIDEO_EXTENSION = /\.(mp4|webm|gif)$/i;

/**
 * Selects each clip's video from `files`. If `files` has any video, `remark` lists the clips that have none.
 */
export function matchVideos(
  clips: Clips,
  files: string[],
): { videos: (string | undefined)[]; remark?: string } {
  const findClipIndex = createNameLookup(clips.names);
  const videos: (string | undefined)[] = clips.names.map(() => undefined);
  const videoFiles = files.filter((file) => VIDEO_EXTENSION.test(file));
  for (const file of videoFiles) {
    const clip = findClipIndex(file) ?? findClipIndex(file.replace(VIDEO_EXTENSION, ""));
    if (clip !== undefined) videos[clip] ??= file;
  }
  const missingIndices = [...videos.keys()].filter((clip) => videos[clip] === undefined);
  if (videoFiles.length === 0 || missingIndices.length === 0) return { videos };
  const listedClips = missingIndices
    .slice(0, 5)
    .map((clip) => `${quoteCell(clips.names[clip] ?? "")}${clips.rows ? ` (row ${clips.rows[clip]})` : ""}`);
  const suffix =
    missingIndices.length > listedClips.length
      ? `, and ${missingIndices.length - listedClips.length} more`
      : "";
  return {
    videos,
    remark: `These clips have no video, and will be drawn: ${listedClips.join(", ")}${suffix}.`,
  };
}
