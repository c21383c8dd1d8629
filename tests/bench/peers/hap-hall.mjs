// Hap Hall as a platform's players meet it: real Hap Hunt, with every seat tied to a user, played
// through the project's SDK as a browser runs it. HAP_BIN_DIR names the build.
import { createHapClient } from "@hap-hall/client";
import { WebSocket } from "ws";
import { SERVICES } from "../../system/harness/programs.mjs";
import { startStack } from "../../system/harness/stack.mjs";
import { SEATS } from "../rig.mjs";
import { Player } from "./player.mjs";

/**
 * How players reach a server. `seat` starts a watch that calls `onView`, and gives `submit` and
 * `close`. The options are the SDK's.
 */
export function sdkLink({ url }, options = {}) {
  const sdk = createHapClient({ url, WebSocket, ...options });
  return {
    seat(token, matchId, onView) {
      const own = sdk.withToken(token);
      const watch = own.watch(matchId, {
        onUpdate: ({ view }) => onView(view),
        // A watch that breaks would spoil the figures, even if the SDK mended it.
        onState(_, error) {
          if (error) throw error;
        },
      });
      return { submit: own.hunt.submitOrder, close: () => watch.close() };
    },
  };
}

class HapPlayer extends Player {
  #matchId;
  #seat;
  #legalMoves;

  constructor(link, token, matchId) {
    super();
    this.#matchId = matchId;
    this.#seat = link.seat(token, matchId, ({ round, you }) => {
      this.#legalMoves = you.legalMoves;
      this.see(round);
    });
  }

  send(round) {
    const [move] = this.#legalMoves;
    const order = move
      ? { direction: move.direction, moves: move.moves, distance: move.distance }
      : { stay: true };
    return this.#seat.submit({ matchId: this.#matchId, round, order });
  }

  leave() {
    this.#seat.close();
  }
}

/** `linkTo(stack)` gives the players' link. */
export async function start({ linkTo = sdkLink } = {}) {
  const stack = await startStack({ env: { HAP_REDIS_SYNC: "everysec", HAP_LOG_LEVEL: "warn" } });
  const platform = createHapClient({ url: stack.url, token: stack.apiKey });
  const link = linkTo(stack);
  const everybody = [];
  let serial = 0;

  async function openMatch() {
    const number = ++serial;
    const { matchId, seats } = await platform.lobby.createMatch({
      game: "hap-hunt",
      pace: "live",
      phaseSeconds: 3600,
      seats: SEATS.map((name) => ({ name, userId: `user-${number}-${name}` })),
    });
    for (;;) {
      const { phase, round } = (await platform.match.getView({ matchId })).view;
      if (phase === "round") break;
      await platform.host.closePhase({ matchId, phase, round });
    }
    const players = seats.map(({ token }) => new HapPlayer(link, token, matchId));
    everybody.push(...players);
    await Promise.all(players.map((player) => player.reach(1)));
    return players;
  }

  async function stop() {
    for (const player of everybody) player.leave();
    link.close?.();
    await stack.stop();
  }

  const pids = Object.fromEntries([...SERVICES, "redis"].map((name) => [name, stack.pid(name)]));
  return { pids, openMatch, stop };
}
