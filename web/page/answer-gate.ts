// Decides whether an answer counts. Buttons, keys and clicks on the canvas all pass through `isAccepted`.
import { type Command, isPairAnswer, type OverlayItem, type OverlayNode } from "./commands.js";
import { dismissNotification, showNotification } from "./notifications.js";
import { DOUBLE_TAP_MS } from "./repeat-guard.js";
import { getMediaState, MEDIA_STATE_EVENT, type MediaState } from "./videos.js";

/** The fraction of the pair's height, or of the viewport's if that is less, that must be on screen. */
const MIN_VISIBLE_FRACTION = 0.5;

const MEDIA_MESSAGES: Partial<Record<MediaState, string>> = {
  failed: "A video of this pair cannot be played, so Skip is the only answer.",
  unreachable: "A video of this pair is still loading. Check your connection and wait, or skip the pair.",
};
const CONTEXT_LOST_MESSAGE =
  "The browser has stopped drawing this page, so it takes no answers. Reload if the picture does not return; no counted answer is lost.";

interface Pair {
  /** Changes with the pair in labs that have no question ids. */
  key: string;
  /** Document coordinates. */
  top: number;
  bottom: number;
  players: HTMLElement[];
}

/**
 * While an answer button is enabled, the first two scenes are the pair. A video's node follows its scene's.
 */
function findPair(items: OverlayItem[]): Pair | undefined {
  const buttons = items.filter(({ node }) => node.enabled && isPairAnswer(node.command));
  const scenes = items.filter(({ node }) => node.role === "img").slice(0, 2);
  if (buttons.length === 0 || scenes.length === 0) return undefined;
  const boxes: OverlayNode["box"][] = scenes.map(({ node }) => node.box);
  return {
    key: buttons.map(({ node }) => node.command.value).join(),
    top: Math.min(...boxes.map(({ y }) => y)),
    bottom: Math.max(...boxes.map(({ y, height }) => y + height)),
    players: scenes.flatMap((scene) => {
      const next = items[items.indexOf(scene) + 1];
      return next?.node.role === "video" ? [next.element] : [];
    }),
  };
}

function isInViewport({ top, bottom }: Pair): boolean {
  const visibleHeight = Math.min(bottom, scrollY + innerHeight) - Math.max(top, scrollY);
  return visibleHeight >= MIN_VISIBLE_FRACTION * Math.min(bottom - top, innerHeight);
}

const isDialogOpen = (): boolean => document.querySelector("dialog[open]") !== null;

export class AnswerGate {
  /** Called when `isDisabled` may have changed, or a new frame must be painted. */
  onChange: () => void = () => {};

  private pair: Pair | undefined;
  private mediaState: MediaState = "ready";
  private isContextLost = false;
  private isEngineBusy = false;
  /** Runs from the first frame painted with the pair's media ready. */
  private displayTimer: ReturnType<typeof setTimeout> | undefined;
  private hasDisplayTimeElapsed = false;
  private visibleSince: number | undefined;

  constructor() {
    addEventListener(MEDIA_STATE_EVENT, () => this.updateMediaState());
    // Unlike the `close` event, an observer runs before any later input event.
    const observer = new MutationObserver(() => isDialogOpen() || this.restart());
    for (const dialog of document.querySelectorAll("dialog"))
      observer.observe(dialog, { attributeFilter: ["open"] });
  }

  /** Closes the gate until the pair has been painted again and displayed for `DOUBLE_TAP_MS`. */
  restart(): void {
    clearTimeout(this.displayTimer);
    this.displayTimer = undefined;
    this.hasDisplayTimeElapsed = false;
    this.visibleSince = undefined;
    this.onChange();
  }

  setLayout(items: OverlayItem[]): void {
    const previousKey = this.pair?.key;
    this.pair = findPair(items);
    if (this.pair?.key !== previousKey) this.restart();
    this.updateMediaState();
  }

  setContextLost(isLost: boolean): void {
    this.isContextLost = isLost;
    if (isLost) showNotification("context", CONTEXT_LOST_MESSAGE);
    else dismissNotification("context");
    this.restart();
  }

  setEngineBusy(isBusy: boolean): void {
    this.isEngineBusy = isBusy;
    this.onChange();
  }

  recordPaint(): void {
    if (!this.pair || this.isContextLost || this.mediaState === "loading") return;
    if (isInViewport(this.pair)) this.visibleSince ??= performance.now();
    this.displayTimer ??= setTimeout(() => {
      this.hasDisplayTimeElapsed = true;
      this.onChange();
    }, DOUBLE_TAP_MS);
  }

  /** Scroll position never disables a button, since screen readers scroll to a button and click it at once. */
  isDisabled(command: Command): boolean {
    if (!isPairAnswer(command)) return false;
    if (this.isEngineBusy || !this.hasDisplayTimeElapsed) return true;
    return this.mediaState !== "ready" && command.subject !== "skip";
  }

  isAccepted(command: Command): boolean {
    return !isPairAnswer(command) || !(this.isDisabled(command) || isDialogOpen());
  }

  /** Scrolls an off-screen pair into view, and returns whether it did. */
  revealPair(): boolean {
    if (!this.pair || isInViewport(this.pair)) return false;
    scrollTo(0, (this.pair.top + this.pair.bottom - innerHeight) / 2);
    this.restart();
    return true;
  }

  getVisibleMilliseconds(): number {
    return this.visibleSince === undefined ? 0 : performance.now() - this.visibleSince;
  }

  private updateMediaState(): void {
    const states = this.pair?.players.map(getMediaState) ?? [];
    const state =
      (["failed", "unreachable", "loading"] as const).find((candidate) => states.includes(candidate)) ??
      "ready";
    if (state === this.mediaState) return;
    this.mediaState = state;
    const message = MEDIA_MESSAGES[state];
    if (message) showNotification("media", message);
    else dismissNotification("media");
    this.restart();
  }
}
