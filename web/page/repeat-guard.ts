// Prevents one gesture from activating two controls, through a double tap or key auto-repeat.
import type { Command } from "./commands.js";

/** Longer than the double-tap timeout of phones, which is about 300 ms. */
export const DOUBLE_TAP_MS = 400;

/** Browsers click the focused button at every auto-repeat of Enter. */
export function ignoreKeyRepeats(): void {
  addEventListener("keydown", (event) => {
    if (event.repeat && ["Enter", " "].includes(event.key) && event.target instanceof HTMLButtonElement)
      event.preventDefault();
  });
}

/** Whether `command` adds, edits or removes an answer without passing through `AnswerGate`. */
export const needsCooldown = ({ action, subject }: Command): boolean =>
  action === "undo" || (action === "nudge" && /^(answers$|answer\.|demonstration\.)/.test(subject));

/** Disables the buttons in `container` for `DOUBLE_TAP_MS`, since they have just appeared under the pointer. */
export async function disableBriefly(container: HTMLFieldSetElement): Promise<void> {
  container.disabled = true;
  await new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  container.disabled = false;
}
