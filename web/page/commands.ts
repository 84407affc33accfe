// The output of the UI module: commands, and the nodes from which the DOM overlay creates elements.

export interface Command {
  action: string;
  subject: string;
  value: string;
}

/** Matches `OverlayNode` in src/ui. */
export interface OverlayNode {
  role: "button" | "input" | "slider" | "surface" | "heading" | "img" | "text" | "name" | "video";
  name: string;
  box: { x: number; y: number; width: number; height: number };
  command: Command;
  enabled: boolean;
  selected: boolean;
  key: string;
  /** For a surface: left, bottom, right, top. For a slider: minimum, maximum, step. */
  extent: [number, number, number, number];
}

export interface OverlayItem {
  node: OverlayNode;
  element: HTMLElement;
}

/**
 * Whether `command` answers a question about a pair of clips. The Imitation lab uses a lab command for that.
 */
export const isPairAnswer = ({ action, subject }: Command): boolean =>
  action === "answer" || (action === "nudge" && subject === "preferred");
