// Time that players lose to an outage is given back. The cases mostly wait, so they run side by side.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { HOST, firstOrder, refused, sleep, until } from "../system/harness/index.mjs";
import { allEvents } from "./rig/checker.mjs";
import { Deployment } from "./rig/deployment.mjs";

const ROUND_SECONDS = 6;

function withDeployment(run) {
  return async () => {
    const deployment = await Deployment.start({ copies: 1 });
    try {
      await deployment.pulsed();
      await run(deployment);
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

const sleepUntil = (timeMs) => sleep(Math.max(0, timeMs - Date.now()));
const countOf = async (match, kind) =>
  (await allEvents(match, HOST)).filter((event) => event.kind === kind).length;

/** The round is still open for an order, and then closes by itself, no sooner than it should. */
async function assertTimeCameBack({ match, deadlineMs }, lostMs) {
  const view = await match.view("ann");
  assert.deepEqual([view.phase, view.round], ["round", 1]);
  await match.send("ann", "HuntService/SubmitOrder", { round: 1, order: firstOrder(view) });
  await until("round 2", async () => (await match.view()).round > 1, { everyMs: 200 });
  const next = (await allEvents(match, HOST)).find(
    (event) => event.phase === "round" && event.round === 2,
  );
  assert.ok(Date.parse(next.at) >= deadlineMs + lostMs);
}

describe("outages", { concurrency: true }, () => {
  it(
    "of Redis, across a deadline",
    withDeployment(async (deployment) => {
      const round = await openRound(deployment);
      await deployment.redis.kill();
      const beganMs = Date.now();
      const viewing = deployment.call("MatchService/GetView", round.match.token("ann"), {
        matchId: round.match.id,
      });
      await refused(viewing, "unavailable", /store/);
      await until("not to be ready", async () => !(await deployment.isReady()));
      await sleepUntil(round.deadlineMs + 1000);
      const lostMs = Date.now() - beganMs;
      deployment.redis.start();
      await assertTimeCameBack(round, lostMs);
    }),
  );

  it(
    "of the only gateway, which alone is enough to stop the clocks",
    withDeployment(async (deployment) => {
      const round = await openRound(deployment, { phaseLengths: { round: 8 } });
      const [gateway] = deployment.of("gateway");
      await gateway.kill();
      await sleepUntil(round.deadlineMs + 1000);
      gateway.start();
      await assertTimeCameBack(round, 3000);
    }),
  );

  it(
    "of the only timer, while players go on",
    withDeployment(async (deployment) => {
      const { match, deadlineMs } = await openRound(deployment, { phaseLengths: { round: 600 } });
      const [timer] = deployment.of("timer");
      await timer.kill();
      const beganMs = Date.now();
      while (Date.now() < beganMs + 5000) {
        await match.send("ann", "HuntService/SubmitOrder", { round: 1, order: { stay: true } });
        await sleep(250);
      }
      assert.equal(await countOf(match, "outage"), 0);
      timer.start();
      await until("the time to come back", () => countOf(match, "outage"));
      const givenMs = Date.parse((await match.view()).deadline) - deadlineMs;
      assert.ok(
        givenMs >= 5000 && givenMs < Date.now() - deadlineMs + 600_000 + 1000,
        `${givenMs}`,
      );
    }),
  );

  // Rules: Y7.
  it(
    "of over ten seconds, which voids a Gyul! Hap! round",
    withDeployment(async (deployment) => {
      const { match, view } = await openRound(deployment, {
        game: "gyul-hap",
        phaseLengths: { round: 600 },
      });
      await match.send("ann", "GyulService/SubmitAnswer", { round: view.round, text: "123" });
      const everything = [deployment.redis, ...deployment.copies];
      for (const program of everything) program.freeze();
      await sleep(10_500);
      for (const program of everything) program.thaw();
      await until("the round to be void", () => countOf(match, "void"));
      await match.skipTo("round", view.round);
      const again = await match.view("ann");
      assert.notDeepEqual(again.symbols, view.symbols);
      assert.equal(again.sheet?.verdicts, undefined);
    }),
  );
});
