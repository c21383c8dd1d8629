// The gateway behind load balancers, and behind a real HAProxy with the settings that we ship.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { makeCertificate } from "./containers/certificate.mjs";
import { start } from "./containers/process.mjs";
import { GrpcClient } from "./harness/grpc.mjs";
import { Http2 } from "./harness/http2.mjs";
import {
  Client,
  HOST,
  ROOT,
  freePort,
  many,
  refused,
  scratch,
  startStack,
  until,
} from "./harness/index.mjs";
import { Socket, openTcp } from "./harness/socket.mjs";

const proxies = [];
let stack, certificate, inner, innerTls, outer;

/** Runs the shipped settings on loopback, in front of `target`. Gives its two ports, plain and TLS. */
async function startProxy(target) {
  const [port, tlsPort] = [await freePort(), await freePort()];
  const path = join(scratch(), "haproxy.cfg");
  const shipped = readFileSync(join(ROOT, "deploy/proxy/haproxy.cfg"), "utf8");
  const local = shipped
    .replace("bind :8080", `bind 127.0.0.1:${port}`)
    .replace("bind :8443", `bind 127.0.0.1:${tlsPort}`)
    .replace(/^resolvers .*(\n +.*)*/m, "")
    .replace(
      /server-template \S+ \d+ \S+(.*) port 9100(.*) resolvers .*/g,
      `server gateway 127.0.0.1:${target}$1$2`,
    );
  writeFileSync(path, local);
  const env = { TLS_FILE: certificate.path };
  proxies.push(start(["/usr/sbin/haproxy", "-db", "-f", path], { env }));
  await until("HAProxy", async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  return [port, tlsPort];
}

before(async () => {
  const env = {
    HAP_TRUSTED_PROXIES: "2",
    HAP_GUESTS_PER_MINUTE: "1",
    // No keepalive message comes to the rescue by finding a dropped stream.
    HAP_KEEPALIVE_SECONDS: "3600",
    HAP_IDLE_SECONDS: "3600",
  };
  stack = await startStack({ env });
  certificate = await makeCertificate();
  [inner, innerTls] = await startProxy(stack.port);
  [outer] = await startProxy(inner);
});

after(async () => {
  for (const { child } of proxies) child.kill();
  await Promise.all(proxies.map(({ closed }) => closed));
  await stack.stop();
});

/** The HTTP status of a guest's sign-in. */
async function signIn(port, { from, forwarded = [] }) {
  const headers = { "content-type": "application/json", "x-forwarded-for": forwarded };
  const target = `http://127.0.0.1:${port}/hap.v1.UserService/SignInGuest`;
  const sent = request(target, { method: "POST", headers, localAddress: from, agent: false });
  const [response] = await once(sent.end('{"name": "Gus"}'), "response");
  return response.resume().statusCode;
}

test("streams that are dropped behind HAProxy end at once, and do not lock the seat out", async () => {
  const match = await stack.create();
  const client = new Client(`http://127.0.0.1:${inner}`);
  for (let count = 1; count <= 40; count++) {
    const stream = client.watch(match.token("ann"), { matchId: match.id });
    await stream.until("a view or an end", ({ view, ended }) => view ?? ended);
    assert.equal(stream.ended, undefined, `stream ${count}: ${stream.ended?.error?.message}`);
    stream.close();
  }
  const metric = await stack.gatewayMetrics();
  await until("no stream to be left", async () => (await metric("watches")) === 0);
});

function openGrpc(t, port, isTls) {
  const tls = {
    ca: Buffer.from(certificate.certificate),
    "grpc.ssl_target_name_override": "localhost",
  };
  const client = new GrpcClient(port, isTls ? tls : {});
  t.after(() => client.close());
  return client;
}

for (const isTls of [false, true]) {
  test(`HAProxy passes gRPC ${isTls ? "with" : "without"} TLS, and hundreds of streams`, async (t) => {
    const [match, metric] = [await stack.create(), await stack.gatewayMetrics()];
    const grpc = openGrpc(t, isTls ? innerTls : inner, isTls);
    const body = { matchId: match.id };
    const { details } = await refused(
      grpc.call("MatchService/GetView", "x", body),
      "unauthenticated",
    );
    assert.equal(details[0].type, "hap.v1.Refusal");
    const [kept, ...dropped] = many(200, () => grpc.watch(stack.apiKey, body));
    await until("every view", () => [kept, ...dropped].every(({ view }) => view));
    for (const stream of dropped) stream.close();
    await until("one stream to be left", async () => (await metric("watches")) === 1);
    await grpc.call("HostService/AbortMatch", stack.apiKey, body);
    assert.deepEqual(await kept.done, {});

    const path = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    const duplex = grpc.open(path, undefined, [Buffer.from(":\0")]);
    assert.match(
      String(await duplex.until("a list", ({ messages }) => messages[0])),
      /hap.v1.MatchService/,
    );
    assert.deepEqual(await duplex.end().done, {});
  });
}

test("the admin port answers the health check that HAProxy makes over HTTP/2", async (t) => {
  const { admin } = (await stack.listCopies()).find(({ service }) => service === "gateway");
  const client = await Http2.open(Number(new URL(admin).port));
  t.after(() => client.close());
  assert.equal(await client.request({ ":method": "GET", ":path": "/healthz" }).answer(), "alive\n");
});

test("HAProxy passes a WebSocket", async () => {
  const socket = await Socket.open(`http://127.0.0.1:${inner}`);
  assert.equal((await socket.call("UserService/WhoAmI", stack.apiKey)).role, "ROLE_PLATFORM");
  socket.close();
});

test("behind HAProxy too, a gRPC stream that is not read delays no other", async (t) => {
  const [match, client] = [await stack.create(), await Http2.open(inner, { window: 0 })];
  t.after(() => client.close());
  const say = (text) => match.send(HOST, "TableService/SendChat", { text: text.padEnd(500, ".") });
  await Promise.all(many(150, () => say("backlog")));
  const watch = () => client.grpc("MatchService/Watch", stack.apiKey, { matchId: match.id });
  const slow = watch();
  await slow.until("its headers", ({ hasHead }) => hasHead);
  const quick = watch();
  quick.widen();
  await say("news");
  await quick.until("the news", ({ text }) => text.includes("news"));
  slow.widen();
  await slow.until("the news", ({ text }) => text.includes("news"));
});

test(
  "a silent gRPC stream outlasts HAProxy's timeouts",
  { skip: process.env.HAP_LONG !== "1" },
  async (t) => {
    const usual = await startStack();
    t.after(() => usual.stop());
    const [match, [, tlsPort]] = [await usual.create(), await startProxy(usual.port)];
    const stream = openGrpc(t, tlsPort, true).watch(usual.apiKey, { matchId: match.id });
    // Four keepalives take 100 s.
    await until("keepalives", () => stream.ended ?? stream.messages.length > 4, {
      limitMs: 200_000,
    });
    await match.send(HOST, "HostService/AbortMatch");
    assert.deepEqual(await stream.done, {});
  },
);

test("behind two proxies each guest has a limit of their own by gRPC", async (t) => {
  const grpc = openGrpc(t, inner);
  const signIn = (address) =>
    grpc.call(
      "UserService/SignInGuest",
      undefined,
      { name: "Gus" },
      { headers: { "x-forwarded-for": address } },
    );
  await signIn("203.0.113.1");
  await signIn("203.0.113.2");
  await refused(signIn("203.0.113.1"), "resource_exhausted");
});

test("behind two proxies each guest has a limit of their own", async () => {
  assert.equal(await signIn(outer, { from: "127.0.0.2" }), 200);
  assert.equal(await signIn(outer, { from: "127.0.0.3" }), 200);
  assert.equal(await signIn(outer, { from: "127.0.0.2" }), 429);
  assert.equal(await signIn(outer, { from: "127.0.0.3", forwarded: ["192.0.2.99"] }), 429);
});

test("a forwarded address counts the same with a port, and however its lines are split", async () => {
  const PROXY = "198.51.100.1";
  const cases = [
    [[`192.0.2.1:4711, ${PROXY}:80`], 200],
    [["192.0.2.2:4711", PROXY], 200],
    [["192.0.2.1:4712", "", `${PROXY},`], 429],
    [["192.0.2.3", "192.0.2.4, 192.0.2.2", PROXY], 429],
    [["[2001:db8:0:1::1]:4711", PROXY], 200],
    [["[2001:db8:0:2::1]", PROXY], 200],
    [["2001:db8:0:1::2", PROXY], 429],
    [["192.0.2.5"], 200],
    [["unknown", PROXY], 200],
    [["[".repeat(100), PROXY], 429],
  ];
  for (const [forwarded, status] of cases) {
    assert.equal(await signIn(stack.port, { forwarded }), status, forwarded.join(" | "));
  }
});

test("HAP_IDLE_SECONDS is how long a connection is kept between requests", async (t) => {
  const PROBE = "GET /healthz HTTP/1.1\r\nHost: hap\r\n\r\n";
  const hasty = await startStack({ env: { HAP_IDLE_SECONDS: "1" } });
  t.after(() => hasty.stop());
  const kept = await openTcp(stack.port, PROBE);
  const dropped = await openTcp(hasty.port, PROBE);
  // This gives up after 60 s, which is less than the default.
  await dropped.untilEnded();
  assert.match(dropped.text, /^HTTP\/1.1 200 /);
  kept.write(PROBE);
  await until("a second answer", () => kept.text.match(/HTTP\/1.1 200 /g)?.length === 2);
});
