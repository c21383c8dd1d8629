// HurryBots: a person who has finished a Gyul! Hap! round need not wait for the bots.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { ok, person } from "./cli-rig.mjs";
import { HOST, hapsOf, refused, shortGyul, startStack } from "./harness/index.mjs";

const BOTS = [{ bot: "greedy" }, { bot: "random" }];

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

async function finish(match, name) {
  const { round, symbols } = await match.view(name);
  const text = [...hapsOf(symbols), "gyul"].join(" ");
  await match.send(name, "GyulService/SubmitAnswer", { round, text });
}

async function openRound(seats, settings) {
  const match = await stack.create(shortGyul(seats, settings));
  await match.skipTo("round", 1);
  return match;
}

const hurry = (match, name = "ann", round = 1) =>
  match.send(name, "GyulService/HurryBots", { round });
const sheetsOf = async (match, round) =>
  (await match.read(HOST, "MatchService/GetHistory", { round })).sheets;

test("hurried bots find every hap, the round closes by itself, and the export verifies", async () => {
  const hurried = await openRound(["ann", ...BOTS], { seed: "hurry" });
  await finish(hurried, "ann");
  await hurry(hurried);
  assert.equal((await hurried.view()).phase, "finished");
  for (const { verdicts, missed } of await sheetsOf(hurried, 1)) {
    assert.deepEqual([verdicts.at(-1).points > 0, missed], [true, undefined]);
  }
  const input = JSON.stringify(await hurried.read(HOST, "MatchService/Export"));
  assert.match(input, /"hurryBots":\{"round":1\}/);
  assert.match(await ok(["replay", "-"], { input }), /Verified/);
});

test("fifty seats finish, and in the next round the bots take their time again", async () => {
  const bots = Array(49).fill(BOTS[1]);
  const match = await openRound(["ann", ...bots], {
    seed: "fifty",
    gyulRules: { rounds: 2, skipTest: true },
  });
  await finish(match, "ann");
  await person(match.token("ann"), { HAP_URL: stack.url })("hurry");
  await match.reach("break", 2);
  await match.skipTo("round", 2);
  await match.skipTo("finished");
  const finishers = async (round) =>
    (await sheetsOf(match, round)).filter(({ verdicts }) =>
      /^(first-)?gyul$/.test(verdicts?.at(-1).result),
    );
  assert.equal((await finishers(1)).length, 50);
  assert.ok((await finishers(2)).length < 49);
});

test("the caller must know that they have finished this round", async () => {
  const match = await stack.create(shortGyul(["ann", ...BOTS]));
  await refused(hurry(match), "failed_precondition", /only during a round, and this is the break/);
  const ann = person(match.token("ann"), { HAP_URL: stack.url });
  await ann.fails(1, /the next board is not shown yet/, "answer", "123");
  await match.skipTo("round", 1);
  await refused(hurry(match), "failed_precondition", /GYUL is correct/);
  await finish(match, "ann");
  await refused(hurry(match, "ann", 2), "failed_precondition", /meant for round 2/);

  const gyulRules = { skipTest: true, verdictsAtEnd: true };
  const heldBack = await openRound(["ann", ...BOTS], { gyulRules });
  await finish(heldBack, "ann");
  await refused(hurry(heldBack), "failed_precondition", /GYUL is correct/);
  await refused(hurry(await stack.create()), "failed_precondition", /no such call/);
});

// Rules: Y9.
test("with another person in the round, the refusal does not tell whether they have finished", async () => {
  const match = await openRound(["ann", "bob", ...BOTS]);
  const refusal = async () => (await refused(hurry(match), "failed_precondition")).details;
  await finish(match, "ann");
  const first = await refusal();
  assert.equal(first[0].debug.key, "gyul.call.hurry-with-people");
  await finish(match, "bob");
  assert.deepEqual(await refusal(), first);
});

// Rules: G8.
test("hurrying the bot of a player who resigned leaves the match rated", async () => {
  const match = await openRound(["ann", "bob"]);
  await match.send("bob", "TableService/Resign");
  await finish(match, "ann");
  await hurry(match);
  const { settings, standings } = await match.reach("finished");
  assert.deepEqual([settings.rated, standings[0].name], [true, "ann"]);
  assert.equal(standings[0].forfeit, undefined);
});
