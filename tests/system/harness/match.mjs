// One match, driven by its players' names.
import { until } from "./wait.mjs";

export const HOST = Symbol("host");

/** Every hap on a Gyul! Hap! board, such as "235", worked out apart from the engine. */
export function hapsOf(symbols) {
  const parts = symbols.map((symbol) => symbol.split("-"));
  const haps = [];
  for (let a = 0; a < 9; a++) {
    for (let b = a + 1; b < 9; b++) {
      for (let c = b + 1; c < 9; c++) {
        const kinds = [0, 1, 2].map((i) => new Set([a, b, c].map((n) => parts[n][i])).size);
        if (!kinds.includes(2)) haps.push(`${a + 1}${b + 1}${c + 1}`);
      }
    }
  }
  return haps;
}

/** An order for the view's first legal move. */
export function firstOrder({ you }) {
  const [move] = you.legalMoves ?? [];
  if (!move) return { stay: true };
  return { direction: move.direction, moves: move.moves, distance: move.distance };
}

export class Match {
  constructor(client, created) {
    Object.assign(this, { client, created, id: created.matchId });
    const seated = created.seats.filter(({ token }) => token);
    /** By player's name. Bots have none. */
    this.tokens = new Map(seated.map(({ name, token }) => [name, token]));
  }

  /** `who` is a player's name, `HOST`, or a token. */
  token(who) {
    return who === HOST ? this.created.hostToken : (this.tokens.get(who) ?? who);
  }

  /** A read about this match. */
  read(who, method, body) {
    return this.client.retry(method, this.token(who), { matchId: this.id, ...body });
  }

  /** A command about this match, with a fresh request id unless the body has one. */
  send(who, method, body) {
    return this.client.command(method, this.token(who), { matchId: this.id, ...body });
  }

  /** The view, with `round` filled in where JSON leaves a 0 out. */
  async view(who = HOST) {
    return { round: 0, ...(await this.read(who, "MatchService/GetView")).view };
  }

  watch(who = HOST, body = {}) {
    return this.client.watch(this.token(who), { matchId: this.id, ...body });
  }

  /** Waits for a phase, and for a round of it if one is given. Returns the host's view. */
  reach(phase, round) {
    return until(`${phase} ${round ?? ""}`, async () => {
      const view = await this.view();
      return view.phase === phase && (round ?? view.round) === view.round && view;
    });
  }

  /** The host closes whatever phase is open. */
  async close() {
    const { phase, round } = await this.view();
    return this.send(HOST, "HostService/ClosePhase", { phase, round });
  }

  /** The host closes phases until the given one is open. Returns the host's view. */
  async skipTo(phase, round) {
    for (;;) {
      const view = await this.view();
      if (view.phase === phase && (round ?? view.round) === view.round) return view;
      try {
        await this.send(HOST, "HostService/ClosePhase", { phase: view.phase, round: view.round });
      } catch (error) {
        // A phase in which only bots act closes by itself, perhaps just before this call.
        const now = await this.view();
        const hasMovedOn = now.phase !== view.phase || now.round !== view.round;
        if (error.code !== "failed_precondition" || !hasMovedOn) throw error;
      }
    }
  }

  /** Every player orders a legal move at once, in the open Hap Hunt round. */
  async orderAll(body = {}) {
    const views = await Promise.all([...this.tokens.keys()].map((name) => this.view(name)));
    return Promise.all(
      views.map((view) =>
        this.send(view.you.name, "HuntService/SubmitOrder", {
          round: view.round,
          order: firstOrder(view),
          ...body,
        }),
      ),
    );
  }
}
