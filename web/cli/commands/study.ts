// `unfog study`: packs the page and a researcher's clips into a directory for any static host.
import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, extname, join, relative } from "node:path";
import { InputError } from "../../engine/errors.js";
import type { Publication } from "../../engine/types.js";
import {
  createManifest,
  formatPublishedNumbers,
  hasNumbers,
  MANIFEST_FILE,
  META_TAG_START,
  NUMBERS_FILE,
} from "../../io/study-package.js";
import { matchVideos } from "../../io/video-files.js";
import { type ColumnOptions, parseSettings } from "../arguments.js";
import { writeFilesAtomically } from "../atomic-write.js";
import { readClipFile } from "../clip-file.js";
import { computeSha256, isSameFile, openFile, toReadError } from "../files.js";
import { loadEngine, resolvePackagePath } from "../package-files.js";

const PAGE_CHECKSUM = /<!-- unfog-sha256 (\w+) -->\n/;
/** Matches the files that packing writes to `study/`, and captures a video's clip index. */
const PACKED_FILE = /^(?:study\.json|videos\.json|clips\.csv|video-(\d+)\.\w+)$/;

interface StudyOptions extends ColumnOptions {
  out?: string | undefined;
  videos?: string | undefined;
  force?: boolean | undefined;
  json: boolean;
}

function listDirectory(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch (error) {
    throw toReadError(directory, error);
  }
}

const listPackedFiles = (dataDirectory: string): string[] =>
  existsSync(dataDirectory) ? listDirectory(dataDirectory).filter((name) => PACKED_FILE.test(name)) : [];

/** Returns the meta tag with the study's link, if `directory` is a packed study. */
function readMetaTag(directory: string): string | undefined {
  const path = join(directory, "index.html");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  return lines.find((line) => line.includes(META_TAG_START));
}

/** Returns the reason why `files` must not overwrite the contents of `directory`, if there is one. */
async function findConflict(
  directory: string,
  files: Map<string, Blob>,
  publication: Publication,
  inputPaths: string[],
): Promise<string | undefined> {
  if (!existsSync(directory) || listDirectory(directory).length === 0) return undefined;
  const tag = readMetaTag(directory);
  if (tag === undefined) return "holds other files";
  if (!tag.includes(`clips=${publication.fingerprint}`))
    return "holds a study of other clips, which its results need";
  const page = readFileSync(join(directory, "index.html"), "utf8");
  const checksum = PAGE_CHECKSUM.exec(page)?.[1];
  if (checksum && checksum !== hash("sha256", page.replace(PAGE_CHECKSUM, "")))
    return "holds an edited index.html";
  for (const name of listPackedFiles(join(directory, "study"))) {
    const path = join(directory, "study", name);
    if (inputPaths.some((inputPath) => isSameFile(path, inputPath)))
      return `holds the input study/${name}, which would be overwritten`;
    if (!publication.clips.includes(Number(PACKED_FILE.exec(name)?.[1]))) continue;
    const video = files.get(path);
    if (!video || (await computeSha256(video)) !== (await computeSha256(await openFile(path))))
      return `holds a study whose video study/${name} would change`;
  }
  return undefined;
}

/** Adds the page's assets to `files`, ending with an index.html that opens `link`. */
async function addPageFiles(files: Map<string, Blob>, directory: string, link: string): Promise<void> {
  const pageDirectory = resolvePackagePath("../dist");
  for (const entry of readdirSync(pageDirectory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && entry.name !== "index.html")
      files.set(join(directory, relative(pageDirectory, path)), await openFile(path));
  }
  const tag = `${META_TAG_START} content="${link.replaceAll("&", "&amp;")}" />`;
  const template = readFileSync(join(pageDirectory, "index.html"), "utf8");
  const page = template.replace("<title>", () => `${tag}\n    <title>`);
  files.set(
    join(directory, "index.html"),
    new Blob([page, `<!-- unfog-sha256 ${hash("sha256", page)} -->\n`]),
  );
}

interface PublishedSummary {
  clips: number;
  videos: number;
  columns: string[];
  shown_columns: string[];
}

function formatSummary(directory: string, clipCount: number, published: PublishedSummary): string {
  const formatNames = (names: string[]): string =>
    names.map((name) => JSON.stringify(name)).join(", ") || "none";
  return [
    `Packed the study into ${directory}. Put it on any static host: its address opens the study.`,
    "Whoever has the address can read:",
    `  clip names  ${published.clips} of ${clipCount}`,
    `  videos      ${published.videos}`,
    `  columns     ${formatNames(published.columns)}`,
    `Columns on participants' screens: ${formatNames(published.shown_columns)}.`,
    "--features and --ignore choose the columns. Keep the clips' CSV file: pooling needs it.",
  ].join("\n");
}

export async function runStudyCommand([path, ...args]: string[], options: StudyOptions): Promise<void> {
  if (path === undefined) throw new InputError("invalid_argument", "study needs CLIPS.csv.");
  const { out: directory = "unfog-study", videos: videoDirectory = dirname(path) } = options;
  const clips = readClipFile(path);
  const { videos, remark: videoWarning } = matchVideos(clips, listDirectory(videoDirectory));
  if (options.videos !== undefined && !videos.some(Boolean))
    throw new InputError(
      "invalid_argument",
      `No file in ${JSON.stringify(videoDirectory)} is an MP4, WebM or GIF that is named after a clip.`,
    );

  const engine = await loadEngine();
  const settings = { ...parseSettings(args, options), task: "clips", role: "organiser" };
  if ("name" in settings)
    throw new InputError(
      "invalid_setting",
      `name=${settings.name} would make all participants one labeller. Add &name= to each participant's link instead.`,
    );
  const { metrics } = engine.run({
    lab: "study",
    clips: { ...clips, filmed: videos.map(Boolean) },
    settings,
  });
  const publication = engine.exportPublication();
  const getNames = (columns: number[]): string[] => columns.map((column) => clips.table[column]?.name ?? "");

  const files = new Map<string, Blob>();
  const dataDirectory = join(directory, "study");
  const inputPaths = [path];
  const videoNames = videos.map((file, clip) => file && `video-${clip}${extname(file).toLowerCase()}`);
  for (const clip of publication.clips) {
    const [source, copyName] = [videos[clip], videoNames[clip]];
    if (!source || !copyName) continue;
    inputPaths.push(join(videoDirectory, source));
    files.set(join(dataDirectory, copyName), await openFile(join(videoDirectory, source)));
  }
  const published: PublishedSummary = {
    clips: publication.clips.length,
    videos: files.size,
    columns: getNames(publication.columns),
    shown_columns: getNames(publication.shown_columns),
  };
  const manifest = createManifest(clips, publication, videoNames);
  if (hasNumbers(manifest))
    files.set(join(dataDirectory, NUMBERS_FILE), formatPublishedNumbers(clips, publication));
  files.set(join(dataDirectory, MANIFEST_FILE), new Blob([JSON.stringify(manifest)]));
  await addPageFiles(files, directory, publication.link);

  const conflict = options.force ? undefined : await findConflict(directory, files, publication, inputPaths);
  if (conflict)
    throw new InputError(
      "would_overwrite",
      `${JSON.stringify(directory)} ${conflict}. Give --out a new directory, or add --force.`,
    );
  const staleNames = readMetaTag(directory) === undefined ? [] : listPackedFiles(dataDirectory);
  await writeFilesAtomically(files);
  for (const stalePath of staleNames.map((name) => join(dataDirectory, name))) {
    if (!files.has(stalePath)) rmSync(stalePath);
  }

  for (const warning of [clips.remark, videoWarning]) if (warning) console.error(`unfog: ${warning}`);
  const result = {
    folder: directory,
    study: metrics.study,
    clips: clips.names.length,
    videos: videos.filter(Boolean).length,
    link: publication.link,
    published,
  };
  console.log(options.json ? JSON.stringify(result) : formatSummary(directory, result.clips, published));
}
