// Duels: every verdict and every way to win, turns that run out, and duels that are left running.
import { hapsOf, until } from "../../../../system/harness/index.mjs";
import { isOver } from "../../calls.mjs";
import { skipTo } from "../play.mjs";
import { RICHEST_BOARD, slowMatch } from "../settings.mjs";

const create = (table, more, seats = ["Ann", "Bob"]) =>
  table.create(slowMatch("gyul-duel", seats, { gyulBoards: [RICHEST_BOARD], ...more }));

/** Whoever has the turn sends each text. The 5 s after a hap may run out on a busy machine. */
async function call(table, ...texts) {
  for (const text of texts) {
    const { round, step, turn, seats } = await table.view();
    const who = table.players[seats.findIndex(({ name }) => name === turn)];
    await table.attempt(who, "GyulService/SubmitAnswer", { round, step, text });
  }
}

async function playEveryVerdict(table) {
  await create(table);
  const [first, ...rest] = hapsOf(RICHEST_BOARD.symbols);
  await call(table, "1 2 4", "결", `합 ${first}`, "패스", first);
  await table.send("host", "HostService/PauseMatch");
  await table.send("host", "HostService/ResumeMatch");
  await table.send("host", "HostService/ExtendPhase", { seconds: 90 });
  const { turn } = await table.view();
  await table.send("host", "HostService/EnterSubmission", {
    player: turn,
    round: 1,
    answer: "pass",
  });
  await call(table, ...rest.flatMap((hap) => ["Pass!", hap]), "GYUL");
  await call(table, ...Array(6).fill("pass"));
  await skipTo(table, "finished");
}

/** The first is won by fewer wrong calls, and the second by the seed's draw. */
async function playTie(table, i) {
  await create(table, { gyulRules: { rounds: 1 } });
  if (i === 0) await call(table, "123", "gyul");
  await skipTo(table, "finished");
}

/** Ann lets her turns run out, and loses her seat. */
async function runOut(table) {
  await create(table, { phaseSeconds: 1, replaceAfterMissed: 1 }, ["Ann", { bot: "random" }]);
  await until("a replacement", async () => (await table.view()).round > 1, { everyMs: 200 });
  await skipTo(table, "finished");
}

async function freeze(table) {
  await create(table);
  await table.send("host", "HostService/FreezeSeat", { player: "Bob", reason: "Away." });
  await call(table, "pass", "pass", "pass");
  if (!isOver(await table.view())) await table.send(table.players[0], "TableService/ClaimWin");
}

/** One is in a turn, one is paused, and one waits for its links. */
async function leaveRunning(table, i) {
  await create(table, { links: i === 2, pace: i === 0 ? "correspondence" : "live" });
  if (i < 2) await call(table, "123", "pass", "124");
  if (i === 1) await table.send("host", "HostService/PauseMatch");
}

export function playDuels(world) {
  return Promise.all([
    world.repeat("duel", 1, playEveryVerdict),
    world.repeat("duel-tied", 2, playTie),
    world.repeat("duel-timed", 1, runOut),
    world.repeat("duel-frozen", 1, freeze),
  ]);
}

export const playRunningDuels = (world) => world.repeat("duel-running", 3, leaveRunning);
