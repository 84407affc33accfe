// Imports a researcher's clips, videos, labels and results into the engine, and retains them between
// experiments.

import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Clips, Source } from "../engine/types.js";
import {
  type InputFile,
  isUnusedFile,
  parseClipFile,
  readInputFile,
  selectClipFile,
  toSubmissions,
} from "../io/input-files.js";
import { describeStorageError } from "../io/storage-error.js";
import { readStudyPackage } from "../io/study-package.js";
import { checkTableSize } from "../io/table.js";
import { decodeText } from "../io/utf8.js";
import { matchVideos } from "../io/video-files.js";
import { appendPoolInputs, clearPoolInputs, loadPoolInputs } from "./pool-store.js";
import type { ImportRequest, ImportResult, StudyPackage, VideoFile } from "./protocol.js";

interface ClipSet {
  /** Undefined for a packed study's clips. */
  file: InputFile | undefined;
  clips: Clips;
  /** The videos that were accepted with these clips, an item for each clip. */
  videos: (VideoFile | undefined)[];
}

function readBytes(file: File): Promise<ArrayBuffer> {
  checkTableSize(file.size);
  return file
    .arrayBuffer()
    .catch((error) =>
      Promise.reject(new InputError("io_error", `${file.name} cannot be read: ${error.message}`)),
    );
}

export const readText = async (file: File): Promise<string> => decodeText(file.name, await readBytes(file));

export class StudyImporter {
  private clipSet: ClipSet | undefined;
  /** Videos that were imported before any clips. */
  private pendingVideos: VideoFile[] = [];
  /** Undefined until Pool first opens, which loads the stored inputs. */
  private poolFiles: InputFile[] | undefined;
  /** The clips' file that IndexedDB is known to hold. */
  private storedClipsFile: InputFile | undefined;

  /** Loads a packed study's clips into the engine, which retains them for later experiments. */
  loadPackage(engine: Engine, { link, manifest, numbersText }: StudyPackage): ImportResult {
    const clips = readStudyPackage(manifest, numbersText);
    engine.open({ link, clips }, true);
    const videos = manifest.videos.map((name) => (name ? { name, source: `study/${name}` } : undefined));
    this.clipSet = { file: undefined, clips, videos };
    return this.createResult([]);
  }

  /** If the engine has just opened Pool for the first time, opens it again with the stored inputs. */
  async restorePool(engine: Engine): Promise<ImportResult | undefined> {
    if (this.poolFiles) return undefined;
    const { lab, link, settings } = engine.snapshot();
    if (lab !== "pool" || settings.simulated) return undefined;
    try {
      return await this.importFiles(engine, { files: [], videos: [] }, { link }, lab);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return this.createResult([
        `Pool's stored inputs could not be opened. ${error.message} Clear removes them.`,
      ]);
    }
  }

  /**
   * Opens `source` with all imported data, or opens Pool if the files contain answers. On an error, nothing
   * changes.
   */
  async importFiles(
    engine: Engine,
    request: ImportRequest,
    source: Source,
    lab: string,
  ): Promise<ImportResult> {
    const { clipsFile, answerFiles } = await classifyFiles(request, lab);
    const isPooling = lab === "pool" || answerFiles.length > 0;
    const shouldLoad = isPooling && !this.poolFiles && !request.shouldClear;
    const stored = shouldLoad ? await loadPoolInputs().catch(() => undefined) : undefined;
    const earlierFiles = request.shouldClear ? [] : (this.poolFiles ?? stored?.files ?? []);
    if (request.pastedText !== undefined) answerFiles.push(createPasteFile(request, earlierFiles));
    const poolFiles = [...earlierFiles, ...answerFiles];
    const newVideos = [...request.videos, ...this.pendingVideos];
    const nextFile = clipsFile ?? (this.clipSet?.file ? undefined : stored?.clipsFile);
    const { clipSet, warning } = updateClipSet(this.clipSet, nextFile, newVideos);
    // A packed study's clips serve only its participants, and the engine holds them already.
    const clips = clipSet?.file && { ...clipSet.clips, filmed: clipSet.videos.map(Boolean) };

    engine.open(
      {
        ...(isPooling && lab !== "pool" ? { lab: "pool" } : source),
        ...(isPooling && { results: toSubmissions(poolFiles, clips), settings: { simulated: 0 } }),
        ...(clips && { clips }),
      },
      true,
    );

    const warnings = [clipsFile && clipSet?.clips.remark, warning];
    this.clipSet = clipSet;
    this.pendingVideos = clips ? [] : newVideos;
    if (this.pendingVideos.length > 0) warnings.push("The videos are kept. Now choose the clips' CSV file.");
    if (isPooling) {
      this.poolFiles = poolFiles;
      this.storedClipsFile ??= stored?.clipsFile;
      if (request.shouldClear || clipsFile || answerFiles.length > 0)
        warnings.push(await this.storePoolInputs(answerFiles, request.shouldClear));
    }
    return this.createResult(warnings);
  }

  /** Returns a warning if storage fails. */
  private async storePoolInputs(files: InputFile[], shouldClear = false): Promise<string | undefined> {
    const clipsFile = shouldClear ? undefined : this.clipSet?.file;
    try {
      if (shouldClear) await clearPoolInputs();
      else
        await appendPoolInputs({
          files,
          clipsFile: clipsFile === this.storedClipsFile ? undefined : clipsFile,
        });
      this.storedClipsFile = clipsFile;
      return undefined;
    } catch (error) {
      return shouldClear
        ? undefined
        : `${describeStorageError(error)}, so a reload will lose what you have just added.`;
    }
  }

  private createResult(warnings: (string | undefined)[]): ImportResult {
    const videos = this.clipSet?.clips.names.flatMap((clip, index): ImportResult["videos"] => {
      const video = this.clipSet?.videos[index];
      return video ? [[clip, video]] : [];
    });
    return { videos: videos ?? [], warning: warnings.filter(Boolean).join(" ") };
  }
}

/**
 * Without a `file`, adds `newVideos` to `current`. A new `file` starts with only `newVideos`; the same file
 * with no videos changes nothing. `warning` lists the clips that have no video.
 */
function updateClipSet(
  current: ClipSet | undefined,
  file: InputFile | undefined,
  newVideos: VideoFile[],
): { clipSet: ClipSet | undefined; warning?: string | undefined } {
  const isReplaced = file && (file.text !== current?.file?.text || newVideos.length > 0);
  const base = isReplaced ? { file, clips: parseClipFile(file), videos: [] } : current;
  if (!base?.file || newVideos.length === 0) return { clipSet: base };
  // Of two videos for one clip, the earlier in the list is used.
  const candidates = [...newVideos, ...base.videos.filter((video) => video !== undefined)];
  const byName = new Map(candidates.toReversed().map((video) => [video.name, video]));
  const { videos: names, remark: warning } = matchVideos(
    base.clips,
    candidates.map(({ name }) => name),
  );
  const videos = names.map((name, index) => byName.get(name ?? "") ?? base.videos[index]);
  return { clipSet: { ...base, videos }, warning };
}

function createPasteFile({ pastedText, convention }: ImportRequest, earlierFiles: InputFile[]): InputFile {
  const pasteCount = earlierFiles.filter(({ name }) => /^Paste \d+$/.test(name)).length;
  const file = readInputFile(`Paste ${pasteCount + 1}`, new TextEncoder().encode(pastedText), convention);
  return file.kind === "clips" ? { ...file, kind: "results" } : file;
}

async function classifyFiles(
  { files, convention }: ImportRequest,
  lab: string,
): Promise<{ clipsFile: InputFile | undefined; answerFiles: InputFile[] }> {
  const inputs: InputFile[] = [];
  for (const file of files.filter(({ name }) => !isUnusedFile(name))) {
    const input = readInputFile(file.name, await readBytes(file), convention);
    // Outside Pool, an unrecognized file is parsed as clips, so that it gets the clip parser's error.
    const hasResults = /(#|%23)v(=|%3D)/i.test(input.text) || /\.json$/i.test(file.name);
    const expectsClips = lab !== "pool" && input.kind !== "labels" && !hasResults;
    inputs.push(expectsClips ? { ...input, kind: "clips" } : input);
  }
  return { clipsFile: selectClipFile(inputs), answerFiles: inputs.filter(({ kind }) => kind !== "clips") };
}
