// Asks whether to continue earlier answers or start as someone else, and lists earlier results.
import type { Snapshot } from "../engine/types.js";
import { createButton, createElement, getElement } from "./dom.js";
import { downloadRecord } from "./downloads.js";
import { formatTime } from "./formatting.js";
import {
  createParticipantSource,
  describeParticipant,
  describeProgress,
  type IdentityPrompt,
  isParticipant,
  type ParticipantResult,
  selectStudyResults,
} from "./participants.js";
import { disableBriefly } from "./repeat-guard.js";
import type { Session } from "./session.js";
import { openShareDialog } from "./share-dialog.js";

interface DialogContents {
  title: string;
  text: string;
  rows: HTMLElement[];
  /** Whether the dialog stays open until the user chooses. */
  isRequired: boolean;
  offersNewParticipant: boolean;
}

export class ParticipantDialog {
  private readonly dialog = getElement<HTMLDialogElement>("participant");
  private isRequired = false;

  constructor(private readonly session: Session) {
    this.dialog.oncancel = (event) => this.isRequired && event.preventDefault();
    // Browsers ignore `preventDefault` at a second Escape.
    this.dialog.onclose = () => this.isRequired && !this.dialog.open && this.dialog.showModal();
  }

  askIdentity(prompt: IdentityPrompt, snapshot: Snapshot): void {
    const isInvitation = prompt.kind === "invitation";
    this.showContents(snapshot, {
      title: "Who is answering?",
      text: isInvitation
        ? "This browser already holds answers to this study. Continue only if they are yours."
        : "What you opened already holds someone's answers. Continue only if they are yours.",
      rows: isInvitation
        ? prompt.results.map((result) => this.createResultRow(result))
        : [this.createRow(prompt.experiment ?? snapshot, () => this.session.confirmIdentity())],
      isRequired: true,
      offersNewParticipant: true,
    });
  }

  askForNewParticipant(snapshot: Snapshot): void {
    this.showContents(snapshot, {
      title: "Next participant",
      text: "The answers so far stay in this browser, under Earlier results.",
      rows: [],
      isRequired: false,
      offersNewParticipant: true,
    });
  }

  async listEarlierResults(snapshot: Snapshot): Promise<void> {
    const results = selectStudyResults(await this.session.listResults(), snapshot);
    this.showContents(snapshot, {
      title: "Earlier results",
      text:
        results.length > 0
          ? "This browser holds these results of the study. Nothing has been sent."
          : "This browser holds no results of the study yet.",
      rows: results.map((result) => this.createResultRow(result, result.link === snapshot.link)),
      isRequired: false,
      offersNewParticipant: false,
    });
  }

  close(): void {
    this.isRequired = false;
    this.dialog.close();
  }

  private showContents(
    snapshot: Snapshot,
    { title, text, rows, isRequired, offersNewParticipant }: DialogContents,
  ): void {
    const nameField = getElement<HTMLInputElement>("participant-name");
    const form = getElement<HTMLFormElement>("participant-new");
    this.isRequired = isRequired;
    getElement("participant-title").textContent = title;
    getElement("participant-text").textContent = text;
    getElement("participant-list").replaceChildren(...rows);
    getElement("participant-close").hidden = isRequired;
    nameField.value = "";
    form.hidden = !offersNewParticipant;
    form.onsubmit = (event) => {
      event.preventDefault();
      this.awaitChoice(this.session.open(createParticipantSource(snapshot, nameField.value.trim())));
    };
    disableBriefly(getElement("participant-controls"));
    if (!this.dialog.open) this.dialog.showModal();
    getElement("participant-text").focus();
  }

  /** Opening an experiment closes the dialog. Until then a second tap must not choose again. */
  private awaitChoice(opening: Promise<unknown>): void {
    disableBriefly(getElement("participant-controls"));
    opening.then(() => scrollTo(0, 0));
  }

  private createResultRow(result: ParticipantResult, isCurrent = false): HTMLElement {
    const experiment = "id" in result ? result : undefined;
    return this.createRow(result, () => this.session.open({ file: result.file }, experiment), isCurrent);
  }

  private createRow(
    result: Snapshot | ParticipantResult,
    onContinue: () => Promise<unknown>,
    isCurrent = false,
  ): HTMLElement {
    const time = "updated" in result ? ` · last answer ${formatTime(result.updated)}` : "";
    const summary = createElement(
      "div",
      {},
      createElement(
        "b",
        {},
        createElement("bdi", {}, describeParticipant(result)),
        isCurrent ? " (this one)" : "",
      ),
      createElement("div", { className: "small" }, describeProgress(result) + time),
    );
    const row = createElement(
      "li",
      { className: "row" },
      summary,
      createButton("Continue", () => this.awaitChoice(onContinue())),
    );
    if (isParticipant(result))
      row.append(
        createButton("Get link", () => openShareDialog(result)),
        createButton("Get file", () => downloadRecord(result)),
      );
    return row;
  }
}
