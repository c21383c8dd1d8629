// A rated match from the terminal: removing a player, the host's warning, and conceding.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { converse, ok, person } from "./cli-rig.mjs";
import { BIN, JWT_SECRET, Match, hap, jwt, shortGyul, startStack } from "./harness/index.mjs";

test("a host who plays is warned, and a player concedes", async (t) => {
  const stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET } });
  t.after(() => stack.stop());
  const settings = { game: "hap-hunt", listed: true, seats: [{ me: true }, {}, {}] };
  const match = new Match(
    stack,
    await stack.command("LobbyService/CreateMatch", jwt("Ann"), settings),
  );
  const as = (token) => person(token, { HAP_URL: stack.url });
  const sit = async (name) => as((await match.send(jwt(name), "LobbyService/JoinMatch")).token);
  const host = as(match.created.hostToken);

  await sit("Zoé Pest");
  assert.match(await host("remove", "zoe", "pest"), /The seat is free/);
  const jose = await sit("José");
  await host("begin");
  await as(match.token("Ann"))("tell", "jose", "hola");
  assert.match(await jose("events"), /<Ann to José> hola/);

  // `script` gives the command a terminal, at which it asks.
  const asking = converse(
    ["-qec", `${join(BIN, "hap")} pause`, "/dev/null"],
    host.options.env,
    "script",
  );
  await asking.sees(/you take last place.*Go on\?/s);
  asking.type("n");
  await asking.sees(/Nothing was sent/);
  assert.equal(await asking.ended, 1);
  assert.equal((await match.view()).paused, undefined);

  await jose("concede");
  assert.match(await jose("view"), /2\. +0 +José, Token of Death \(conceded\)\nIt is rated\./);
  assert.equal((await hap(["pause"], host.options)).code, 1);
});

test("the last player left is told to claim the win, and the report gives it", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const match = await stack.create(shortGyul(["ann", "bob"]));
  const [ann, bob] = ["ann", "bob"].map((name) =>
    person(match.token(name), { HAP_URL: stack.url }),
  );
  assert.doesNotMatch(await bob("view"), /claim-win/);
  await ann("resign");
  assert.match(await bob("view"), /`claim-win` ends the match now/);
  await bob("claim-win");
  assert.match(
    await bob("report"),
    /won by forfeit\.\nFinal standings\n1\. bob: .*\n2\. ann: .*resigned/,
  );
});

test("a power is explained under any of its names", async () => {
  assert.match(await ok(["rules", "Bonus", "Power", "3"]), /\(bonus-3\)/);
});
