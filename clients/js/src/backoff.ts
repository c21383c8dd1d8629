const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/**
 * Waits before another try, or until `signal` aborts. The pause doubles with each failure, and is
 * spread at random so that a restarted server is not met by all of its clients at once.
 */
export function backOff(failures: number, signal?: AbortSignal): Promise<void> {
  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : (pauseMs * (1 + Math.random())) / 2);
    signal?.addEventListener("abort", done);
  });
}
