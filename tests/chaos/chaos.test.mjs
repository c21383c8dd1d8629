// Hundreds of matches, their users and their audiences through two gateways, while every process,
// link and clock fails in turn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { JWT_SECRET, LONG, deploymentWebhook, startReceiver } from "../system/harness/index.mjs";
import { acknowledgedIn, checkListings } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { DuelTable } from "./rig/duel-table.mjs";
import { DECK_SIZE, makeTrouble } from "./rig/faults.mjs";
import { BRIEF_MATCHES, underLoad } from "./rig/load.mjs";
import { MonthTable } from "./rig/month-table.mjs";
import { SEED } from "./rig/random.mjs";
import { Redis } from "./rig/redis.mjs";
import { ReopenedTable } from "./rig/reopened-table.mjs";
import { usualTable } from "./rig/table.mjs";
import { UserTable } from "./rig/user-table.mjs";
import { WallClock } from "./rig/wall-clock.mjs";
import { checkWebhooks } from "./rig/webhooks.mjs";
import { WindowTable } from "./rig/window-table.mjs";

const MONTH = { rounds: 20, messages: 3000, changes: 1000 };
/** One brief match in so many is made and joined by users themselves. */
const USER_TABLE_EVERY = 4;
/** In one in so many, the host reopens phases. */
const REOPENED_TABLE_EVERY = 15;
/** In one in so many, everybody plays on their own clock. */
const WINDOW_TABLE_EVERY = 11;
/** One in so many is a duel. */
const DUEL_TABLE_EVERY = 7;

// `months.atOnce` of the `width` matches last a month. Every `months.audienceEvery`th has spectators.
const SHORT_RUN = {
  goal: { matches: 200, faults: DECK_SIZE, commands: 2000 },
  play: { width: 70, gyulShare: 0.5, style: BRIEF_MATCHES },
  months: { atOnce: 1, most: 1, spectators: 200, audienceEvery: 1 },
  pace: { everyMs: 370, longestMs: 3500 },
};
const LONG_RUN = {
  goal: { matches: 400, faults: 500, commands: 2_000_000 },
  play: {
    width: 120,
    gyulShare: 0.2,
    style: { rounds: 6, phaseSeconds: 10, extras: 70, absence: 0.02 },
  },
  months: { atOnce: 3, most: Infinity, spectators: 600, audienceEvery: 12 },
  pace: { everyMs: 1700, longestMs: 4500 },
};

/** Gives a `newTable` that mixes the kinds of match. */
function mixOfTables(play, { atOnce, most, spectators, audienceEvery }) {
  const months = [];
  return (client, number) => {
    if (
      months.length < most &&
      months.filter(({ watcher, match }) => watcher || !match).length < atOnce
    ) {
      const style = { ...MONTH, spectators: months.length % audienceEvery === 0 ? spectators : 0 };
      months.push(new MonthTable(client, number, style));
      return months.at(-1);
    }
    if (number % REOPENED_TABLE_EVERY === 0) return new ReopenedTable(client, number, play.style);
    if (number % WINDOW_TABLE_EVERY === 0) return new WindowTable(client, number, play.style);
    if (number % DUEL_TABLE_EVERY === 0) return new DuelTable(client, number, play.style);
    return usualTable(
      client,
      number,
      play,
      number % USER_TABLE_EVERY === 0 ? UserTable : undefined,
    );
  };
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

test(`nothing is lost, doubled, or refused and stored under chaos (HAP_SEED=${SEED})`, async (t) => {
  const { goal, play, months, pace } = LONG ? LONG_RUN : SHORT_RUN;
  const clock = new WallClock();
  const receiver = await startReceiver(t);
  const deployment = await deploy(t, {
    hasLinks: true,
    redis: await Redis.start({}, clock.env),
    env: { HAP_JWT_SECRET: JWT_SECRET, ...deploymentWebhook(receiver) },
  });
  const enough = (tables) =>
    tables.length >= goal.matches && acknowledgedIn(tables) >= goal.commands;
  let faults;
  const load = { ...play, enough, newTable: mixOfTables(play, months) };
  const tables = await underLoad(deployment, load, async (progress, started) => {
    await progress();
    const goesOn = (count) => {
      if (LONG && count % 20 === 0)
        console.log(`${count} faults, ${acknowledgedIn(started())} commands`);
      return count < goal.faults || (LONG && !enough(started()));
    };
    faults = await makeTrouble(deployment, { ...pace, clock, goesOn });
  });
  assert.deepEqual(await checkListings(deployment, tables), []);
  assert.deepEqual(await checkWebhooks(receiver, tables), []);

  const commands = tables.flatMap(({ ledger }) => ledger);
  const figures = {
    faultCount: sum(Object.values(faults)),
    acknowledged: acknowledgedIn(tables),
    refused: commands.length - acknowledgedIn(tables),
    resent: commands.filter(({ wasResent }) => wasResent).length,
    matches: tables.length,
    monthLong: tables.filter((table) => table instanceof MonthTable).length,
    madeByUsers: tables.filter((table) => table instanceof UserTable).length,
    reopenings: commands.filter(({ kind }) => kind === "reopenPhase").length,
    ownRounds: commands.filter(({ kind }) => kind === "startRound").length,
    duels: tables.filter((table) => table instanceof DuelTable).length,
    spectators: sum(tables.map(({ audience }) => audience?.size ?? 0)),
    webhooks: receiver.requests.length,
    outagesGivenBack: sum(tables.map(({ outages }) => outages)),
    clockStepsLogged: sum(tables.map(({ clockSteps }) => clockSteps)),
    faults,
  };
  t.diagnostic(JSON.stringify(figures));
  assert.ok(figures.faultCount >= goal.faults && figures.acknowledged >= goal.commands);
  assert.ok(figures.resent > 0, "no fault was felt by any client");
  assert.ok(figures.spectators >= months.spectators, "no audience came");
  assert.ok(figures.reopenings > 0, "no phase was reopened");
  assert.ok(figures.ownRounds > 0, "nobody played on their own clock");
  assert.ok(figures.duels > 0, "no duel was played");
  assert.ok(figures.clockStepsLogged > 0, "no match felt the clock step");
});
