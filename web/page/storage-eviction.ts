// Asks the browser not to evict this site's storage, and describes the outcome. docs/saved-work.md has the rules.

let hasRequested = false;

/** At most once per page load, since Firefox prompts the user. */
export function requestPersistentStorage(): void {
  if (hasRequested) return;
  hasRequested = true;
  navigator.storage?.persist?.().catch(() => {});
}

export async function describeEviction(): Promise<string> {
  const isPersistent = await navigator.storage?.persisted?.().catch(() => false);
  const lowSpace = isPersistent
    ? "This browser has agreed to keep saved work when the disk runs low."
    : "This browser may delete saved work when the disk runs low.";
  return `${lowSpace} Safari may delete it after seven days of browsing with no click or tap on this site. Clearing site data or closing a private window deletes it too. Export what you need to keep.`;
}
