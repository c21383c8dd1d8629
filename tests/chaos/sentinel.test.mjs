// Failovers by real Sentinels, over TLS and with passwords, and what they can lose.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { HOST, LONG, refused } from "../system/harness/index.mjs";
import { acknowledgedIn, allEvents } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { underLoad } from "./rig/load.mjs";
import { SentinelGroup } from "./rig/sentinel.mjs";
import { Authority } from "./rig/tls.mjs";

const ROUNDS = LONG ? 6 : 1;

const chats = async (match) =>
  (await allEvents(match, HOST)).filter(({ kind }) => kind === "chat").map(({ text }) => text);

const chat = (match, body) => match.send("ann", "TableService/SendChat", body);

/** Kills the primary once `meanwhile` has written what its replica lacks. */
async function crash(group, meanwhile) {
  const [primary, replica] = await group.settled();
  replica.freeze();
  await primary.ask("CLIENT", "KILL", "TYPE", "replica");
  await meanwhile();
  await primary.kill();
  replica.thaw();
  await group.replaced(primary);
  await primary.start().ready();
  assert.equal((await group.settled())[0], replica);
}

/** The operator's own failover, during which the old primary goes on answering. */
async function handOver(group) {
  const [primary] = await group.settled();
  await group.askForFailover(primary);
  await group.replaced(primary);
  await group.settled();
}

test("a failover under load loses acknowledged commands only without HAP_WAIT_REPLICAS", async (t) => {
  const authority = await Authority.make();
  const user = ["hap", "on", ">hunter2", "~*", "+@all", "-@admin", "+function|load"];
  const group = await SentinelGroup.start({ authority, user, sentinelPassword: "hunter3" });
  const addresses = group.sentinels.map(({ tlsPort }) => `localhost:${tlsPort}`).join(",");
  const env = {
    ...(await authority.clientEnv()),
    HAP_REDIS_URL: `rediss+sentinel://hap:hunter2@${addresses}/main/3?sentinel_password=hunter3`,
  };
  const start = (more) => deploy(t, { copies: 1, redis: group, env: { ...env, ...more } });
  const waiting = await start({ HAP_WAIT_REPLICAS: 1 });
  const hasty = await start({ HAP_NAMESPACE: "hasty" });

  const style = { rounds: 5, phaseSeconds: 2, extras: 4, absence: 0 };
  const load = { width: 8, style, gyulShare: 0 };
  const tables = await underLoad(waiting, load, async (progress) => {
    for (let round = 0; round < ROUNDS; round++) {
      // The second is made last, and its answer shows that the replica has the first as well.
      const [lossy, safe] = [await hasty.create(), await waiting.create()];
      for (const match of [lossy, safe]) await chat(match, { text: "before" });
      const unconfirmed = { matchId: safe.id, requestId: randomUUID(), text: "during" };
      await progress();
      await crash(group, async () => {
        await chat(lossy, { text: "during" });
        assert.deepEqual(await chats(lossy), ["before", "during"]);
        const sent = waiting.call("TableService/SendChat", safe.token("ann"), unconfirmed);
        await refused(sent, "unavailable");
      });

      await chat(lossy, { text: "after" });
      assert.deepEqual(await chats(lossy), ["before", "after"]);
      await chat(safe, unconfirmed);
      assert.deepEqual(await chats(safe), ["before", "during"]);
      await progress();
      await handOver(group);
      await progress();
    }
  });
  t.diagnostic(
    `${tables.length} matches, ${acknowledgedIn(tables)} commands, ${2 * ROUNDS} failovers`,
  );

  const [primary] = await group.settled();
  assert.match(await primary.text("INFO", "keyspace"), /^# Keyspace\s+db3:\S+$/);
  for (const { output } of [...waiting.copies, ...hasty.copies])
    assert.doesNotMatch(output, /hunter/);
});
