// Faults that other game servers have shipped, each staged on purpose.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { HOST, firstOrder, refused, until } from "../system/harness/index.mjs";
import { allEvents, checkRatings, checkWatcher } from "./rig/checker.mjs";
import { Deployment } from "./rig/deployment.mjs";
import { Watcher } from "./rig/watcher.mjs";

let deployment;
before(async () => (deployment = await Deployment.start({ hasLinks: true })));
after(() => deployment.stop());

async function inRoundOne(settings) {
  const match = await deployment.create(settings);
  await match.skipTo("round", 1);
  return match;
}

const chat = (match, text) => match.send("ann", "TableService/SendChat", { text });

async function order(match, who, body) {
  const view = await match.view(who);
  return match.send(who, "HuntService/SubmitOrder", {
    round: view.round,
    order: firstOrder(view),
    ...body,
  });
}

async function assertCaughtUp(match, watcher) {
  const { view } = await match.read(watcher.who, "MatchService/GetView");
  const fresh = { view, events: await allEvents(match, watcher.who) };
  await until("the watcher", () => watcher.view.seq >= view.seq);
  assert.deepEqual([...checkWatcher({ watched: watcher, fresh })], []);
}

test("a watcher whose link is cut at each event misses none", async () => {
  const match = await inRoundOne();
  const watcher = new Watcher(match, "bob");
  for (let i = 0; i < 8; i++) {
    await (i % 4 === 3 ? match.close() : chat(match, `message ${i}`));
    for (const gateway of deployment.of("gateway")) gateway.inLink.cut();
    if (i % 2 === 1) await assertCaughtUp(match, watcher);
  }
  assert.ok(watcher.breaks >= 4);
  watcher.close();
});

// Each service is the writer in a phase that it owns.
for (const [service, phase, act] of [
  ["resolver", "round", (match) => order(match, "ann", { wait: true })],
  ["lobby", "pregame", (match) => chat(match, "hello")],
]) {
  test(`a ${service} that dies between its commit and telling anybody loses nothing`, async () => {
    const match = await deployment.create();
    await match.skipTo(phase);
    const owner = await deployment.writer(service, () => act(match));
    const watcher = new Watcher(match, "ann");
    await assertCaughtUp(match, watcher);
    const key = await deployment.redis.logKey(match.id);
    const length = await deployment.redis.ask("LLEN", key);

    owner.redisLink.delayMs = 400;
    const acting = act(match);
    await until("the commit", async () => (await deployment.redis.ask("LLEN", key)) > length);
    await owner.kill();
    await acting;
    await until(
      "the event, unasked",
      () => watcher.events.filter(({ player }) => player === "ann").length >= 2,
    );
    await assertCaughtUp(match, watcher);
    assert.equal(await deployment.redis.ask("LLEN", key), length + 1);
    assert.equal(watcher.breaks, 0);
    watcher.close();
    owner.redisLink.heal();
    await owner.start().ready();
  });
}

test("a command that was acknowledged survives kill -9 of everything, and counts once", async () => {
  const match = await inRoundOne();
  const extension = { requestId: "once", phase: "round", round: 1, seconds: 100 };
  const extend = (change) =>
    match.send(HOST, "HostService/ExtendPhase", { ...extension, ...change });
  const reply = await extend();
  assert.deepEqual(await extend(), reply);
  const everything = [deployment.redis, ...deployment.copies];
  await order(match, "ann", { order: { stay: true } });
  await Promise.all(everything.map((program) => program.kill()));
  for (const program of everything.reverse()) program.start();

  assert.equal((await match.view("ann")).you.order.stay, true);
  assert.deepEqual(await extend(), reply);
  await refused(extend({ seconds: 101 }), "invalid_argument", /requestId/);
  const events = await allEvents(match, HOST);
  assert.equal(events.filter(({ kind }) => kind === "extended").length, 1);
  await deployment.ready();
});

test("two tabs on one seat both work, and closing the older leaves the newer", async () => {
  const match = await inRoundOne();
  const tabs = [new Watcher(match, "ann"), new Watcher(match, "ann"), new Watcher(match, "ann")];
  await order(match, "ann");
  for (const tab of tabs) await assertCaughtUp(match, tab);
  tabs.shift().close();
  await order(match, "bob");
  await match.reach("round", 2);
  for (const tab of tabs) {
    await assertCaughtUp(match, tab);
    assert.equal(tab.breaks, 0);
    tab.close();
  }
});

test("a worker that wakes from a freeze plays no twin match", async () => {
  const seats = ["ann", "bob"].map((name) => ({ name, userId: `frozen-${name}` }));
  const match = await inRoundOne({ seats, houseRules: { rounds: 2 } });
  const owner = await deployment.writer("resolver", () => order(match, "ann"));
  const stored = await owner.metric("hap_commits_total");
  owner.freeze();
  await order(match, "bob"); // Waits in the frozen worker's socket too, and would close the round.
  await match.reach("round", 2);
  await match.orderAll();
  await match.reach("finished");
  const history = await match.read(HOST, "MatchService/Export");

  owner.thaw();
  const other = deployment.of("resolver").find((copy) => copy !== owner);
  await other.kill();
  assert.deepEqual(await match.read(HOST, "MatchService/Export"), history);
  assert.equal(await owner.metric("hap_commits_total"), stored);
  assert.equal(history.record.entries.filter(({ submitOrder }) => submitOrder).length, 4);
  assert.deepEqual(await checkRatings(deployment, [{ game: "hap-hunt", seats }]), []);
  await other.start().ready();
});

test("every listed match answers after any kill", async () => {
  const create = () => deployment.create({ listed: true, seats: ["ann", {}] });
  const matches = [];
  for (const copy of deployment.copies.slice(0, 5)) {
    const creating = Promise.all([create(), create(), create()]);
    await copy.restart();
    matches.push(...(await creating));
  }
  const list = async () => {
    const page = await deployment.retry("DirectoryService/ListMatches", deployment.apiKey, {
      pageSize: 100,
    });
    return page.matches.map(({ matchId }) => matchId).sort();
  };
  await until("the listing", async () => (await list()).length >= matches.length);
  assert.deepEqual(await list(), matches.map(({ id }) => id).sort());
  for (const match of matches) assert.equal((await match.view()).phase, "open");
});
