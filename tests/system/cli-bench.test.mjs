// `hap bench` plays and counts rightly. No test here judges its speed.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, test } from "node:test";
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
  assert.deepEqual([result.fsync, result.frames], ["everysec", "binary"]);
  const shares = Object.values(result.cpuUsPerOrderByProcess);
  assert.equal(shares.length, 6);
  assert.ok(Math.abs(shares.reduce((a, b) => a + b) - result.cpuUsPerOrder) < 0.5);
  assert.ok(result.cpuUsPerOrderByProcess["resolver-1"] > 0);
  assert.deepEqual(readdirSync(TMPDIR), []);
});

test("it loads a deployment with JSON frames, and claims no CPU figures there", async () => {
  const result = await load("--url", stack.url, "--frames", "json");
  assert.equal(result.orders, result.matchesFinished * 6 * 20);
  for (const name of CPU_FIELDS) assert.equal(result[name], undefined);
});

test("it plays Gyul! Hap!, and meters a running `hap up`", async () => {
  const result = await load("--data", stack.dir, "--game", "gyul");
  assert.ok(result.orders >= result.matchesFinished * 6 * 3);
  assert.ok(result.cpuUsPerOrderByProcess["scoring-1"] > 0);
});

test("paced, it never runs ahead of the rate", async () => {
  const result = await load("--url", stack.url, "--rate", "50", "--rounds", "3");
  assert.equal(result.orders, 3 * 6 * 3);
  assert.ok(result.ordersPerSec <= 51);
});

test("a failure gives no figures", async () => {
  await fails(1, /API key/, ["bench", "--url", stack.url, "--token", "wrong", ...SMALL]);
  await fails(2, /binary \| json/, ["bench", "--frames", "xml"]);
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
