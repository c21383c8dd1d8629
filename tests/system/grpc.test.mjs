// gRPC, and Connect over HTTP/2, with the stock clients of each.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:http2";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Code, createClient } from "@connectrpc/connect";
import {
  Http2SessionManager,
  compressionGzip,
  createConnectTransport,
  createGrpcTransport,
} from "@connectrpc/connect-node";
import { GrpcClient } from "./harness/grpc.mjs";
import { callHeaders, envelope } from "./harness/http2.mjs";
import { HOST, ROOT, many, refused, run, scratch, startStack, until } from "./harness/index.mjs";
import { BUF, registry } from "./harness/schema.mjs";

const WHO = "UserService/WhoAmI";
const WATCH = "MatchService/Watch";
const GRPC_JSON = "grpc+json";

let stack, match, grpc, session;

before(async () => {
  stack = await startStack({ env: { HAP_KEEPALIVE_SECONDS: "1", HAP_LOG_LEVEL: "debug" } });
  match = await stack.create();
  grpc = new GrpcClient(stack.port);
  session = connect(stack.url);
});

after(async () => {
  grpc.close();
  session.destroy();
  await stack.stop();
});

/** One request by Node's own HTTP/2. Gives the response's headers, body and trailers. */
async function exchange(headers, body) {
  const stream = session.request({ ":method": "POST", ...headers }, { endStream: !body });
  const answer = { text: "" };
  stream.on("response", (head) => (answer.head = head));
  stream.on("trailers", (trailers) => (answer.trailers = trailers));
  stream.setEncoding("latin1").on("data", (text) => (answer.text += text));
  if (body) stream.end(body);
  await once(stream, "close");
  return answer;
}

test("grpc-js calls and streams, plainly and with gzip", async () => {
  const gzipping = new GrpcClient(stack.port, { "grpc.default_compression_algorithm": 2 });
  for (const client of [grpc, gzipping]) {
    const { matchId, hostToken } = await client.call("LobbyService/CreateMatch", stack.apiKey, {
      game: "hap-hunt",
      seats: [{ name: "결" }, { name: "bob" }],
    });
    const stream = client.watch(hostToken, { matchId });
    assert.equal((await stream.until("a view", ({ view }) => view)).seats[0].name, "결");
    await client.call("HostService/AbortMatch", hostToken, { matchId });
    assert.deepEqual(await stream.done, {});
    await stream.until("the last view", ({ view }) => view.phase === "aborted");
  }
  gzipping.close();
});

test("a refusal has the code, message and detail that Connect gives it", async () => {
  const asked = ["LobbyService/CreateMatch", stack.apiKey, { game: "결 100%" }];
  const byGrpc = await refused(grpc.call(...asked), "invalid_argument", /결 100%/);
  const byConnect = await refused(stack.call(...asked), "invalid_argument");
  const essence = ({ reason, details: [{ type, value }] }) => [reason, type, atob(value)];
  assert.deepEqual(essence(byGrpc), essence(byConnect));
});

test("Debian's grpcio calls and streams, with gzip and deadlines", async () => {
  const descriptors = join(scratch(), "set.binpb");
  await run(BUF, ["build", "proto", "--as-file-descriptor-set", "-o", descriptors], { cwd: ROOT });
  const args = [join(ROOT, "tests/system/grpc_client.py"), stack.port, stack.apiKey, descriptors];
  const { stdout, stderr } = await run("/usr/bin/python3", args.map(String));
  assert.ok(stdout, stderr);
  const { refusal, ...rest } = JSON.parse(stdout);
  assert.match(refusal.join(" "), /^INVALID_ARGUMENT .*결 100%/);
  assert.deepEqual(rest, {
    deadline: "DEADLINE_EXCEEDED",
    title: "결".repeat(80),
    lastPhase: "aborted",
  });
});

for (const [name, makeTransport, httpVersion] of [
  ["gRPC", createGrpcTransport, "2"],
  ["Connect over HTTP/2", createConnectTransport, "2"],
  ["Connect over HTTP/1.1", createConnectTransport, "1.1"],
]) {
  test(`connect-node speaks ${name} with gzip, in binary and in JSON`, async (t) => {
    const sessionManager = new Http2SessionManager(stack.url);
    t.after(() => sessionManager.abort());
    for (const useBinaryFormat of [true, false]) {
      const transport = makeTransport({
        baseUrl: stack.url,
        httpVersion,
        useBinaryFormat,
        sendCompression: compressionGzip,
        compressMinBytes: 1,
        ...(httpVersion === "2" && { sessionManager }),
      });
      const client = createClient(registry.getService("hap.v1.MatchService"), transport);
      const asAnn = { headers: { authorization: `Bearer ${match.token("ann")}` } };
      assert.equal((await client.getView({ matchId: match.id }, asAnn)).view.you.name, "ann");
      const error = await client.getView({ matchId: match.id }).catch((thrown) => thrown);
      assert.equal(error.code, Code.Unauthenticated);
      assert.equal(
        error.findDetails(registry.getMessage("hap.v1.Refusal"))[0].key,
        "token.missing",
      );
      const cancel = new AbortController();
      const stream = client.watch({ matchId: match.id }, { ...asAnn, signal: cancel.signal });
      assert.equal((await stream[Symbol.asyncIterator]().next()).value.view.you.name, "ann");
      cancel.abort();
    }
  });
}

test("h2load gets every answer, by gRPC and by Connect", async () => {
  const metric = await stack.gatewayMetrics();
  const succeeded = () => metric('calls_total{method="GetRules",code="ok"}');
  await stack.call("MatchService/GetRules", stack.apiKey);
  for (const [type, body] of Object.entries({ grpc: envelope(""), json: "{}" })) {
    const path = join(scratch(), "body");
    writeFileSync(path, body);
    const before = await succeeded();
    const { stdout } = await run("h2load", [
      ...["-n", "200", "-c", "2", "-m", "50", "-d", path],
      ...["-H", `content-type: application/${type}`, "-H", `authorization: Bearer ${stack.apiKey}`],
      `${stack.url}/hap.v1.MatchService/GetRules`,
    ]);
    assert.match(stdout, /200 succeeded, 0 failed[^]*200 2xx/);
    assert.equal(await succeeded(), before + 200);
  }
});

test("a cancelled stream is given up, and a silent one gets empty messages", async () => {
  const metric = await stack.gatewayMetrics();
  const streams = many(2, () => grpc.watch(match.token(HOST), { matchId: match.id }));
  await until("two views", () => streams.every(({ view }) => view));
  streams[0].close();
  await until("one stream to be left", async () => (await metric("watches")) === 1);
  await streams[1].until("a keepalive", ({ messages }) => !Object.keys(messages.at(-1)).length);
  streams[1].close();
});

test("the gateway itself ends a stream and a call at their grpc-timeout", async (t) => {
  const timed = (method, timeout) =>
    exchange(
      { ...callHeaders(method, match.token("ann"), GRPC_JSON), "grpc-timeout": timeout },
      envelope(JSON.stringify({ matchId: match.id })),
    );
  const stream = await timed(WATCH, "100m");
  assert.equal((stream.trailers ?? stream.head)["grpc-status"], "4");
  process.kill(stack.pid("resolver"), "SIGSTOP");
  t.after(() => process.kill(stack.pid("resolver"), "SIGCONT"));
  assert.equal((await timed("MatchService/GetView", "20000u")).head["grpc-status"], "4");
});

test("a success ends with trailers, and its traceparent reaches the log", async () => {
  const trace = "4bf92f3577b34da6a3ce929d0e0e4736";
  const traceparent = `00-${trace}-00f067aa0ba902b7-01`;
  const { head, text, trailers } = await exchange(
    { ...callHeaders(WHO, stack.apiKey, GRPC_JSON), traceparent, "grpc-timeout": "99999999H" },
    envelope("{}"),
  );
  assert.equal(head["content-type"], "application/grpc+json");
  assert.deepEqual([head["grpc-status"], trailers["grpc-status"]], [undefined, "0"]);
  assert.equal(JSON.parse(text.slice(5)).role, "ROLE_PLATFORM");
  await until("the log", () => stack.output.includes(trace));
});

const GZIP = { "grpc-encoding": "gzip" };
const padded = (size) => "{}".padEnd(size);

// The headers, the body, and the gRPC status with its message.
const BAD_REQUESTS = {
  "an unknown method": [{ ":path": "/hap.v1.UserService/Who" }, envelope("{}"), /^12 .*WhoAmI/],
  "an unknown codec": [{ "content-type": "application/grpc+xml" }, envelope(""), /^12 .*xml/],
  "an unknown encoding": [{ "grpc-encoding": "br" }, envelope("{}", 1), /^12 .*br.*gzip/],
  "compression with no encoding": [{}, envelope(gzipSync("{}"), 1), /^13 .*grpc-encoding/],
  "what is no gzip": [GZIP, envelope("{}", 1), /^3 .*gzip/],
  "gzip that is cut short": [GZIP, envelope(gzipSync("{}").subarray(0, -1), 1), /^3 .*gzip/],
  "gzip of too much": [GZIP, envelope(gzipSync(padded(65537)), 1), /^8 .*65536 bytes/],
  "too large a body": [{}, envelope(padded(200_000)), /^8 .*65536 bytes/],
  "no message": [{}, undefined, /^12 .*one envelope/],
  "two messages": [{}, Buffer.concat([envelope("{}"), envelope("{}")]), /^12 .*one envelope/],
  "half a message": [{}, envelope("{}").subarray(0, 6), /^13 .*one envelope/],
  "a timeout with no unit": [{ "grpc-timeout": "5" }, envelope("{}"), /^3 grpc-timeout/],
  "a timeout of nine digits": [{ "grpc-timeout": "123456789n" }, envelope("{}"), /^3 grpc-timeout/],
  "a timeout of nothing": [{ "grpc-timeout": "0m" }, envelope("{}"), /^4 /],
  "another site's page": [{ origin: "https://other.example" }, envelope("{}"), /^7 .*other/],
  "a stream with a bad token": [callHeaders(WATCH, "x", GRPC_JSON), envelope("{}"), /^16 /],
};

for (const [what, [headers, body, expected]] of Object.entries(BAD_REQUESTS)) {
  test(`${what} is refused with trailers only`, async () => {
    const usual = callHeaders(WHO, stack.apiKey, GRPC_JSON);
    const { head, text, trailers } = await exchange({ ...usual, ...headers }, body);
    assert.deepEqual([head[":status"], text, trailers], [200, "", undefined]);
    assert.equal(head["grpc-accept-encoding"], "gzip");
    assert.match(`${head["grpc-status"]} ${decodeURIComponent(head["grpc-message"])}`, expected);
  });
}

test("gRPC over HTTP/1.1 is told what it needs", async () => {
  const request = { method: "POST", headers: { "content-type": "application/grpc" } };
  const response = await fetch(`${stack.url}/hap.v1.${WHO}`, request);
  assert.match(`${response.status} ${await response.text()}`, /^501 .*needs HTTP\/2/);
});

test("Connect inflates up to 64 KiB, and no further than a stream's own size", async () => {
  const ask = async (body, encoding = "gzip") => {
    const headers = { ...callHeaders(WHO, stack.apiKey), "content-encoding": encoding };
    const { head, text } = await exchange(headers, body);
    return `${head[":status"]} ${head["accept-encoding"]} ${text}`;
  };
  const understated = gzipSync(padded(60_000));
  understated.writeUInt32LE(2, understated.length - 4);
  assert.match(await ask(gzipSync(padded(65536))), /^200 .*ROLE_PLATFORM/);
  assert.match(await ask(gzipSync(padded(10_000_000))), /^429 .*65536 bytes/);
  assert.match(await ask(understated), /^400 .*gzip/);
  assert.match(await ask(Buffer.concat([gzipSync("{}"), gzipSync("{}")])), /^400 .*gzip/);
  assert.match(await ask("{}", "zstd"), /^501 gzip .*unimplemented.*zstd/);
  const empty = { ...callHeaders(WHO, stack.apiKey, "proto"), "content-encoding": "gzip" };
  assert.equal((await exchange(empty)).head[":status"], 200);
});

test("the probes and the site are served over HTTP/2, and the WebSocket says that it is not", async () => {
  const get = (path, method = "GET") => exchange({ ":method": method, ":path": path });
  assert.equal((await get("/healthz?probe")).text, "ok\n");
  assert.equal((await get("/readyz")).text, "ready\n");
  const [site, head] = [await get("/site.json"), await get("/site.json", "HEAD")];
  assert.equal(JSON.parse(site.text).guests, true);
  assert.deepEqual([head.text, Number(head.head["content-length"])], ["", site.text.length]);
  assert.match((await get("/ws")).text, /WebSocket handshake.*HTTP\/1.1/);
  const ownPage = { ...callHeaders(WHO, stack.apiKey), origin: stack.url };
  assert.equal((await exchange(ownPage, "{}")).head[":status"], 200);
});
