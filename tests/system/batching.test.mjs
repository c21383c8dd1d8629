// Which calls a real gateway holds for a batch. Calls in one frame arrive at the same moment, so
// nothing here depends on the machine's speed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { many, readMetric, startStack } from "./harness/index.mjs";
import { Socket } from "./harness/socket.mjs";

async function openGateway(t, env) {
  const stack = await startStack({ env });
  const socket = await Socket.open(stack.url);
  t.after(() => stack.stop());
  const gateway = (await stack.listCopies()).find(({ service }) => service === "gateway");

  async function inRound1(settings) {
    const match = await stack.create({ seats: ["ann", "bob"], ...settings });
    await match.skipTo("round", 1);
    return match;
  }

  function callOf(match, who, method, body) {
    const token = match.token(who);
    return socket.make(method, { matchId: match.id, round: 1, ...body }, { token });
  }

  /** Sends calls that must all succeed, and gives how many the gateway has held so far. */
  async function heldAfter(calls) {
    socket.send({ calls });
    for (const { id } of calls) assert.equal((await socket.reply(id)).error, undefined);
    return readMetric(gateway, "hap_rpc_calls_held_total");
  }

  const orderOf = (match, who) =>
    callOf(match, who, "HuntService/SubmitOrder", { order: { stay: true }, wait: true });
  return { inRound1, callOf, orderOf, heldAfter };
}

test("an order is held only if another match has just had one, and a duel's call never", async (t) => {
  const { inRound1, callOf, orderOf, heldAfter } = await openGateway(t, {});
  const [first, second] = await Promise.all(many(2, () => inRound1()));
  const duels = await Promise.all(
    many(2, () => inRound1({ game: "gyul-duel", phaseSeconds: 0, phaseLengths: { turn: 600 } })),
  );
  const passOf = async (duel) =>
    callOf(duel, (await duel.view()).turn, "GyulService/SubmitAnswer", { text: "pass" });

  assert.equal(await heldAfter([orderOf(first, "ann"), orderOf(first, "bob")]), 0);
  assert.equal(await heldAfter(await Promise.all(duels.map(passOf))), 0);
  assert.equal(await heldAfter([orderOf(first, "ann"), orderOf(second, "ann")]), 1);
});

test("HAP_BATCH_MS=0 holds nothing", async (t) => {
  const { inRound1, orderOf, heldAfter } = await openGateway(t, { HAP_BATCH_MS: "0" });
  const matches = await Promise.all(many(2, () => inRound1()));
  assert.equal(await heldAfter(matches.map((match) => orderOf(match, "ann"))), 0);
});
