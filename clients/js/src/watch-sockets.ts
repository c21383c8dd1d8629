import type { Connection } from "./connection.js";
import { onOnline } from "./online.js";

/** The sockets of the watches that are working, by match, for other calls to travel on. */
export class WatchSockets {
  #connections = new Map<string, Connection[]>();
  #listeners = new Set<(matchId: string) => void>();

  /** The newest comes first, as it is the likeliest to be alive. */
  of(matchId: string): Connection[] {
    return this.#connections.get(matchId) ?? [];
  }

  add(matchId: string, connection: Connection): void {
    if (this.of(matchId).includes(connection)) return;
    this.#connections.set(matchId, [connection, ...this.of(matchId)]);
    for (const listener of this.#listeners) listener(matchId);
  }

  remove(matchId: string, connection: Connection): void {
    const rest = this.of(matchId).filter((one) => one !== connection);
    if (rest.length > 0) this.#connections.set(matchId, rest);
    else this.#connections.delete(matchId);
  }

  /**
   * Calls `listener` at a sign that the server can be reached again: a watch on the match has
   * connected, or the browser is online. Returns a function that ends that.
   */
  onRecovery(matchId: string, listener: () => void): () => void {
    const onAdd = (added: string) => added === matchId && listener();
    const stopListening = onOnline(listener);
    this.#listeners.add(onAdd);
    return () => {
      stopListening();
      this.#listeners.delete(onAdd);
    };
  }
}
