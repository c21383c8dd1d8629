import { useLayoutEffect, useState } from "preact/hooks";

/** A timer that is set for weeks ahead would overflow, and fire at once. */
const LONGEST_WAIT_MS = 3_600_000;

/** Whether `now` has yet to reach `endMs`. The component is drawn again when it does. */
export function useIsBefore(endMs: number, now = () => performance.now()): boolean {
  const [, redraw] = useState({});
  const isBefore = now() < endMs;
  useLayoutEffect(() => {
    if (!isBefore) return;
    const timer = setTimeout(() => redraw({}), Math.min(endMs - now(), LONGEST_WAIT_MS));
    return () => clearTimeout(timer);
  });
  return isBefore;
}
