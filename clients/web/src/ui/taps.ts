/**
 * Makes a tap apply only to what the player saw when it began. A reply can redraw the page faster
 * than a finger comes down again, so two rules are needed:
 *
 * - A control that acts takes no tap until it has been on screen, unchanged, for a moment.
 * - After a tap on a button, another on the same spot is ignored, whatever has moved there. A button
 *   that is meant to be tapped quickly says so with `data-repeats`.
 */
import { useEffect, useRef, useState } from "preact/hooks";

/** The usual limit of a double click. */
const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 24;

interface Tap {
  x: number;
  y: number;
  atMs: number;
}

let pressedMs = 0;
/** When the click that is being handled began. */
let beganMs = 0;
let last: Tap | undefined;

function onClick(event: MouseEvent): void {
  const { clientX: x, clientY: y, target } = event;
  // A click that a key or a screen reader made has no count, no spot and no press before it.
  const byPointer = event.detail > 0;
  beganMs = byPointer ? pressedMs : performance.now();
  if (!byPointer) return;
  if (
    last &&
    beganMs - last.atMs < DOUBLE_TAP_MS &&
    Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX
  ) {
    event.preventDefault();
    event.stopPropagation();
  } else if (target instanceof Element && target.closest("button:not([data-repeats])")) {
    last = { x, y, atMs: performance.now() };
  }
}

/** A key that is held down would press whichever button has the focus, again and again. */
function onKeyDown(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement)
    event.preventDefault();
}

addEventListener("pointerdown", (event) => (pressedMs = event.timeStamp), true);
addEventListener("click", onClick, true);
addEventListener("keydown", onKeyDown, true);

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
      redraw({});
      return true;
    },
  };
}
