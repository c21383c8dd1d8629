// The scripts that keep a compose deployment's secrets, run on folders in place of its volumes.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeCertificate } from "./containers/certificate.mjs";
import { finish, start } from "./containers/process.mjs";
import { scratch } from "./harness/index.mjs";

const OWN = {
  HAP_API_KEY: "the-first-key, the-second-key",
  HAP_REDIS_URL: "rediss://:hunter2@redis.invalid:6380",
  HAP_NAMESPACE: "club",
};

/** A deployment after its first start under these variables. */
async function deploy(variables) {
  const VOLUMES_DIR = scratch();
  for (const name of ["secrets", "tls"]) mkdirSync(join(VOLUMES_DIR, name));
  const runner = (script) => (line, env, input) =>
    finish(start(["bash", script, ...line.split(" ")], { env: { VOLUMES_DIR, ...env }, input }));
  const read = (name) => readFileSync(join(VOLUMES_DIR, "secrets", name), "utf8");
  const files = () => readdirSync(join(VOLUMES_DIR, "secrets")).map((name) => [name, read(name)]);
  const secrets = runner("deploy/secrets.sh");
  await secrets("init", variables);
  return { secrets, redis: runner("deploy/redis/redis.sh"), read, files };
}

test("a start from a shell that lacks the variables keeps the stored keys and Redis", async () => {
  const { secrets, read, files } = await deploy(OWN);
  assert.equal(read("api-key"), "the-first-key\nthe-second-key\n");
  assert.equal(read("redis-url"), `${OWN.HAP_REDIS_URL}\n`);
  const before = files();
  await secrets("init", { HAP_NAMESPACE: "club" });
  await secrets("init", { ...OWN, HAP_API_KEY: "the-second-key,the-first-key" });
  assert.deepEqual(files(), before);
});

test("a start from a shell with other values is refused, and changes nothing", async () => {
  const { secrets, files } = await deploy(OWN);
  const before = files();
  const strays = [
    ["HAP_API_KEY", "a-stray-key"],
    ["HAP_API_KEY", "the-first-key"],
    ["HAP_REDIS_URL", "redis://:stray@other.invalid"],
    ["HAP_NAMESPACE", "other"],
    ["HAP_NAMESPACE", ""],
    ["HAP_SECRET", "a stray secret of some length"],
  ];
  for (const [name, value] of strays) {
    await assert.rejects(secrets("init", { ...OWN, [name]: value }), ({ message }) => {
      assert.match(message, new RegExp(`hap-secrets: ${name} is not`));
      assert.doesNotMatch(message, /stray|hunter2|-key\b/);
      return true;
    });
  }
  assert.deepEqual(files(), before);
});

test("the operator changes one variable by naming it", async () => {
  const { secrets, read } = await deploy();
  const bundled = read("redis-url");
  await secrets("change HAP_API_KEY", OWN);
  assert.deepEqual([read("api-key").split("\n")[0], read("redis-url")], ["the-first-key", bundled]);
  await secrets("change HAP_REDIS_URL", OWN);
  await secrets("change HAP_NAMESPACE", OWN);
  await secrets("init", OWN);
  await secrets("change HAP_REDIS_URL");
  assert.equal(read("redis-url"), bundled);
  await assert.rejects(secrets("change HAP_API_KEY", { HAP_API_KEY: " , " }), /is empty/);
  await assert.rejects(secrets("change HAP_SECRET", { HAP_SECRET: "s".repeat(32) }), /only/);
});

test("the bundled Redis is neither backed up nor restored while another is in use", async () => {
  const { redis } = await deploy(OWN);
  for (const action of ["backup", "restore"]) {
    await assert.rejects(redis(action), new RegExp(`use another Redis.*hap admin ${action}`));
  }
});

test("a backup of the secrets restores whole or not at all, with Redis's certificates", async () => {
  const [first, second] = [await deploy(OWN), await deploy()];
  const { certificate, key } = await makeCertificate();
  await assert.rejects(first.secrets("redis-ca", {}, key), /PEM certificates/);
  await first.secrets("redis-ca", {}, certificate);
  await first.secrets("webhook-ca", {}, certificate);
  await first.secrets("redis-certificate", {}, certificate + key);
  const [backup, own] = [await first.secrets("backup"), await second.secrets("backup")];
  const before = second.files();
  for (const size of [0, 1024, 3000]) {
    await assert.rejects(second.secrets("restore", {}, backup.subarray(0, size)), /nothing was/);
  }
  assert.deepEqual(second.files(), before);
  await second.secrets("restore", {}, backup);
  assert.deepEqual(second.files(), first.files());
  assert.equal(second.read("redis-ca.pem"), certificate);
  assert.equal(second.read("webhook-ca.pem"), certificate);
  await second.secrets("restore", {}, own);
  assert.deepEqual(second.files(), before);
});
