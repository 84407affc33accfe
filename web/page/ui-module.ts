// Wraps the UI's Wasm module: passes it the view and the shell state, and paints frames on demand.
import boldUrl from "#fonts/bold.ttf?url";
import regularUrl from "#fonts/regular.ttf?url";
import createModule from "#wasm/ui.mjs";
import { callWithJson } from "../engine/json-call.js";
import type { PackedView } from "../engine/types.js";
import type { AnswerGate } from "./answer-gate.js";
import type { Command, OverlayNode } from "./commands.js";
import { getElement } from "./dom.js";
import { DomOverlay } from "./dom-overlay.js";
import type { PlaybackClock } from "./playback-clock.js";

/** Matches `ShellState` in src/ui. */
export interface ShellState {
  guide: string;
  destinations: { label: string; link: string; depth: number; current: boolean }[];
  settings: { name: string; label: string; help: string; value: string; choices: string[] }[];
  settings_open: boolean;
  menu_open: boolean;
  paused: boolean;
  dark: boolean;
  speed: number;
}

interface FrameInput {
  view?: PackedView;
  state?: ShellState;
  palette?: Record<string, number>;
  restore?: true;
}

interface FrameOutput {
  again: boolean;
  height: number;
  commands: Command[];
  mirror?: OverlayNode[];
}

export interface UiModule {
  overlay: DomOverlay;
  /** Updates the overlay immediately, even in a hidden tab, and the canvas at the next animation frame. */
  update(input: FrameInput): void;
  /** Copies the region of the canvas that is behind `element`. */
  captureImage(element: HTMLElement): OffscreenCanvas;
}

async function loadFont(url: string, weight: string): Promise<Uint8Array> {
  const bytes = await (await fetch(url)).arrayBuffer();
  document.fonts.add(new FontFace("Inter", bytes.slice(0), { weight }));
  return new Uint8Array(bytes);
}

export async function createUiModule(
  clock: PlaybackClock,
  gate: AnswerGate,
  onCommand: (command: Command) => void,
): Promise<UiModule> {
  const canvas = getElement<HTMLCanvasElement>("canvas");
  // SDL would cancel these events, which would disable scrolling. Taps still reach it as clicks.
  for (const type of ["touchstart", "touchmove", "touchend", "wheel"]) {
    canvas.addEventListener(type, (event) => event.stopImmediatePropagation(), { passive: true });
  }
  // The second click of a double click would answer a pair that has not been displayed.
  canvas.addEventListener("mousedown", (event) => event.detail > 1 && event.stopImmediatePropagation());
  const [module, ...fonts] = await Promise.all([
    createModule({ canvas }),
    loadFont(regularUrl, "400"),
    loadFont(boldUrl, "600"),
  ]);
  function copyToHeap(bytes: Uint8Array): number {
    const pointer = module._malloc(bytes.length);
    module.HEAPU8.set(bytes, pointer);
    return pointer;
  }
  for (const font of fonts) module._ui_add_font(copyToHeap(font), font.length);
  const overlay = new DomOverlay(getElement("overlay"), onCommand, gate);
  let isFrameRequested = false;
  let hasStarted = false;
  /** The state rarely changes and is slow to parse, so it is sent only when it differs from this. */
  let lastStateJson = "";

  function requestFrame(): void {
    if (!hasStarted || isFrameRequested) return;
    isFrameRequested = true;
    requestAnimationFrame(() => {
      isFrameRequested = false;
      runFrame({}, true);
    });
  }

  function runFrame({ view, state, ...otherInput }: FrameInput, shouldPaint: boolean): void {
    if (view) {
      const pointer = copyToHeap(view.bytes);
      module._ui_set_view(pointer, view.bytes.length);
      module._free(pointer);
    }
    const previousStateJson = lastStateJson;
    if (state) lastStateJson = JSON.stringify(state);
    const output = callWithJson<FrameOutput>(module, module._ui_frame, {
      ...otherInput,
      note: view?.note,
      state: lastStateJson === previousStateJson ? undefined : state,
      paint: shouldPaint,
      scroll: scrollY,
      clock: clock.getSeconds(),
    });
    getElement("overlay").style.height = `${output.height}px`;
    if (output.mirror) overlay.update(output.mirror);
    if (shouldPaint) gate.recordPaint();
    if (output.again || !shouldPaint) requestFrame();
    output.commands.forEach(onCommand);
  }

  function update(input: FrameInput): void {
    hasStarted = true;
    runFrame(input, false);
  }

  function captureImage(element: HTMLElement): OffscreenCanvas {
    element.scrollIntoView({ block: "nearest" });
    runFrame({}, true); // WebGL preserves the drawing buffer only until the task ends
    const scale = canvas.width / canvas.clientWidth;
    const { x, y, width, height } = element.getBoundingClientRect();
    const image = new OffscreenCanvas(width * scale, height * scale);
    image.getContext("2d")?.drawImage(canvas, -Math.round(x * scale), -Math.round(y * scale));
    return image;
  }

  for (const type of ["scroll", "resize", "mousemove", "mousedown", "mouseup", "mouseout"])
    addEventListener(type, requestFrame);
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // allows the browser to restore the context
    gate.setContextLost(true);
  });
  canvas.addEventListener("webglcontextrestored", () => {
    gate.setContextLost(false);
    update({ restore: true });
  });
  gate.onChange = () => {
    overlay.updateDisabled();
    requestFrame();
  };
  return { overlay, update, captureImage };
}
