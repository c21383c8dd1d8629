// The services' link to Redis. Here, not among the chaos tests, so that it runs under the sanitizers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deploy } from "../chaos/rig/deployment.mjs";
import { underLoad } from "../chaos/rig/load.mjs";
import { Redis } from "../chaos/rig/redis.mjs";
import { ROOT, refused, until } from "./harness/index.mjs";

test("the services start without Redis, and outlive twenty restarts of it under load", async (t) => {
  const redis = await Redis.start();
  await redis.kill();
  const deployment = await deploy(t, { copies: 1, redis });
  await until("every copy to miss Redis", () =>
    deployment.copies.every(({ output }) => output.includes("is away")),
  );
  await refused(
    deployment.call("MatchService/GetView", deployment.apiKey, { matchId: "haaaaaaaaaaaaaaa" }),
    "unavailable",
  );
  redis.start();
  const style = { rounds: 10, phaseSeconds: 600, extras: 3, absence: 0 };
  await underLoad(deployment, { width: 3, style, gyulShare: 0 }, async (progress) => {
    for (let restart = 0; restart < 20; restart++) {
      await progress();
      await redis.kill();
      redis.start();
    }
  });
});

test("a URL gives a host's name, a database and a user with the documented rights", async (t) => {
  const [, rights] = readFileSync(join(ROOT, "docs/storage.md"), "utf8").match(
    /ACL user needs `(.*?)`/,
  );
  const redis = await Redis.start();
  await redis.ask("ACL", "SETUSER", "hap", "on", ">p@ss/word", ...rights.split(" "));
  const env = { HAP_REDIS_URL: `redis://hap:p%40ss%2Fword@localhost:${redis.port}/5` };
  const deployment = await deploy(t, { copies: 1, redis, env });
  await underLoad(deployment, { width: 2, gyulShare: 0 }, (progress) => progress());

  assert.match(await redis.text("INFO", "keyspace"), /^# Keyspace\s+db5:\S+$/);
  assert.deepEqual(await redis.ask("ACL", "LOG"), []);
  for (const { output } of deployment.copies) assert.doesNotMatch(output, /p(@|%40)ss/);
});
