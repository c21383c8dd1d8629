// Freezes a release: plays some hundreds of matches through the build that HAP_BIN_DIR names, and
// stores Redis's dump with all that the build answers about it. Run it in that build's checkout,
// whose proto/ folder is stored too. HAP_SEED picks the settings and the players' choices.
//
// Usage: node tests/chaos/frozen/make.mjs FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { ROOT } from "../../system/harness/index.mjs";
import { BUF } from "../../system/harness/schema.mjs";
import { WallClock } from "../rig/wall-clock.mjs";
import { writeCorpus } from "./corpus.mjs";
import { measureCoverage } from "./generator/coverage/index.mjs";
import { noteExpectations } from "./generator/expectations.mjs";
import { playAdjustments } from "./generator/scenarios/adjustments.mjs";
import { playChannels } from "./generator/scenarios/channels.mjs";
import { playClockSteps, playOutages, playTimedMatches } from "./generator/scenarios/clock.mjs";
import { playDuels, playRunningDuels } from "./generator/scenarios/duels.mjs";
import { playEntered } from "./generator/scenarios/entering.mjs";
import { playErasures } from "./generator/scenarios/erasure.mjs";
import { playEndedGames, playRunningGames, playSlowGames } from "./generator/scenarios/games.mjs";
import { playLargeHands } from "./generator/scenarios/large-hands.mjs";
import { playModeration } from "./generator/scenarios/moderation.mjs";
import {
  playEndedSchedules,
  playFixedNames,
  playWaitingSchedules,
} from "./generator/scenarios/platform.mjs";
import { playReopened } from "./generator/scenarios/reopening.mjs";
import { playEndedSeats, playRunningSeats } from "./generator/scenarios/seats.mjs";
import { playShortcuts } from "./generator/scenarios/shortcuts.mjs";
import { playEndedUsers, playRunningUsers } from "./generator/scenarios/users.mjs";
import { playUntriedWebhooks, playWebhooks } from "./generator/scenarios/webhooks.mjs";
import { playWindows } from "./generator/scenarios/windows.mjs";
import { World } from "./generator/world.mjs";
import { Receiver } from "./receiver.mjs";
import { Schema } from "./schema.mjs";
import { startWithoutTimer, takeDump } from "./server.mjs";

/** The first two would disturb any match that was running. */
const WITH_TIMER = [
  playFixedNames,
  playClockSteps,
  playOutages,
  playTimedMatches,
  playEndedGames,
  playLargeHands,
  playReopened,
  playEndedSeats,
  playEndedUsers,
  playShortcuts,
  playDuels,
  playAdjustments,
  playEndedSchedules,
  playModeration,
  playEntered,
  playWindows,
  playErasures,
  playSlowGames,
  playChannels,
  playWebhooks,
];
/** No deadline fires once the timer has stopped, so these can leave short phases open. */
const WITHOUT_TIMER = [
  playRunningGames,
  playRunningSeats,
  playRunningDuels,
  playUntriedWebhooks,
  playWaitingSchedules,
  // Last, as a user leaves a live queue when another live match of theirs begins (R11).
  playRunningUsers,
];

async function playAll(world, scenarios) {
  for (const play of scenarios) {
    await play(world);
    console.log(`${play.name}: ${world.tables.length} matches so far`);
  }
}

const [folder] = process.argv.slice(2);
assert.ok(folder, "give the folder to make, such as tests/chaos/frozen/format-2");
assert.ok(!existsSync(folder), `${folder} exists, and a corpus is never made again`);

const descriptorSet = execFileSync(
  BUF,
  ["build", "proto", "--as-file-descriptor-set", "--exclude-source-info", "-o", "-"],
  { cwd: ROOT },
);
const schema = new Schema(descriptorSet);
// Below the ports that the tests take at random, as this one is needed whenever the corpus is.
const webhookPort = randomInt(10_100, 12_000);
const receiver = await Receiver.start(webhookPort);
const clock = new WallClock();
const server = await startWithoutTimer({ webhookPort, clock });
const world = new World({ server, schema, receiver, webhookPort, clock });

await world.start();
await playAll(world, WITH_TIMER);
await world.settled();
await world.stopTimer();
const timerStoppedMs = Date.now();
await playAll(world, WITHOUT_TIMER);
// An outage is logged when a match is next touched, which must not be left until the dump is read.
for (const table of world.tables) await table.view();
const dump = await takeDump(server);
const frozenMs = Date.now();
await server.stop();

const expected = await noteExpectations(world, { dump, schema, frozenMs, timerStoppedMs });
receiver.close();

const coverage = measureCoverage(expected, schema);
for (const [item, count] of coverage) console.log(`${String(count).padStart(6)}  ${item}`);
const missing = [...coverage].filter(([, count]) => count === 0).map(([item]) => item);
assert.deepEqual(missing, [], "the matches do not cover everything; try another HAP_SEED");
writeCorpus(folder, { dump, schema: descriptorSet, expected });
console.log(`Froze ${expected.matches.length} matches in ${folder}`);
