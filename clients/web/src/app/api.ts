/** The one place that makes a client. Everything else derives its own with `withToken`. */
import { createHapClient, HapError } from "@hap-hall/client";

/** A call is tried for this long before its caller hears that the server is away. */
const RETRY_MS = 8000;

/** The keys of refusals that only say "not now". */
const BUSY = /^(rate\.|service\.(full|overloaded)|socket\.too-many|worker\.queue-full)/;

export const server = createHapClient({ url: new URL(".", location.href).href, retryMs: RETRY_MS });

/** Whether the server is only away or busy, so that the same call may succeed later. */
export function mayPass(error: unknown): boolean {
  return error instanceof HapError && (error.transient || BUSY.test(error.key));
}

/** Repeats a call for as long as the server is away or busy. */
export async function persist<Reply>(call: () => Promise<Reply>): Promise<Reply> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!mayPass(error)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}
