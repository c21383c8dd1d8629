/**
 * When the network comes back, whatever was sent before may be waiting on a link that no longer
 * exists. It gets this much longer to be answered, and is then sent again.
 */
export const RECOVERY_GRACE_MS = 2000;

function listen(event: string, listener: () => void): () => void {
  globalThis.addEventListener?.(event, listener);
  return () => globalThis.removeEventListener?.(event, listener);
}

/** Calls `listener` when a browser finds its network again. Returns a function that ends that. */
export const onOnline = (listener: () => void) => listen("online", listener);

/** The same for when it loses its network. */
export const onOffline = (listener: () => void) => listen("offline", listener);
