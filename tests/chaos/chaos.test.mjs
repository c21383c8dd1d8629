// Hundreds of matches through two gateways, while every process and link fails in turn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LONG } from "../system/harness/index.mjs";
import { acknowledgedIn } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { DECK_SIZE, makeTrouble } from "./rig/faults.mjs";
import { BRIEF_MATCHES, underLoad } from "./rig/load.mjs";
import { SEED } from "./rig/random.mjs";

const SHORT_RUN = {
  goal: { matches: 200, faults: DECK_SIZE, commands: 2000 },
  play: { width: 70, gyulShare: 0.5, style: BRIEF_MATCHES },
  pace: { everyMs: 400, longestMs: 3500 },
};
const LONG_RUN = {
  goal: { matches: 400, faults: 200, commands: 500_000 },
  play: {
    width: 120,
    gyulShare: 0.2,
    style: { rounds: 6, phaseSeconds: 10, extras: 70, absence: 0.02 },
  },
  pace: { everyMs: 2500, longestMs: 6000 },
};

test(`nothing is lost or doubled under chaos (HAP_SEED=${SEED})`, async (t) => {
  const { goal, play, pace } = LONG ? LONG_RUN : SHORT_RUN;
  const deployment = await deploy(t, { hasLinks: true });
  const enough = (tables) =>
    tables.length >= goal.matches && acknowledgedIn(tables) >= goal.commands;
  let faults;
  const tables = await underLoad(deployment, { ...play, enough }, async (progress, started) => {
    await progress();
    const goesOn = (count) => {
      if (LONG && count % 20 === 0)
        console.log(`${count} faults, ${acknowledgedIn(started())} commands`);
      return count < goal.faults || (LONG && !enough(started()));
    };
    faults = await makeTrouble(deployment, { ...pace, goesOn });
  });

  const commands = tables.flatMap(({ ledger }) => ledger);
  const figures = {
    matches: tables.length,
    acknowledged: acknowledgedIn(tables),
    refused: commands.length - acknowledgedIn(tables),
    resent: commands.filter(({ wasResent }) => wasResent).length,
    outagesGivenBack: tables.reduce((sum, { outages }) => sum + outages, 0),
    faultCount: Object.values(faults).reduce((sum, count) => sum + count),
    faults,
  };
  t.diagnostic(JSON.stringify(figures));
  assert.ok(figures.resent > 0, "no fault was felt by any client");
});
