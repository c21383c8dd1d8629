// A running match has one writer. Talk and the host's controls go to the service that plays the
// match, so they never make its cached copy stale.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  HOST,
  SERVICES,
  firstOrder,
  readMetric,
  redis,
  startStack,
  until,
} from "./harness/index.mjs";

const TURNS = 10;
let stack;
let workers;

before(async () => {
  stack = await startStack();
  const copies = await until("all copies", async () => {
    const listed = await stack.listCopies();
    return listed.length === SERVICES.length && listed;
  });
  workers = copies.filter(({ service }) => service !== "gateway");
});
after(() => stack.stop());

/** The counters of all workers, added up. */
async function counters() {
  const sums = { commits: 0, conflicts: 0, loads: 0 };
  for (const worker of workers) {
    for (const name of Object.keys(sums)) {
      sums[name] += await readMetric(worker, `hap_${name}_total`);
    }
  }
  return sums;
}

/** Sends each of `others` after a move of its own, and checks what that has cost the workers. */
async function assertOneWriter(match, move, others) {
  const watcher = match.watch("bob");
  await watcher.until("the first view", ({ view }) => view);
  // The lobby reads a match once after its start, for the search index.
  await until("the outbox", async () => (await redis(stack, "KEYS", "*:outbox")).length === 0);
  const start = await counters();
  for (const other of others) {
    await move();
    await other();
  }
  const end = await counters();
  watcher.close();

  assert.ok(end.commits - start.commits >= 2 * others.length, "each command is a commit");
  assert.deepEqual(
    { conflicts: end.conflicts - start.conflicts, loads: end.loads - start.loads },
    { conflicts: 0, loads: 0 },
  );
}

const repeated = (steps) => Array.from({ length: TURNS }, () => steps).flat();
const chat = (match) => () => match.send("bob", "TableService/SendChat", { text: "hello" });
const extend = (match) => () => match.send(HOST, "HostService/ExtendPhase", { seconds: 5 });
const pause = (match) => () => match.send(HOST, "HostService/PauseMatch");
const resume = (match) => () => match.send(HOST, "HostService/ResumeMatch");

test("in a Hap Hunt round, talk and controls between orders cost no conflict or load", async () => {
  const match = await stack.create({ pace: "correspondence" });
  const { round } = await match.skipTo("round", 1);
  const order = firstOrder(await match.view("ann"));
  await assertOneWriter(
    match,
    () => match.send("ann", "HuntService/SubmitOrder", { round, order }),
    [
      () => match.send("bob", "TableService/RequestExtension"),
      ...repeated([chat(match), pause(match), resume(match), extend(match)]),
    ],
  );
});

test("in a Gyul round, talk and controls between answers cost no conflict or load", async () => {
  const match = await stack.create({ game: "gyul-hap" });
  const { round } = await match.skipTo("round", 1);
  // A pause voids the round, and the host opens it again from the break that follows.
  const interrupt = async () => {
    await pause(match)();
    await resume(match)();
    await match.skipTo("round", round);
  };
  await assertOneWriter(
    match,
    () => match.send("ann", "GyulService/SubmitAnswer", { round, text: "1 2 3" }),
    repeated([chat(match), extend(match), interrupt]),
  );
});
