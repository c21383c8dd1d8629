// What a service finds out about its Redis, and about the other copies there, by itself.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { logged, startLoneCopy } from "../chaos/rig/lone-copy.mjs";
import { startClusterPair } from "../chaos/rig/pair.mjs";
import { Redis } from "../chaos/rig/redis.mjs";
import { readMetric, sleep, until } from "./harness/index.mjs";
import { OTHER_SERVERS, loginWith, startOn, urlOf } from "./redis-rig.mjs";

const OTHER_SECRET = "another secret, which is long enough too";

const unsafe = (copy, setting) => readMetric(copy, `hap_redis_unsafe{setting="${setting}"}`);
const becomes = (copy, setting, value) =>
  until(`${setting} to be ${value}`, async () => (await unsafe(copy, setting)) === value);
const complaints = (copy) => logged(copy, /"level":"(warn|error)"/);

/** Waits until Redis has been asked for INFO twice more, so that a whole check has passed. */
async function checkedAgain(redis) {
  let own = 0;
  const count = async () =>
    Number((await redis.text("INFO", "commandstats")).match(/_info:calls=(\d+)/)?.[1] ?? 0) - own++;
  const before = await count();
  await until("more checks", async () => (await count()) >= before + 2, { everyMs: 250 });
}

async function assertRefusedOnce(copy, redis, error) {
  await copy.says(error);
  await checkedAgain(redis);
  const response = await fetch(`${copy.admin}/readyz`);
  assert.equal(response.status, 503);
  assert.match(await response.text(), error);
  assert.equal(complaints(copy).length, 1, copy.output);
}

describe("a service", { concurrency: true }, () => {
  test("warns once of eviction and of no append-only file, under the documented ACL", async (t) => {
    const redis = await startOn(t, { "maxmemory-policy": "allkeys-lru", appendonly: "no" });
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: await loginWith(redis) });
    await copy.ready();
    assert.equal(await unsafe(copy, "maxmemory-policy"), 1);
    assert.equal(await unsafe(copy, "appendonly"), 1);

    await redis.ask("CONFIG", "SET", "maxmemory-policy", "noeviction");
    await becomes(copy, "maxmemory-policy", 0);
    assert.equal(await unsafe(copy, "appendonly"), 1);
    const [eviction, log, ...rest] = complaints(copy);
    assert.match(eviction, /has maxmemory-policy allkeys-lru.*set maxmemory-policy noeviction/);
    assert.match(log, /has appendonly no.*set appendonly yes/);
    assert.deepEqual(rest, []);
  });

  test("notices a setting that comes with a restart of Redis", async (t) => {
    const redis = await startOn(t);
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: urlOf(redis) });
    await copy.ready();
    assert.equal(await unsafe(copy, "appendonly"), 0);
    assert.deepEqual(complaints(copy), []);
    await redis.kill();
    redis.args.push("--appendonly", "no");
    redis.start();
    await becomes(copy, "appendonly", 1);
  });

  test("checks every primary of a cluster, and names the unsafe one", async (t) => {
    const cluster = await startClusterPair();
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: urlOf(cluster) });
    t.after(() => cluster.stop());
    await copy.ready();
    const [, second] = cluster.nodes;
    await second.ask("CONFIG", "SET", "maxmemory-policy", "volatile-ttl");
    await becomes(copy, "maxmemory-policy", 1);
    await copy.says(new RegExp(`Redis at 127.0.0.1:${second.port} has maxmemory-policy volatile`));
  });

  for (const denied of ["-fcall", "-function|load"]) {
    test(`gives Redis's error once, and is not ready, under an ACL with ${denied}`, async (t) => {
      const redis = await startOn(t);
      const copy = await startLoneCopy(t, { HAP_REDIS_URL: await loginWith(redis, denied) });
      await assertRefusedOnce(copy, redis, /NOPERM .*'(fcall|function\|load)'/);
      await loginWith(redis);
      await copy.ready();
    });
  }

  test("gives Redis's error once when the ACL does not cover its namespace", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: await loginWith(redis), HAP_NAMESPACE: "staging" };
    await assertRefusedOnce(await startLoneCopy(t, env), redis, /NOPERM .*key/);
  });

  // Redis 6 differs from this only in the quotes around the command's name.
  test("gives Redis's error once, and is not ready, where FCALL is unknown", async (t) => {
    const redis = await Redis.start();
    t.after(() => redis.stop());
    await redis.kill();
    redis.args.push("--rename-command", "FCALL", "");
    await redis.start().ready();
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: urlOf(redis) });
    await assertRefusedOnce(copy, redis, /version 7 or later.*unknown command 'FCALL'/);
  });

  const { redis6 } = OTHER_SERVERS;
  test("gives Redis's error once, and is not ready, on Redis 6", { skip: !redis6 }, async (t) => {
    const redis = await startOn(t, {}, redis6);
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: urlOf(redis) });
    await assertRefusedOnce(copy, redis, /version 7 or later.*unknown command `FCALL`/);
  });

  test("refuses to start while a copy with another secret is live", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    const first = await startLoneCopy(t, env);
    await first.ready();
    const entries = () => redis.ask("ZRANGE", "hap:{registry}:copies", 0, -1);
    const before = await entries();

    const second = await startLoneCopy(t, { ...env, HAP_SECRET: OTHER_SECRET });
    const seen = new Set();
    await until("the second to end", async () => {
      for (const entry of await entries()) seen.add(entry);
      seen.add(await second.status().catch(() => 503));
      return !second.isRunning;
    });
    assert.deepEqual(seen, new Set([...before, 503]));
    assert.equal(await second.kill(), 1);
    assert.match(
      second.output,
      /cannot start: lobby \w+ .* uses this Redis with another HAP_SECRET/,
    );
    assert.deepEqual(complaints(first), []);

    const apart = await startLoneCopy(t, { ...env, HAP_SECRET: OTHER_SECRET, HAP_NAMESPACE: "b" });
    await apart.ready();
  });

  test("gives way if it joined while the copies with another secret were cut off", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    const first = await startLoneCopy(t, env);
    await first.ready();
    await sleep(3000); // For so long, a copy counts as one that has only just joined.
    first.freeze();
    await redis.ask("DEL", "hap:{registry}:copies");
    const second = await startLoneCopy(t, { ...env, HAP_SECRET: OTHER_SECRET });
    await second.ready();
    first.thaw();
    await second.says(/cannot start: .* another HAP_SECRET/);
    await until("the second copy to end", () => !second.isRunning);
    await first.says(/another HAP_SECRET; stop it/);
    await first.ready();
  });

  test("takes a new secret once every copy has stopped, even by being killed", async (t) => {
    const env = { HAP_REDIS_URL: urlOf(await startOn(t)) };
    const old = await startLoneCopy(t, env);
    await old.ready();
    await old.kill("SIGKILL");
    await (await startLoneCopy(t, { ...env, HAP_SECRET: OTHER_SECRET })).ready();
  });

  test("lets only one of two secrets win when they start together", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    redis.freeze();
    const copies = [
      await startLoneCopy(t, env),
      await startLoneCopy(t, { ...env, HAP_SECRET: OTHER_SECRET }),
    ];
    for (const copy of copies) await copy.says(/started as copy/);
    redis.thaw();
    await until("one to end", () => copies.some((copy) => !copy.isRunning));
    await copies.find((copy) => copy.isRunning).ready();
  });

  test("joins a copy of the first release, which shows no secret", async (t) => {
    const redis = await startOn(t);
    const entry = "timer\t0123456789ab\ttcp://127.0.0.1:1\thttp://127.0.0.1:1\t";
    await redis.ask("ZADD", "hap:{registry}:copies", Date.now() + 2500, entry);
    const copy = await startLoneCopy(t, { HAP_REDIS_URL: urlOf(redis) });
    await copy.ready();
    // That release reads four fields, each ended by a tab, and ignores the rest.
    const own = (await redis.ask("ZRANGE", "hap:{registry}:copies", 0, -1)).find(
      (e) => e !== entry,
    );
    assert.match(own, new RegExp(`^lobby\t\\w+\ttcp://[^\t]+\t${copy.admin}\t`));
  });
});
