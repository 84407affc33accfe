// The open experiment. Forwards user actions to the engine, and saves each change before it is displayed, so
// that a counted answer is never lost.

import { getErrorMessage, InputError } from "../engine/errors.js";
import type { Choice, LabInfo, PackedView, Plot, Settings, Snapshot, Source } from "../engine/types.js";
import { checkRecordSize } from "../engine/validation.js";
import { decodeText } from "../io/utf8.js";
import type { EngineUpdate, ImportRequest, SettingsChange, WorkerRequest } from "../worker/protocol.js";
import { downloadFile } from "./downloads.js";
import { EngineClient } from "./engine-client.js";
import type { SavedExperiment } from "./experiment-store.js";
import { addNavigationListener, isNewPageLoad } from "./navigation.js";
import { dismissNotification, showNotification } from "./notifications.js";
import { fetchPackedStudy } from "./packed-study.js";
import { findIdentityPrompt, type IdentityPrompt, type ParticipantResult } from "./participants.js";
import { SessionPersistence } from "./session-persistence.js";
import { requestPersistentStorage } from "./storage-eviction.js";
import { assignVideos } from "./videos.js";

type MutatingRequest = Exclude<
  WorkerRequest,
  { op: "list" | "setPlayback" | "export" | "plots" | "data" | "loadPackage" }
>;

export interface SessionState {
  view: PackedView;
  snapshot: Snapshot;
  digest: string | undefined;
  /** Whether the clips differ from those of the previous state. */
  hasNewClips: boolean;
}

export class Session {
  labs: LabInfo[] = [];
  state: SessionState | undefined;
  /** The prompt that must be answered before the open experiment is saved or continued. */
  identityPrompt: IdentityPrompt | undefined;
  onChange: (state: SessionState) => void = () => {};
  onOpen: (snapshot: Snapshot) => void = () => {};
  onWaiting: (isWaiting: boolean) => void = () => {};

  private readonly persistence = new SessionPersistence();
  private readonly engine = new EngineClient(
    (update) => this.handleUpdate(update),
    (reason) =>
      showNotification(
        "engine",
        `The engine stopped. ${reason.replace(/\.?$/, ".")} Reload the page to continue; no counted answer is lost.`,
      ),
  );
  private pendingRequestCount = 0;
  /** Defined while a slider's request is in flight. Holds the values that arrived since it was sent. */
  private queuedSliderValues: Settings | undefined;

  get experimentId(): number | undefined {
    return this.persistence.experiment?.id;
  }

  async start(): Promise<void> {
    await this.engine.request({ op: "list" }, (labs) => {
      this.labs = labs;
    });
    const packedStudy = await fetchPackedStudy();
    if (packedStudy) {
      await this.engine.request({ op: "loadPackage", contents: packedStudy }, ({ videos }) =>
        assignVideos(videos),
      );
      if (location.hash === "") history.replaceState(null, "", packedStudy.link);
    }
    await this.openFromUrl(isNewPageLoad());
    addNavigationListener((isNewNavigation) => {
      if (isNewNavigation) scrollTo(0, 0);
      this.openFromUrl(isNewNavigation);
    });
  }

  /**
   * Returns whether `source` was opened. On failure, shows the error and changes nothing. `isExternal` is
   * true for a link or a file.
   */
  async open(
    source: Source,
    experiment?: SavedExperiment,
    shouldPushHistory = true,
    isExternal = false,
  ): Promise<boolean> {
    return (
      (await this.switchExperiment(
        { op: "open", source, ignoreCheckpoint: false },
        experiment,
        shouldPushHistory,
        isExternal,
      )) === undefined
    );
  }

  /** Continues the answers that `identityPrompt` asked about. */
  confirmIdentity(): Promise<boolean> {
    const experiment = this.identityPrompt?.kind === "answers" ? this.identityPrompt.experiment : undefined;
    return this.open({ file: (this.state as SessionState).snapshot.file }, experiment, false);
  }

  listResults(): Promise<ParticipantResult[]> {
    return this.persistence.listResults();
  }

  /** Applies `change` after any pending change or answer. Returns whether it succeeded. */
  async changeSettings(change: SettingsChange): Promise<boolean> {
    return (await this.switchExperiment({ op: "changeSettings", change }, undefined, true)) === undefined;
  }

  /** Changes a setting from a slider. Values that arrive while a request is in flight are coalesced. */
  async changeSliderValue(name: string, value: string): Promise<void> {
    const isIdle = this.queuedSliderValues === undefined;
    this.queuedSliderValues = { ...this.queuedSliderValues, [name]: value };
    if (!isIdle) return;
    while (Object.keys(this.queuedSliderValues).length > 0) {
      const settings = this.queuedSliderValues;
      this.queuedSliderValues = {};
      await this.switchExperiment({ op: "changeSettings", change: { settings } }, undefined, false);
    }
    this.queuedSliderValues = undefined;
  }

  /** Restarts with the same settings, with no events and no checkpoint. */
  restart({ lab, settings }: Snapshot, shouldPushHistory: boolean): Promise<unknown> {
    return this.switchExperiment(
      { op: "open", source: { lab, settings }, ignoreCheckpoint: true },
      undefined,
      shouldPushHistory,
    );
  }

  /** Opens Fit on `file`. The worker parses the table, which is never saved or put in the link. */
  openTable(file: File): Promise<unknown> {
    const settings = this.state?.snapshot.lab === "fit" ? this.state.snapshot.settings : {};
    return this.switchExperiment({ op: "openTable", file, settings }, undefined, true);
  }

  /** Imports a study's files into the open lab, which keeps its answers. Returns the error, if any. */
  importFiles(importRequest: ImportRequest): Promise<unknown> {
    const { lab, file } = (this.state as SessionState).snapshot;
    return this.switchExperiment(
      { op: "importFiles", importRequest, source: { file }, lab },
      this.persistence.experiment,
      true,
    );
  }

  sendCommand(name: string, value: string): void {
    this.sendUserAction({ op: "sendCommand", name, value });
  }

  /** Returns undefined on success. Otherwise shows the error, and returns it. */
  private async switchExperiment(
    request: MutatingRequest,
    experiment: SavedExperiment | undefined,
    shouldPushHistory: boolean,
    isExternal = false,
  ): Promise<unknown> {
    try {
      await this.sendMutation(request, async ({ view, snapshot, importResult }) => {
        if (!snapshot) return;
        const mayPrompt = isExternal && ["study", "label"].includes(snapshot.lab);
        this.identityPrompt = mayPrompt ? findIdentityPrompt(snapshot, await this.listResults()) : undefined;
        await this.persistence.switchExperiment(
          snapshot,
          experiment?.lab === snapshot.lab && (!importResult || experiment.link === snapshot.link)
            ? experiment
            : undefined,
          shouldPushHistory,
          this.identityPrompt !== undefined,
        );
        if (this.state) dismissNotification("input");
        dismissNotification("resume");
        if (importResult) assignVideos(importResult.videos);
        if (importResult && snapshot.lab === "pool") requestPersistentStorage();
        if (importResult?.warning) showNotification("input", importResult.warning);
        this.onOpen(snapshot);
        this.setState(view, snapshot, undefined, true);
      });
      return undefined;
    } catch (error) {
      showNotification("input", getErrorMessage(error));
      return error;
    }
  }

  async importRecord(file: File): Promise<void> {
    try {
      checkRecordSize(file.size);
      await this.open({ file: decodeText(file.name, await file.arrayBuffer()) }, undefined, true, true);
    } catch (error) {
      showNotification("input", getErrorMessage(error));
    }
  }

  answer(choice: Choice, milliseconds: number): void {
    const questionId = this.state?.view.question ?? null;
    if (questionId === null || this.pendingRequestCount > 0) return;
    dismissNotification("resume");
    this.sendUserAction({ op: "answer", question: questionId, choice, milliseconds });
  }

  undo(): void {
    this.sendUserAction({ op: "undo" });
  }

  exportReward(): void {
    this.engine
      .request({ op: "export" }, ({ python }) =>
        downloadFile("reward.py", new Blob([python], { type: "text/x-python" })),
      )
      .catch((error) => showNotification("input", getErrorMessage(error)));
  }

  withPlot(index: number, onPlot: (plot: Plot) => void | Promise<void>): void {
    this.engine.request({ op: "plots" }, (plots) => plots[index] && onPlot(plots[index]));
  }

  exportData(part: string): void {
    this.engine
      .request({ op: "data", part }, (file) => downloadFile(`unfog-${part}`, file))
      .catch((error) => showNotification("input", getErrorMessage(error)));
  }

  setPlayback(isPaused: boolean, speed: number, shouldStep: boolean): void {
    this.engine.request({ op: "setPlayback", isPaused, speed, shouldStep });
  }

  private async openFromUrl(isNewNavigation: boolean): Promise<void> {
    const { source, experiment, isExternal, isDeleted } =
      await this.persistence.resolveNavigation(isNewNavigation);
    if (await this.open(source, experiment, false, isExternal)) {
      if (isDeleted)
        showNotification("input", "That experiment was deleted, so it starts again with no answers.");
    } else if (this.state) this.persistence.scheduleUrlUpdate();
    else await this.open({}, undefined, false);
  }

  /** Ignores InputError, which here means only that a repeated key press arrived too late to apply. */
  private sendUserAction(request: MutatingRequest): void {
    this.sendMutation(request, (update) => this.handleUpdate(update)).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  }

  private async sendMutation(
    request: MutatingRequest,
    onReply: (update: EngineUpdate) => Promise<void>,
  ): Promise<void> {
    this.onWaiting(++this.pendingRequestCount > 0);
    try {
      await this.engine.request(request, onReply);
    } finally {
      this.onWaiting(--this.pendingRequestCount > 0);
    }
  }

  private async handleUpdate({ view, snapshot, digest }: EngineUpdate): Promise<void> {
    const previousState = this.state as SessionState;
    if (snapshot && snapshot.link !== previousState.snapshot.link) await this.persistence.save(snapshot);
    const hasNewClips = view.can_answer && view.question !== previousState.view.question;
    this.setState(view, snapshot ?? previousState.snapshot, digest, hasNewClips);
  }

  private setState(
    view: PackedView,
    snapshot: Snapshot,
    digest: string | undefined,
    hasNewClips: boolean,
  ): void {
    this.state = { view, snapshot, digest, hasNewClips };
    this.onChange(this.state);
  }
}
