// Whole connections, damaged and cut at random. The fuzzers cover the parsers; this covers a
// connection's life in a real gateway, which must end up holding nothing.
import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { after, before, test } from "node:test";
import { LONG, startStack, until } from "./harness/index.mjs";
import { openTcp, requestHead } from "./harness/socket.mjs";

const CONNECTIONS = LONG ? 50_000 : 600;
const AT_ONCE = 20;

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

/** A seeded source of whole numbers below a limit. */
function drawsFrom(seed) {
  let state = seed + 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return (state >> 4) % limit;
  };
}

/** A client's frame, under a mask of zeros. */
function frame(first, text) {
  const size =
    text.length < 126 ? [0x80 | text.length] : [0xfe, text.length >> 8, text.length & 255];
  return String.fromCharCode(first, ...size, 0, 0, 0, 0) + text;
}

function transcripts(matchId) {
  const body = JSON.stringify({ matchId });
  const post = (method, payload, ...lines) =>
    requestHead(method, stack.apiKey, `Content-Length: ${payload.length}`, ...lines) + payload;
  const view = post("MatchService/GetView", body);
  const watch = post(
    "MatchService/Watch",
    `\0\0\0\0${String.fromCharCode(body.length)}${body}`,
    "Connect-Timeout-Ms: 20",
  );
  const upgrade =
    "GET /ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
  const call = (id, method) => ({ id, method: `hap.v1.MatchService/${method}`, body: { matchId } });
  const calls = JSON.stringify({
    token: stack.apiKey,
    calls: [call(1, "Watch"), call(2, "GetView"), call(3, "Watch")],
  });
  const frames =
    frame(0x01, calls.slice(0, 50)) +
    frame(0x89, "ping") +
    frame(0x80, calls.slice(50)) +
    frame(0x81, '{"cancel":[1,2]}');
  return [
    view +
      post("MatchService/GetView", body, "Expect: 100-continue") +
      "GET / HTTP/1.1\r\n\r\n" +
      view,
    view + watch.replace("/json", "/connect+json") + view,
    upgrade + frames,
    view + upgrade + frames + frame(0x88, "") + frames,
  ];
}

/** Returns what the gateway said before the connection ended. */
async function misbehave(transcript, draw) {
  const bytes = Buffer.from(transcript, "latin1");
  for (let faults = draw(3); faults > 0; faults--) bytes[draw(bytes.length)] = draw(256);
  const tcp = (await openTcp(stack.port)).setNoDelay();
  const end = draw(3) ? bytes.length : draw(bytes.length);
  for (let at = 0; at < end && tcp.writable; await nextTurn()) {
    tcp.write(bytes.subarray(at, (at = Math.min(end, at + 1 + draw(400)))));
  }
  const ending = draw(3);
  if (ending === 0) tcp.resetAndDestroy();
  else if (ending === 1) tcp.destroy();
  else tcp.end();
  await until("the end", () => tcp.ended, { everyMs: 2 });
  return tcp.text;
}

test("damaged and broken connections leave nothing behind", async () => {
  const match = await stack.create();
  const stream = match.watch("ann");
  await stream.until("a view", ({ view }) => view);
  const all = transcripts(match.id);
  const statuses = new Set();
  const clients = Array.from({ length: AT_ONCE }, async (_, first) => {
    const draw = drawsFrom(first);
    for (let i = first; i < CONNECTIONS; i += AT_ONCE) {
      const text = await misbehave(all[draw(all.length)], draw);
      for (const status of text.match(/(?<=HTTP\/1.1 )\d+/g) ?? []) statuses.add(status);
    }
  });
  await Promise.all(clients);
  for (const status of ["101", "200", "400", "401", "404"]) assert.ok(statuses.has(status), status);
  assert.ok(!statuses.has("500"));
  // The stack checks each refusal that it finds in these connections, and fails when it stops.
  for (const key of ["http.malformed", "method.unknown", "token.unknown", "json.unreadable"]) {
    assert.ok(stack.phrases.seen.refusals.has(key), key);
  }

  const metric = await stack.gatewayMetrics();
  const held = async () =>
    String(await Promise.all(["sockets", "watches", "buffered_bytes"].map(metric)));
  await until("only the honest stream to be left", async () => (await held()) === "0,1,0");
  assert.ok((await metric('calls_total{method="Watch",code="canceled"}')) > 0);
  await match.send("bob", "TableService/SendChat", { text: "Still there?" });
  await stream.until("the message", ({ events }) => events.at(-1).text === "Still there?");
  stream.close();
});
