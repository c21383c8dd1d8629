import assert from "node:assert/strict";
import { test } from "node:test";
import { followManual } from "./harness/manual.mjs";

const standingsIn = (output) =>
  output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the README's commands play both games to the end with curl", async (t) => {
  const { outputs } = await followManual(t, "README.md");
  const [hunt, gyul, replay] = outputs.slice(-3);
  assert.equal(standingsIn(hunt).length, 6);
  assert.ok(standingsIn(hunt)[0].tol >= 1);
  assert.equal(standingsIn(gyul).length, 2);
  assert.ok(standingsIn(gyul)[0].headOfHousehold);
  assert.match(replay, /ann/);
});
