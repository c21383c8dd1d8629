// How late rounds close. It is timed, so it belongs to the long run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOST, LONG, sleep } from "../system/harness/index.mjs";
import { allEvents } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";

const MATCHES = 10_000;
const SEATS = ["ann", "bob", "cat", "dan", "eve", "fay"];

async function mapInLanes(items, act) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let i; (i = next++) < items.length;) results[i] = await act(items[i], i);
  };
  await Promise.all(Array.from({ length: 100 }, lane));
  return results;
}

/** Sorted lateness of closing round 1, with the deadlines spread over `seconds`. */
async function lateness(deployment, seconds) {
  const startMs = Date.now();
  const matches = await mapInLanes(Array(MATCHES).fill(), async () => {
    const match = await deployment.create({ seats: SEATS, phaseLengths: { round: 5 } });
    await match.skipTo("placement");
    return match;
  });
  // The next step makes fewer calls than the last, so it is done by then.
  const firstMs = Date.now() + (Date.now() - startMs) + 10_000;
  const deadlines = await mapInLanes(matches, async (match, i) => {
    await match.send(HOST, "HostService/ClosePhase", { phase: "placement" });
    const leftMs = firstMs - Date.parse((await match.view()).deadline);
    const extension = { seconds: Math.ceil(leftMs / 1000) + (i % seconds) };
    return Date.parse((await match.send(HOST, "HostService/ExtendPhase", extension)).deadline);
  });
  await sleep(firstMs + 1000 * seconds + 3000 - Date.now());
  const late = await mapInLanes(matches, async (match, i) => {
    await match.send(HOST, "HostService/AbortMatch");
    const opened = (await allEvents(match, HOST)).find(
      ({ phase, round }) => phase === "round" && round === 2,
    );
    return opened ? Date.parse(opened.at) - deadlines[i] : Infinity;
  });
  return late.sort((a, b) => a - b);
}

const options = { skip: !LONG && "it is timed" };

test("deadlines fire within 250 ms at p99", options, async (t) => {
  const p99Ms = (await lateness(await deploy(t, { copies: 1 }), 10))[MATCHES * 0.99];
  t.diagnostic(`p99 ${p99Ms} ms`);
  assert.ok(p99Ms < 250);
});

test("10,000 deadlines in one second fire within 3 s", options, async (t) => {
  const worstMs = (await lateness(await deploy(t, { copies: 1 }), 1)).at(-1);
  t.diagnostic(`at worst ${worstMs} ms`);
  assert.ok(worstMs < 3000);
});
