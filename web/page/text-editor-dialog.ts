// The dialog in which the user enters or pastes multi-line text.
import { getElement } from "./dom.js";

export function openTextDialog(title: string, text: string, onSubmit: (text: string) => unknown): void {
  const field = getElement<HTMLTextAreaElement>("text-editor-field");
  getElement("text-editor-title").textContent = title;
  field.value = text;
  getElement("text-editor-submit").onclick = async () => {
    getElement<HTMLDialogElement>("text-editor").close();
    // Reopens the dialog, so that rejected text is not lost.
    if ((await onSubmit(field.value.trim())) === false)
      getElement<HTMLDialogElement>("text-editor").showModal();
  };
  getElement<HTMLDialogElement>("text-editor").showModal();
  field.focus();
}
