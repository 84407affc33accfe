// Downloads the data of a packed study.

import { hasNumbers, MANIFEST_FILE, NUMBERS_FILE, type StudyManifest } from "../io/study-package.js";
import { decodeText } from "../io/utf8.js";
import type { StudyPackage } from "../worker/protocol.js";
import { fetchWithRetry } from "./fetch-retry.js";
import { dismissNotification, showNotification } from "./notifications.js";

/** On a site that `unfog study` packed, fetches the study's link and files. */
export async function fetchPackedStudy(): Promise<StudyPackage | undefined> {
  const link = document.querySelector<HTMLMetaElement>("meta[name=unfog-study]")?.content;
  if (!link) return undefined;
  const reportRetry = (): void =>
    showNotification("loading", "The connection dropped. Still loading the study…");
  const fetchText = async (name: string): Promise<string> =>
    decodeText(name, await (await fetchWithRetry(`study/${name}`, reportRetry)).arrayBuffer());
  showNotification("loading", "Loading the study…");
  try {
    const manifest: StudyManifest = JSON.parse(await fetchText(MANIFEST_FILE));
    const numbersText = hasNumbers(manifest) ? await fetchText(NUMBERS_FILE) : undefined;
    return { link, manifest, numbersText };
  } finally {
    dismissNotification("loading");
  }
}
