// Describes IndexedDB failures, for the page and the worker.

export function describeStorageError(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull ? "This browser's storage is full" : "This browser's storage is blocked or unavailable";
}
