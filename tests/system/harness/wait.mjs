// Waiting for conditions. The limits are generous, as machines are noisy; no test times anything.
import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Polls `probe` until it gives something truthy, and returns that. A throw counts as "not yet". */
export async function until(what, probe, { limitMs = 60_000, everyMs = 25 } = {}) {
  const end = Date.now() + limitMs;
  let cause;
  for (;;) {
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > end) {
      throw new Error(`gave up waiting for ${what}${cause ? `: ${cause.message}` : ""}`, { cause });
    }
    await sleep(everyMs);
  }
}
