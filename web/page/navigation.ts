// Distinguishes a newly opened link from a reload, Back or Forward. `history.state` does not suffice: a
// browser may retain it when the tab's own URL is opened again, as when the next participant opens an
// invitation on a shared computer.

/** Whether this document was loaded by a link or by a typed URL. */
export function isNewPageLoad(): boolean {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return timing?.type === "navigate";
}

/** Calls `listener` whenever the user changes the fragment, or moves through this document's history. */
export function addNavigationListener(listener: (isNewNavigation: boolean) => void): void {
  let isTraversal = true;
  window.navigation?.addEventListener("navigate", ({ navigationType }) => {
    isTraversal = navigationType === "traverse";
  });
  addEventListener("popstate", ({ state }) => listener(state === null || !isTraversal));
}
