// A small model of the lobby: which tables are open, who sits at them, and what is on offer. It is
// told the id of each table that the server picks, and decides everything else itself.
import assert from "node:assert/strict";

export class LobbyModel {
  /** By id. A table's `kind` is queue, hosted or rematch, and its `state` open, started or over. */
  tables = new Map();
  /** By the id of each match that is over: its players and, while one is offered, its `rematch`. */
  finished = new Map();
  /** Each is the blocker and the blocked user, with a space between. */
  blocks = new Set();

  get open() {
    return [...this.tables.values()].filter(({ state }) => state === "open");
  }

  /** Nobody wants to find a table that has neither a player nor a host. */
  get listed() {
    return this.open.filter(
      ({ kind, seated, host }) => kind !== "rematch" && (seated.length || host),
    );
  }

  /** A host's block keeps a user out; at any other table, a block either way with a player does. */
  keepsOut({ kind, host, seated }, user) {
    const hasBlocked = (blocker, other) => this.blocks.has(`${blocker} ${other}`);
    if (kind === "hosted") return hasBlocked(host, user);
    return seated.some((other) => hasBlocked(other, user) || hasBlocked(user, other));
  }

  /** Whether a block of the user's own keeps them out, which they may then be told. */
  keepsOutByOwnBlock({ kind, state, seated }, user) {
    const blocksOne = seated.some((other) => this.blocks.has(`${user} ${other}`));
    return kind !== "hosted" && state === "open" && blocksOne;
  }

  add(id, table) {
    assert.ok(!this.tables.has(id), `${id} is an old table, and should be a new one`);
    this.tables.set(id, { id, state: "open", seated: [], barred: [], ...table });
    return this.tables.get(id);
  }

  /** The user now has `table` to play at, and so waits in no other queue and for no other rematch. */
  leaveQueues(user, table) {
    for (const other of this.open)
      if (other.kind !== "hosted" && other !== table) this.unseat(other, user);
  }

  seat(table, user) {
    assert.equal(table.state, "open");
    table.seated.push(user);
    this.leaveQueues(user, table);
    if (table.seated.length === table.size) this.start(table);
  }

  start(table) {
    table.state = "started";
    for (const user of table.seated) this.leaveQueues(user, table);
  }

  end(table) {
    table.state = "over";
    if (table.old) table.old.rematch = undefined;
  }

  unseat(table, user) {
    if (!table.seated.includes(user)) return;
    table.seated = table.seated.filter((other) => other !== user);
    if (table.kind === "rematch" && table.seated.length === 0) this.end(table);
  }

  erase(user) {
    for (const table of this.open) {
      this.unseat(table, user);
      if (table.host === user) table.host = undefined;
    }
  }

  /** Bots join whoever waits in a queue, and a rematch needs two. Any other table expires. */
  runOut(table) {
    const needed = { queue: 1, rematch: 2 }[table.kind];
    if (table.seated.length >= needed) this.start(table);
    else this.end(table);
  }
}
