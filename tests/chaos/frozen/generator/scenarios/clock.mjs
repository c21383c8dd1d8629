// Matches in which time passes: deadlines, reminders, open phases that run out, outages, and a
// clock that is set.
import { until } from "../../../../system/harness/index.mjs";
import { isOver } from "../../calls.mjs";
import { playInto, playOut, playPhase, skipTo } from "../play.mjs";
import { GAMES, shortMatch, slowMatch } from "../settings.mjs";
import { webhookFor } from "./webhooks.mjs";

/** The shortest phase that has a reminder. */
const REMINDED_SECONDS = 4;
const SHORT_OUTAGE_MS = 4000;
/** Over ten seconds, which voids a Gyul! Hap! round. */
export const LONG_OUTAGE_MS = 11_000;

const CLOCK_STEP_MS = 60_000;
const DAY_MS = 86_400_000;

const waitFor = (table, what, holds) =>
  until(`${what} in ${table.name}`, async () => holds(await table.view()), { everyMs: 200 });

/** One player acts, and the others and the bot are left to the clock. */
async function runOut(table, i) {
  const phaseLengths = {
    round: REMINDED_SECONDS,
    ...(i % 2 === 0 && { draft: REMINDED_SECONDS, placement: REMINDED_SECONDS }),
  };
  const rules =
    i % 2 === 0 ? { houseRules: { rounds: 2 } } : { gyulRules: { rounds: 2, skipTest: true } };
  const settings = {
    ...rules,
    phaseSeconds: 1,
    phaseLengths,
    webhook: i < 2 ? webhookFor(table) : undefined,
  };
  await table.create(
    shortMatch(GAMES[i % 2], ["Ann", "Bob", { bot: i < 2 ? "greedy" : "random" }], settings),
  );
  table.players.pop();
  await waitFor(table, "round 1", ({ phase }) => phase === "round");
  await playPhase(table, await table.view(), { wait: true });
  await waitFor(table, "the end", isOver);
}

async function runOutOfOpenPhase(table, i) {
  const fillWith = [undefined, "nobody", "Greedy", "random"][i >> 1];
  await table.create(
    shortMatch(GAMES[i % 2], ["Ann", {}, "Bob"], { fillWith, phaseLengths: { open: 1 } }),
  );
  await waitFor(table, "the open phase to run out", ({ phase }) => phase !== "open");
  await playOut(table);
}

async function lackPlayers(table) {
  const settings = { fillWith: "greedy", minPlayers: 2, phaseLengths: { open: 1 } };
  await table.create(shortMatch("hap-hunt", ["Ann", {}], settings));
  await waitFor(table, "the open phase to run out", isOver);
}

/** The first is played out on its schedule, and the second is left running. */
async function keepSchedule(table, i) {
  const schedule = { at: "21:00", zone: "America/New_York", skipDays: ["sunday"] };
  await table.create(
    slowMatch("hap-hunt", ["Ann", "Bob"], { pace: "correspondence", schedule, extensions: 0 }),
  );
  await playInto(table, "round", 1);
  const deadline = new Date(Date.now() + 20 * DAY_MS).toISOString();
  await table.send("host", "HostService/SetDeadline", { deadline });
  await table.send("host", "HostService/SetClockRules", { extensions: 2, earlyClose: i === 0 });
  if (i === 0) await playOut(table);
}

export function playTimedMatches(world) {
  return Promise.all([
    world.repeat("timed", 4, runOut),
    world.repeat("ran-out", 8, runOutOfOpenPhase),
    world.repeat("daily", 2, keepSchedule),
    world.repeat("too-few", 1, lackPlayers),
  ]);
}

const OUTAGE_STOPS = [
  ["round", 2],
  ["round", 1],
  ["draft", 1],
  ["break", 1],
];

/** Half of the matches are played out afterwards, and half are left running. */
async function playAcrossOutage(world, name, durationMs) {
  const tables = await world.repeat(name, 8, async (table, i) => {
    await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob"]));
    await playInto(table, ...OUTAGE_STOPS[i % OUTAGE_STOPS.length]);
    return table;
  });
  await world.outage(durationMs);
  for (const [i, table] of tables.entries()) {
    await until(`the outage in ${table.name}`, async () => {
      const { events } = await table.read("host", "MatchService/ListEvents");
      return events.some(({ kind }) => kind === "outage");
    });
    if (i < OUTAGE_STOPS.length) await playOut(table);
    else if (i % 2 === 1) await skipTo(table, "round");
  }
}

/** The clock is set forward, and then put right. Half of the matches are played out afterwards. */
export async function playClockSteps(world) {
  const tables = await world.repeat("clock-set", 4, async (table, i) => {
    await playInto(await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob"])), "round", 1);
    return table;
  });
  for (const [earlierSteps, offsetMs] of [CLOCK_STEP_MS, 0].entries()) {
    world.clock.set(offsetMs);
    for (const table of tables) {
      await until(`the clock's step in ${table.name}`, async () => {
        const { events } = await table.read("host", "MatchService/ListEvents");
        return events.filter(({ kind }) => kind === "clock").length > earlierSteps;
      });
    }
  }
  for (const table of tables.slice(0, GAMES.length)) await playOut(table);
}

export async function playOutages(world) {
  await playAcrossOutage(world, "long-outage", LONG_OUTAGE_MS);
  await playAcrossOutage(world, "short-outage", SHORT_OUTAGE_MS);
}
