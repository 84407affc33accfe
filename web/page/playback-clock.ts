/** The playback time that all clips share, so that they loop in sync. */
export class PlaybackClock {
  speed = 1;
  isPaused = false;
  /** Negative while a paused clip shows its last frame. */
  private seconds = 0;
  private lastUpdateMs = performance.now();

  getSeconds(): number {
    const nowMs = performance.now();
    if (!this.isPaused)
      this.seconds = Math.max(0, this.seconds) + ((nowMs - this.lastUpdateMs) / 1000) * this.speed;
    this.lastUpdateMs = nowMs;
    return this.seconds;
  }

  restart(): void {
    this.getSeconds();
    this.seconds = this.isPaused ? -1 : 0;
  }

  setPaused(isPaused: boolean): void {
    this.getSeconds();
    this.isPaused = isPaused;
  }

  seek(seconds: number): void {
    this.setPaused(true);
    this.seconds = seconds;
  }

  step(): void {
    this.setPaused(true);
    this.seconds = Math.max(0, this.seconds + 0.2);
  }
}
