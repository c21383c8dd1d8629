// Looking back: ListRounds, and the report and the history of any one phase.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { ok } from "./cli-rig.mjs";
import { HOST, LONG, hapsOf, refused, shortGyul, startStack } from "./harness/index.mjs";

const PAGE_SIZE = 25;

let stack;
before(async () => (stack = await startStack({ env: { HAP_TOKEN_CALLS_PER_SECOND: "10000" } })));
after(() => stack.stop());

/** Every page, with the zeros and empty lists that JSON leaves out. */
async function roundsOf(match, who) {
  const all = [];
  for (;;) {
    const page = await match.read(who, "MatchService/ListRounds", { after: all.length });
    all.push(...(page.rounds ?? []).map((round) => ({ round: 0, log: [], ...round })));
    if (!page.more) return all;
    assert.equal(page.rounds.length, PAGE_SIZE);
  }
}

const label = ({ phase, round }) => `${phase} ${round}`;
const tenths = (points = 0) => Math.round(10 * points);

/** The sum of a seat's lines, under whatever name it had in each round. */
function tenthsOf(rounds, seat) {
  const lines = rounds.flatMap(({ players, log }) =>
    log.filter(({ player }) => player === players[seat]),
  );
  return lines.reduce((sum, { points }) => sum + tenths(points), 0);
}

test("in matches of bots, each player's lines add up to their score", async () => {
  const kinds = new Set();
  for (let seed = 0; seed < (LONG ? 300 : 30); seed++) {
    const seats = Array.from({ length: 2 + (seed % 5) }, (_, seat) => ({
      bot: (seat + seed) % 3 ? "random" : "greedy",
      tome: seat === seed % 7,
    }));
    const match = await stack.create({ seats, seed: `sums ${seed}` });
    const { standings } = await match.reach("finished");
    const rounds = await roundsOf(match, HOST);
    for (const { name, score } of standings) {
      const seat = rounds[0].players.indexOf(name);
      assert.equal(tenthsOf(rounds, seat), tenths(score), `seed ${seed}, ${name}`);
    }
    for (const { kind, points } of rounds.flatMap(({ log }) => log)) if (points) kinds.add(kind);
  }
  const all = ["attacked", "end", "floor", "hap", "penalty", "points", "space"];
  assert.deepEqual([...kinds].sort(), all);
});

// Rules: K.
test("a viewer gets the public lines and their own in order, and everybody's at the end", async () => {
  const match = await stack.create({ seed: "lines", houseRules: { rounds: 30 } });
  assert.deepEqual(await match.read("ann", "MatchService/ListRounds"), {});
  const closed = [];
  for (let view; label((view = await match.view())) !== "round 30"; await match.close()) {
    if (view.phase !== "pregame") closed.push(label(view));
    if (label(view) !== "round 10") continue;
    const { seat } = await match.send(stack.apiKey, "HostService/ReplacePlayer", {
      player: "bob",
      name: "dee",
    });
    match.tokens.set("dee", seat.token);
  }
  const viewers = ["ann", "dee", HOST, match.created.spectatorToken];
  const during = await Promise.all(viewers.map((who) => roundsOf(match, who)));
  assert.deepEqual(during[0].map(label), closed);
  assert.ok(closed.length > PAGE_SIZE);
  for (const { phase, round, players, log } of during[1]) {
    assert.deepEqual(players, ["ann", phase === "round" && round >= 10 ? "dee" : "bob"]);
    const { yours = [] } = await match.read("dee", "MatchService/GetReport", { phase, round });
    assert.deepEqual(
      log.filter(({ secret }) => secret),
      yours,
    );
  }
  assert.equal(tenthsOf(during[1], 1), tenths((await match.view("dee")).you.score));
  const past = await match.read("ann", "MatchService/ListRounds", { after: 2 ** 32 - 1 });
  assert.deepEqual(past, {});

  await match.close();
  const revealed = await roundsOf(match, HOST);
  for (const { phase, round, log } of revealed) {
    const history = await match.read(HOST, "MatchService/GetHistory", { phase, round });
    assert.deepEqual(log, history.log);
  }
  for (const [seat, who] of viewers.entries()) {
    assert.deepEqual(await roundsOf(match, who), revealed);
    const visible = revealed.slice(0, -1).map((round) => ({
      ...round,
      log: round.log.filter(({ secret, player }) => !secret || player === round.players[seat]),
    }));
    assert.deepEqual(during[seat], visible);
  }
});

// Rules: Y9.
test("Gyul! Hap! lists the test round and tiebreakers as each viewer saw them, and no void one", async () => {
  const match = await stack.create(shortGyul(["ann", "bob", "cy"], { gyulRules: { rounds: 1 } }));
  const seen = new Map(["ann", "bob", "cy", HOST].map((who) => [who, []]));
  await match.skipTo("round", 0);
  await match.send(HOST, "HostService/PauseMatch");
  await match.send(HOST, "HostService/ResumeMatch");
  for (const [round, finishers] of [["cy"], [], ["bob"]].entries()) {
    const { symbols } = await match.skipTo("round", round);
    const answer = (name, text) => match.send(name, "GyulService/SubmitAnswer", { round, text });
    for (const name of finishers) await answer(name, [...hapsOf(symbols), "gyul"].join(" "));
    await match.close();
    for (const [who, results] of seen) {
      results.push((await match.view(who)).lastRound);
      const rounds = await roundsOf(match, who);
      assert.deepEqual(
        rounds.map(({ result }) => result),
        results,
      );
    }
  }
  assert.equal((await match.view()).phase, "finished");
  assert.deepEqual((await roundsOf(match, HOST)).map(label), ["round 0", "round 1", "round 2"]);

  const report = (body) => match.read("ann", "MatchService/GetReport", body);
  assert.match((await report({ phase: "round" })).text, /the test, unscored/);
  assert.match((await report({})).text, /a tiebreaker/);
  await refused(report({ phase: "break", round: 1 }), "invalid_argument", /^phase: .* of round$/);
});

test("a draft round has a report, and a history with the picks", async () => {
  const match = await stack.create({ houseRules: { rounds: 1 } });
  const picks = ["card-2", "bonus-1"];
  await match.skipTo("draft", 1);
  await match.send("ann", "LobbyService/PickPowers", { round: 1, picks });
  await match.skipTo("finished");
  const read = (method, body) => match.read("bob", `MatchService/${method}`, body);
  const draft = { phase: "draft", round: 1 };
  assert.deepEqual((await read("GetHistory", draft)).orders, [{ player: "ann", picks }]);
  assert.match((await read("GetReport", draft)).text, /^Draft round 1/);
  assert.deepEqual(await read("GetHistory", { phase: "placement" }), await read("GetHistory"));
  for (const method of ["GetHistory", "GetReport"]) {
    const same = await read(method, { phase: " Round ", round: 1 });
    assert.deepEqual(same, await read(method, { round: 1 }));
    await refused(read(method, { phase: "round" }), "failed_precondition", /not been played/);
    await refused(read(method, { phase: "pregame" }), "invalid_argument", /draft, placement or/);
  }
});

for (const [game, rules] of [
  ["hap-hunt", { houseRules: { rounds: 2 } }],
  ["gyul-hap", { gyulRules: { rounds: 1 } }],
]) {
  test(`${game} aborted in any phase has its rounds, their history and an export`, async () => {
    for (let closes = 0; ; closes++) {
      const match = await stack.create({ game, seats: ["ann", "bob", {}], seed: "a", ...rules });
      const closed = [];
      for (let i = 0; i < closes; i++) {
        const view = await match.view();
        if (["draft", "placement", "round"].includes(view.phase)) closed.push(view);
        await match.close();
      }
      if ((await match.view()).phase === "finished") return assert.ok(closed.length > 2);
      await match.send(HOST, "HostService/AbortMatch");

      assert.deepEqual((await roundsOf(match, "ann")).map(label), closed.map(label));
      const last = closed.findLast(({ phase }) => phase === "round")?.round ?? 0;
      for (const { phase, round } of closed) {
        const history = await match.read("ann", "MatchService/GetHistory", { phase, round });
        assert.equal(history.rounds ?? 0, last);
        assert.ok(history.position ?? history.result);
      }
      const next = match.read("ann", "MatchService/GetHistory", { round: last + 1 });
      await refused(next, "failed_precondition", /not been played/);
      const input = JSON.stringify(await match.read("ann", "MatchService/Export"));
      assert.match(await ok(["replay", "-"], { input }), /Verified/);
    }
  });
}
