// Gyul! Hap! on everybody's own clock.
import { hapsOf } from "../../../../system/harness/index.mjs";
import { actInGyul } from "../gyul-player.mjs";
import { skipTo } from "../play.mjs";
import { HOUR_SECONDS, RICHEST_BOARD, slowMatch } from "../settings.mjs";

const create = (table, rules) =>
  table.create(
    slowMatch("gyul-hap", ["Ann", "Bob", "Cat", "Dan"], {
      gyulRules: { windowSeconds: 24 * HOUR_SECONDS, rounds: 2, ...rules },
      gyulBoards: [RICHEST_BOARD],
    }),
  );

const start = (table, who, round) => table.send(who, "GyulService/StartRound", { round });

async function solve(table, who, round) {
  const { symbols } = await start(table, who, round);
  const text = [...hapsOf(symbols), "gyul"].join(" ");
  await table.send(who, "GyulService/SubmitAnswer", { round, text });
}

/** Ann plays every round, Bob skips the test and replays after a pause, and Dan never comes. */
async function playWindow(table) {
  await create(table);
  const [ann, bob, cat] = table.players;
  for (const round of [0, 1, 2]) await solve(table, ann, round);
  await start(table, bob, 1);
  await table.send("host", "HostService/PauseMatch");
  await table.send("host", "HostService/ResumeMatch");
  await solve(table, bob, 1);
  await start(table, cat, 0);
  await actInGyul(table, cat, await table.view(cat), true);
  return table;
}

/** Two players get receipts for the same mistake, and the tiebreaker's window is open. */
async function tie(table) {
  await create(table, { skipTest: true, verdictsAtEnd: true });
  for (const who of table.players.slice(0, 2)) {
    await start(table, who, 1);
    await table.send(who, "GyulService/SubmitAnswer", { round: 1, text: "gyul" });
  }
  await skipTo(table, "window", 3);
  await start(table, table.players[1], 3);
  return table;
}

export async function playWindows(world) {
  for (const [name, play] of Object.entries({ window: playWindow, "window-tie": tie })) {
    await world.repeat(name, 2, async (table) => skipTo(await play(table), "finished"));
    await world.repeat(`${name}-running`, 1, play);
  }
}
