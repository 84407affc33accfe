// The dialog that shows a study's instructions to a participant.
import type { Snapshot } from "../engine/types.js";
import { getElement } from "./dom.js";

export function openInstructionsDialog({ settings }: Snapshot, onClose: () => void): void {
  const dialog = getElement<HTMLDialogElement>("instructions");
  getElement("instructions-text").textContent = String(
    settings.instructions || "Watch each pair of clips, and pick the one that you think is better.",
  );
  getElement("instructions-length").textContent =
    `There are ${Number(settings.questions) + Number(settings.repeats)} pairs. Your choices and the time that each takes stay on this device until you hand them back.`;
  dialog.onclose = onClose;
  if (!dialog.open) dialog.showModal();
}
