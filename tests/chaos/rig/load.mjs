// Matches that are played while a test does its worst, and are then put through every proof.
import assert from "node:assert/strict";
import { until } from "../../system/harness/index.mjs";
import { acknowledgedIn, checkRatings, checkTable, problemsOf } from "./checker.mjs";
import { playTables } from "./table.mjs";

export const BRIEF_MATCHES = { rounds: 3, phaseSeconds: 1, extras: 2, absence: 0.02 };

/**
 * Keeps `width` matches going until `disturb(progress)` is done and `enough(tables)` holds.
 * `progress()` waits until play has visibly gone on.
 */
export async function underLoad(deployment, options, disturb) {
  const { width = 10, style = BRIEF_MATCHES, gyulShare = 0.3, enough = () => true } = options;
  const { newTable, onPlayed = checkTable } = options;
  let isDisturbing = true;
  let started = [];
  const goesOn = (tables) => {
    started = tables;
    return isDisturbing || !enough(tables);
  };
  const progress = () => {
    const goal = acknowledgedIn(started) + 2 * width;
    return until("play to go on", () => acknowledgedIn(started) >= goal);
  };
  const playing = playTables(deployment, { width, style, gyulShare, goesOn, newTable, onPlayed });
  const disturbing = disturb(progress, () => started).finally(() => (isDisturbing = false));
  // Play that outlived a failed test would retry against stopped servers for minutes.
  await Promise.race([playing, disturbing.catch(() => playing)]);
  const [tables] = await Promise.all([playing, disturbing]);
  assert.equal(problemsOf(tables).length, 0, problemsOf(tables).join("\n"));
  assert.deepEqual(await checkRatings(deployment, tables), []);
  return tables;
}
