/** The one place that makes a client. Everything else derives its own with `withToken`. */
import { createHapClient } from "@hap-hall/client";
import { capital } from "../ui/format";

/**
 * Calls are retried for this long, which outlasts a server's restart but not a player's patience.
 */
const RETRY_MS = 15_000;

export const server = createHapClient({ url: new URL(".", location.href).href, retryMs: RETRY_MS });

/** Returns an error's message as a sentence. */
export function errorText(error: unknown): string {
  const text = capital(error instanceof Error ? error.message : String(error));
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
