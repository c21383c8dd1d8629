// The two phases of `hap bench` without `--rate`, by the same method, for Colyseus.
import { sleep } from "../../system/harness/wait.mjs";
import { residentMiB } from "../rig.mjs";
import { ROUNDS } from "./game.mjs";
import { Meter, playFigures, rounded, sum } from "./meter.mjs";
import { openMatches } from "./player.mjs";

/** Each player sends its next order as soon as it has the new round's view. */
function play(players, lastRound, latencies = []) {
  const playAlone = async (player) => {
    for (let round = 1; round <= lastRound; round++) {
      const from = performance.now();
      await player.send(round);
      latencies.push(performance.now() - from);
      await player.reach(round + 1);
    }
  };
  return Promise.all(players.map(playAlone));
}

/** Begins waves of set-up, play and tear-down for `seconds`. */
async function runWaves(server, matches, seconds) {
  const totals = { setUp: new Meter(server), play: new Meter(server), latencies: [], played: 0 };
  const end = performance.now() + seconds * 1000;
  for (; performance.now() < end; totals.played += matches) {
    const wave = await totals.setUp.during(() => openMatches(server, matches));
    await totals.play.during(() => play(wave.flat(), ROUNDS, totals.latencies));
    for (const players of wave) {
      for (const player of players) player.checkView();
      await Promise.all(players.map((player) => player.leave()));
    }
  }
  return totals;
}

export async function load(server, { matches, seconds, warmUp }) {
  await runWaves(server, matches, warmUp);
  const { setUp, play, latencies, played } = await runWaves(server, matches, seconds);
  const setupCpuUsPerMatch = rounded(setUp.server / played);
  return { matches, ...playFigures(latencies, play), setupCpuUsPerMatch };
}

/** Matches that have played one round and then gone quiet. No collection of garbage is forced. */
export async function idle(server, { matches }) {
  const residentKiB = () => 1024 * sum(Object.values(server.pids).map(residentMiB));
  await sleep(500);
  const emptyKiB = residentKiB();
  for (const players of await openMatches(server, matches)) await play(players, 1);
  await sleep(1000);
  const quiet = new Meter(server);
  await quiet.during(() => sleep(3000));
  return {
    idleMatches: matches,
    emptyRssMiB: rounded(emptyKiB / 1024, 1),
    rssKiBPerIdleMatch: rounded((residentKiB() - emptyKiB) / matches, 1),
    idleCores: rounded(quiet.server / quiet.wall, 4),
  };
}
