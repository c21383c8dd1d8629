// A Hap Hunt match whose host reopens phases while the other players play on.
import { HOST_SEAT, Table } from "./table.mjs";

/**
 * Its phases wait for everybody. The first seat acts for the host before it plays, so the match
 * cannot have moved on and no reopening may be refused.
 */
export class ReopenedTable extends Table {
  isUnrated = true;
  /** By the phase that is open, what is reopened then. The draft goes back to the lobby. */
  #plan = new Map([
    ["placement 0", [{ phase: "draft", round: 1 }]],
    ["round 3", [2, 1].map((round) => ({ phase: "round", round }))],
  ]);

  constructor(client, number, style) {
    super(client, number, "hap-hunt", { ...style, phaseSeconds: 600, absence: 0 });
  }

  async takeTurn(seat, random, view) {
    const open = `${view.phase} ${view.round ?? 0}`;
    const closed = seat === 0 && this.#plan.get(open);
    if (!closed) return super.takeTurn(seat, random, view);
    this.#plan.delete(open);
    for (const named of closed) {
      const body = { ...named, reason: "A slip." };
      if (!(await this.send(HOST_SEAT, random, "HostService/ReopenPhase", body)))
        this.problems.push(`${named.phase} ${named.round} could not be reopened`);
    }
  }
}
