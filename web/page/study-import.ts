// Sends a study's files to the worker, and asks for the meaning of numeric labels if they are ambiguous.

import { hasErrorCode } from "../engine/errors.js";
import type { NumericLabelConvention } from "../io/labels.js";
import { VIDEO_EXTENSION } from "../io/video-files.js";
import type { ImportRequest } from "../worker/protocol.js";
import { createButton, createElement } from "./dom.js";
import { showNotification } from "./notifications.js";
import type { Session } from "./session.js";

export const STUDY_LABS = ["study", "label", "pool"];

export async function importStudyFiles(
  session: Session,
  files: File[],
  options: Partial<ImportRequest> = {},
): Promise<void> {
  const error = await session.importFiles({
    files: files.filter(({ name }) => !VIDEO_EXTENSION.test(name)),
    videos: files
      .filter(({ name }) => VIDEO_EXTENSION.test(name))
      .map((file) => ({ name: file.name, source: file })),
    ...options,
  });
  if (!hasErrorCode(error, "ambiguous_label")) return;
  const createConventionButton = (convention: NumericLabelConvention): HTMLElement =>
    createButton(
      `1 is the ${convention}`,
      () => importStudyFiles(session, files, { ...options, convention }),
      "plain",
    );
  showNotification(
    "input",
    error.message,
    createElement("span", {}, createConventionButton("first"), createConventionButton("second")),
  );
}
