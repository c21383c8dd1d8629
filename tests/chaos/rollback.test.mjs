// The last release is put back after this build has stored matches in a format that it cannot read.
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  BIN,
  HOST,
  JWT_SECRET,
  LONG,
  jwt,
  playGyul,
  refused,
  run,
  scratch,
  shortGyul,
  startReceiver,
  until,
} from "../system/harness/index.mjs";
import { checkReplay } from "./rig/checker.mjs";
import { FORMAT, RELEASED_FORMAT } from "./rig/formats.mjs";
import { Redis } from "./rig/redis.mjs";
import { deployRelease } from "./upgrade/mixed.mjs";

const TOO_NEW = new RegExp(`format ${FORMAT}`);
const game = "gyul-hap";

/** The tag of a log's last record depends on all that is in the log. */
async function versionsOf(redis, matches) {
  const script = "return redis.sha1hex(redis.call('LINDEX', KEYS[1], -1))";
  const versionOf = async ({ id }) => redis.ask("EVAL", script, 1, await redis.logKey(id));
  return Promise.all(matches.map(versionOf));
}

/** Waits until a timer has taken a match from one of the queues twice, so one try has ended. */
async function triedInVain(redis, queue, { id }) {
  const key = (await redis.logKey(id)).replace(`log:${id}`, queue);
  const scores = new Set();
  await until(
    `the timer to try ${id} in ${queue}`,
    async () => {
      const score = await redis.ask("ZSCORE", key, id);
      assert.ok(score, "it has left the queue");
      return scores.add(score).size > 2;
    },
    { everyMs: 200 },
  );
}

test(
  "the release leaves newer matches alone until this build is back",
  { skip: !LONG },
  async (t) => {
    const receiver = await startReceiver(t);
    const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_WEBHOOK_HOSTS: receiver.host };
    const deployment = await deployRelease(t, { copies: 1, env });
    const { redis, release, copies, apiKey } = deployment;
    const [gateway, lobby, timer, resolver, scoring] = copies;
    const ask = (method, body) => deployment.retry(method, apiKey, body);
    const listOf = async (userId) =>
      (await ask("DirectoryService/ListMyMatches", { userId })).matches ?? [];
    const rated = async () =>
      ((await ask("RatingService/GetLeaderboard", { game })).ratings ?? [])
        .map(({ name }) => name)
        .sort();

    const older = await deployment.create();
    await deployment.upgrade(...copies);
    await deployment.stoppedCopiesForgotten();

    // Everything that follows from these two matches has been done.
    const settled = await deployment.create(shortGyul(["ann", "bob"]));
    await playGyul(settled);
    const exported = await settled.read(HOST, "MatchService/Export");
    const seats = ["eve", "fay"].map((name) => ({ name, userId: name }));
    const listed = await deployment.create({ seats, listed: true });
    await until("the outbox", async () => (await redis.ask("KEYS", "*:outbox")).length === 0);

    // Without a timer, the webhooks and ratings of one and the deadlines of the other are left to do.
    await timer.kill("SIGTERM");
    const unrated = await deployment.create(
      shortGyul(["cat", "dan"], { webhook: { url: receiver.url } }),
    );
    await playGyul(unrated);
    const running = await deployment.create({ phaseSeconds: 1, houseRules: { rounds: 1 } });

    const newer = [settled, listed, unrated, running];
    assert.equal(await deployment.formatOf(older), RELEASED_FORMAT);
    for (const match of newer) assert.equal(await deployment.formatOf(match), FORMAT);
    const versions = await versionsOf(redis, newer);
    timer.env.HAP_RETENTION_SECONDS = 1;
    await deployment.rollBack(lobby, resolver, scoring, timer, gateway);

    await t.test("it answers unavailable to reads, commands and watchers", async () => {
      for (const match of newer) {
        const call = (method, body) =>
          deployment.call(method, apiKey, { matchId: match.id, ...body });
        await refused(call("MatchService/GetView"), "unavailable", TOO_NEW);
        await refused(call("TableService/SendChat", { text: "hello" }), "unavailable", TOO_NEW);
        await refused(call("HostService/PauseMatch"), "unavailable", TOO_NEW);
        await refused(call("HostService/AbortMatch"), "unavailable", TOO_NEW);
      }
      assert.equal((await listed.watch().done).error.code, "unavailable");
    });

    await t.test("it plays on in a match of its own format", () => older.skipTo("round", 2));

    await t.test(
      "its timer keeps deadlines, webhooks, ratings and retention for later",
      async () => {
        await Promise.all([
          triedInVain(redis, "due", running),
          triedInVain(redis, "outbox", unrated),
          triedInVain(redis, "over", settled),
        ]);
        assert.deepEqual(receiver.requests, []);
        assert.deepEqual(await rated(), ["ann", "bob"]);
      },
    );

    await t.test(
      "its lobby still lists them, and does not claim to have erased a user",
      async () => {
        const { matches } = await ask("DirectoryService/ListMatches", { state: "running" });
        assert.deepEqual(
          matches.map(({ matchId }) => matchId),
          [listed.id],
        );
        await refused(
          deployment.call("UserService/EraseUser", jwt("eve"), {}),
          "unavailable",
          TOO_NEW,
        );
        assert.deepEqual(
          (await listOf("eve")).map(({ match }) => match.matchId),
          [listed.id],
        );
      },
    );

    await t.test("its commands refuse them, and its backup holds them", async () => {
      const folder = scratch();
      const file = join(folder, "export.json");
      writeFileSync(file, JSON.stringify(exported));
      const replayed = await run(join(release.bin, "hap"), ["replay", file]);
      assert.notEqual(replayed.code, 0);
      assert.match(replayed.stderr, /decided: unknown field/);
      for (const words of [["match", listed.id], ["matches"]]) {
        const { code, stderr } = await deployment.admin(release.bin, ...words);
        assert.notEqual(code, 0);
        assert.match(stderr, TOO_NEW);
      }

      const { code, stderr } = await deployment.admin(
        release.bin,
        "backup",
        join(folder, "backup"),
      );
      assert.equal(code, 0, stderr);
      copyFileSync(join(folder, "backup/redis/appendonly.aof"), join(folder, "dump.rdb"));
      const restored = await Redis.start({ dir: folder, appendonly: "no" });
      const backedUp = await versionsOf(restored, newer).finally(() => restored.stop());
      assert.deepEqual(backedUp, versions);
    });

    await t.test("it changes no log, and sets none aside", async () => {
      assert.deepEqual(await versionsOf(redis, newer), versions);
      await deployment.assertNoDamage();
    });

    await t.test("once this build is back, all that waited is done", async () => {
      delete timer.env.HAP_RETENTION_SECONDS;
      await deployment.upgrade(timer, lobby, resolver, scoring, gateway);

      // A read of the match could close a phase in the timer's place, so this reads only the store.
      const hasFinished = async () =>
        /^Phase +finished/m.test((await deployment.admin(BIN, "match", running.id)).stdout);
      await until("the clock to finish the match", hasFinished, { everyMs: 200 });
      for (const match of [running, unrated]) {
        assert.deepEqual(await checkReplay(await match.read(HOST, "MatchService/Export")), []);
      }
      assert.deepEqual(await settled.read(HOST, "MatchService/Export"), exported);

      const types = () => receiver.requests.map(({ body }) => JSON.parse(body).type);
      await until("the last webhook", () => types().includes("match.finished"));
      assert.equal(types()[0], "match.started");
      assert.deepEqual(await rated(), ["ann", "bob", "cat", "dan"]);

      await deployment.retry("UserService/EraseUser", jwt("eve"));
      assert.deepEqual(
        (await listed.view()).seats.map(({ name }) => name),
        ["Erased 1", "fay"],
      );
      await deployment.assertNoDamage();
    });
  },
);
