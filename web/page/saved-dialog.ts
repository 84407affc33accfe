import { describeStorageError } from "../io/storage-error.js";
import { chooseFile, createButton, createElement, getElement } from "./dom.js";
import { downloadRecord } from "./downloads.js";
import {
  deleteExperiment,
  listExperiments,
  restoreExperiment,
  type SavedExperiment,
} from "./experiment-store.js";
import { formatEventCount, formatTime } from "./formatting.js";
import { disableBriefly } from "./repeat-guard.js";
import { describeEviction } from "./storage-eviction.js";

export interface SavedDialogCallbacks {
  onOpen(experiment: SavedExperiment): void;
  onImport(file: File): void;
  onDelete(experiment: SavedExperiment): void;
}

export async function openSavedDialog(
  currentId: number | undefined,
  callbacks: SavedDialogCallbacks,
): Promise<void> {
  const dialog = getElement<HTMLDialogElement>("saved");
  const note = getElement("saved-note");
  const controls = getElement<HTMLFieldSetElement>("saved-controls");
  const showStorageError = (error: unknown): void => {
    note.textContent = `${describeStorageError(error)}.`;
  };

  function createRow(experiment: SavedExperiment): HTMLElement {
    const { task = "your clips", teacher, seed, name } = experiment.settings;
    const time = formatTime(experiment.updated);
    const title = `${formatEventCount(experiment)}${experiment.id === currentId ? " (this one)" : ""}`;
    const details = createElement(
      "div",
      { className: "small" },
      `${time} · ${experiment.lab}, ${task}${teacher ? `, ${teacher} teacher` : ""}, seed ${seed}${name ? ` · ${name}` : ""}`,
    );
    const item = createElement(
      "li",
      { className: "row" },
      createElement("div", {}, createElement("b", {}, title), details),
    );

    const openExperiment = (): void => {
      dialog.close();
      callbacks.onOpen(experiment);
    };
    const undoDelete = (): Promise<void> => {
      disableBriefly(controls);
      return restoreExperiment(experiment).then(
        () => item.replaceWith(createRow(experiment)),
        showStorageError,
      );
    };
    const deleteRow = (): Promise<void> => {
      const cooldown = disableBriefly(controls);
      return deleteExperiment(experiment.id).then(async () => {
        if (experiment.id === currentId) currentId = undefined;
        const restoreButton = createButton("Restore", undoDelete);
        item.style.minHeight = `${item.offsetHeight}px`; // the other rows stay where they are
        item.replaceChildren(createElement("div", { className: "small" }, "Deleted."), restoreButton);
        callbacks.onDelete(experiment);
        await cooldown;
        restoreButton.focus();
      }, showStorageError);
    };
    item.append(
      createButton("Open", openExperiment, "strong"),
      createButton("Export", () => downloadRecord(experiment)),
      createButton("Delete", deleteRow),
    );
    return item;
  }

  getElement("saved-import").onclick = () =>
    chooseFile(".json", (file) => {
      dialog.close();
      callbacks.onImport(file);
    });

  const experiments = await listExperiments().catch(showStorageError);
  if (experiments) {
    note.textContent =
      experiments.length > 0
        ? "Every answer is saved in this browser as you give it."
        : "Nothing yet. An experiment is saved in this browser from its first answer.";
  }
  getElement("saved-list").replaceChildren(...(experiments ?? []).map(createRow));
  getElement("saved-eviction").textContent = await describeEviction();
  disableBriefly(controls);
  dialog.showModal();
}
