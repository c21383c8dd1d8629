/**
 * Makes a tap apply only to what the player saw when it began. A reply can redraw the page faster
 * than a finger comes down again, so two rules are needed:
 *
 * - A control that acts takes no tap until it has been on screen, unchanged, for a moment.
 * - After a tap that acted, another on the same spot is ignored, whatever has moved there.
 */
import { useEffect, useRef, useState } from "preact/hooks";

/** The usual limit of a double click. */
const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 30;

interface Tap {
  x: number;
  y: number;
  atMs: number;
}

let pressedMs = 0;
/** When the click that is being handled began. */
let beganMs = 0;
let latest: Tap | undefined;
let acted: Tap | undefined;

function onClick(event: MouseEvent): void {
  // A click that a key or a screen reader made has no count, no spot and no press before it.
  const byPointer = event.detail > 0;
  const { clientX: x, clientY: y } = event;
  beganMs = byPointer ? pressedMs : performance.now();
  latest = byPointer ? { x, y, atMs: performance.now() } : undefined;
  if (!byPointer || !acted || beganMs - acted.atMs > DOUBLE_TAP_MS) return;
  if (Math.hypot(x - acted.x, y - acted.y) > SAME_SPOT_PX) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A key that is held down would press whichever button has the focus, again and again. */
function onKeyDown(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement)
    event.preventDefault();
}

addEventListener("pointerdown", (event) => (pressedMs = event.timeStamp), true);
addEventListener("click", onClick, true);
addEventListener("keydown", onKeyDown, true);

/** Notes that the click being handled has acted, so that its double is ignored. */
export function markActed(): void {
  acted = latest;
}

/** For a control that acts. `meaning` must change whenever a tap would do something else. */
export function useTap(meaning: string) {
  const [, redraw] = useState({});
  const shown = useRef<{ meaning: string; armedMs: number }>();
  if (shown.current?.meaning !== meaning)
    shown.current = { meaning, armedMs: performance.now() + DOUBLE_TAP_MS };
  const state = shown.current;
  const waitMs = state.armedMs - performance.now();
  useEffect(() => {
    if (waitMs <= 0) return;
    const timer = setTimeout(() => redraw({}), state.armedMs - performance.now());
    return () => clearTimeout(timer);
  });
  return {
    isArmed: waitMs <= 0,
    /** Says whether the click that is being handled counts. */
    accept(): boolean {
      if (beganMs < state.armedMs) return false;
      state.armedMs = performance.now() + DOUBLE_TAP_MS;
      markActed();
      redraw({});
      return true;
    },
  };
}
