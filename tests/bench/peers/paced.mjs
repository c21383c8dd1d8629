// Orders as people send them: one at a time, with a match's six spread evenly over its round, and
// the matches out of step with each other.
import { sleep } from "../../system/harness/wait.mjs";
import { PLAYERS, ROUNDS } from "./game.mjs";
import { Meter, playFigures } from "./meter.mjs";
import { openMatches } from "./player.mjs";

/** How long the work that follows orders in the background is given, as in `hap bench`. */
const BACKGROUND_MS = 1000;
/** The warm-up takes up to two rounds. */
export const ROUNDS_MAX = ROUNDS - 2;

const roundOf = (table) => 1 + Math.floor(table.sent / PLAYERS);

/** Sends the next order of each table in `turns`, `rate` a second. Gives their latencies. */
async function pace(turns, rate) {
  const began = performance.now();
  const latencies = [];
  for (const table of turns) {
    const due = began + (1000 * latencies.length) / rate;
    if (due > performance.now()) await sleep(due - performance.now());
    const from = Math.min(due, performance.now());
    const player = table.players[table.sent % PLAYERS];
    const round = roundOf(table);
    table.sent++;
    // A driver that falls behind must still send a player's orders one after another.
    const previous = table.lastOrders.get(player);
    const acknowledged = (async () => {
      await previous;
      await player.order(round);
      return performance.now() - from;
    })();
    table.lastOrders.set(player, acknowledged);
    latencies.push(acknowledged);
  }
  return Promise.all(latencies);
}

/** Meters `rounds` whole rounds of every match, after a round and a half of warming up. */
export async function paced(server, { matches, rate, rounds }) {
  const tables = (await openMatches(server, matches)).map((players) => ({
    players,
    sent: 0,
    lastOrders: new Map(),
  }));
  const laps = (count, takesPart = () => true) =>
    Array.from({ length: count }, (_, lap) => tables.filter((_, i) => takesPart(i, lap))).flat();
  const settle = () => sleep(Math.max(BACKGROUND_MS, matches));

  await pace(
    laps(2 * PLAYERS, (index, lap) => lap < PLAYERS + (index % PLAYERS)),
    rate,
  );
  await settle();

  const turns = laps(rounds * PLAYERS);
  const [play, all] = [new Meter(server), new Meter(server)];
  const latencies = await all.during(async () => {
    const found = await play.during(() => pace(turns, rate));
    await settle();
    return found;
  });

  // Every player must have been told of every round that closed.
  for (const table of tables) {
    for (const player of table.players) {
      await player.reach(roundOf(table));
      player.checkView?.();
    }
  }
  return { matches, rate, ...playFigures(latencies, play, all) };
}
