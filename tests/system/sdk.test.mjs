// The SDK against the real server, and the guide that installs it outside the checkout.
import {
  HapError,
  WatchRequestSchema,
  createHapClient,
  createRenderer,
  isMessage,
  messageText,
  timestampFromDate,
  timestampMs,
} from "@hap-hall/client";
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { WebSocket } from "ws";
import { followManual, refused, startStack, until } from "./harness/index.mjs";

let stack;
let platform;

before(async () => {
  stack = await startStack();
  platform = createHapClient({ url: `${stack.url}/`, token: stack.apiKey });
});
after(() => stack.stop());

async function create(options = {}) {
  const seats = [{ name: "ann" }, { name: "bob" }];
  const made = await platform.lobby.createMatch({ game: "hap-hunt", phaseSeconds: 600, seats });
  const [{ token }] = made.seats;
  return {
    matchId: made.matchId,
    token,
    ann: createHapClient({ url: stack.url, token, ...options }),
  };
}

const chatIn = (events) => events.filter(({ kind }) => kind === "chat").map(({ text }) => text);

test("a watch brings changed settings, deadlines and every kind of message", async (t) => {
  const { matchId, ann } = await create();
  const host = platform.withToken((await platform.host.getLinks({ matchId })).hostToken);
  const log = [];
  const watch = ann.watch(matchId, { onUpdate: ({ events }) => log.push(...events) });
  t.after(() => watch.close());
  const { step, settings } = await until("a view", () => watch.view);
  assert.equal(settings.noEarlyClose, false);

  await host.host.setClockRules({
    matchId,
    earlyCloseChoice: { case: "earlyClose", value: false },
  });
  const when = new Date(Date.now() + 3_600_000);
  const request = { matchId, deadline: timestampFromDate(when) };
  await assert.rejects(host.host.setDeadline({ ...request, step: step + 1 }), {
    code: "failed_precondition",
  });
  await host.host.setDeadline({ ...request, step });
  await ann.table.sendChat({ matchId, text: "To all." });
  await host.table.sendPrivateChat({ matchId, players: ["ann"], text: "To ann." });

  await until("the last message", () => log.at(-1).kind === "private-chat");
  assert.equal(watch.view.settings.noEarlyClose, true);
  assert.equal(timestampMs(log.find(({ kind }) => kind === "deadline").deadline), when.getTime());
  assert.deepEqual(log.filter(isMessage).map(messageText), ["To all.", "To ann."]);
  assert.equal((await ann.discord.listChannels({ matchId })).allowed, false);
});

test("a command whose answer is lost is sent again, and takes effect once", async () => {
  let tries = 0;
  const lossy = async (...request) => {
    const response = await fetch(...request);
    if (++tries === 1) throw new TypeError("fetch failed");
    return tries === 2 ? new Response("Bad Gateway", { status: 502 }) : response;
  };
  const { matchId, ann } = await create({ fetch: lossy });
  const request = { matchId, text: "once" };
  await ann.table.sendChat(request);
  assert.equal(tries, 3);
  await ann.table.sendChat(request);
  assert.deepEqual(chatIn((await ann.match.listEvents({ matchId })).events), ["once", "once"]);
});

test("a stored command whose resend meets a limit is not reported as refused", async () => {
  /** Loses the first answer, and turns the next `count` tries away. */
  const crowded = (count) => {
    let tries = 0;
    return async (...request) => {
      if (++tries > 1 && tries <= 1 + count)
        return Response.json({ code: "resource_exhausted", message: "Too many." }, { status: 429 });
      const response = await fetch(...request);
      if (tries === 1) throw new TypeError("fetch failed");
      return response;
    };
  };
  const { matchId, ann, token } = await create({ fetch: crowded(2) });
  await ann.table.sendChat({ matchId, text: "first" });
  const hasty = createHapClient({ url: stack.url, token, fetch: crowded(Infinity), retryMs: 1000 });
  await assert.rejects(hasty.table.sendChat({ matchId, text: "second" }), { code: "unavailable" });
  assert.deepEqual(chatIn((await ann.match.listEvents({ matchId })).events), ["first", "second"]);
});

test("a refusal is thrown at once, as a code and a sentence", async () => {
  let tries = 0;
  const { matchId, ann, token } = await create({
    fetch: (...request) => (tries++, fetch(...request)),
  });
  const error = await ann.hunt
    .submitOrder({ matchId, round: 1, order: { stay: true } })
    .catch((e) => e);
  assert.ok(error instanceof HapError);
  assert.deepEqual([error.code, error.transient, tries], ["failed_precondition", false, 1]);
  const plain = stack.call("HuntService/SubmitOrder", token, {
    matchId,
    round: 1,
    order: { stay: true },
  });
  assert.equal(error.message, (await refused(plain, error.code, /pregame/)).reason);

  const away = await create({
    retryMs: 0,
    fetch: () => Promise.reject(new TypeError("fetch failed")),
  });
  await assert.rejects(away.ann.match.getRules(), { code: "unavailable" });
  await assert.rejects(ann.match.getRules({}, { signal: AbortSignal.abort() }), {
    code: "canceled",
  });
});

test("a request that cannot be encoded is refused by its field, and never sent", async () => {
  let tries = 0;
  const { matchId, ann } = await create({ fetch: (...request) => (tries++, fetch(...request)) });
  const refusal = (call) => call.then(assert.fail, (error) => error);
  for (const seconds of [1e20, -1, 1.5, NaN]) {
    const error = await refusal(ann.host.extendPhase({ matchId, seconds }));
    assert.ok(error instanceof HapError);
    const { code, key, field, params, message } = error;
    assert.deepEqual([code, key, field], ["invalid_argument", "number.out-of-range", "seconds"]);
    assert.deepEqual([params.field, params.min, params.max], ["seconds", 0, 2 ** 32 - 1]);
    assert.equal(message, createRenderer()(error, "an unknown key"));
  }
  for (const [call, field, key] of [
    [ann.lobby.createMatch({ phaseLengths: { round: -1 } }), "phaseLengths.round"],
    [ann.hunt.submitOrder({ matchId, order: { moves: [1, 2.5] } }), "order.moves[1]"],
    [ann.lobby.createMatch({ phaseSeconds: "soon" }), "phaseSeconds", ""],
    [ann.lobby.createMatch({ spaces: [{}, { number: -1 }] }), "spaces[1].number"],
  ].map(([call, ...rest]) => [refusal(call), ...rest])) {
    const error = await call;
    assert.deepEqual(
      [error.code, error.field, error.key],
      ["invalid_argument", field, key ?? "number.out-of-range"],
    );
  }
  assert.equal(tries, 0);
});

/** How a gateway of release 0.1.0 ends a stream whose request has a field that it does not know. */
function refusalOfField(number) {
  const error = { code: "invalid_argument", message: `Unknown field number ${number}.` };
  const end = Buffer.from(JSON.stringify({ error }));
  const headers = { "Content-Type": "application/connect+proto" };
  return new Response(Buffer.concat([Buffer.of(2, 0, 0, 0, end.length), end]), { headers });
}

test("a watch goes on without its cursor at a gateway of 0.1.0, which refuses unknown fields", async (t) => {
  let cursor;
  let refusals = 0;
  const oldGateway = (url, request) => {
    if (!cursor || !Buffer.from(request.body).includes(cursor)) return fetch(url, request);
    refusals++;
    return refusalOfField(5);
  };
  const { matchId, ann } = await create({ fetch: oldGateway });
  const events = [];
  const onUpdate = (update) => ((cursor = update.cursor), events.push(...update.events));
  const watch = ann.watch(matchId, { onUpdate });
  t.after(() => watch.close());
  await until("a cursor", () => cursor);
  await stack.kill("gateway");
  await ann.table.sendChat({ matchId, text: "after" });
  await until("the message", () => chatIn(events).length === 1 || watch.error);
  assert.deepEqual([watch.error, refusals], [undefined, 1]);
});

test("a watch goes without patches at a gateway of 0.1.0, and the program is not told", async (t) => {
  const asked = [];
  const oldGateway = (url, request) => {
    if (!url.endsWith("/Watch")) return fetch(url, request);
    asked.push(fromBinary(WatchRequestSchema, request.body.subarray(5)).patches);
    return asked.at(-1) ? refusalOfField(6) : fetch(url, request);
  };
  const { matchId, ann } = await create({ fetch: oldGateway });
  const states = [];
  const watch = ann.watch(matchId, { onState: (state) => states.push(state) });
  t.after(() => watch.close());
  await until("a view", () => watch.view);
  const { seq } = await ann.table.sendChat({ matchId, text: "whole" });
  await until("the message", () => watch.view.seq === seq);
  assert.deepEqual(watch.view, (await ann.match.getView({ matchId })).view);
  assert.deepEqual([asked, states], [[true, false], ["connected"]]);
});

for (const [name, options] of [
  ["an HTTP stream", {}],
  ["a WebSocket", { WebSocket }],
]) {
  test(`a watch over ${name} resumes after a crash, with each event once`, async () => {
    const { matchId, ann } = await create(options);
    const states = [];
    const events = [];
    const watch = ann.watch(matchId, {
      onState: (state) => states.push(state),
      onUpdate: (update) => events.push(...update.events),
    });
    await ann.table.sendChat({ matchId, text: "before" });
    await until("the first message", () => chatIn(events).length === 1);
    await stack.kill("gateway");
    await ann.table.sendChat({ matchId, text: "during" });
    await until("the second message", () => chatIn(events).length === 2);
    await platform.host.abortMatch({ matchId });
    await until("the end", () => states.includes("closed"));

    assert.deepEqual(states, ["connected", "reconnecting", "connected", "closed"]);
    assert.deepEqual(events, (await ann.match.listEvents({ matchId })).events);
    assert.deepEqual(watch.view, (await ann.match.getView({ matchId })).view);
    assert.ok(watch.now() <= Date.now() + 50 && watch.now() > Date.now() - 30_000);
  });

  test(`a watch over ${name} refuses an \`after\` that cannot be encoded`, async () => {
    const { matchId, ann } = await create(options);
    const updates = ann.watch(matchId, { after: -1 })[Symbol.asyncIterator]();
    await assert.rejects(updates.next(), { code: "invalid_argument", field: "after" });
  });

  test(`a watch over ${name} ends with the reason when its token is revoked`, async () => {
    const { matchId, ann } = await create(options);
    const follow = async () => {
      for await (const { view } of ann.watch(matchId)) {
        if (!view.seats[0].bot)
          await platform.host.replacePlayer({ matchId, player: "ann", bot: "random" });
      }
    };
    await assert.rejects(follow(), { name: "HapError", code: "unauthenticated" });
  });
}

test("a watch outlives a proxy that ends the stream in the middle of a message", async () => {
  let tries = 0;
  const cutting = async (...request) => {
    const headers = { "content-type": "application/connect+proto" };
    return ++tries === 1
      ? new Response(Uint8Array.of(0, 0, 0, 0, 9, 1), { headers })
      : fetch(...request);
  };
  const { matchId, ann } = await create({ fetch: cutting });
  const updates = ann.watch(matchId)[Symbol.asyncIterator]();
  assert.equal((await updates.next()).value.view.phase, "pregame");
  await updates.return();
  assert.equal(tries, 2);
});

test("the ten-minute guide works as it is written", async (t) => {
  const { outputs, ports } = await followManual(t, "docs/embedding.md", { ports: [8080, 3000] });
  assert.match(outputs[1], /^http:\/\/127\.0\.0\.1:\d+\/#\/play\/h\w{15}\/\S{20,}\n$/);
  const [, score] = outputs.at(-1).match(/^1\. Robin: (\d+)\n$/);
  assert.ok(score >= 6, "a correct GYUL in each round");
  const home = async () => (await fetch(`http://localhost:${ports[3000]}/`)).text();
  await until("the result on the site", async () =>
    (await home()).includes(`Robin scored ${score}`),
  );
});
