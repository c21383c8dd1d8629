import { onOnline } from "./online.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/**
 * Waits before another try, or until one of `signals` aborts or the browser is online again. The
 * pause doubles with each failure, and is spread at random so that a restarted server is not met by
 * all of its clients at once.
 */
export function backOff(failures: number, ...signals: (AbortSignal | undefined)[]): Promise<void> {
  const longestMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  const pauseMs = (longestMs * (1 + Math.random())) / 2;
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      stopListening();
      for (const signal of signals) signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signals.some((signal) => signal?.aborted) ? 0 : pauseMs);
    const stopListening = onOnline(done);
    for (const signal of signals) signal?.addEventListener("abort", done);
  });
}
