// Webhooks that fail: listing them, giving them up, and sending them again.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { deploy } from "../chaos/rig/deployment.mjs";
import { Redis } from "../chaos/rig/redis.mjs";
import { DAY_MS, WallClock } from "../chaos/rig/wall-clock.mjs";
import { admin, backUp, serve } from "./backup-rig.mjs";
import {
  HOST,
  LONG,
  deploymentWebhook,
  heardBy,
  heardUpTo,
  many,
  redis,
  refused,
  sleep,
  startReceiver,
  until,
} from "./harness/index.mjs";

const LIST = "AdminService/ListFailedDeliveries";
const REDELIVER = "AdminService/Redeliver";

async function listAll(stack, body = {}) {
  const all = [];
  for (let page = { nextPageToken: "" }; page.nextPageToken !== undefined;) {
    page = await stack.retry(LIST, stack.apiKey, { ...body, pageToken: page.nextPageToken });
    assert.ok((page.deliveries ?? []).length <= (body.pageSize ?? 20));
    all.push(...(page.deliveries ?? []));
  }
  return all;
}

/** Waits until the list has this many lines. */
const listed = (stack, count, body) =>
  until(`${count} failures`, async () => {
    const all = await listAll(stack, body);
    return all.length === count && all;
  });

const lineOf = ({ webhook, type, attempts = 0, error, nextAttempt }) =>
  `${webhook} ${type} ${attempts} ${error}${nextAttempt ? ", again" : ""}`;

describe("failed webhooks", { concurrency: true }, () => {
  test("are listed in pages, and one call has all that waited for an hour sent", async (t) => {
    const receiver = await startReceiver(t);
    const stack = await serve(t, {
      ...deploymentWebhook(receiver),
      HAP_WEBHOOK_HOSTS: receiver.host,
    });
    receiver.answer = (_, response) => response.writeHead(503, { "retry-after": 3600 }).end();
    const webhook = { url: `${receiver.url}/a-secret-path` };
    const matches = await Promise.all(many(40, () => stack.create({ webhook })));

    const failures = await listed(stack, 80, { pageSize: 100 });
    for (const pageSize of [1, 7]) assert.deepEqual(await listAll(stack, { pageSize }), failures);
    const idsOf = (requests) => requests.map(({ headers }) => headers["webhook-id"]).sort();
    assert.deepEqual(failures.map(({ webhookId }) => webhookId).sort(), idsOf(receiver.requests));
    assert.ok(
      Date.parse(failures[0].nextAttempt) - Date.parse(failures[0].lastAttempt) > 3_500_000,
    );
    assert.doesNotMatch(JSON.stringify(failures), /127\.0\.0\.1|secret/);
    const [one] = matches;
    assert.deepEqual((await listAll(stack, { matchId: one.id, pageSize: 1 })).map(lineOf), [
      "match match.started 1 HTTP 503, again",
      "deployment match.created 1 HTTP 503, again",
    ]);

    const call = (method, body) => stack.call(method, stack.apiKey, body);
    await refused(call(LIST, { pageToken: `${one.id}91` }), "invalid_argument", /pageToken/);
    await refused(call(LIST, { matchId: "nonsense" }), "not_found", /16 characters/);
    for (const method of [LIST, REDELIVER])
      await refused(call(method, { matchId: `h${"a".repeat(15)}` }), "not_found", /haaaaa/);

    receiver.answer = (_, response) => response.end();
    assert.deepEqual(await call(REDELIVER, { matchId: one.id }), { deliveries: 2 });
    await listed(stack, 78, { pageSize: 100 });
    // Release 0.1.0 deletes a match and leaves its id here. These come before a real one.
    const [failing] = await redis(stack, "KEYS", "*:failing");
    const letters = (i) =>
      [...`${i}`.padStart(15, "0")].map((digit) => "abcdefghij"[digit]).join("");
    await redis(stack, "ZADD", failing, ...many(600, (i) => [0, `g${letters(i)}`]).flat());
    await listed(stack, 78, { pageSize: 100 });
    assert.deepEqual(await call(REDELIVER), { deliveries: 78 });
    for (const { id } of matches) {
      const all = await heardUpTo("phase.opened", receiver, id);
      const own = await heardUpTo("phase.opened", receiver, id, "/a-secret-path");
      assert.deepEqual([all.length, own.length], [4, 3]);
      assert.deepEqual([all[1], own[1]], [all[0], own[0]]);
    }
    await listed(stack, 0);
    assert.deepEqual(await call(REDELIVER), {});
  });

  test("that got 410 are kept, through a backup too, and only they are sent again", async (t) => {
    const receiver = await startReceiver(t);
    const env = { ...deploymentWebhook(receiver), HAP_WEBHOOK_HOSTS: receiver.host };
    const [source, target] = [await Redis.start(), await Redis.start()];
    const at = ({ port }) => ({ HAP_REDIS_URL: `redis://127.0.0.1:${port}`, HAP_NAMESPACE: "eu" });
    const stack = await serve(t, { ...env, ...at(source) });
    receiver.answer = ({ body }, response) =>
      response.writeHead(JSON.parse(body).type === "phase.opened" ? 410 : 200).end();
    const match = await stack.create({ webhook: { url: `${receiver.url}/own` } });
    await match.send(HOST, "HostService/AbortMatch");
    await heardUpTo("match.aborted", receiver, match.id);
    const expected = [
      "match phase.opened 1 HTTP 410",
      "match match.aborted 0 not tried after HTTP 410",
      "deployment phase.opened 1 HTTP 410",
    ];
    assert.deepEqual((await listed(stack, 3)).map(lineOf), expected);
    await stack.stop();
    await admin(at(target), "restore", await backUp(at(source)));

    const restored = await serve(t, { ...env, ...at(target) });
    t.after(() => Promise.all([source.stop(), target.stop()]));
    const failures = await listAll(restored);
    assert.deepEqual(failures.map(lineOf), expected);
    receiver.requests.length = 0;
    receiver.answer = (_, response) => response.end();
    assert.deepEqual(await restored.retry(REDELIVER, restored.apiKey), { deliveries: 3 });
    await listed(restored, 0);
    await until("the end", async () => (await target.ask("KEYS", "*:outbox")).length === 0);
    assert.deepEqual(
      [...heardBy(receiver, match.id, "/own"), ...heardBy(receiver, match.id)].map(({ id }) => id),
      failures.map(({ webhookId }) => webhookId),
    );
    assert.deepEqual(await target.ask("KEYS", "*:failing"), []);
  });

  test("are tried for four days, and then let their match expire", async (t) => {
    const receiver = await startReceiver(t);
    receiver.answer = (_, response) => response.writeHead(500, { "retry-after": 3600 }).end();
    const clock = new WallClock();
    const store = await Redis.start({}, clock.env);
    const env = {
      ...clock.env,
      ...deploymentWebhook(receiver),
      HAP_WEBHOOK_TYPES: "match.aborted",
    };
    const deployment = await deploy(t, { copies: 1, redis: store, env });
    const [timer] = deployment.of("timer");
    // A timer that sees the clock leap distrusts it, so this one is away while the days pass.
    const restartTimer = async (days, settings) => {
      await timer.kill("SIGTERM");
      clock.set(Math.round(days * DAY_MS));
      Object.assign(timer.env, settings);
      await timer.start().ready();
    };
    const shows = (line) =>
      until(line, async () => lineOf((await listAll(deployment))[0]) === line);
    await (await deployment.create()).send(HOST, "HostService/AbortMatch");
    await shows("deployment match.aborted 1 HTTP 500, again");

    await restartTimer(3.9, { HAP_RETENTION_SECONDS: 1 });
    await shows("deployment match.aborted 2 HTTP 500, again");
    await restartTimer(4.1, { HAP_RETENTION_SECONDS: (30 * DAY_MS) / 1000 });
    await shows("deployment match.aborted 3 HTTP 500");
    assert.equal(await timer.metric("hap_webhooks_given_up_total"), 1);
    assert.match(timer.output, /failed for good: HTTP 500/);

    await restartTimer(4.1, { HAP_RETENTION_SECONDS: 1 });
    const isLeft = (key) => /:(log|progress|failing)/.test(key);
    await until("its expiry", async () => !(await store.ask("KEYS", "*")).some(isLeft));
  });

  test("are not those answered in 15 s, but those never answered", { skip: !LONG }, async (t) => {
    const receiver = await startReceiver(t);
    receiver.answer = ({ path }, response) =>
      path === "/all" && sleep(15_000).then(() => response.end());
    const env = {
      ...deploymentWebhook(receiver),
      HAP_WEBHOOK_HOSTS: receiver.host,
      HAP_WEBHOOK_TYPES: "match.created",
    };
    const deployment = await deploy(t, { copies: 1, env });
    const match = await deployment.create({ webhook: { url: `${receiver.url}/silent` } });
    // A timer that joins takes over some matches, and would post them too if a lease ran out.
    await until("both posts", () => receiver.requests.length === 2);
    for (let i = 0; i < 4; i++) await (await deployment.add("timer")).ready();
    const [failure] = await listed(deployment, 1);
    assert.match(lineOf(failure), /^match match.started 1 Timeout/);
    assert.equal(heardBy(receiver, match.id).length, 1);
    receiver.close();
  });
});
