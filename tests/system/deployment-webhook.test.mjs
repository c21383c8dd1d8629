// The one webhook that hears of every match, against receivers that the test runs on loopback.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { Webhook } from "standardwebhooks";
import { Authority } from "../chaos/rig/tls.mjs";
import {
  HOST,
  JWT_SECRET,
  WEBHOOK_SECRET,
  deploymentWebhook,
  hap,
  heardBy,
  heardUpTo,
  jwt,
  playGyul,
  readMetric,
  redis,
  refused,
  scratch,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const NEW_SECRET = `whsec_${randomBytes(64).toString("base64")}`;
const metadata = [{ key: "tournament", value: "the-winter-cup" }];

const users = (...names) => names.map((name) => ({ name, userId: `id-of-${name}` }));
const idsOf = (people) => people.map(({ userId }) => userId);
const typesOf = (payloads) => payloads.map(({ type }) => type);
const numbered = (payloads) => payloads.map(({ type, data }) => `${data.seq} ${type}`);
const outboxEmptied = (stack) =>
  until("an empty outbox", async () => (await redis(stack, "KEYS", "*:outbox")).length === 0);

async function startTlsReceiver(t, authority, names = "IP:127.0.0.1") {
  const { cert, key } = await authority.issue(names);
  return startReceiver(t, { cert: readFileSync(cert), key: readFileSync(key) });
}

describe("the deployment's webhook", { concurrency: true }, () => {
  const cleanups = [];
  let authority, receiver, stack;
  const heard = (type, id, path) => heardUpTo(type, receiver, id, path);
  const last = async (type, id) => (await heard(type, id)).findLast((p) => p.type === type).data;

  before(async () => {
    authority = await Authority.make();
    receiver = await startTlsReceiver({ after: (cleanup) => cleanups.push(cleanup) }, authority);
    receiver.answer = ({ path }, response) => path !== "/silent" && response.end();
    const env = {
      ...deploymentWebhook(receiver),
      HAP_WEBHOOK_SECRET: `${NEW_SECRET}, ${WEBHOOK_SECRET}`,
      HAP_WEBHOOK_CA_FILE: authority.cert,
      HAP_WEBHOOK_HOSTS: "127.0.0.1",
      HAP_JWT_SECRET: JWT_SECRET,
    };
    stack = await startStack({ env });
  });
  after(async () => {
    for (const cleanup of cleanups) cleanup();
    await stack.stop();
  });

  test("names users and labels, is signed with each secret, and waits for no other", async () => {
    const webhook = { url: `${receiver.url}/silent` };
    const match = await stack.create(shortGyul(users("ann", "bob", "cat"), { metadata, webhook }));
    await match.skipTo("round", 1);
    await match.send("cat", "TableService/Resign");
    await playGyul(match, { bob: 1 });
    const payloads = await heard("match.finished", match.id);
    assert.deepEqual(numbered(payloads), [
      "1 match.created",
      "2 match.started",
      "3 phase.opened",
      "4 phase.opened",
      "5 player.replaced",
      "6 match.finished",
    ]);
    for (const { data } of payloads) assert.deepEqual(data.metadata, metadata);
    const [round, replaced, end] = payloads.slice(3).map(({ data }) => data);
    assert.deepEqual(idsOf(round.waitingFor), ["id-of-ann", "id-of-bob", "id-of-cat"]);
    assert.deepEqual(idsOf(replaced.waitingFor), ["id-of-ann", "id-of-bob"]);
    assert.deepEqual([replaced.user.userId, replaced.seats[2].bot], ["id-of-cat", "greedy"]);
    assert.deepEqual(idsOf(end.standings), ["id-of-ann", "id-of-bob", "id-of-cat"]);
    assert.deepEqual(
      end.departures.map(({ userId, reason }) => [userId, reason]),
      [["id-of-cat", "resigned"]],
    );
    assert.deepEqual([end.state, end.rated, end.ended], ["finished", true, payloads[5].timestamp]);
    // The result has been counted by the time that it is sent.
    const player = { game: "gyul-hap", userId: "id-of-cat" };
    const { rating } = await stack.call("RatingService/GetPlayer", stack.apiKey, player);
    assert.deepEqual([rating.matches, rating.playerId], [1, end.departures[0].playerId]);

    const { body, headers } = receiver.requests.find(({ path }) => path === "/all");
    for (const secret of [NEW_SECRET, WEBHOOK_SECRET]) new Webhook(secret).verify(body, headers);
    assert.throws(() => new Webhook(match.created.webhookSecret).verify(body, headers));
    const own = await heard("match.started", match.id, "/silent");
    assert.deepEqual([...new Set(numbered(own))], ["1 match.started"]);
    assert.ok(!payloads.some(({ id }) => id === own[0].id));
  });

  test("hears of matches that a user, the queue and a rematch made", async () => {
    const game = "gyul-hap";
    const seats = [{ me: true }, {}];
    const made = await stack.command("LobbyService/CreateMatch", jwt("u1", "Uma"), { game, seats });
    const { origin, creator, state } = await last("match.created", made.matchId);
    assert.deepEqual([origin, creator.userId, creator.name, state], ["user", "u1", "Uma", "open"]);

    const queue = (user) => stack.command("DirectoryService/QuickMatch", jwt(user), { game });
    const [{ matchId }] = [await queue("q1"), await queue("q2")];
    const queued = await last("match.started", matchId);
    assert.deepEqual([queued.origin, idsOf(queued.seats)], ["queue", ["q1", "q2"]]);

    const old = await stack.create(shortGyul(users("dan", "eve"), { metadata }));
    await playGyul(old);
    const rematch = await old.read("dan", "DirectoryService/Rematch");
    const again = await last("match.created", rematch.matchId);
    assert.deepEqual([again.origin, again.rematchOf, again.metadata], ["rematch", old.id, []]);
  });

  test("hears of the clock, as does a match's own through its filter", async () => {
    const webhook = { url: `${receiver.url}/own`, types: ["deadline.moved", "match.resumed"] };
    const match = await stack.create({ webhook });
    const extended = await match.send(HOST, "HostService/ExtendPhase", { seconds: 60 });
    await match.send(HOST, "HostService/PauseMatch");
    const resumed = await match.send(HOST, "HostService/ResumeMatch");
    const told = ({ type, data }) => [type, data.deadline, data.paused];
    const expected = [
      ["deadline.moved", extended.deadline, false],
      ["match.paused", undefined, true],
      ["match.resumed", resumed.deadline, false],
    ];
    assert.deepEqual((await heard("match.resumed", match.id)).slice(3).map(told), expected);
    const own = await heard("match.resumed", match.id, "/own");
    assert.deepEqual(numbered(own), ["3 deadline.moved", "5 match.resumed"]);

    const asking = (more) => stack.create({ webhook: { ...webhook, ...more } });
    await refused(asking({ types: ["user.waiting"] }), "invalid_argument", /match\.paused/);
    await refused(asking({ format: "discord" }), "invalid_argument", /Discord/);
  });

  test("hears that something waits and of reports, and nothing of an erased user", async () => {
    const match = await stack.create({ seats: users("fay", "gus") });
    await match.send("fay", "TableService/SendChat", { to: "gus", text: "a private slur" });
    assert.equal((await last("user.waiting", match.id)).user.userId, "id-of-gus");
    const { events } = await match.read("gus", "MatchService/ListEvents");
    const { messageId } = events.at(-1);
    await match.send("gus", "TableService/ReportMessage", { messageId, reason: "rude" });
    const { report } = await last("message.reported", match.id);
    assert.deepEqual(
      [
        report.reportId,
        report.messageId,
        report.reason,
        ...idsOf([report.reporter, report.author]),
      ],
      [1, messageId, "rude", "id-of-gus", "id-of-fay"],
    );

    // Both of these rewrite the log, which must renumber nothing.
    await match.send(stack.apiKey, "AdminService/DeleteMessage", { messageId });
    await stack.retry("UserService/EraseUser", stack.apiKey, { userId: "id-of-fay" });
    await match.send(HOST, "HostService/AbortMatch");
    const payloads = await heard("match.aborted", match.id);
    assert.deepEqual(numbered(payloads).slice(3), [
      "4 user.waiting",
      "5 message.reported",
      "6 match.aborted",
    ]);
    assert.doesNotMatch(JSON.stringify(payloads), /slur/);
    assert.doesNotMatch(JSON.stringify(payloads.at(-1)), /fay/);
  });

  test("is alone in getting user ids and labels", async () => {
    const webhook = { url: `${receiver.url}/discord`, format: "discord" };
    const settings = { metadata, webhook, listed: true, title: "findable" };
    const match = await stack.create(shortGyul(users("hal", "ivy"), settings));
    const streams = ["hal", HOST, match.created.spectatorToken].map((who) => match.watch(who));
    const list = (method, body) =>
      stack.retry(`DirectoryService/${method}`, jwt("id-of-hal"), body);
    const having = (read) =>
      until("a list", async () => JSON.stringify(await read()).includes(match.id) && read());
    const shown = [await having(() => list("ListMatches", { state: "running" }))];
    await playGyul(match);
    await heard("match.finished", match.id);
    shown.push(await having(() => list("ListMyMatches")));
    for (const method of ["GetView", "ListEvents", "ListRounds", "GetReport", "Export"])
      for (const who of ["hal", HOST]) shown.push(await match.read(who, `MatchService/${method}`));
    shown.push(Buffer.from(shown.at(-1).signedRecord, "base64").toString());
    await Promise.all(streams.map(({ done }) => done));
    shown.push(...streams.map(({ messages }) => messages));
    shown.push(
      await until("Discord", () => receiver.requests.find((r) => r.path === "/discord?wait=true")),
    );
    for (const each of shown.map((answer) => JSON.stringify(answer))) {
      assert.match(each, /hal|phase/);
      assert.doesNotMatch(each, /id-of-|tournament|winter-cup|waitingFor/);
    }
  });

  test("trusts only its authority, and only for the right name", async (t) => {
    const strangers = [
      await startTlsReceiver(t, await Authority.make("Another authority")),
      await startTlsReceiver(t, authority, "DNS:localhost"),
    ];
    for (const { url, requests } of strangers) {
      const { id } = await stack.create({ webhook: { url } });
      const list = () =>
        stack.call("AdminService/ListFailedDeliveries", stack.apiKey, { matchId: id });
      const [failure] = await until("a failure", async () => (await list()).deliveries);
      assert.match(failure.error, /certificate/);
      assert.deepEqual(requests, []);
    }
  });

  test("begins where it is turned on, and a new URL and filter repeat nothing", async (t) => {
    const [first, second] = [await startReceiver(t), await startReceiver(t)];
    const own = await startStack();
    t.after(() => own.stop());
    const restartWith = async (env) => {
      await outboxEmptied(own);
      await own.stop();
      Object.assign(own.env, env);
      await own.start();
    };
    const over = await own.create(shortGyul(["ann", "bob"]));
    await playGyul(over);
    const [ending, running] = [await own.create(), await own.create()];
    // A slow restart is an outage, which would move the deadline of a match that is not paused.
    for (const match of [ending, running]) await match.send(HOST, "HostService/PauseMatch");
    assert.deepEqual(await redis(own, "KEYS", "*:progress:*"), []);

    await restartWith({
      ...deploymentWebhook(first),
      HAP_WEBHOOK_TYPES: "match.aborted, match.resumed",
    });
    await ending.send(HOST, "HostService/AbortMatch");
    await own.retry("UserService/EraseUser", own.apiKey, { userId: "ann" });
    await running.send(HOST, "HostService/ResumeMatch");
    await running.send(HOST, "HostService/PauseMatch");
    assert.deepEqual(numbered(await heardUpTo("match.aborted", first, ending.id)), [
      "5 match.aborted",
    ]);

    await restartWith({ ...deploymentWebhook(second), HAP_WEBHOOK_TYPES: "" });
    assert.deepEqual(numbered(heardBy(first, running.id)), ["5 match.resumed"]);
    assert.equal(first.requests.length, 2);
    await running.send(HOST, "HostService/ResumeMatch");
    await running.close();
    assert.deepEqual(numbered(await heardUpTo("phase.opened", second, running.id)), [
      "7 match.resumed",
      "8 phase.opened",
    ]);

    // From then on, a delivery replays only what is new.
    const timer = await until("the new timer", async () => {
      const timers = (await own.listCopies()).filter(({ service }) => service === "timer");
      return timers.length === 1 && timers[0];
    });
    const replayed = () => readMetric(timer, "hap_webhook_entries_total");
    const earlier = await replayed();
    await running.send(HOST, "HostService/AbortMatch");
    const rest = await heardUpTo("match.aborted", second, running.id);
    await outboxEmptied(own);
    assert.equal((await replayed()) - earlier, 1);
    assert.deepEqual([typesOf(rest).length, second.requests.length], [3, 3]);
  });

  test("stops the start if it is set wrongly, and shows no secret", async () => {
    const good = deploymentWebhook(receiver);
    const cases = [
      [{ HAP_WEBHOOK_SECRET: "" }, /HAP_WEBHOOK_SECRET: not set/],
      [
        { HAP_WEBHOOK_SECRET: `${WEBHOOK_SECRET},hunter2 is my password` },
        /HAP_WEBHOOK_SECRET.*base64/,
      ],
      [{ HAP_WEBHOOK_SECRET: "whsec_hunter2A" }, /HAP_WEBHOOK_SECRET.*16 to 128/],
      [{ HAP_WEBHOOK_URL: `${receiver.host}/hunter2` }, /HAP_WEBHOOK_URL.*https:/],
      [{ HAP_WEBHOOK_TYPES: "match.ended" }, /HAP_WEBHOOK_TYPES.*match\.ended.*match\.finished/],
      [{ HAP_WEBHOOK_CA_FILE: `${scratch()}/none.pem` }, /HAP_WEBHOOK_CA_FILE: cannot read/],
    ];
    for (const [env, reason] of cases) {
      const { code, stderr } = await hap(["up", "--data", scratch()], { env: { ...good, ...env } });
      assert.notEqual(code, 0);
      assert.match(stderr, reason);
      assert.doesNotMatch(stderr, /hunter2/);
    }
  });

  test("is said to be off if it has a secret and no URL", async (t) => {
    const { HAP_WEBHOOK_URL, ...rest } = deploymentWebhook(receiver);
    const mistyped = await startStack({ env: { ...rest, HAP_WEBHOOK: HAP_WEBHOOK_URL } });
    t.after(() => mistyped.stop());
    const warning = /HAP_WEBHOOK_SECRET is set and HAP_WEBHOOK_URL is not/;
    await until("the warning", () => warning.test(mistyped.output));
    assert.doesNotMatch(stack.output, warning);
  });
});
