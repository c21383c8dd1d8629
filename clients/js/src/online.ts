/**
 * When the network comes back, whatever was sent before may be waiting on a link that no longer
 * exists. It gets this much longer to be answered, and is then sent again.
 */
export const RECOVERY_GRACE_MS = 2000;

/** Calls `listener` when a browser finds its network again. Returns a function that ends that. */
export function onOnline(listener: () => void): () => void {
  globalThis.addEventListener?.("online", listener);
  return () => globalThis.removeEventListener?.("online", listener);
}
