// The SDK's calls on the socket of a watch, against the real server and through a link that fails.
import { ClientFrameSchema, createHapClient } from "@hap-hall/client";
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { WebSocket } from "ws";
import { Link } from "../chaos/rig/proxy.mjs";
import { startStack, until } from "./harness/index.mjs";

const NO_TOKEN = "";
const realFetch = globalThis.fetch;
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

/**
 * Seats Ann at a new match, with a working watch whose sockets pass through `link`. `sent` lists
 * her calls with the way that each took. While `deaf` is set, no frame reaches the SDK.
 */
async function sit(t, options = {}) {
  const match = await stack.create();
  const link = await Link.to(stack.port);
  const seat = { match, matchId: match.id, link, sent: [], sockets: [], deaf: false };
  const note = (way, method) => seat.sent.push(`${method.split("/").at(-1)} by ${way}`);
  class Socket extends WebSocket {
    constructor(url) {
      super(url.replace(stack.port, link.port));
      seat.sockets.push(this);
    }
    send(frame) {
      for (const { method } of fromBinary(ClientFrameSchema, frame).calls) {
        if (!method.endsWith("/Watch")) note("socket", method);
      }
      super.send(frame);
    }
    emit(name, ...values) {
      return name === "message" && seat.deaf ? false : super.emit(name, ...values);
    }
  }
  globalThis.fetch = (url, request) => {
    if (request?.body instanceof Uint8Array) note("HTTP", url);
    return realFetch(url, request);
  };
  const token = match.token("ann");
  seat.ann = createHapClient({ url: stack.url, token, WebSocket: Socket, ...options });
  seat.host = seat.ann.withToken(stack.apiKey).host;
  seat.say = (text, callOptions) =>
    seat.ann.table.sendChat({ matchId: match.id, text }, callOptions);
  seat.chat = async () => {
    const { events } = await stack.call("MatchService/ListEvents", token, { matchId: match.id });
    return events.filter(({ kind }) => kind === "chat").map(({ text }) => text);
  };
  seat.watch = seat.ann.watch(match.id);
  t.after(() => {
    globalThis.fetch = realFetch;
    seat.watch.close();
    link.close();
  });
  await until("the watch", () => seat.watch.state === "connected");
  return seat;
}

/** Gives Node a browser's `online` event for the length of a test. Returns what fires it. */
function addOnlineEvent(t) {
  const target = new EventTarget();
  for (const name of ["addEventListener", "removeEventListener"]) {
    globalThis[name] = target[name].bind(target);
    t.after(() => delete globalThis[name]);
  }
  return () => target.dispatchEvent(new Event("online"));
}

const isClosed = (socket) => socket.readyState === WebSocket.CLOSED;
const failureOf = (call) => call.then(assert.fail, (error) => error);

test("calls about a watched match take its socket, each under its own token", async (t) => {
  const { ann, host, matchId, watch, say, chat, sent, sockets } = await sit(t);
  const other = await stack.create();
  let asked = 0;
  const platform = ann.withToken(async () => (asked++, stack.apiKey));
  await say("hello");
  await platform.host.pauseMatch({ matchId });
  assert.ok((await ann.match.getView({ matchId })).view.paused);
  await assert.rejects(ann.host.resumeMatch({ matchId }), { code: "permission_denied" });
  await ann.match.listEvents({ matchId });
  await ann.match.getRules();
  await host.pauseMatch({ matchId: other.id });
  await host.abortMatch({ matchId });
  await until("the end of the watch", () => watch.state === "closed" && isClosed(sockets[0]));
  await ann.match.getView({ matchId });

  assert.deepEqual(sent, [
    "SendChat by socket",
    "PauseMatch by socket",
    "GetView by socket",
    "ResumeMatch by socket",
    "ListEvents by HTTP",
    "GetRules by HTTP",
    "PauseMatch by HTTP",
    "AbortMatch by socket",
    "GetView by HTTP",
  ]);
  assert.deepEqual([await chat(), asked, sockets.length], [["hello"], 1, 1]);
});

test("a refusal is the same by either way, and costs the watch nothing", async (t) => {
  const { ann, match, matchId, say, sent, sockets } = await sit(t);
  const overHttp = createHapClient({ url: stack.url });
  for (const [way, token, call] of [
    ["socket", match.token("ann"), ({ table }) => table.sendChat({ matchId, text: "a", to: "x" })],
    ["socket", "forged", ({ table }) => table.sendChat({ matchId, text: "a" })],
    ["HTTP", NO_TOKEN, ({ table }) => table.sendChat({ matchId, text: "a" })],
    ["HTTP", match.token("ann"), ({ table }) => table.sendChat({ matchId, text: "a".repeat(7e4) })],
    ["HTTP", match.token("ann"), (client) => client.match.export({ matchId })],
  ]) {
    const expected = await failureOf(call(overHttp.withToken(token)));
    const error = await failureOf(call(ann.withToken(token)));
    assert.ok(sent.at(-1).endsWith(way), sent.at(-1));
    assert.notEqual(error.key, "");
    assert.deepEqual({ ...error, text: error.message }, { ...expected, text: expected.message });
  }
  await say("still here");
  assert.deepEqual([sent.at(-1), sockets.length], ["SendChat by socket", 1]);
});

test("a program's own fetch sees every call", async (t) => {
  const { say, sent } = await sit(t, { fetch: (...request) => fetch(...request) });
  await say("hello");
  assert.deepEqual(sent, ["SendChat by HTTP"]);
});

test("a cut between a command and its reply counts the command once", async (t) => {
  const seat = await sit(t);
  seat.deaf = true;
  const reply = seat.say("once");
  await until("the stored command", async () => (await seat.chat()).length === 1);
  seat.link.cut();
  seat.deaf = false;
  await reply;
  assert.equal(seat.sent[0], "SendChat by socket");
  assert.deepEqual([seat.sent.length, await seat.chat()], [2, ["once"]]);
});

test("a command on a socket that went silent is sent again over HTTP", async (t) => {
  const { link, say, chat, sent, sockets, watch } = await sit(t);
  link.partition();
  await say("once");
  assert.deepEqual(sent, ["SendChat by socket", "SendChat by HTTP"]);
  // The first try now arrives, ahead of anything that the new socket carries.
  link.heal();
  await until("a new socket", () => isClosed(sockets[0]) && watch.state === "connected");
  await say("next");
  assert.deepEqual([sent.at(-1), await chat()], ["SendChat by socket", ["once", "next"]]);
});

test("a command gets its reply though the watch ends first", async (t) => {
  const closing = await sit(t, { retryMs: 0 });
  closing.link.partition();
  const reply = closing.say("late");
  await until("the command", () => closing.sent.length === 1);
  closing.watch.close();
  closing.link.heal();
  await reply;
  await until("the socket to close", () => isClosed(closing.sockets[0]));
  assert.deepEqual([closing.sent, await closing.chat()], [["SendChat by socket"], ["late"]]);

  const { host, matchId, sent, watch } = await sit(t, { retryMs: 0 });
  await host.replacePlayer({ matchId, player: "ann", bot: "random" });
  await until("the revocation", () => watch.error?.code === "unauthenticated");
  assert.deepEqual(sent, ["ReplacePlayer by socket"]);
});

test("a signal gives up one call, and leaves the socket to the others", async (t) => {
  const { link, say, sent, sockets } = await sit(t);
  await assert.rejects(say("never", { signal: AbortSignal.abort() }), { code: "canceled" });
  assert.deepEqual(sent, []);
  link.partition();
  const stop = new AbortController();
  const [dropped, kept] = [say("dropped", { signal: stop.signal }), say("kept")];
  await until("both commands", () => sent.length === 2);
  stop.abort();
  await assert.rejects(dropped, { code: "canceled" });
  link.heal();
  await kept;
  assert.deepEqual([sent.length, sockets.length], [2, 1]);
});

test("a browser that is online again gives up a dead socket before its time", async (t) => {
  const unaware = await sit(t, { retryMs: 0 });
  const fireOnline = addOnlineEvent(t);
  const aware = await sit(t);
  for (const { link } of [unaware, aware]) link.partition();
  const timedOut = failureOf(unaware.say("first")).then(() => "the timeout");
  const resent = aware.say("second").then(() => "the resend");
  await until("the command", () => aware.sent.length === 1);
  fireOnline();
  assert.equal(await Promise.race([timedOut, resent]), "the resend");
});

for (const sign of ["the browser is online", "the watch reconnects"]) {
  test(`a try that hangs over HTTP is given up when ${sign}`, async (t) => {
    const fireOnline = addOnlineEvent(t);
    const { link, watch, say, chat } = await sit(t);
    link.partition();
    link.cut();
    await until("the loss", () => watch.state === "reconnecting");
    let hung;
    globalThis.fetch = (_, { signal }) => {
      globalThis.fetch = realFetch;
      hung = signal;
      return new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    };
    const reply = say("once");
    await until("the try", () => hung);
    if (sign.includes("online")) fireOnline();
    else link.heal();
    await reply;
    assert.doesNotMatch(String(hung.reason), /deadline/);
    assert.deepEqual(await chat(), ["once"]);
  });
}
