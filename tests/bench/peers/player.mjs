// The players that the driver moves.
import { repeat } from "../rig.mjs";

/**
 * What the driver needs of one seat, whatever the product. A product's `start` gives a server with
 * `pids`, `stop()` and `openMatch()`, and that gives six of these, each in round 1.
 */
export class Player {
  /** The round of its latest view. */
  round = 0;
  #onRound;

  /** The product calls this with the round of each view. */
  see(round) {
    if (round === this.round) return;
    this.round = round;
    this.#onRound?.();
  }

  /** Waits for the view of a round. Only one caller may wait at a time. */
  async reach(round) {
    while (this.round < round) await new Promise((done) => (this.#onRound = done));
  }

  /** Sends its order for a round once that round is open, and waits for the acknowledgement. */
  async order(round) {
    await this.reach(round);
    await this.send(round);
  }
}

/** Opens `count` matches, 20 at a time as `hap bench` does. Each is a list of players. */
export async function openMatches(server, count) {
  const matches = [];
  await repeat(count, 20, async (index) => (matches[index] = await server.openMatch()));
  return matches;
}
