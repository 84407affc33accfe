import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, resolveRepoPath, runCliJson } from "../cli/support.js";

/** One pixel. */
export const GIF = Buffer.from("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=", "base64");
export const CLIPS = "clip,x,y\na,0,1\na,1,2\nb,0,0\nb,2,1\n<c>,1,1\n<c>,0,3\n";

export const createFile = (name, contents) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(contents),
});

/** A short video of a growing rectangle, recorded from a canvas with Chromium's MediaRecorder. */
export const WEBM = readFileSync(resolveRepoPath("tests/data/video.webm"));

/** Runs `unfog study` on `files`, which maps names to contents and includes clips.csv. Returns the site's directory. */
export function packStudy(files) {
  const { directory, writeFile } = createTempDirectory();
  for (const [name, contents] of Object.entries(files)) writeFile(name, contents);
  const outputDirectory = join(directory, "site");
  runCliJson("study", join(directory, "clips.csv"), "--out", outputDirectory);
  return outputDirectory;
}
