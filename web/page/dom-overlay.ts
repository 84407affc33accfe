// Positions HTML elements over the canvas's widgets, for screen readers, keyboards, pointers and tests.
import type { AnswerGate } from "./answer-gate.js";
import { type Command, isPairAnswer, type OverlayItem, type OverlayNode } from "./commands.js";
import { createElement } from "./dom.js";
import { addDragListener, addHoldListener } from "./gestures.js";
import { DOUBLE_TAP_MS, needsCooldown } from "./repeat-guard.js";
import { getVideoGeneration, mountPlayer } from "./videos.js";

const TAG_BY_ROLE = {
  button: "button",
  input: "input",
  slider: "input",
  surface: "div",
  heading: "h2",
  img: "div",
  text: "p",
  name: "span",
  video: "figure",
} as const;

export class DomOverlay {
  private itemsById = new Map<string, OverlayItem>();
  private readonly cleanups = new WeakMap<HTMLElement, () => void>();
  /** Whether a button that `needsCooldown` was clicked within the last `DOUBLE_TAP_MS`. */
  private isCoolingDown = false;
  /**
   * A button loses the focus when it is disabled or removed. The focus returns to the button with this id.
   */
  private refocusId: string | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly onCommand: (command: Command) => void,
    private readonly gate: AnswerGate,
  ) {
    addEventListener("keydown", (event) => this.handleShortcut(event));
  }

  update(nodes: OverlayNode[]): void {
    const previousItems = this.itemsById;
    const countsByKey = new Map<string, number>();
    this.itemsById = new Map();
    for (const node of nodes) {
      const key = getElementKey(node);
      countsByKey.set(key, (countsByKey.get(key) ?? 0) + 1);
      const id = `${key},${countsByKey.get(key)}`;
      const previous = previousItems.get(id);
      previousItems.delete(id);
      const element = previous?.element ?? this.createNodeElement(id, node);
      this.itemsById.set(id, { node, element });
      if (JSON.stringify(node) !== JSON.stringify(previous?.node))
        updateElement(element, node, previous?.node);
    }
    for (const [id, { node, element }] of previousItems) {
      // A changed setting reopens the lab, which has no controls until it is ready.
      if (node.command.action === "set" && document.activeElement === element) this.refocusId = id;
      this.cleanups.get(element)?.();
      element.remove();
    }
    // Moving an element blurs it, so the other elements are moved around the focused one.
    const elements = [...this.itemsById.values()].map(({ element }) => element);
    if (elements.some((element, index) => this.root.children[index] !== element)) {
      const focusedIndex = elements.indexOf(document.activeElement as HTMLElement);
      elements[focusedIndex]?.before(...elements.slice(0, focusedIndex));
      this.root.append(...elements.slice(focusedIndex + 1));
    }
    this.gate.setLayout([...this.itemsById.values()]);
    this.updateDisabled();
  }

  /** Replaces the players of an earlier clip set, whose nodes may equal those of the current one. */
  refreshVideos(): void {
    this.update([...this.itemsById.values()].map(({ node }) => node));
  }

  findImage(subject: string): HTMLElement | undefined {
    return [...this.itemsById.values()].find(
      ({ node }) => node.role === "img" && node.command.subject === subject,
    )?.element;
  }

  private createNodeElement(id: string, initialNode: OverlayNode): HTMLElement {
    const { role } = initialNode;
    const element = createElement(
      TAG_BY_ROLE[role],
      TAG_BY_ROLE[role] === "div" ? { role: "img", className: role } : {},
    );
    const getNode = (): OverlayNode => this.itemsById.get(id)?.node ?? initialNode;
    const sendCommand = (value = getNode().command.value): void =>
      this.onCommand({ ...getNode().command, value });
    if (element instanceof HTMLInputElement && role === "slider") {
      element.type = "range";
      element.oninput = () => sendCommand(element.value);
      if (initialNode.command.action === "scrub") element.onpointerup = () => element.blur(); // so that arrow keys answer again
    } else if (element instanceof HTMLInputElement) {
      element.onchange = () => sendCommand(element.value.trim());
    } else if (role === "video") {
      this.cleanups.set(element, mountPlayer(element, initialNode.command.value));
    } else if (role === "surface") {
      addDragListener(element, (xFraction, yFraction) => {
        const [left, bottom, right, top] = getNode().extent;
        sendCommand(`${left + xFraction * (right - left)},${top + yFraction * (bottom - top)}`);
      });
    } else if (initialNode.command.action === "hold") {
      this.cleanups.set(
        element,
        addHoldListener(element, initialNode.key, (yFraction) => sendCommand(yFraction ? "down" : "up")),
      );
    } else if (element instanceof HTMLButtonElement) {
      // The second click of a double click would answer or remove an item that has not been displayed.
      const isGuarded = isPairAnswer(initialNode.command) || needsCooldown(initialNode.command);
      element.onclick = (event) => {
        if (isGuarded && event.detail > 1 && event.pointerType === "mouse") return;
        if (needsCooldown(initialNode.command)) this.startCooldown();
        sendCommand();
      };
      element.onkeydown = (event) => {
        const isActivation = ["Enter", " "].includes(event.key) && !event.repeat;
        if (isActivation && isPairAnswer(initialNode.command) && this.gate.revealPair())
          event.preventDefault();
      };
    }
    return element;
  }

  private startCooldown(): void {
    this.isCoolingDown = true;
    this.updateDisabled();
    setTimeout(() => {
      this.isCoolingDown = false;
      this.updateDisabled();
    }, DOUBLE_TAP_MS);
  }

  updateDisabled(): void {
    for (const [id, { node, element }] of this.itemsById) {
      if (!(element instanceof HTMLButtonElement)) continue;
      const isGated = node.enabled && this.gate.isDisabled(node.command);
      const disabled = !node.enabled || isGated || (this.isCoolingDown && needsCooldown(node.command));
      element.classList.toggle("gated", isGated);
      if (disabled && document.activeElement === element) this.refocusId = id;
      element.disabled = disabled;
      if (!disabled && this.refocusId === id) {
        if (document.activeElement === document.body) element.focus({ preventScroll: true });
        this.refocusId = undefined;
      }
    }
  }

  private handleShortcut(event: KeyboardEvent): void {
    const { target } = event;
    // While the focused button is disabled, Space would scroll the page.
    if (event.key === " " && target === document.body && this.itemsById.has(this.refocusId ?? ""))
      event.preventDefault();
    const isEditing =
      target instanceof HTMLInputElement && (target.type !== "range" || event.key.startsWith("Arrow"));
    const isKeyboardCaptured = isEditing || document.querySelector("dialog[open]");
    const isUndoKey = event.key === "z" && !event.altKey;
    if (
      isKeyboardCaptured ||
      event.repeat ||
      (!isUndoKey && (event.ctrlKey || event.metaKey || event.altKey))
    )
      return;
    const match = [...this.itemsById.values()].find(
      ({ node }) => node.key.toLowerCase() === event.key.toLowerCase(),
    );
    if (!match?.node.key) return;
    event.preventDefault();
    const { command, enabled } = match.node;
    if (!enabled || command.action === "hold" || (isPairAnswer(command) && this.gate.revealPair())) return;
    this.onCommand(command); // a shortcut has no cooldown: two presses of Z undo two answers
  }
}

/** A control keeps its element, and so the focus, when its label or its value changes. */
function getElementKey({ role, name, command }: OverlayNode): string {
  // A column's toggle changes its whole command at each press.
  if (role === "button" && command.action === "set") return [role, command.action, name].join();
  const hasChangingValue =
    TAG_BY_ROLE[role] === "input" || isPairAnswer(command) || command.subject === "answers";
  const generation = role === "video" ? getVideoGeneration() : "";
  return [role, command.action, command.subject, hasChangingValue ? "" : command.value, generation].join();
}

function updateElement(element: HTMLElement, node: OverlayNode, previous: OverlayNode | undefined): void {
  const { x, y, width, height } = node.box;
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  if (["input", "div", "figure"].includes(TAG_BY_ROLE[node.role])) element.ariaLabel = node.name;
  else if (node.name !== previous?.name) element.textContent = node.name;
  if (node.role === "name") Object.assign(element, { title: node.name, ariaHidden: "true" }); // screen readers read its whole row instead
  if (node.role === "slider") {
    const [min, max, step] = node.extent.map((value) => Number(value.toPrecision(6)));
    Object.assign(element, { min, max, step });
  }
  if (element instanceof HTMLInputElement && node.command.value !== previous?.command.value)
    element.value = node.command.value;
  element.ariaCurrent = node.selected ? "true" : null;
  element.ariaKeyShortcuts = node.key || null;
}
