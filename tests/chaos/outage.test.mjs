// Time that players lose to an outage is given back. The cases mostly wait, so they run side by side.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { HOST, firstOrder, refused, until } from "../system/harness/index.mjs";
import { allEvents } from "./rig/checker.mjs";
import { StoreClock } from "./rig/clock.mjs";
import { Deployment } from "./rig/deployment.mjs";
import { Redis } from "./rig/redis.mjs";

const ROUND_SECONDS = 600;
/** A longer gap in the pulse is an outage. */
const OUTAGE_MS = 3000;

function withDeployment(run) {
  return async () => {
    const deployment = await Deployment.start({ copies: 1 });
    try {
      await deployment.pulsed();
      await run(deployment, await StoreClock.of(deployment));
    } finally {
      await deployment.stop();
    }
  };
}

async function openRound(deployment, settings) {
  const match = await deployment.create({ phaseLengths: { round: ROUND_SECONDS }, ...settings });
  const view = await match.skipTo("round");
  return { match, view, deadlineMs: Date.parse(view.deadline) };
}

const countOf = async (match, kind) =>
  (await allEvents(match, HOST)).filter((event) => event.kind === kind).length;

/** The round is still open for an order, and then closes by itself, no sooner than it should. */
async function assertTimeCameBack(clock, { match, deadlineMs }, lostMs) {
  const view = await match.view("ann");
  assert.deepEqual([view.phase, view.round], ["round", 1]);
  await match.send("ann", "HuntService/SubmitOrder", { round: 1, order: firstOrder(view) });
  await clock.stayUpUntil(deadlineMs + lostMs - OUTAGE_MS);
  await until("round 2", async () => (await match.view()).round > 1, { everyMs: 200 });
  const next = (await allEvents(match, HOST)).find(
    (event) => event.phase === "round" && event.round === 2,
  );
  assert.ok(Date.parse(next.at) >= deadlineMs + lostMs);
}

describe("outages", { concurrency: true }, () => {
  it(
    "of Redis, across a deadline",
    withDeployment(async (deployment, clock) => {
      const round = await openRound(deployment);
      const setFor = (timeMs, seats) =>
        deployment.create({ startsAt: new Date(timeMs).toISOString(), seats });
      const full = await setFor(round.deadlineMs, ["ann", "bob"]);
      const filling = await setFor(round.deadlineMs, ["ann", {}]);
      const later = await setFor(round.deadlineMs + 86_400_000, ["ann", {}]);
      await deployment.redis.kill();
      const beganMs = clock.nowMs();
      const viewing = deployment.call("MatchService/GetView", round.match.token("ann"), {
        matchId: round.match.id,
      });
      await refused(viewing, "unavailable", /store/);
      await until("not to be ready", async () => !(await deployment.isReady()));
      await clock.stayDownUntil(round.deadlineMs + 1000);
      const lostMs = clock.nowMs() - beganMs;
      deployment.redis.start();
      await full.reach("pregame");
      await filling.send(deployment.apiKey, "LobbyService/JoinMatch", { userId: "bob" });
      await later.send(deployment.apiKey, "LobbyService/JoinMatch", { userId: "bob" });
      assert.equal(Date.parse((await later.view()).deadline), round.deadlineMs + 86_400_000);
      await assertTimeCameBack(clock, round, lostMs);
    }),
  );

  it("of a replica that commands wait for, which the timer logs and shows", async (t) => {
    const redis = await Redis.start({ "repl-diskless-sync-delay": 0 });
    const replica = await Redis.start();
    await replica.ask("REPLICAOF", "127.0.0.1", redis.port);
    const env = { HAP_WAIT_REPLICAS: "1" };
    const deployment = await Deployment.start({ copies: 1, redis, env });
    t.after(() => deployment.stop().finally(() => replica.stop()));
    await deployment.pulsed();
    const clock = await StoreClock.of(deployment);
    const round = await openRound(deployment);
    const [timer] = deployment.of("timer");
    const isMissing = () => timer.metric("hap_redis_replicas_missing");

    replica.freeze();
    await until("the gauge to rise", isMissing);
    assert.match(timer.output, /replicas do not confirm writes/);
    await clock.silence(OUTAGE_MS);
    const beganMs = clock.nowMs();
    await clock.stayDownUntil(round.deadlineMs + 1000);
    const lostMs = clock.nowMs() - beganMs;
    replica.thaw();
    await assertTimeCameBack(clock, round, lostMs);
    await until("the gauge to fall", async () => !(await isMissing()));
  });

  it(
    "of the only gateway, which alone is enough to stop the clocks",
    withDeployment(async (deployment, clock) => {
      const round = await openRound(deployment);
      const [gateway] = deployment.of("gateway");
      await gateway.kill();
      const killedMs = clock.nowMs();
      await clock.silence(OUTAGE_MS);
      const beganMs = Math.max(killedMs, await clock.lastPulseMs());
      assert.ok(beganMs - killedMs <= 6000, `the timer pulsed for ${beganMs - killedMs} ms more`);
      await clock.stayDownUntil(round.deadlineMs + 1000);
      const lostMs = clock.nowMs() - beganMs;
      gateway.start();
      await assertTimeCameBack(clock, round, lostMs);
    }),
  );

  it(
    "of the only timer, while players go on",
    withDeployment(async (deployment, clock) => {
      const { match, deadlineMs } = await openRound(deployment);
      const [timer] = deployment.of("timer");
      await timer.kill();
      await clock.silence(5000, () =>
        match.send("ann", "HuntService/SubmitOrder", { round: 1, order: { stay: true } }),
      );
      assert.equal(await countOf(match, "outage"), 0);
      timer.start();
      await until("the time to come back", () => countOf(match, "outage"));
      const givenMs = Date.parse((await match.view()).deadline) - deadlineMs;
      assert.ok(
        givenMs >= 5000 && givenMs < clock.nowMs() - deadlineMs + ROUND_SECONDS * 1000 + 1000,
        `${givenMs}`,
      );
    }),
  );

  // Rules: Y7.
  it(
    "of over ten seconds, which voids a Gyul! Hap! round",
    withDeployment(async (deployment, clock) => {
      const { match, view } = await openRound(deployment, { game: "gyul-hap" });
      await match.send("ann", "GyulService/SubmitAnswer", { round: view.round, text: "123" });
      for (const copy of deployment.copies) copy.freeze();
      await clock.silence(10_500);
      for (const copy of deployment.copies) copy.thaw();
      await until("the round to be void", () => countOf(match, "void"));
      await match.skipTo("round", view.round);
      const again = await match.view("ann");
      assert.notDeepEqual(again.symbols, view.symbols);
      assert.equal(again.sheet?.verdicts, undefined);
    }),
  );
});
