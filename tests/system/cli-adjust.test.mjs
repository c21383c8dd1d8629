// A host adjusts a player and freezes a seat from the terminal, and the export still verifies.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ok, person } from "./cli-rig.mjs";
import { startStack } from "./harness/index.mjs";

test("a host adjusts a player and freezes a seat", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const settings = { seed: "adjust", pace: "correspondence", houseRules: { rounds: 2 } };
  const match = await stack.create({ seats: ["ann", "bob", "cy"], ...settings });
  const as = (token) => person(token, { HAP_URL: stack.url });
  const [host, bob] = [as(match.created.hostToken), as(match.token("bob"))];
  const adjust = (line) => ["adjust", "bob", ...line.split(" ")];

  // The lobby owns the pregame, and the resolver the rounds.
  await host("freeze", "cy", "moved", "house");
  assert.match(await bob("view"), /cy \(frozen\)/);
  await match.skipTo("round", 1);
  await host(...adjust("points +1.5 add SRB 4 at A1 because I had to add it at once"));
  const { you } = await bob.view();
  assert.deepEqual([you.score, you.cards, you.at, you.moves.at(-1)], [1.5, ["SRB"], "A1", 4]);
  assert.match(await bob("events"), /The host gives bob SRB and move 4\./);
  assert.doesNotMatch(await host("events"), /SRB/);

  await host.fails(2, /with its sign/, ...adjust("points 3 because x"));
  await host.fails(2, /End with `because`/, ...adjust("points -3"));
  await host.fails(2, /"SRB" is out of place/, ...adjust("SRB because x"));
  await host.fails(2, /"add" is out of place/, ...adjust("add 1 add 2 because x"));
  await host.fails(2, /must follow `remove`/, ...adjust("remove because x"));
  await host.fails(1, /Nothing changed.*TGW/, ...adjust("points -1 remove TGW because x"));

  // Fresh services get the same match from the log.
  await stack.stop();
  await stack.start();
  assert.deepEqual((await bob.view()).you, you);
  await match.close();
  assert.match(await host("report"), /bob is put on A1\.\n- The host's reason: I had to add it/);
  await match.close();
  const told = await ok(["replay", "-"], { input: await host("export") });
  assert.match(told, /The host froze cy's seat.*moved house/);
  assert.match(told, /The host adjusted bob\..*I had to add it at once/);
  assert.match(told, /3\. cy: 0 \(seat frozen\)/);
});
