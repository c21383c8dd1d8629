// Matches that nobody attends, run by the timer alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOST, LONG, startStack } from "./harness/index.mjs";

// Each round takes a second. tests/unit/match_clock_test.c plays all twenty on a simulated clock.
const ROUNDS = LONG ? 20 : 3;

// Rules: G1, G2, Y10.
test("with nobody connected both games end, and every phase gets its own deadline", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const hunt = await stack.create({ phaseSeconds: 1, houseRules: { rounds: ROUNDS } });
  const gyulRules = { rounds: 1, skipTest: true };
  const gyul = await stack.create({ game: "gyul-hap", phaseSeconds: 1, gyulRules });

  await hunt.reach("finished");
  const { events } = await hunt.read(HOST, "MatchService/ListEvents");
  const opened = events.filter(({ kind }) => kind === "phase");
  assert.match(
    opened.map(({ phase }) => phase).join(" "),
    new RegExp(`^pregame (draft ){1,5}placement (round ){${ROUNDS}}finished$`),
  );
  for (const [before, { at }] of opened.slice(1).entries()) {
    assert.ok(Date.parse(at) - Date.parse(opened[before].at) >= 1000);
  }
  const { standings } = await gyul.reach("finished", 4);
  assert.equal(standings.filter(({ headOfHousehold }) => headOfHousehold).length, 1);
});
