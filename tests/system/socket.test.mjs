// The WebSocket's envelope, and how a gateway takes leave of its clients.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { HOST, firstOrder, refused, startStack, until } from "./harness/index.mjs";
import { registry } from "./harness/schema.mjs";
import { Socket, openTcp, requestHead } from "./harness/socket.mjs";

const WATCH = "MatchService/Watch";
const typeOf = (name) => registry.getMessage(`hap.v1.${name}`);
const encode = (name, fields) => toBinary(typeOf(name), create(typeOf(name), fields));
const decode = (name, bytes) => fromBinary(typeOf(name), bytes);

let stack;
const sockets = [];

before(async () => {
  stack = await startStack({ env: { HAP_KEEPALIVE_SECONDS: "1" } });
});

after(async () => {
  for (const socket of sockets) socket.close();
  await stack.stop();
});

async function open(options) {
  sockets.push(await Socket.open(stack.url, options));
  return sockets.at(-1);
}

/** A socket that watches a match, and the call's id. */
async function watching(match, who, body) {
  const socket = await open();
  const call = socket.make(WATCH, { matchId: match.id, ...body });
  socket.send({ token: match.token(who), calls: [call] });
  await socket.reply(call.id);
  return [socket, call.id];
}

test("the order that closes a round is acknowledged in the frame of the next view", async () => {
  const match = await stack.create({ seats: ["ann", { bot: "random" }] });
  await match.skipTo("round", 1);
  const [socket, watch] = await watching(match, "ann");
  const { view } = socket.repliesTo(watch).at(-1).body;
  const order = socket.make("HuntService/SubmitOrder", {
    matchId: match.id,
    round: 1,
    order: firstOrder(view),
  });
  socket.send({ calls: [order] });
  const acknowledgement = await socket.reply(order.id);
  assert.deepEqual(Object.keys(acknowledgement), ["id", "body"]);
  const { replies } = socket.frames.find((frame) => frame.replies?.includes(acknowledgement));
  assert.equal(replies.findLast(({ id, more }) => id === watch && more).body.view.round, 2);
});

test("binary frames carry calls, errors and a stream to its end", async () => {
  const match = await stack.create();
  const socket = await open({ decode: (bytes) => decode("ServerFrame", bytes) });
  const request = encode("WatchRequest", { matchId: match.id });
  const calls = [socket.make(WATCH, request), socket.make(WATCH, Buffer.from([0xff]))];
  socket.ws.send(encode("ClientFrame", { token: match.token("ann"), calls }));
  assert.equal(decode("WatchResponse", (await socket.reply(1)).body).view.you.name, "ann");
  assert.equal((await socket.reply(2)).error.code, "invalid_argument");

  const abort = socket.make("HostService/AbortMatch", request, { token: match.token(HOST) });
  socket.ws.send(encode("ClientFrame", { calls: [abort] }));
  assert.equal((await socket.reply(abort.id)).error, undefined);
  await until("the end", () => !socket.repliesTo(1).at(-1).more);
  const [last, end] = socket.repliesTo(1).slice(-2);
  assert.equal(decode("WatchResponse", last.body).view.phase, "aborted");
  assert.deepEqual([end.body.length, end.error], [0, undefined]);
});

test("a cancel ends a stream and frees its id; stayOpen outlasts the match", async () => {
  const match = await stack.create();
  const [socket, id] = await watching(match, "ann", { stayOpen: true });
  await match.send(HOST, "HostService/AbortMatch");
  await match.send("bob", "TableService/SendChat", { text: "Again?" });
  await until("the message", () => socket.replies.at(-1).body.events?.at(-1).text === "Again?");
  socket.send({ cancel: [id, 99] });
  await until("the cancel", () => socket.replies.at(-1).error?.code === "canceled");
  socket.send({ calls: [{ id, method: "/hap.v1.UserService/WhoAmI" }] });
  await until("the id's next use", () => socket.replies.at(-1).body?.role === "ROLE_SEAT");
});

test("two sockets on one seat both work, and the old one's close spares the new", async () => {
  const match = await stack.create();
  const [[old], [fresh]] = [await watching(match, "ann"), await watching(match, "ann")];
  const heard = (socket, text) =>
    until(text, () => socket.replies.some(({ body }) => body?.events?.at(-1).text === text));
  const say = (socket, text) =>
    socket.call("TableService/SendChat", undefined, { matchId: match.id, text });
  await say(old, "First");
  await Promise.all([heard(old, "First"), heard(fresh, "First")]);
  old.ws.close();
  await old.closed();
  await say(fresh, "Second");
  await heard(fresh, "Second");
});

test("a revoked token's stream ends", async () => {
  const match = await stack.create();
  const [socket] = await watching(match, "ann");
  await match.send(HOST, "HostService/ReplacePlayer", { player: "ann", name: "cat" });
  await until("the end", () => socket.replies.at(-1).error?.code === "unauthenticated");
});

test("a bad call fails alone", async () => {
  const socket = await open();
  socket.send({ token: stack.apiKey });
  await refused(socket.call("Nothing/Here"), "unimplemented");
  await refused(
    socket.call("MatchService/GetView", undefined, { id: 1 }),
    "invalid_argument",
    /^id: unknown/,
  );
  await refused(
    socket.call("MatchService/GetView", undefined, "e30="),
    "invalid_argument",
    /an object/,
  );
  await refused(socket.call("UserService/WhoAmI", "wrong"), "unauthenticated");
  assert.equal((await socket.call("UserService/WhoAmI")).role, "ROLE_PLATFORM");
});

test("a bad frame closes the socket with its cause", async () => {
  const whoAmI = { id: 1, method: "hap.v1.UserService/WhoAmI", token: stack.apiKey };
  const cases = [
    [["{"], /^invalid_argument .*JSON cannot be read/],
    [
      ['{"call":[]}'],
      /^invalid_argument call: unknown field; the fields here are token, calls, cancel/,
    ],
    [['{"token":"wrong"}'], /^unauthenticated/],
    [[JSON.stringify({ calls: [{ ...whoAmI, id: 0 }] })], /^invalid_argument .*above 0/],
    [[JSON.stringify({ calls: [whoAmI, whoAmI] })], /^invalid_argument .*still open/],
    [["{}", Buffer.alloc(0)], /^invalid_argument .*all text or all binary/],
  ];
  for (const [frames, expected] of cases) {
    const socket = await open();
    for (const frame of frames) socket.ws.send(frame);
    assert.equal(await socket.closed(), 1008);
    const [{ id, error }] = socket.replies;
    assert.equal(id, 0);
    assert.match(`${error.code} ${error.message}`, expected);
  }
});

test("fragments, pings, keepalives and the closing handshake work", async () => {
  const socket = await open();
  const frame = JSON.stringify({ token: stack.apiKey, calls: [socket.make("UserService/WhoAmI")] });
  socket.ws.send(frame.slice(0, 9), { fin: false });
  socket.ws.ping("there?");
  assert.equal(String(await once(socket.ws, "pong")), "there?");
  socket.ws.send(frame.slice(9));
  await socket.reply(1);
  await until("a keepalive", () => socket.frames.length > 1);
  assert.deepEqual(socket.frames[1], {});
  socket.ws.close();
  assert.equal(await socket.closed(), 1000);

  const plain = await fetch(`${stack.url}/ws`);
  assert.equal(plain.status, 426);
  assert.match((await plain.json()).message, /WebSocket handshake/);
});

test("SIGTERM ends streams, closes sockets and still answers a call in progress", async () => {
  const match = await stack.create();
  const stream = match.watch();
  await stream.until("a view", ({ view }) => view);
  const [idle] = await watching(match, "ann");
  const [busy] = await watching(match, "bob");
  const between = await openTcp(
    stack.port,
    `${requestHead("UserService/WhoAmI", stack.apiKey, "Content-Length: 2")}{}`,
  );
  await between.untilText(/ROLE_PLATFORM/);

  // The lobby is held still so that the call is surely in progress. The pong follows its arrival.
  const lobby = stack.pid("lobby");
  process.kill(lobby, "SIGSTOP");
  const chat = busy.call("TableService/SendChat", undefined, { matchId: match.id, text: "Hi" });
  try {
    busy.ws.ping();
    await once(busy.ws, "pong");
    process.kill(stack.pid("gateway"), "SIGTERM");
    await until("the busy socket's stream to end", () => busy.repliesTo(1).at(-1).error, {
      everyMs: 2,
    });
  } finally {
    process.kill(lobby, "SIGCONT");
  }
  assert.deepEqual(await chat, { seq: 2 });
  assert.deepEqual([await idle.closed(), await busy.closed()], [1001, 1001]);
  assert.equal(idle.replies.at(-1).error.code, "unavailable");
  assert.equal((await stream.done).error.code, "unavailable");
  await between.untilEnded();
});
