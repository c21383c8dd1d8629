// `hap bench` plays and counts rightly. No test here judges its speed.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { converse, fails, ok } from "./cli-rig.mjs";
import { scratch, sleep, startStack } from "./harness/index.mjs";

const SMALL = ["--matches", "3", "--seconds", "1", "--warm-up", "0"];
const CPU_FIELDS = ["cpuUsPerOrder", "ofWhichSystem", "ofWhichRedis", "setupCpuUsPerMatch"];
const FIELDS = [
  ...CPU_FIELDS,
  ...["matches", "orders", "ordersPerSec", "ackMsP50", "ackMsP99", "teardownCpuUsPerMatch"],
  ...["serverCores", "driverCores", "viewJsonBytes"],
  ...["idleMatches", "emptyRssMiB", "rssKiBPerIdleMatch", "idleCores"],
];

let stack;
let env;
before(async () => {
  stack = await startStack();
  env = { HAP_API_KEY: stack.apiKey };
});
after(() => stack.stop());

const load = async (...flags) =>
  JSON.parse(await ok(["bench", "--json", "--only", "load", ...SMALL, ...flags], { env }));

test("with its own stack it prints every field on one line, and leaves nothing", async () => {
  const TMPDIR = scratch();
  const foreign = { HAP_REDIS_URL: "unix:///nowhere", HAP_URL: stack.url, ...env };
  const output = await ok(["bench", "--json", "--idle-matches", "5", ...SMALL], {
    env: { TMPDIR, ...foreign },
  });
  assert.match(output, /^[^\n]+\n$/);
  const result = JSON.parse(output);
  for (const name of FIELDS) assert.equal(typeof result[name], "number", name);
  assert.equal(result.orders, result.matchesFinished * 6 * 20);
  assert.deepEqual([result.fsync, result.frames, result.views], ["everysec", "binary", "patches"]);
  const { users, pings, idleUsers, idlePings } = result;
  assert.deepEqual([users, pings, idleUsers, idlePings], ["off", "off", "off", "off"]);
  assert.ok(result.patches > 0);
  const shares = Object.values(result.cpuUsPerOrderByProcess);
  assert.equal(shares.length, 6);
  assert.ok(Math.abs(shares.reduce((a, b) => a + b) - result.cpuUsPerOrder) < 0.5);
  assert.ok(result.cpuUsPerOrderByProcess["resolver-1"] > 0);
  assert.deepEqual(readdirSync(TMPDIR), []);
});

test("it loads a deployment with JSON frames, and claims no CPU figures there", async () => {
  const result = await load("--url", stack.url, "--frames", "json");
  assert.equal(result.orders, result.matchesFinished * 6 * 20);
  assert.ok(result.patches > 0);
  for (const name of CPU_FIELDS) assert.equal(result[name], undefined);
});

test("it plays with whole views on request", async () => {
  const result = await load("--url", stack.url, "--views", "whole");
  assert.equal(result.orders, result.matchesFinished * 6 * 20);
  assert.deepEqual([result.views, result.patches], ["whole", 0]);
});

test("it plays Gyul! Hap!, and meters a running `hap up`", async () => {
  const result = await load("--data", stack.dir, "--game", "gyul");
  assert.ok(result.orders >= result.matchesFinished * 6 * 3);
  assert.ok(result.cpuUsPerOrderByProcess["scoring-1"] > 0);
});

describe("paced", { concurrency: true }, () => {
  test("it never runs ahead of the rate, and stops when the matches end", async () => {
    const result = await load("--url", stack.url, "--rate", "50", "--rounds", "3");
    // To be out of step, the second match has sent one order beforehand, and the third two.
    assert.equal(result.orders, 3 * 6 * 3 - (1 + 2));
    assert.ok(result.ordersPerSec <= 51);
  });

  test("it meters whole rounds of users who chat, and then finishes the matches", async () => {
    const own = await startStack();
    try {
      const flags = ["--token", own.apiKey, "--rate", "30", "--chat", "2"];
      const result = await load("--data", own.dir, ...flags);
      assert.deepEqual([result.orders, result.matchesFinished], [3 * 6 * 2, 3]);
      assert.deepEqual([result.users, result.pings], ["on", "on"]);
      assert.ok(result.ofWhichAfterPlay > 0 && result.ofWhichAfterPlay < result.cpuUsPerOrder);

      const { matches } = await own.call("AdminService/SearchMatches", own.apiKey);
      const users = new Set();
      let messages = 0;
      for (const { matchId, standings } of matches) {
        const watch = own.watch(own.apiKey, { matchId });
        await watch.done;
        for (const { userId } of standings) users.add(userId);
        messages += watch.events.filter(({ kind }) => kind === "chat").length;
      }
      assert.equal(users.size, 3 * 6);
      // A player whose last message has no answer yet skips one.
      assert.ok(messages > 0);
      assert.equal(messages + result.messagesSkipped, 2 * result.orders);
      assert.equal(result.messages, messages);
    } finally {
      await own.stop();
    }
  });

  test("it plays Gyul! Hap! in JSON, without users on request", async () => {
    const flags = ["--rate", "100", "--game", "gyul", "--frames", "json", "--users", "off"];
    const result = await load("--url", stack.url, ...flags);
    assert.deepEqual([result.matchesFinished, result.users], [3, "off"]);
    assert.ok(result.orders > 0 && result.orders <= 3 * 6 * 6);
  });
});

test("a failure gives no figures", async () => {
  await fails(1, /API key/, ["bench", "--url", stack.url, "--token", "wrong", ...SMALL]);
  await fails(2, /binary \| json/, ["bench", "--frames", "xml"]);
  await fails(2, /patches \| whole/, ["bench", "--views", "some"]);
  await fails(2, /on \| off \| auto/, ["bench", "--users", "yes"]);
  await fails(2, /--chat needs --rate/, ["bench", "--chat", "1"]);
  await fails(2, /--rate paces the load phase/, ["bench", "--only", "idle", "--rate", "10"]);
  await fails(2, /no TLS/, ["bench", "--url", stack.url.replace("http", "https")], { env });

  const bench = converse(["bench", "--url", stack.url, ...SMALL, "--seconds", "100"], env);
  // The first kill may come before it has connected.
  let code;
  while (code === undefined) {
    await stack.kill("gateway");
    code = await Promise.race([bench.ended, sleep(500)]);
  }
  assert.equal(code, 1);
  assert.match(bench.output, /^hap bench: .*connection.*\n$/);
});
