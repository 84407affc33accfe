// Formats counts and times for display.
import type { Snapshot } from "../engine/types.js";

export function formatEventCount({ lab, answers, demonstrations, events }: Snapshot): string {
  const feedbackCount: [number, string] =
    answers === 0 && demonstrations > 0 ? [demonstrations, "demonstration"] : [answers, "answer"];
  const [count, noun] = lab === "discover" ? [events, "change"] : feedbackCount;
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export const formatTime = (milliseconds: number): string =>
  new Date(milliseconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
