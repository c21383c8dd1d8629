// What an operator sees and does: health, metrics, `hap admin`, backup and restore.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Match, ROOT, SERVICES, hap, run, scratch, startStack, until } from "./harness/index.mjs";

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

const admin = (...words) => hap(["admin", ...words, "--data", stack.dir]);

async function adminJson(...words) {
  const { code, stdout, stderr } = await admin(...words, "--json");
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

async function get(url) {
  const response = await fetch(url, { headers: { connection: "close" } });
  return { status: response.status, text: await response.text() };
}

/** Runs `body` while a process is frozen. */
async function whileFrozen(name, body) {
  const pid = stack.pid(name);
  process.kill(pid, "SIGSTOP");
  try {
    await body();
  } finally {
    process.kill(pid, "SIGCONT");
  }
}

test("matches are counted by phase, and one is shown without its secrets", async () => {
  assert.match((await admin("matches")).stdout, /No match is stored/);
  const [match] = await Promise.all([stack.create(), stack.create(), stack.create()]);
  const { phase: first } = await match.view();
  await match.skipTo("placement");
  const counts = (await adminJson("matches")).map((row) => [row.phase, row.matches]);
  assert.deepEqual(Object.fromEntries(counts), { [first]: 2, placement: 1 });
  assert.match((await admin("matches")).stdout, /^GAME +PHASE +MATCHES.*\nhap-hunt +placement +1 /);

  await (await stack.create()).skipTo("finished");
  const running = await adminJson("running");
  assert.equal(running.length, 3);
  assert.deepEqual(
    running.find((row) => row.match === match.id),
    { match: match.id, game: "hap-hunt", phase: "placement", format: 2 },
  );

  const { stdout } = await admin("match", match.id);
  assert.match(stdout, /Phase +placement[^]*Deadline .* UTC, in \d+ min[^]*Seat 2 +bob/);
  const { view } = await adminJson("match", match.id);
  assert.deepEqual(view.board, (await match.view()).board);
  assert.equal(view.you, undefined);
});

test("mistakes are named", async () => {
  for (const [words, code, reason] of [
    [["match", "nonsense"], 2, /not a match's id/],
    [["match", "haaaaaaaaaaaaaaa"], 1, /no .*match/i],
    [["put-back", "haaaaaaaaaaaaaaa"], 1, /not set aside/],
    [["match"], 2, /hap admin match ID/],
    [["match", "one", "two"], 2, /hap admin match ID/],
    [["bann", "u1", "7d"], 2, /no action "bann"/],
    [["mtaches"], 2, /no action "mtaches"/],
    [["backup", stack.dir], 1, /exists/],
  ]) {
    const result = await admin(...words);
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, reason);
  }
  assert.match((await hap(["admin", "copies", "--data", scratch()])).stderr, /set HAP_REDIS_URL/);
});

test("every copy is healthy, and its metrics pass promtool", async () => {
  const copies = await until("all copies", async () => {
    const listed = await adminJson("copies");
    return listed.length === SERVICES.length && listed;
  });
  assert.deepEqual(copies.map(({ service }) => service).sort(), [...SERVICES].sort());
  let all = "";
  assert.ok(copies.every(({ format }) => format === 2));
  for (const { admin: url } of copies) {
    assert.equal((await get(`${url}/healthz`)).status, 200);
    const env = { HAP_ADMIN_PORT: new URL(url).port };
    await until("readiness", async () => (await hap(["admin", "ready"], { env })).code === 0);
    const { text } = await get(`${url}/metrics`);
    const check = await run("promtool", ["check", "metrics"], { input: text });
    assert.equal(check.code, 0, check.stdout + check.stderr);
    all += text;
  }
  assert.match(all, /^hap_rpc_calls_total{method="LobbyService\/CreateMatch",code="ok"} [1-9]/m);
  const alerts = readFileSync(join(ROOT, "deploy/prometheus/alerts.yml"), "utf8");
  const guide = readFileSync(join(ROOT, "docs/operating.md"), "utf8");
  for (const [name] of (alerts + guide).matchAll(/\bhap_[a-z_]+/g)) {
    assert.match(all, new RegExp(`^${name}`, "m"));
  }
});

test("without Redis a copy is alive but not ready, and says why", async () => {
  const { admin: url } = (await adminJson("copies")).find(({ service }) => service === "lobby");
  const env = { HAP_ADMIN_PORT: new URL(url).port };
  await whileFrozen("redis", async () => {
    const { stderr } = await until("the lobby to notice", async () => {
      const result = await hap(["admin", "ready"], { env });
      return result.code === 1 && result;
    });
    assert.match(stderr, /not ready: Redis does not answer/);
    assert.equal((await get(`${url}/healthz`)).status, 200);
  });
  await until("recovery", async () => (await get(`${url}/readyz`)).status === 200);
});

test("a deadline that no timer fires is listed as overdue, until one does", async () => {
  let match;
  const isListed = async () => (await adminJson("overdue")).some((row) => row.match === match.id);
  await whileFrozen("timer", async () => {
    match = await stack.create({ game: "gyul-hap", phaseLengths: { countdown: 1 } });
    await until("the deadline to pass", isListed);
  });
  await until("the timer to catch up", async () => !(await isListed()));
});

test("a damaged match is listed, and plays on once it is repaired and put back", async () => {
  const redis = async (...words) =>
    (await run("redis-cli", ["-s", join(stack.dir, "redis.sock"), ...words])).stdout.trim();
  const match = await stack.create();
  const key = await redis("--scan", "--pattern", `*:log:${match.id}`);
  await redis("RPUSH", key, "not a record at all");
  await until("the match to be set aside", async () => {
    await match.view().catch(() => {});
    return (await adminJson("damaged")).some((row) => row.match === match.id && row.reason);
  });
  assert.ok((await adminJson("matches")).some(({ phase }) => phase === "damaged"));

  await redis("RPOP", key);
  assert.equal((await admin("put-back", match.id)).code, 0);
  assert.deepEqual(await adminJson("damaged"), []);
  await match.skipTo("placement");
});

test("a backup of a running server restores its matches, tokens and all", async (t) => {
  const match = await stack.create();
  const { board } = await match.skipTo("placement");
  const dir = join(scratch(), "backup");
  const backup = await admin("backup", dir);
  assert.equal(backup.code, 0, backup.stderr);
  assert.match(backup.stdout, /HAP_API_KEY is not in the backup/);
  await match.close();

  const restored = await startStack({ dir });
  t.after(() => restored.stop());
  const { stdout } = await hap(["admin", "copies", "--data", dir]);
  for (const { copy } of await adminJson("copies")) assert.ok(!stdout.includes(copy));
  const copy = new Match(restored, match.created);
  const view = await copy.view("ann");
  assert.deepEqual([view.phase, view.board], ["placement", board]);
  await copy.close();
  await restored.kill("redis");
  assert.equal((await copy.view()).phase, (await match.view()).phase);
});
