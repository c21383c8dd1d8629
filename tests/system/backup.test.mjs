// `hap admin backup` and `hap admin restore`, between all kinds of Redis.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { startLoneCopy } from "../chaos/rig/lone-copy.mjs";
import { startClusterPair } from "../chaos/rig/pair.mjs";
import { SECRET, admin, backUp, newFolder, outboxEmptied, serve, survey } from "./backup-rig.mjs";
import { Match, ROOT, hap, playGyul, shortGyul, until } from "./harness/index.mjs";
import { OTHER_SERVERS, loginWith, preferring, startOn, urlOf } from "./redis-rig.mjs";

const USERS = ["ann", "bob"];
const FILE = "redis/appendonly.aof";
const RELEASED = join(ROOT, "tests/system/backups/release-0.1.0");

/** One backup that the tests share, and what its deployment said when it was taken. */
let original, matches, expected, cursor;
process.setMaxListeners(0); // Each stack adds one.
const cleanUps = [];
after(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

before(async () => {
  const suite = { after: (cleanUp) => cleanUps.push(cleanUp) };
  const redis = await startOn(suite);
  const env = { HAP_REDIS_URL: `${await loginWith(redis)}/3` };
  const stack = await serve(suite, env);
  matches = [
    await stack.create(shortGyul(USERS)),
    await stack.create({ listed: true, seats: USERS.map((name) => ({ name, userId: name })) }),
  ];
  await playGyul(matches[0]);
  await matches[1].skipTo("round", 2);
  await outboxEmptied(redis, "-n", 3);
  expected = await survey(stack, matches, USERS);
  assert.deepEqual([expected.users[0].rating.matches, expected.listed], [1, [matches[1].id]]);
  ({ cursor } = await stack.retry("AdminService/ListEndedMatches", stack.apiKey));
  original = await backUp(env);
  await stack.stop();
});

test("the search index is left out of a backup, and a restored server fills it again", async (t) => {
  assert.equal(readFileSync(join(original, FILE)).includes("{search}"), false);
  const stack = await serve(t, {}, copyOf(original));
  const ask = (method, body) => stack.retry(`AdminService/${method}`, stack.apiKey, body);
  await until("both matches", async () => {
    return (await ask("SearchMatches", { userId: USERS[0] })).matches.length === matches.length;
  });
  const ended = await ask("ListEndedMatches", { cursor });
  assert.deepEqual(
    [ended.matches.map((m) => m.matchId), ended.startedOver],
    [[matches[0].id], true],
  );
});

function copyOf(folder, edit) {
  const dir = newFolder();
  cpSync(folder, dir, { recursive: true });
  if (edit) writeFileSync(join(dir, FILE), edit(readFileSync(join(dir, FILE))));
  return dir;
}

async function assertServes(t, env, dir) {
  const stack = await serve(t, env, dir);
  assert.deepEqual(await survey(stack, matches, USERS), expected);
  return stack;
}

async function refusal(env, ...words) {
  const { code, stdout, stderr } = await hap(["admin", ...words], { env });
  assert.equal(code, 1, stdout + stderr);
  assert.doesNotMatch(stderr, /hunter2|Sanitizer/);
  return stderr;
}

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);

describe("a backup", { concurrency: 3 }, () => {
  test("of database 3, under the documented ACL, runs under hap up", async (t) => {
    assert.equal(statSync(join(original, FILE)).mode & 0o777, 0o600);
    const dir = copyOf(original);
    const stack = await assertServes(t, {}, dir);
    await new Match(stack, matches[1].created).skipTo("round", 3);
    await stack.stop();
    await stack.start();
    assert.equal((await new Match(stack, matches[1].created).view()).round, 3);
    assert.match(await refusal({}, "restore", dir), /`hap up` has run in .*no backup/);
  });

  test("goes from one node to a cluster and back, under the documented ACL", async (t) => {
    const cluster = await startClusterPair();
    const env = { HAP_REDIS_URL: await loginWith(cluster) };
    t.after(() => cluster.stop());
    assert.match(await admin(env, "restore", original), /^Restored 2 matches/);
    for (const node of cluster.nodes) assert.ok((await node.ask("DBSIZE")) > 0);
    const stack = await assertServes(t, env);
    const again = await backUp(env);
    await stack.stop();
    await assertServes(t, {}, again);

    await cluster.nodes[0].ask(
      ...["CLUSTER", "SETSLOT", 7, "MIGRATING", await cluster.nodes[1].ask("CLUSTER", "MYID")],
    );
    const dir = newFolder();
    assert.match(await refusal(env, "backup", dir), /no backup was made: slots .* are moving/);
    assert.ok(!existsSync(dir));
  });

  test("goes from one namespace to another, and leaves its neighbours alone", async (t) => {
    const redis = await startOn(t);
    const within = (name) => ({ HAP_REDIS_URL: urlOf(redis, 5), HAP_NAMESPACE: name });
    await admin(within("red"), "restore", original);
    const keys = (await redis.ask("-n", 5, "KEYS", "*")).sort();
    assert.ok(keys.every((key) => key.startsWith("red:hap:")));
    const empty = await hap(["admin", "backup", newFolder()], { env: within("") });
    assert.match(empty.stdout, /^Backed up 0 matches[^]*cp -a .* && hap up --data restored/);
    assert.match(empty.stderr, /no match is stored.*HAP_NAMESPACE/);
    await admin(within(""), "restore", original, "--replace");
    assert.match(await admin(within(""), "restore", original, "--replace"), /in place of 2\./);

    const moved = await backUp(within("red"));
    await admin(within("blue"), "restore", moved);
    assert.deepEqual((await redis.ask("-n", 5, "KEYS", "red:hap:*")).sort(), keys);
    await assertServes(t, within("blue"));
    await assertServes(t, { HAP_NAMESPACE: "green" }, moved);
    assert.match(await admin({}, "backup", newFolder(), "--data", moved), /^Backed up 2 matches/);
  });

  test("can be taken from a full Redis, and from one with a full disk", async (t) => {
    const redis = await startOn(t, { appendfsync: "everysec" });
    const env = { HAP_REDIS_URL: urlOf(redis) };
    await admin(env, "restore", original);
    await redis.setDiskFull(true);
    await until("writes to fail", () => redis.ask("SET", "a", "b").then(() => false, Boolean));
    await redis.ask("CONFIG", "SET", "maxmemory", 1);
    await assertServes(t, {}, await backUp(env));
  });

  test("says truthfully whether it holds the secret", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    const stack = await serve(t, { ...env, HAP_SECRET: "" });
    const made = readFileSync(join(stack.dir, "secret"), "utf8");
    const shared = newFolder();
    assert.match(await admin(env, "backup", shared), /^HAP_SECRET is in the backup/m);
    assert.equal(readFileSync(join(shared, "secret"), "utf8"), made);

    // The folder and Redis still have the secret that was made, but it is no longer in use.
    await stack.stop();
    stack.env.HAP_SECRET = SECRET;
    await stack.start();
    const given = newFolder();
    const said = await admin(env, "backup", given, "--data", stack.dir);
    assert.match(said, /^HAP_SECRET is not in the backup/m);
    assert.ok(!existsSync(join(given, "secret")));
    const data = readFileSync(join(given, FILE), "latin1");
    assert.ok(!data.includes(made.trim()) && !data.includes(SECRET));

    const elsewhere = { HAP_REDIS_URL: urlOf(redis, 1), HAP_SECRET: made.trim() };
    const { stderr } = await hap(["admin", "restore", given], { env: elsewhere });
    assert.match(stderr, /HAP_SECRET is not the secret that this backup was made under/);
  });

  test("is not restored over data unless told, and never under running services", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    const stack = await serve(t, env);
    const { id } = await stack.create();
    assert.match(await refusal(env, "restore", original, "--replace"), /services are running/);
    await stack.stop();
    await redis.ask("SET", "somebody-else's", "value");
    assert.match(await refusal(env, "restore", original), /holds data \(matches: 1.*--replace/);
    assert.ok(await redis.logKey(id));

    await admin(env, "restore", original, "--replace");
    assert.equal(await redis.logKey(id), undefined);
    assert.equal(await redis.ask("GET", "somebody-else's"), "value");
    await assertServes(t, env);
  });

  test("whose restore broke off keeps services waiting until it is run again", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: await loginWith(redis, "-sadd") };
    assert.match(await refusal(env, "restore", original), /restore is unfinished.*NOPERM/);
    await loginWith(redis);
    assert.match(await refusal(env, "backup", newFolder()), /restore is unfinished/);
    assert.match((await hap(["admin", "doctor"], { env })).stdout, /restore is unfinished/);
    const copy = await startLoneCopy(t, { ...env, HAP_SECRET: SECRET });
    await copy.says(/restore is unfinished/);
    assert.equal(await copy.status(), 503);

    await admin(env, "restore", original);
    await copy.ready();
    await assertServes(t, env);
  });

  test("that is cut short or damaged is refused before anything is written", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    await admin(env, "restore", original);
    const writes = async () => (await redis.text("INFO")).match(/changes_since_last_save:\d+/)[0];
    const before = await writes();
    const unframed = (bytes) => bytes.subarray(0, bytes.lastIndexOf("#sha256"));
    const framed = (...parts) => {
      const body = Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));
      const sum = createHash("sha256").update(body).digest("hex");
      return Buffer.concat([body, Buffer.from(`#sha256 ${sum}\r\n`)]);
    };
    for (const [edit, reason] of [
      [() => "", /cut short/],
      [(bytes) => bytes.subarray(0, 5), /cut short/],
      [(bytes) => bytes.subarray(0, bytes.length / 2), /cut short/],
      [(bytes) => bytes.subarray(0, -1), /cut short/],
      [unframed, /cut short/],
      [(bytes) => Buffer.concat([bytes, Buffer.alloc(512)]), /cut short or edited/],
      [(bytes) => flipped(bytes, bytes.length >> 1), /checksum does not match/],
      [(bytes) => framed(unframed(bytes), "*2\r\n$3\r\nDEL\r\n$5\r\nother\r\n"), /a command that/],
      [(bytes) => framed(unframed(bytes), ":1\r\n"), /no command/],
      [() => framed("#hap-backup 2 -\r\n"), /format that this release does not know/],
    ]) {
      const dir = copyOf(original, edit);
      assert.match(await refusal(env, "restore", dir, "--replace"), reason);
      const { code, stderr } = await hap(["up", "--data", dir, "--port", "0"]);
      assert.equal(code, 1);
      assert.match(stderr, reason);
    }
    for (const edit of [(bytes) => bytes.subarray(0, -20), (bytes) => flipped(bytes, 2000)]) {
      assert.match(await refusal(env, "restore", copyOf(RELEASED, edit), "--replace"), /damaged/);
    }
    assert.match(await refusal(env, "restore", newFolder()), /cannot read .*No such file/);
    assert.equal(await writes(), before);
  });

  test("of release 0.1.0 runs under hap up, and restores into a namespace", async (t) => {
    const made = JSON.parse(readFileSync(`${RELEASED}.json`, "utf8"));
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis, 2), HAP_NAMESPACE: "old" };
    const dir = copyOf(RELEASED);
    assert.match(await admin(env, "restore", dir), /^Restored 2 matches.* the secret in /);
    // That release had no such mark, and each of its players has one match.
    for (const rating of [...made.leaders.ratings, ...made.users.map((user) => user.rating)])
      rating.provisional = true;
    const keeping = { HAP_RETENTION_SECONDS: "3153600000" };
    const HAP_SECRET = readFileSync(join(dir, "secret"), "utf8").trim();
    for (const stack of [
      await serve(t, { ...env, ...keeping, HAP_SECRET }),
      await serve(t, { ...keeping, HAP_SECRET: "" }, dir),
    ]) {
      // The tokens of that day expire, and the API key does not.
      const asHost = made.views.map(({ matchId }) => ({
        created: { matchId, hostToken: stack.apiKey, seats: [] },
      }));
      assert.deepEqual(await survey(stack, asHost, USERS), made);
      await new Match(stack, asHost[1].created).skipTo("round", 3);
    }
  });

  test("that is a snapshot of database 3 restores too", async (t) => {
    const redis = await startOn(t);
    await admin({ HAP_REDIS_URL: urlOf(redis, 3) }, "restore", original);
    await redis.ask("SET", "somebody-else's", "value");
    await redis.ask("SAVE");
    const env = { HAP_REDIS_URL: urlOf(redis, 4) };
    await admin(env, "restore", join(redis.dir, "dump.rdb"));
    await assertServes(t, env);
    const snapshot = () => readFileSync(join(redis.dir, "dump.rdb"));
    await assertServes(t, {}, copyOf(original, snapshot));
    await assertServes(t, { HAP_NAMESPACE: "new" }, copyOf(original, snapshot));
  });

  test("has a match's shift right after its log, as they were read together", async (t) => {
    const redis = await startOn(t);
    const env = { HAP_REDIS_URL: urlOf(redis) };
    await admin(env, "restore", original);
    const log = await redis.logKey(matches[1].id);
    const shifts = log.replace(/log:.*/, "shifts");
    await redis.ask("HSET", shifts, matches[1].id, -3_600_000);
    const dir = await backUp(env);
    const data = readFileSync(join(dir, FILE), "latin1");
    assert.ok(data.indexOf(shifts) > data.lastIndexOf(log));
    await admin(env, "restore", dir, "--replace");
    assert.equal(await redis.ask("HGET", shifts, matches[1].id), "-3600000");
  });

  for (const name of ["redis8", "valkey"]) {
    const bin = OTHER_SERVERS[name];
    test(`goes to ${name} and comes back`, { skip: !bin }, async (t) => {
      const other = await startOn(t, {}, bin);
      assert.match(await other.text("INFO", "server"), /redis_version:8|valkey_version:/);
      const env = { HAP_REDIS_URL: await loginWith(other) };
      await admin(env, "restore", original);
      await assertServes(t, env);
      await admin(env, "doctor");
      const back = await backUp(env);
      await assertServes(t, {}, copyOf(back));
      await assertServes(t, preferring(bin), back);
    });
  }
});
