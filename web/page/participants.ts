// Decides when the page must ask who is answering, and describes a participant's result.
import type { Snapshot, Source } from "../engine/types.js";
import type { SavedExperiment, UnsavedExperiment } from "./experiment-store.js";

/** Answers that can be continued. With no `id` they are not in IndexedDB. */
export type ParticipantResult = UnsavedExperiment | SavedExperiment;

export type IdentityPrompt =
  /** An invitation was opened, and this browser holds `results` of its study. */
  | { kind: "invitation"; results: ParticipantResult[] }
  /** A link or file with answers was opened. `experiment` is its saved copy, if any. */
  | { kind: "answers"; experiment: SavedExperiment | undefined };

/** The settings in which records of one study may differ. */
const PERSONAL_SETTINGS = ["name", "role", "instructions"];

export const isParticipant = ({ lab, settings }: Snapshot): boolean =>
  lab === "study" && settings.role === "participant";

export const getName = ({ settings }: Snapshot): string => String(settings.name ?? "").trim();

/** Upper-casing first makes "ß" equal "SS". */
const foldCase = (name: string): string => name.normalize("NFKC").toUpperCase().toLowerCase();

/** An experiment that version 1 saved has no `study`, and lacks the settings that were added later. */
function isSameStudy(result: Snapshot, current: Snapshot): boolean {
  if (result.study) return result.study === current.study;
  return Object.entries(current.settings).every(
    ([name, value]) =>
      PERSONAL_SETTINGS.includes(name) || String(result.settings[name] ?? "") === String(value),
  );
}

export const selectStudyResults = <Result extends Snapshot>(results: Result[], current: Snapshot): Result[] =>
  results.filter((result) => isParticipant(result) && result.events > 0 && isSameStudy(result, current));

/**
 * Returns the prompt for `snapshot`, which was opened from a link or a file. `results` are those stored in
 * this browser.
 */
export function findIdentityPrompt(
  snapshot: Snapshot,
  results: ParticipantResult[],
): IdentityPrompt | undefined {
  // A log whose answers were all undone still holds its sender's id.
  if (snapshot.has_log) {
    const isSameRecord = ({ link }: Snapshot): boolean => link === snapshot.link;
    const experiment = results.filter((result) => "id" in result).find(isSameRecord);
    const isOwn =
      experiment ||
      (snapshot.participant && results.some(({ participant }) => participant === snapshot.participant));
    // A study's result always prompts, since the computer may be shared.
    const shouldAsk = isParticipant(snapshot) || (snapshot.lab === "label" && !isOwn);
    return shouldAsk ? { kind: "answers", experiment } : undefined;
  }
  if (!isParticipant(snapshot)) return undefined;
  const name = foldCase(getName(snapshot));
  const matches = selectStudyResults(results, snapshot).filter(
    (result) => name === "" || foldCase(getName(result)) === name,
  );
  return matches.length > 0 ? { kind: "invitation", results: matches } : undefined;
}

/** Returns a source for the same study or clips, with no answers and the setting `name`. */
export const createParticipantSource = (snapshot: Snapshot, name: string): Source =>
  isParticipant(snapshot)
    ? { link: snapshot.invitation, settings: { name } }
    : { lab: snapshot.lab, settings: { ...snapshot.settings, name } };

export function describeParticipant(snapshot: Snapshot): string {
  const id = snapshot.participant ? ` ${snapshot.participant.slice(0, 6)}` : "";
  return getName(snapshot) || `Unnamed participant${id}`;
}

export function describeProgress(snapshot: Snapshot): string {
  const { events, settings } = snapshot;
  if (!isParticipant(snapshot)) return `${events} ${events === 1 ? "pair" : "pairs"}`;
  const pairCount = Number(settings.questions) + Number(settings.repeats);
  return `${events} of ${pairCount} pairs${events === pairCount ? ", finished" : ""}`;
}
