// Plays a researcher's videos. Local files are read in place, and are never copied or sent.

import { getErrorMessage } from "../engine/errors.js";
import type { VideoFile } from "../worker/protocol.js";
import { createElement } from "./dom.js";
import { fetchWithRetry } from "./fetch-retry.js";
import type { PlaybackClock } from "./playback-clock.js";

/** An "unreachable" video is still being retried, after `UNREACHABLE_FAILURE_COUNT` failed downloads. */
export type MediaState = "loading" | "unreachable" | "ready" | "failed";

/** Dispatched on `window` when a player's state changes. */
export const MEDIA_STATE_EVENT = "unfog-media-state";

const UNREACHABLE_FAILURE_COUNT = 5;

let videosByClip = new Map<string, VideoFile>();
let assignmentCount = 0;

export function assignVideos(pairs: [clip: string, video: VideoFile][]): void {
  videosByClip = new Map(pairs);
  assignmentCount++;
}

/** Changes at every `assignVideos`, so that no player outlives its clip set. */
export const getVideoGeneration = (): number => assignmentCount;

export const getMediaState = (figure: HTMLElement): MediaState => figure.dataset.state as MediaState;

/** Applies the clock's pause state and speed to every video element. */
export function syncVideoPlayback({ isPaused, speed }: PlaybackClock, shouldRewind: boolean): void {
  for (const video of document.querySelectorAll("video")) {
    if (shouldRewind) video.currentTime = 0;
    video.defaultPlaybackRate = speed; // applies when a source loads later
    video.playbackRate = speed;
    video.autoplay = !isPaused;
    if (isPaused) video.pause();
    else video.play().catch(() => {}); // the `error` event reports a video that cannot be decoded
  }
}

/**
 * Fills `figure` with the video of `clip`, and returns a function that releases it. A remote file is downloaded
 * whole first, because a media element reports a network error and a decoding error alike.
 */
export function mountPlayer(figure: HTMLElement, clip: string): () => void {
  const { name, source } = videosByClip.get(clip) ?? { name: clip, source: new Blob() };
  const autoplay = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const media = /\.gif$/i.test(name)
    ? createElement("img", { alt: "" })
    : createElement("video", {
        autoplay,
        muted: true,
        loop: true,
        playsInline: true,
        controls: true,
        preload: "auto",
      });
  const caption = createElement("figcaption", {});
  const lifetime = new AbortController();

  function setState(state: MediaState, message: string): void {
    if (lifetime.signal.aborted) return;
    figure.dataset.state = state;
    caption.textContent = message;
    if (state === "failed") media.remove();
    dispatchEvent(new Event(MEDIA_STATE_EVENT));
  }
  const reportDecodeError = (): void =>
    setState("failed", `This browser cannot play ${name}. Please skip this pair.`);
  const reportRetry = (failureCount: number): void =>
    setState(
      failureCount < UNREACHABLE_FAILURE_COUNT ? "loading" : "unreachable",
      "The connection dropped. Still loading the video…",
    );

  async function loadMedia(): Promise<void> {
    const blob =
      typeof source === "string" ? await fetchWithRetry(source, reportRetry, lifetime.signal) : source;
    if (!lifetime.signal.aborted) media.src = URL.createObjectURL(blob);
  }

  media.onerror = reportDecodeError;
  if (media instanceof HTMLVideoElement) {
    // With an unsupported video codec, a file that has sound loads with no error and no picture.
    media.onloadeddata = () => (media.videoWidth > 0 ? setState("ready", "") : reportDecodeError());
    // Safari on iOS decodes no frame until playback starts.
    media.onloadedmetadata = () =>
      media.readyState < media.HAVE_CURRENT_DATA &&
      setState("loading", "Loading the video… Press play if it does not start.");
  } else {
    media.onload = () => setState("ready", "");
  }
  figure.dataset.state = "loading";
  caption.textContent = "Loading the video…";
  figure.append(media, caption);
  loadMedia().catch((error) => setState("failed", `${getErrorMessage(error)}. Please skip this pair.`));
  return () => {
    lifetime.abort();
    URL.revokeObjectURL(media.src);
  };
}
