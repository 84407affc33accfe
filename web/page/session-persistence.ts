// Persists the open experiment in the tab's history entry and in IndexedDB.
import type { Settings, Snapshot, Source } from "../engine/types.js";
import { describeStorageError } from "../io/storage-error.js";
import {
  findExperimentId,
  getExperiment,
  isExperimentDeleted,
  listExperiments,
  type SavedExperiment,
  saveExperiment,
  type UnsavedExperiment,
} from "./experiment-store.js";
import { dismissNotification, showNotification } from "./notifications.js";
import { isParticipant, type ParticipantResult } from "./participants.js";
import { requestPersistentStorage } from "./storage-eviction.js";

/**
 * Safari throws after 100 URL updates in 10 s, so updates beyond `burstCount` are `intervalMs` apart. Earlier
 * updates are not delayed, because an update during a reload makes Chromium drop `history.state`.
 */
const URL_THROTTLE = { intervalMs: 200, burstCount: 40 };

/** The value of `history.state`. Version 1 wrote only the first three fields. */
interface HistoryState {
  id: number | undefined;
  writer: number;
  revision: number;
  /** A participant's link, with the name and the answers that the URL omits. */
  link?: string | undefined;
  /** Whether the user has yet to confirm who is answering. */
  isUnconfirmed?: boolean;
  /** The saved experiment that already had this link, so that this tab saved no copy. */
  duplicateId?: number | undefined;
  /** The source to open if the saved experiment has been deleted. */
  emptySource?: { lab: string; settings: Settings };
}

export interface NavigationTarget {
  source: Source;
  /** The saved experiment that it continues, if this tab was saving to one. */
  experiment?: SavedExperiment;
  /** False for a reload, Back or Forward. */
  isExternal: boolean;
  isDeleted?: boolean;
}

/** A participant's URL may be forwarded, so it contains no name and no answers. */
const getUrlFragment = (snapshot: Snapshot): string =>
  isParticipant(snapshot) ? snapshot.invitation : snapshot.link;

export class SessionPersistence {
  /** The saved experiment to which changes are written. */
  experiment: SavedExperiment | undefined;
  private snapshot: Snapshot | undefined;
  private isUnconfirmed = false;
  private duplicateId: number | undefined;
  /** The results that could not be written to IndexedDB, by participant id. */
  private readonly unsavedResults = new Map<string, UnsavedExperiment>();
  private readonly writer = Math.random();
  private revision = 0;
  private throttleTimer: ReturnType<typeof setTimeout> | undefined;
  /** The time at which the URL updates so far would have ended if all had been throttled. */
  private throttleDeadlineMs = 0;

  /**
   * Resolves the URL and `history.state`. If `isNewNavigation`, a participant's state is ignored, since it
   * may be another person's.
   */
  async resolveNavigation(isNewNavigation: boolean): Promise<NavigationTarget> {
    clearTimeout(this.throttleTimer);
    const historyState: HistoryState | null = isNewNavigation && history.state?.link ? null : history.state;
    const link = historyState?.link ?? location.hash;
    const savedId = historyState?.id ?? historyState?.duplicateId;
    if (savedId !== undefined && (await isExperimentDeleted(savedId).catch(() => false)))
      return { source: historyState?.emptySource ?? {}, isExternal: false, isDeleted: true };
    const experiment =
      historyState?.id === undefined
        ? undefined
        : await getExperiment(historyState.id).catch(() => undefined);
    // The URL can be one answer behind the saved experiment.
    const isAheadOfUrl =
      experiment && experiment.writer === historyState?.writer && experiment.revision > historyState.revision;
    if (experiment && (isAheadOfUrl || experiment.link === link))
      return { source: { file: experiment.file }, experiment, isExternal: false };
    return { source: link ? { link } : {}, isExternal: !historyState || Boolean(historyState.isUnconfirmed) };
  }

  /**
   * Switches to another experiment. With `shouldPushHistory`, Back returns to the previous one. An
   * unconfirmed experiment is not saved.
   */
  async switchExperiment(
    snapshot: Snapshot,
    experiment: SavedExperiment | undefined,
    shouldPushHistory: boolean,
    isUnconfirmed = false,
  ): Promise<void> {
    // An unconfirmed invitation has no answers, so its history entry is replaced.
    const isDisposable = this.isUnconfirmed && this.snapshot?.events === 0;
    if (shouldPushHistory && !isDisposable && snapshot.link !== this.snapshot?.link) {
      this.updateUrl();
      history.pushState(null, "", getUrlFragment(snapshot));
    }
    this.experiment = experiment;
    this.isUnconfirmed = isUnconfirmed;
    if (!experiment && !isUnconfirmed) return this.save(snapshot);
    this.snapshot = snapshot;
    this.duplicateId = undefined;
    this.scheduleUrlUpdate();
  }

  async save(snapshot: Snapshot): Promise<void> {
    this.snapshot = snapshot;
    this.duplicateId = undefined;
    this.revision++;
    if (this.experiment || snapshot.events > 0) {
      const unsaved = { ...snapshot, updated: Date.now(), writer: this.writer, revision: this.revision };
      try {
        this.experiment = await saveExperiment(unsaved, this.experiment);
        if (!this.experiment) this.duplicateId = await findExperimentId(snapshot.link);
        this.unsavedResults.delete(snapshot.participant);
        requestPersistentStorage();
        dismissNotification("storage");
      } catch (error) {
        if (isParticipant(snapshot)) this.unsavedResults.set(snapshot.participant, unsaved);
        const advice = isParticipant(snapshot)
          ? "this tab. Get your result before you close it."
          : "the address bar. Use Share to keep them.";
        showNotification(
          "storage",
          `${describeStorageError(error)}, so new answers are kept only in ${advice}`,
        );
        this.updateUrl();
      }
    }
    this.scheduleUrlUpdate();
  }

  /** Newest first. */
  async listResults(): Promise<ParticipantResult[]> {
    const experiments = await listExperiments().catch(() => []);
    return [...this.unsavedResults.values(), ...experiments].sort((a, b) => b.updated - a.updated);
  }

  scheduleUrlUpdate(): void {
    clearTimeout(this.throttleTimer);
    const delayMs =
      this.throttleDeadlineMs - URL_THROTTLE.burstCount * URL_THROTTLE.intervalMs - performance.now();
    if (delayMs > 0) this.throttleTimer = setTimeout(() => this.updateUrl(), delayMs);
    else this.updateUrl();
  }

  private updateUrl(): void {
    clearTimeout(this.throttleTimer);
    this.throttleDeadlineMs = Math.max(this.throttleDeadlineMs, performance.now()) + URL_THROTTLE.intervalMs;
    if (!this.snapshot) return;
    const { lab, settings, link } = this.snapshot;
    const historyState: HistoryState = {
      id: this.experiment?.id,
      writer: this.writer,
      revision: this.revision,
      link: isParticipant(this.snapshot) ? link : undefined,
      isUnconfirmed: this.isUnconfirmed,
      duplicateId: this.duplicateId,
      emptySource: { lab, settings },
    };
    history.replaceState(historyState, "", getUrlFragment(this.snapshot));
  }
}
