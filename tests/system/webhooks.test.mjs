// Webhooks, against receivers that the test itself runs on loopback.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Webhook } from "standardwebhooks";
import {
  HOST,
  JWT_SECRET,
  jwt,
  playGyul,
  readMetric,
  refused,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const SHORT_MATCH = ["match.started", "phase.opened", "phase.opened", "match.finished"];

async function setUp(t, env = {}) {
  const receiver = await startReceiver(t);
  const stack = await startStack({ env: { HAP_WEBHOOK_HOSTS: receiver.host, ...env } });
  t.after(() => stack.stop());
  const create = (path, settings = shortGyul(["ann", "bob"])) =>
    stack.create({ ...settings, webhook: { url: receiver.url + path } });
  const sentTo = (path) => receiver.requests.filter((request) => request.path === path);
  const received = (path, count) =>
    until(`${count} requests to ${path}`, () => sentTo(path).length >= count && sentTo(path));
  return { receiver, stack, create, sentTo, received };
}

const verified = (match, requests) =>
  requests.map(({ body, headers }) =>
    new Webhook(match.created.webhookSecret).verify(body, headers),
  );
const idOf = ({ headers }) => headers["webhook-id"];
const typesOf = (match, requests) => verified(match, requests).map(({ type }) => type);

describe("webhooks", { concurrency: true }, () => {
  test("tell of a match in order, signed, and past any proxy in the environment", async (t) => {
    const proxy = await startReceiver(t);
    const { create, received } = await setUp(t, {
      http_proxy: proxy.url,
      ALL_PROXY: proxy.url,
      no_proxy: "",
    });

    const match = await create("/a?b=c");
    const { standings } = await playGyul(match);
    const requests = await received("/a?b=c", 4);
    const payloads = verified(match, requests);
    assert.deepEqual(
      payloads.map(({ type, data }) => [data.seq, type, data.phase]),
      ["break", "break", "round", "finished"].map((phase, i) => [i + 1, SHORT_MATCH[i], phase]),
    );
    const { deadline, created, seats, waitingFor, ...data } = payloads[2].data;
    assert.ok(deadline > payloads[2].timestamp);
    assert.equal(created, payloads[0].timestamp);
    assert.deepEqual(
      seats.map(({ userId }) => userId),
      ["ann", "bob"],
    );
    assert.deepEqual(waitingFor, seats);
    assert.deepEqual(data, {
      matchId: match.id,
      seq: 3,
      game: "gyul-hap",
      phase: "round",
      round: 1,
      players: ["ann", "bob"],
      standings: [],
      rated: true,
      unratedReason: "",
      metadata: [],
      departures: [],
      state: "running",
      origin: "key",
      rematchOf: "",
      paused: false,
      title: "",
      pace: "live",
    });
    const places = (lines) => lines.map(({ name, rank, score }) => [name, rank, score ?? 0]);
    assert.deepEqual(places(payloads[3].data.standings), places(standings));
    assert.equal(new Set(requests.map(idOf)).size, 4);
    assert.equal(requests[0].headers["content-type"], "application/json");

    const timed = await create("/timed", { seats: ["ann", {}], phaseLengths: { pregame: 12 } });
    assert.throws(() => verified(timed, requests), /No matching signature/);
    await timed.send(HOST, "LobbyService/StartMatch", { fillWith: "random" });
    await received("/timed", 3);
    await timed.send(HOST, "HostService/AbortMatch");
    assert.deepEqual(typesOf(timed, await received("/timed", 4)), [
      "match.started",
      "phase.opened",
      "deadline.near",
      "match.aborted",
    ]);
    assert.deepEqual(proxy.requests, []);
  });

  test("are tried again with growing pauses, follow no redirect, and stop at 410", async (t) => {
    const { receiver, stack, create, sentTo, received } = await setUp(t);
    const failures = [
      (response) => response.writeHead(307, { location: "/elsewhere" }).end(),
      (response) => response.writeHead(500).end("x".repeat(200_000)),
    ];
    receiver.answer = ({ path }, response) => {
      const isFirst = sentTo(path).length === 1;
      if (path === "/gone") response.writeHead(410).end();
      else if (path === "/flaky" && failures.length > 0) failures.shift()(response);
      else if (path === "/busy" && isFirst) response.writeHead(429, { "retry-after": 3 }).end();
      else if (path !== "/silent") response.end();
    };
    const paths = ["/silent", "/gone", "/busy", "/flaky"];
    const matches = [];
    for (const path of paths) matches.push(await create(path));
    await Promise.all(matches.map((match) => playGyul(match)));

    const flaky = await received("/flaky", 6);
    assert.deepEqual(typesOf(matches[3], flaky), [
      "match.started",
      "match.started",
      ...SHORT_MATCH,
    ]);
    assert.equal(new Set(flaky.slice(0, 3).map(idOf)).size, 1);
    assert.ok(flaky[1].atMs - flaky[0].atMs >= 990 && flaky[2].atMs - flaky[1].atMs >= 1990);
    const busy = await received("/busy", 5);
    assert.ok(busy[1].atMs - busy[0].atMs >= 2990);
    assert.deepEqual([sentTo("/gone").length, sentTo("/elsewhere").length], [1, 0]);
    // The match that was refused had at least its start and its first phase to tell of.
    const timer = (await stack.listCopies()).find(({ service }) => service === "timer");
    const givenUp = (reason) =>
      readMetric(timer, `hap_webhooks_given_up_total{reason="${reason}"}`);
    assert.ok([2, 3, 4].includes(await givenUp("gone")));
    assert.equal(await givenUp("too_old"), 0);
    assert.equal(new Set(sentTo("/silent").map(idOf)).size, 1);
    receiver.close();
  });

  test("survive a timer killed in mid-request, and a restart of everything", async (t) => {
    const { receiver, stack, create, received } = await setUp(t);
    receiver.answer = () => {};
    const match = await create("/");
    await received("/", 1);
    await stack.kill("timer");
    await playGyul(match);
    await stack.stop();
    receiver.answer = (_, response) => response.writeHead(204).end();
    await stack.start();
    const requests = await received("/", 5);
    assert.deepEqual(typesOf(match, requests), ["match.started", ...SHORT_MATCH]);
    assert.equal(idOf(requests[0]), idOf(requests[1]));
  });

  test("go only to allowed hosts, at creation and when they are sent", async (t) => {
    const other = await startReceiver(t);
    const { receiver, stack, create, received } = await setUp(t, { HAP_JWT_SECRET: JWT_SECRET });
    const to = (url) => stack.create({ webhook: { url } });
    await refused(to(other.url), "permission_denied", /HAP_WEBHOOK_HOSTS/);
    await refused(to(receiver.url.replace("127.0.0.1", "localhost")), "permission_denied");
    await refused(to(`${receiver.url}@${other.host}/`), "invalid_argument", /user or password/);
    await refused(to(`ftp://${receiver.host}/`), "invalid_argument", /https:/);
    const byUser = { game: "gyul-hap", seats: [{ me: true }], webhook: { url: receiver.url } };
    await refused(
      stack.call("LobbyService/CreateMatch", jwt("ann"), byUser),
      "permission_denied",
      /API key/,
    );

    const match = await create("/secret-path");
    await received("/secret-path", 2);
    await stack.stop();
    stack.env.HAP_WEBHOOK_HOSTS = other.host;
    await stack.start();
    await playGyul(match);
    await until("the refusal in the log", () => stack.output.includes("Webhooks may not go to"));
    assert.deepEqual([receiver.requests.length, other.requests.length], [2, 0]);
    assert.doesNotMatch(stack.output, /secret-path|whsec_/);
  });
});
