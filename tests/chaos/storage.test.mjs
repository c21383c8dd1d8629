// Redis out of room, damaged matches, and retention.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOST, hap, refused, until } from "../system/harness/index.mjs";
import { allEvents } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";

const chats = async (match) =>
  (await allEvents(match, HOST)).filter(({ kind }) => kind === "chat").map(({ text }) => text);

/** One try, unlike `match.send`. */
const say = (match, text) =>
  match.client.call("TableService/SendChat", match.token("ann"), { matchId: match.id, text });

test("when Redis has no room, nothing is falsely acknowledged", async (t) => {
  const deployment = await deploy(t, { copies: 1 });
  const { redis } = deployment;

  await t.test("out of memory", async () => {
    const match = await deployment.create();
    await say(match, "before");
    await redis.ask("CONFIG", "SET", "maxmemory", 1);
    await refused(say(match, "during"), "resource_exhausted", /out of memory/);
    await refused(deployment.create(), "resource_exhausted", /out of memory/);
    assert.deepEqual(await chats(match), ["before"]);
    await redis.ask("CONFIG", "SET", "maxmemory", 0);
    await say(match, "after");
    assert.deepEqual(await chats(match), ["before", "after"]);
  });

  await t.test(
    "a full disk, syncing before each answer: Redis ends rather than answer",
    async () => {
      const match = await deployment.create();
      await say(match, "before");
      await redis.setDiskFull(true);
      await refused(say(match, "during"), "unavailable", /store.*disk/);
      await until("Redis to end", () => !redis.isRunning);
      redis.start();
      assert.deepEqual(await chats(match), ["before"]);
    },
  );

  await t.test("a full disk, syncing each second", async () => {
    const match = await deployment.create();
    await redis.ask("CONFIG", "SET", "appendfsync", "everysec");
    await redis.setDiskFull(true);
    const isFailing = async () =>
      (await redis.text("INFO", "persistence")).includes("aof_last_write_status:err");
    await until("a write to fail", isFailing);
    await refused(say(match, "during"), "resource_exhausted", /disk/);
    assert.deepEqual(await chats(match), []);
    await redis.setDiskFull(false);
    await until("room again", () => say(match, "after"));
    assert.deepEqual(await chats(match), ["after"]);
  });
});

test("a damaged match is set aside and reported, and the others go on", async (t) => {
  const deployment = await deploy(t, { copies: 1 });
  const { redis } = deployment;
  const settings = { phaseSeconds: 1, houseRules: { rounds: 1 } };
  const [torn, replaced, sound] = await Promise.all(
    [1, 2, 3].map(() => deployment.create(settings)),
  );
  const workers = deployment.copies.filter(({ service }) => service !== "gateway");
  await Promise.all(workers.map((copy) => copy.kill()));
  const key = await redis.logKey(torn.id);
  await redis.ask("COPY", key, "backup");
  await redis.ask("LSET", key, 0, "not a record at all");
  await redis.ask("SET", await redis.logKey(replaced.id), "not even a list");
  for (const copy of workers) copy.start();

  await sound.reach("finished");
  const admin = async (...words) =>
    (await hap(["admin", ...words], { env: workers[0].env })).stdout;
  for (const match of [torn, replaced]) {
    await until("the report, with nobody asking for the match", async () =>
      (await admin("damaged")).includes(match.id),
    );
    await refused(match.view(), "data_loss", /damaged/);
    assert.ok(workers.some(({ output }) => output.match(`"error".*${match.id}`)));
  }
  assert.deepEqual(await redis.ask("KEYS", "*:due"), []);

  await redis.ask("RENAME", "backup", key);
  await admin("put-back", torn.id);
  await torn.reach("finished");
  assert.doesNotMatch(await admin("damaged"), new RegExp(torn.id));
});

test("finished matches expire and leave no key behind", async (t) => {
  const deployment = await deploy(t, { copies: 1, env: { HAP_RETENTION_SECONDS: 2 } });
  // Each shard's totals of matches started and ended are kept for good, and so is the position that
  // the list of ended matches has reached.
  const keys = async () =>
    (await deployment.redis.ask("KEYS", "*"))
      .filter((key) => !/(:totals|search}:state)$/.test(key))
      .sort();
  await deployment.pulsed();
  const before = await keys();

  const seats = [{ name: "ann", userId: "ann" }, { bot: "greedy" }];
  const settings = { seats, listed: true, houseRules: { rounds: 1 } };
  const [played, aborted, kept] = await Promise.all(
    [1, 2, 3].map(() => deployment.create(settings)),
  );
  const unfilled = await deployment.create({
    ...settings,
    seats: [{}, {}],
    phaseLengths: { open: 1 },
  });
  await played.skipTo("finished");
  await aborted.send(HOST, "HostService/AbortMatch");
  for (const match of [played, aborted, unfilled]) {
    await until("the match to expire", () => refused(match.view(), "not_found"), { everyMs: 200 });
  }
  const mine = await deployment.retry("DirectoryService/ListMyMatches", deployment.apiKey, {
    userId: "ann",
  });
  assert.deepEqual(
    mine.matches.map(({ match }) => match.matchId),
    [kept.id],
  );

  await kept.send(HOST, "HostService/AbortMatch");
  await until("its keys to go", async () => (await keys()).length <= before.length, {
    everyMs: 200,
  }).catch(() => {});
  assert.deepEqual(await keys(), before);
});
