// Continuous input: a button that is held down, and a pointer that is dragged over a scene.

/**
 * Calls `onChange` when `element` is pressed or released by a pointer, by `key`, or by Space or Enter.
 * Returns a function that removes the window's listeners.
 */
export function addHoldListener(
  element: HTMLElement,
  key: string,
  onChange: (isDown: boolean) => void,
): () => void {
  let isHeld = false;
  const setHeld = (isDown: boolean): void => {
    if (isDown !== isHeld) onChange(isDown);
    isHeld = isDown;
  };
  const handleKeyEvent = (event: KeyboardEvent): void => {
    const isActivationKey = event.target === element && [" ", "Enter"].includes(event.key);
    if (event.target instanceof HTMLInputElement || (event.key !== key && !isActivationKey)) return;
    event.preventDefault();
    setHeld(event.type === "keydown");
  };
  element.style.touchAction = "none";
  element.oncontextmenu = (event) => event.preventDefault();
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    setHeld(true);
  };
  element.onlostpointercapture = () => setHeld(false);
  const listeners = new AbortController();
  addEventListener("keydown", handleKeyEvent, listeners);
  addEventListener("keyup", handleKeyEvent, listeners);
  addEventListener("blur", () => setHeld(false), listeners);
  return () => listeners.abort();
}

type PointerPosition = Pick<PointerEvent, "offsetX" | "offsetY">;

/**
 * Calls `onPoint` for evenly spaced points along a drag, as fractions of the width and the height. If
 * `touch-action` allows scrolling, a touch emits no point until it ends or moves horizontally.
 */
export function addDragListener(
  element: HTMLElement,
  onPoint: (xFraction: number, yFraction: number) => void,
): void {
  const spacingPixels = 12;
  let lastPoint: [number, number] | undefined;
  let pendingStart: PointerPosition | undefined;
  const emitPointsTo = ({ offsetX, offsetY }: PointerPosition): void => {
    const [x, y] = lastPoint ?? [offsetX, offsetY];
    const pointCount = lastPoint ? Math.floor(Math.hypot(offsetX - x, offsetY - y) / spacingPixels) : 1;
    for (let point = 1; point <= pointCount; point++) {
      lastPoint = [x + ((offsetX - x) * point) / pointCount, y + ((offsetY - y) * point) / pointCount];
      onPoint(lastPoint[0] / element.clientWidth, lastPoint[1] / element.clientHeight);
    }
  };
  const startDrag = (): void => {
    if (pendingStart) emitPointsTo(pendingStart);
    pendingStart = undefined;
  };
  element.onpointerdown = ({ pointerId, pointerType, offsetX, offsetY }) => {
    element.setPointerCapture(pointerId);
    lastPoint = undefined;
    pendingStart = { offsetX, offsetY };
    if (pointerType === "mouse" || getComputedStyle(element).touchAction === "none") startDrag();
  };
  element.onpointermove = (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    if (pendingStart) {
      const horizontalDistance = Math.abs(event.offsetX - pendingStart.offsetX);
      if (horizontalDistance < Math.max(spacingPixels, Math.abs(event.offsetY - pendingStart.offsetY)))
        return;
      startDrag();
    }
    emitPointsTo(event);
  };
  element.onpointerup = startDrag;
  element.onpointercancel = () => {
    pendingStart = undefined;
  };
}
