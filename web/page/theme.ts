// The light or dark theme: the system preference, unless the user has selected one.

const STORAGE_KEY = "unfog-theme";
export const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

let selectedTheme: string | null = null;
try {
  selectedTheme = localStorage.getItem(STORAGE_KEY);
} catch {
  // Storage is blocked, so the selection lasts only until the page unloads.
}

export const isDarkTheme = (): boolean =>
  selectedTheme === null ? darkSchemeQuery.matches : selectedTheme === "dark";

export function applyTheme(): void {
  document.documentElement.dataset.theme = isDarkTheme() ? "dark" : "light";
}

export function toggleTheme(): void {
  selectedTheme = isDarkTheme() ? "light" : "dark";
  try {
    localStorage.setItem(STORAGE_KEY, selectedTheme);
  } catch {
    // As above.
  }
}

/** Returns the current value of each colour in theme.css, as 0xRRGGBB. */
export function getPalette(): Record<string, number> {
  const style = getComputedStyle(document.documentElement);
  const rules = [...document.styleSheets]
    .filter((sheet) => sheet.href?.startsWith(location.origin))
    .flatMap((sheet) => [...sheet.cssRules]);
  const rootRule = rules.find(
    (rule) => rule instanceof CSSStyleRule && rule.selectorText === ":root",
  ) as CSSStyleRule;
  const names = [...rootRule.style].filter((name) =>
    /^#[\da-f]{6}$/.test(style.getPropertyValue(name).trim()),
  );
  return Object.fromEntries(
    names.map((name) => [name.slice(2), Number.parseInt(style.getPropertyValue(name).trim().slice(1), 16)]),
  );
}
