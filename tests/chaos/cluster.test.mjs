// Redis Cluster: three primaries with a replica each, and services that wait for the replicas.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LONG, hap, until } from "../system/harness/index.mjs";
import { acknowledgedIn } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { underLoad } from "./rig/load.mjs";
import { Cluster } from "./rig/redis.mjs";

const ROUNDS = LONG ? 6 : 1;

async function moveBusySlots(cluster, round) {
  const primaries = await cluster.primaries();
  const [from, to] = [primaries[round % 3], primaries[(round + 1) % 3]];
  const keys = [
    ...(await from.ask("KEYS", "*:due")).slice(0, 4),
    ...(await from.ask("KEYS", "hap:{[a-z]*")),
  ];
  const slots = new Set(await Promise.all(keys.map((key) => from.ask("CLUSTER", "KEYSLOT", key))));
  for (const slot of [...slots].slice(0, 6)) await cluster.moveSlot(slot, from, to);
  assert.ok(slots.size > 0);
}

/** The replica is cut off first, so that it lacks the primary's last writes when it takes over. */
async function failOver(cluster, primary) {
  const replica = await cluster.replicaOf(primary);
  const offset = async () => (await primary.ask("ROLE"))[1];
  replica.freeze();
  await primary.ask("CLIENT", "KILL", "TYPE", "replica");
  const shared = await offset();
  await until("writes that the replica lacks", async () => (await offset()) > shared + 500);
  await primary.kill();
  replica.thaw();
  await until("the replica to take over", async () => (await replica.ask("ROLE"))[0] === "master", {
    everyMs: 200,
  });
  await primary.start().ready();
  await cluster.settled();
}

test("moving slots and failovers under load lose no acknowledged command", async (t) => {
  const cluster = await Cluster.start();
  const deployment = await deploy(t, { copies: 1, redis: cluster, env: { HAP_WAIT_REPLICAS: 1 } });
  const style = { rounds: 5, phaseSeconds: 2, extras: 4, absence: 0 };
  const tables = await underLoad(
    deployment,
    { width: 20, style, gyulShare: 0.1 },
    async (progress) => {
      for (let round = 0; round < ROUNDS; round++) {
        await progress();
        await moveBusySlots(cluster, round);
        await progress();
        // The first to go is the only node that the services were told of.
        await failOver(cluster, (await cluster.primaries())[round % 3]);
      }
      await progress();
    },
  );
  t.diagnostic(`${tables.length} matches, ${acknowledgedIn(tables)} commands, ${ROUNDS} failovers`);

  for (const primary of await cluster.primaries()) {
    assert.notDeepEqual(await primary.ask("KEYS", "*:log:*"), [], "a primary holds no match");
  }
  const listed = await hap(["admin", "matches"], { env: deployment.copies[0].env });
  const counts = [...listed.stdout.matchAll(/finished +(\d+)/g)].map(([, count]) => Number(count));
  assert.equal(
    counts.reduce((sum, count) => sum + count, 0),
    tables.length,
    listed.stderr,
  );
});
