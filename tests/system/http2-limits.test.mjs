// The limits on HTTP/2 (docs/limits.md): each stops what is over it, and spares the other streams.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as h2 from "./harness/http2.mjs";
import { HOST, many, startStack, until } from "./harness/index.mjs";
import { openTcp } from "./harness/socket.mjs";

const { Http2, callHeaders, envelope, frame, headerBlock, uint32 } = h2;
const WHO = "UserService/WhoAmI";
const WATCH = "MatchService/Watch";
const RULES = "MatchService/GetRules";
const PROBE = { ":method": "GET", ":path": "/healthz" };

let stack, metric;

/** The tests of the enclosing group share a server with these settings. */
function withSettings(env) {
  before(async () => {
    stack = await startStack({ env });
    metric = await stack.gatewayMetrics();
  });
  after(() => stack.stop());
}

async function open(t, options) {
  const client = await Http2.open(stack.port, options);
  t.after(() => client.close());
  return client;
}

/** Asserts that the connection still answers, on a stream whose window is opened for it. */
async function assertAlive(client) {
  const probe = client.request(PROBE);
  probe.widen(100);
  assert.equal(await probe.answer(), "ok\n");
}

const ping = () => frame(h2.PING, 0, 0, "12345678");
const cancel = ({ id }) => frame(h2.RESET, 0, id, uint32(h2.CANCEL));

describe("sizes, rates and memory", () => {
  withSettings({
    HAP_SLOW_CLIENT_SECONDS: "600",
    HAP_BUFFER_MEGABYTES: "4",
    HAP_TOKEN_CALLS_PER_SECOND: "10",
    HAP_KEY_CALLS_PER_SECOND: "100000",
  });

  test("the preface may come in pieces, and what only begins like it is HTTP/1.1", async () => {
    const [two, one] = [await openTcp(stack.port, "PRI * H"), await openTcp(stack.port, "P")];
    await stack.call(WHO, stack.apiKey);
    two.write(h2.PREFACE.slice("PRI * H".length));
    two.write(Buffer.concat([frame(h2.SETTINGS, 0, 0), ping()]));
    one.write("UT /hap.v1.UserService/WhoAmI HTTP/1.1\r\n\r\n");
    await Promise.all([two.untilText(/12345678/), one.untilText(/^HTTP\/1.1 405/)]);
    for (const tcp of [one, two]) tcp.destroy();
  });

  test("headers and bodies have the limits of HTTP/1.1, and fail alone", async (t) => {
    const client = await open(t);
    const tooMany = Object.fromEntries(many(101, (i) => [`x-${i}`, "1"]));
    assert.match(await client.request({ ...PROBE, ...tooMany }).answer(), /at most 100 headers/);
    const long = client.stream();
    const block = headerBlock({ ...PROBE, cookie: "x".repeat(16384) });
    client.send(
      frame(h2.HEADERS, h2.END_STREAM, long.id, block.subarray(0, 9000)),
      frame(h2.CONTINUATION, h2.END_HEADERS, long.id, block.subarray(9000)),
    );
    assert.match(await long.answer(), /16 KiB/);

    const upload = (size) => {
      const stream = client.request(callHeaders(WHO, stack.apiKey), "{}".padEnd(60_000), {
        end: false,
      });
      // By its answer to this, the server has made room in the stream's window.
      return assertAlive(client).then(() => {
        client.send(frame(h2.DATA, 0, stream.id, " ".repeat(size - 60_000)));
        return stream;
      });
    };
    const [fitting, over] = [await upload(65536), await upload(65537)];
    client.send(frame(h2.DATA, h2.END_STREAM, fitting.id));
    assert.match(await fitting.answer(), /ROLE_PLATFORM/);
    assert.match(await over.answer(), /65536 bytes/);
    await over.until("the rest to be declined", ({ resetCode }) => resetCode === h2.NO_ERROR);
  });

  test("gzip counts towards a rate by its inflated size", async (t) => {
    const [client, match] = [await open(t), await stack.create()];
    const answers = (who, size) => {
      const headers = { ...callHeaders(WHO, match.token(who)), "content-encoding": "gzip" };
      const body = gzipSync("{}".padEnd(size));
      return Promise.all(many(20, () => client.request(headers, body).answer()));
    };
    assert.doesNotMatch((await answers("ann", 2)).join(), /Too many calls/);
    assert.match((await answers("bob", 65536)).join(), /Too many calls/);
  });

  const begin = ({ id }, flags = h2.END_HEADERS) =>
    frame(h2.HEADERS, flags, id, headerBlock(PROBE));
  const FLOODS = {
    pings: () => many(20_000, ping),
    settings: () => many(20_000, () => frame(h2.SETTINGS, 0, 0)),
    "window updates": () => many(20_000, () => frame(h2.WINDOW_UPDATE, 0, 0, uint32(1))),
    "rapid resets": (client) =>
      many(20_000, () => client.stream()).flatMap((s) => [begin(s), cancel(s)]),
    "malformed requests": (client) =>
      many(20_000, () => frame(h2.HEADERS, h2.END_HEADERS, client.stream().id, Buffer.of(0x82))),
    "empty data": (client, stream = client.stream()) => [
      begin(stream),
      ...many(20_000, () => frame(h2.DATA, 0, stream.id)),
    ],
    "headers that decompress to megabytes": (client) => {
      // The first byte has a header kept, and each of the last repeats it.
      const kept = headerBlock({ x: "y".repeat(4000) }).subarray(headerBlock({}).length + 1);
      const block = [headerBlock(PROBE), Buffer.of(0x40), kept, Buffer.alloc(1000, 0xbe)];
      return [frame(h2.HEADERS, h2.END_HEADERS, client.stream().id, Buffer.concat(block))];
    },
    CONTINUATION: (client, stream = client.stream()) => [
      begin(stream, 0),
      ...many(9, () => frame(h2.CONTINUATION, 0, stream.id)),
    ],
  };

  for (const [what, makeFrames] of Object.entries(FLOODS)) {
    test(`a flood of ${what} ends the connection`, async (t) => {
      const client = await open(t);
      client.tcp.write(Buffer.concat(makeFrames(client)));
      await client.untilEnded();
      assert.equal(client.goAwayCode, h2.ENHANCE_YOUR_CALM);
    });
  }

  test("a client may ping after every answer for ever, as gRPC's do", async (t) => {
    const client = await open(t);
    for (let round = 0; round < 12; round++) {
      await many(250, () => client.request(PROBE))
        .at(-1)
        .answer();
      client.send(...many(1000, ping));
    }
    await assertAlive(client);
    const pongs = client.frames.filter(({ type, flags }) => type === h2.PING && flags === h2.ACK);
    assert.equal(pongs.length, 12_000);
  });

  test("4,000 streams fit on a connection, leave room for calls, and can be cancelled at once", async (t) => {
    const [client, match] = [await open(t), await stack.create()];
    const headers = callHeaders(WATCH, stack.apiKey, "connect+proto");
    const request = envelope(`\n\x10${match.id}`);
    const streams = [];
    while (streams.length < 4000) {
      streams.push(...many(500, () => client.request(headers, request)));
      await streams.at(-1).until("a view", ({ text }) => text);
    }
    assert.equal(await metric("watches"), 4000);
    assert.match(await client.request(headers, request).answer(), /4000 calls open/);
    assert.match(await client.grpc(WHO, stack.apiKey).answer(), /ROLE_PLATFORM/);
    client.send(...streams.map(cancel));
    await assertAlive(client);
    assert.deepEqual([await metric("watches"), client.goAwayCode], [0, undefined]);
  });

  test("streams beyond 4,096 are turned away, and a file is not copied for each", async (t) => {
    const client = await open(t, { window: 0 });
    const streams = many(4097, () => client.request({ ...PROBE, ":path": "/openapi.json" }));
    await streams.at(-2).until("its headers", ({ hasHead }) => hasHead);
    await streams.at(-1).until("a refusal", ({ resetCode }) => resetCode === h2.REFUSED_STREAM);
    await client.pong();
    assert.equal(streams.filter(({ resetCode }) => resetCode !== undefined).length, 1);
  });

  test("a stream that is not read is paused, delays no other, and loses nothing", async (t) => {
    const [client, match] = [await open(t, { window: 0 }), await stack.create()];
    const [slow, quick] = many(2, () => client.grpc(WATCH, stack.apiKey, { matchId: match.id }));
    quick.widen();
    const say = async (text) => {
      await match.send(HOST, "TableService/SendChat", { text: text.padEnd(500, ".") });
      await quick.until(text, (stream) => stream.text.includes(text));
    };
    await slow.until("its headers", ({ hasHead }) => hasHead);
    await say("first");
    const held = await metric("buffered_bytes");
    for (let i = 0; i < 20; i++) await say(`line ${i}.`);
    assert.ok(held > 0);
    assert.equal(await metric("buffered_bytes"), held);
    slow.widen();
    await slow.until("the last line", ({ text }) => text.includes("line 19."));
    const lines = ({ text }) => text.match(/"text":"line \d+/g);
    assert.deepEqual(lines(slow), lines(quick));
    assert.equal(await metric("buffered_bytes"), 0);
  });

  test("unread answers and half-sent requests are dropped, oldest first, to fit in memory", async (t) => {
    const [client, match] = [await open(t, { window: 0 }), await stack.create()];
    const watcher = client.grpc(WATCH, stack.apiKey, { matchId: match.id });
    watcher.widen();
    const unread = client.grpc(RULES, stack.apiKey);
    await unread.until("its headers", ({ hasHead }) => hasHead);
    const halves = [];
    while (halves.length < 80) {
      halves.push(
        client.request(callHeaders(WHO, stack.apiKey), "{}".padEnd(60_000), { end: false }),
      );
      await assertAlive(client);
    }
    assert.deepEqual(
      [unread.resetCode, halves[0].resetCode],
      many(2, () => h2.ENHANCE_YOUR_CALM),
    );
    assert.ok((await metric("buffered_bytes")) <= 4 << 20);
    client.send(frame(h2.DATA, h2.END_STREAM, halves.at(-1).id));
    halves.at(-1).widen();
    assert.match(await halves.at(-1).answer(), /ROLE_PLATFORM/);
    await match.send(HOST, "HostService/AbortMatch");
    assert.match(await watcher.answer(), /"aborted"/);
    client.close();
    await until("the memory back", async () => (await metric("buffered_bytes")) === 0);
  });

  test("answers that wait for a full socket all arrive once it is read", async (t) => {
    const client = await open(t);
    const whole = await client.grpc(RULES, stack.apiKey).answer();
    client.tcp.pause();
    const streams = [];
    await until(
      "a full socket",
      async () => {
        streams.push(...many(20, () => client.grpc(RULES, stack.apiKey)));
        await stack.call(RULES, stack.apiKey);
        return (await metric("buffered_bytes")) > 400_000;
      },
      { everyMs: 1 },
    );
    client.tcp.resume();
    for (const stream of streams) assert.equal(await stream.answer(), whole);
  });
});

describe("slow and silent clients", { concurrency: true }, () => {
  withSettings({ HAP_SLOW_CLIENT_SECONDS: "1", HAP_IDLE_SECONDS: "2", HAP_KEEPALIVE_SECONDS: "1" });

  test("each slow stream is dropped in time, while a quiet watcher beside it stays", async (t) => {
    const [match, client] = [await stack.create(), await open(t, { window: 0 })];
    const [watcher, unread] = many(2, () =>
      client.grpc(WATCH, stack.apiKey, { matchId: match.id }),
    );
    const unreadAnswer = client.grpc(WHO, stack.apiKey);
    const dripping = client.request(callHeaders(WHO, stack.apiKey), "", { end: false });
    const path = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    const silent = client.request({ ":path": path, "content-type": "application/grpc" }, "", {
      end: false,
    });
    for (const stream of [watcher, dripping]) stream.widen();
    await until("four ends", () => {
      client.send(frame(h2.DATA, 0, dripping.id, " "));
      return [unread, unreadAnswer, dripping, silent].every(({ resetCode }) => resetCode >= 0);
    });
    assert.deepEqual(
      [unread.resetCode, unreadAnswer.resetCode],
      many(2, () => h2.ENHANCE_YOUR_CALM),
    );
    assert.match(dripping.text, /deadline_exceeded/);
    await match.send(HOST, "HostService/AbortMatch");
    assert.match(await watcher.answer(), /"aborted"/);
  });

  test("a connection is dropped if its settings or its headers never end", async (t) => {
    const client = await open(t);
    client.send(frame(h2.HEADERS, 0, client.stream().id, headerBlock(PROBE)));
    const tcp = await openTcp(stack.port, h2.PREFACE);
    await Promise.all([client.untilEnded(), tcp.untilEnded()]);
  });

  test("so is one that does not read its socket", async (t) => {
    const client = await open(t);
    client.tcp.pause();
    await until("the drop", () => (many(20, () => client.grpc(RULES, stack.apiKey)), client.ended));
  });

  test("an unused connection is sent GOAWAY, however much it pings", async (t) => {
    const client = await open(t);
    await until("its end", () => (client.send(ping()), client.ended));
    assert.equal(client.goAwayCode, h2.NO_ERROR);
  });
});
