// The package's public API, which docs/api.md describes.
export type { Engine } from "../engine/engine.js";
export { type ErrorCode, InputError, NeedsMujoco, OutOfMemory } from "../engine/errors.js";
export type * from "../engine/types.js";
export { readClips } from "../io/clips.js";
export { dataFile } from "../io/dataset.js";
export { type NumericLabelConvention, readLabels } from "../io/labels.js";
export { readStudyPackage, type StudyManifest } from "../io/study-package.js";
export { readTable } from "../io/table.js";
export { loadEngine } from "./package-files.js";
