// The Connect protocol: with its own clients, with bad input, and with HTTP's corners.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { toJson } from "@bufbuild/protobuf";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport as nodeTransport } from "@connectrpc/connect-node";
import { createConnectTransport as webTransport } from "@connectrpc/connect-web";
import { HOST, ROOT, firstOrder, refused, run, startStack, until } from "./harness/index.mjs";
import { BUF, methods, registry } from "./harness/schema.mjs";
import { openTcp, requestHead } from "./harness/socket.mjs";

const VIEW = "MatchService/GetView";
const WATCH = "MatchService/Watch";
const CREATE = "LobbyService/CreateMatch";

let stack, match;

before(async () => {
  stack = await startStack({ env: { HAP_KEEPALIVE_SECONDS: "1" } });
  match = await stack.create({ seed: "connect" });
  await match.skipTo("round", 3);
});

after(() => stack.stop());

const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

function clientOf(service, makeTransport, useBinaryFormat) {
  const transport = makeTransport({ baseUrl: stack.url, httpVersion: "1.1", useBinaryFormat });
  return createClient(registry.getService(`hap.v1.${service}`), transport);
}

for (const [name, transport] of Object.entries({ node: nodeTransport, web: webTransport })) {
  for (const binary of [false, true]) {
    test(`connect-${name} calls and streams in ${binary ? "binary" : "JSON"}`, async () => {
      const [lobby, matches, host] = ["LobbyService", "MatchService", "HostService"].map(
        (service) => clientOf(service, transport, binary),
      );
      const seats = [{ name: "결" }, { name: "bob" }];
      const { matchId, hostToken } = await lobby.createMatch(
        { game: "hap-hunt", seats },
        bearer(stack.apiKey),
      );
      await assert.rejects(matches.getView({ matchId }), { code: Code.Unauthenticated });
      const refusedStream = matches.watch({ matchId }, bearer(match.token(HOST)));
      await assert.rejects(refusedStream[Symbol.asyncIterator]().next(), {
        code: Code.PermissionDenied,
      });

      const views = [];
      for await (const { view } of matches.watch(
        { matchId },
        { ...bearer(hostToken), timeoutMs: 60_000 },
      )) {
        if (view && views.push(view) === 1) await host.abortMatch({ matchId }, bearer(hostToken));
      }
      assert.equal(views[0].seats[0].name, "결");
      assert.equal(views.at(-1).phase, "aborted");
    });
  }
}

test("buf curl calls and streams", async () => {
  const curl = (method, token, body) => {
    const flags = [
      "--schema",
      "proto",
      "-H",
      `Authorization: Bearer ${token}`,
      "-d",
      JSON.stringify(body),
    ];
    return run(BUF, ["curl", ...flags, `${stack.url}/hap.v1.${method}`], { cwd: ROOT });
  };
  const made = await curl(CREATE, stack.apiKey, { game: "gyul-hap", seats: [{ name: "ann" }] });
  assert.equal(made.code, 0, made.stderr);
  const { matchId, hostToken } = JSON.parse(made.stdout);
  await stack.command("HostService/AbortMatch", hostToken, { matchId });
  const watched = await curl(WATCH, hostToken, { matchId });
  assert.equal(watched.code, 0, watched.stderr);
  assert.equal(JSON.parse(watched.stdout).view.phase, "aborted");
  assert.match((await curl(VIEW, "wrong", { matchId })).stderr, /unauthenticated/);
});

test("the gateway's JSON is what protobuf-es makes of the same binary answers", async () => {
  const played = await stack.create({ seats: ["ann", { bot: "greedy" }, { bot: "greedy" }] });
  await played.skipTo("finished");
  const matches = clientOf("MatchService", nodeTransport, true);
  for (const name of ["GetView", "ListEvents", "GetHistory", "GetPicture", "Export"]) {
    const { localName, output } = methods.get(`MatchService/${name}`);
    const binary = await matches[localName]({ matchId: played.id }, bearer(played.token("ann")));
    const json = await played.read("ann", `MatchService/${name}`);
    assert.deepEqual({ ...json, now: 0 }, { ...toJson(output, binary), now: 0 });
  }
});

/** `[HTTP status, code, message]` of a request made by hand. A stream's error counts as its own. */
async function answerTo(method, { headers, ...request }) {
  const response = await fetch(`${stack.url}/hap.v1.${method}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...bearer(stack.apiKey).headers, ...headers },
    ...request,
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const isStream = response.headers.get("content-type").includes("connect+");
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(isStream ? 5 : 0));
  const error = isStream ? JSON.parse(text).error : JSON.parse(text);
  stack.phrases.error(error);
  return `${response.status} ${error.code} ${error.message}`;
}

const PROTO = { "content-type": "application/proto" };
const STREAM = { "content-type": "application/connect+json" };
const bytes = (text) => Buffer.from(text, "latin1");

const BAD_REQUESTS = [
  ["broken JSON", VIEW, { body: '{"matchId":' }, /^400 invalid_argument .*line 1, column 11/],
  ["no body", VIEW, {}, /^400 invalid_argument .*if only \{\}/],
  [
    "an unknown field",
    VIEW,
    { body: '{"id":1}' },
    /^400 invalid_argument id: .*fields here are matchId/,
  ],
  [
    "a wrong type",
    CREATE,
    { body: '{"seats":[{"name":1}]}' },
    /^400 invalid_argument seats\[0\].name: expected text/,
  ],
  ["deep nesting", VIEW, { body: "[".repeat(60_000) }, /^400 invalid_argument .*nests too deep/],
  ["no match id", VIEW, { body: "{}" }, /^400 invalid_argument matchId: missing/],
  ["an unknown match", VIEW, { body: '{"matchId":"haaaaaaaaaaaaaaa"}' }, /^404 not_found/],
  [
    "a long request id",
    CREATE,
    { body: `{"requestId":"${"x".repeat(129)}"}` },
    /^400 .*at most 128/,
  ],
  [
    "broken protobuf",
    VIEW,
    { headers: PROTO, body: bytes("\n\x10h") },
    /^400 invalid_argument .*cut short/,
  ],
  [
    "half a character in a name",
    CREATE,
    { headers: PROTO, body: bytes("2\x04\n\x02\xea\xb2") },
    /^400 invalid_argument seats.name: .*UTF-8/,
  ],
  [
    "half a character in JSON",
    CREATE,
    { body: bytes('{"title":"\xea\xb2"}') },
    /^400 invalid_argument .*UTF-8/,
  ],
  [
    "curl's default type",
    VIEW,
    { headers: { "content-type": "application/x-www-form-urlencoded" } },
    /^415 .*"Content-Type: application\/json"/,
  ],
  ["a stream's type", VIEW, { headers: STREAM }, /^415 /],
  ["a unary type for a stream", WATCH, { body: "{}" }, /^415 .*connect\+json/],
  ["GET", VIEW, { method: "GET" }, /^405 .*POST/],
  ["an unknown method", "MatchService/Look", {}, /^404 unimplemented .*GetView, Watch/],
  [
    "a method of another service",
    "HuntService/getview",
    {},
    /^404 .*Call hap.v1.MatchService\/GetView/,
  ],
  ["an internal method", "WorkerService/Advance", {}, /^404 unimplemented .*The services are/],
  [
    "an unknown encoding",
    VIEW,
    { headers: { "content-encoding": "br" } },
    /^501 unimplemented .*gzip or identity/,
  ],
  [
    "a bad timeout",
    VIEW,
    { headers: { "connect-timeout-ms": "1s" } },
    /^400 invalid_argument Connect-Timeout-Ms/,
  ],
  [
    "another protocol version",
    VIEW,
    { headers: { "connect-protocol-version": "2" } },
    /^400 invalid_argument/,
  ],
  [
    "a token with no scheme",
    VIEW,
    { headers: { authorization: "abc" } },
    /^401 unauthenticated .*"Bearer"/,
  ],
  [
    "a stream with no envelope",
    WATCH,
    { headers: STREAM, body: '{"after":1}' },
    /^200 invalid_argument .*envelope/,
  ],
  [
    "two envelopes",
    WATCH,
    { headers: STREAM, body: "\0\0\0\0\x02{}".repeat(2) },
    /^200 invalid_argument .*one envelope/,
  ],
  [
    "a stream in an unknown encoding",
    WATCH,
    { headers: { ...STREAM, "connect-content-encoding": "br" } },
    /^200 unimplemented/,
  ],
];

for (const [what, method, request, expected] of BAD_REQUESTS) {
  test(`${what} is refused with its cause`, async () => {
    assert.match(await answerTo(method, request), expected);
  });
}

test("a wrong phase, round, move or token changes nothing", async () => {
  const view = await match.view("ann");
  const order = (who, body) =>
    match.send(who, "HuntService/SubmitOrder", { round: 3, order: firstOrder(view), ...body });
  const errors = [
    await refused(order("ann", { round: 2 }), "failed_precondition", /round 3/),
    await refused(
      match.send("ann", "LobbyService/PickPowers", { round: 1, picks: ["movement-1"] }),
      "failed_precondition",
      /round 3/,
    ),
    await refused(
      order("ann", { order: { direction: "sideways", moves: [1] } }),
      "invalid_argument",
    ),
    await refused(
      order("ann", { order: { ...firstOrder(view), moves: [4, 4, 4] } }),
      "failed_precondition",
    ),
    await refused(order(HOST), "permission_denied", /seat's token/),
    await refused(order("stranger"), "unauthenticated"),
  ];
  assert.deepEqual(
    errors.map(({ httpStatus }) => httpStatus),
    [400, 400, 400, 400, 403, 401],
  );
  assert.deepEqual(await match.view("ann"), view);
});

test("no limit cuts a character in half", async () => {
  for (const padding of ["", "a", "aa"]) {
    const long = padding + "결".repeat(700);
    const bodies = [
      { [long]: 1 },
      { phaseSeconds: long },
      { game: long },
      { game: "hap-hunt", pace: long },
    ];
    bodies.push(
      { game: "gyul-hap", seats: [{ name: long }] },
      { game: "gyul-hap", seats: [{ name: "a" }], title: long },
    );
    for (const body of bodies) {
      assert.match(
        await answerTo(CREATE, { body: JSON.stringify(body) }),
        /^400 invalid_argument [^\ufffd]+$/,
      );
    }
  }
});

test("commands with no request id are each new", async () => {
  const body = { game: "hap-hunt", seats: [{ name: "a" }, { name: "b" }] };
  const [one, two] = await Promise.all([0, 1].map(() => stack.call(CREATE, stack.apiKey, body)));
  assert.notEqual(one.matchId, two.matchId);
});

test("Connect-Timeout-Ms ends a stream, and a call to a frozen service", async () => {
  const request = JSON.stringify({ matchId: match.id });
  const head = requestHead(
    WATCH,
    stack.apiKey,
    "Connect-Timeout-Ms: 200",
    `Content-Length: ${request.length + 5}`,
  );
  const tcp = await openTcp(
    stack.port,
    `${head.replace("/json", "/connect+json")}\0\0\0\0${String.fromCharCode(request.length)}${request}`,
  );
  await tcp.untilText(/"deadline_exceeded".*\r\n0\r\n\r\n$/);
  tcp.destroy();

  process.kill(stack.pid("resolver"), "SIGSTOP");
  try {
    assert.match(
      await answerTo(VIEW, { body: request, headers: { "connect-timeout-ms": "50" } }),
      /^504 deadline_exceeded/,
    );
  } finally {
    process.kill(stack.pid("resolver"), "SIGCONT");
  }
});

test("a silent stream is kept alive with empty messages", async () => {
  const stream = match.watch();
  await stream.until("an empty message", ({ messages }) => messages.length > 1);
  assert.deepEqual(stream.messages[1], {});
  stream.close();
});

test("chunks, Expect, pipelining and a half-closed connection all work", async () => {
  const whoAmI = (...lines) => requestHead("UserService/WhoAmI", stack.apiKey, ...lines);
  const tcp = await openTcp(
    stack.port,
    whoAmI("Transfer-Encoding: chunked", "Expect: 100-continue"),
  );
  await tcp.untilText(/^HTTP\/1.1 100 Continue\r\n\r\n$/);
  const upgrade = ["Connection: Upgrade", "Upgrade: h2c", "Content-Length: 2"];
  tcp.end(
    `1\r\n{\r\n1\r\n}\r\n0\r\n\r\nHEAD /healthz HTTP/1.1\r\n\r\n${whoAmI(...upgrade)}{}GET /absent HTTP/1.1\r\n\r\n`,
  );
  await tcp.untilEnded();
  assert.deepEqual(tcp.text.match(/(?<=HTTP\/1.1 )\d+|ROLE_PLATFORM|^ok$/gm), [
    "100",
    "200",
    "ROLE_PLATFORM",
    "200",
    "200",
    "ROLE_PLATFORM",
    "404",
  ]);
});

test("HTTP/1.0 gets a stream with no chunks, and what is not HTTP/1 is told so", async () => {
  const head = requestHead(WATCH, stack.apiKey, "Content-Length: 7").replace(
    "/json",
    "/connect+json",
  );
  const old = await openTcp(stack.port, `${head.replace("HTTP/1.1", "HTTP/1.0")}\0\0\0\0\x02{}`);
  const other = await openTcp(stack.port, "GET / HTTP/2.0\r\n\r\n");
  await Promise.all([old.untilEnded(), other.untilEnded()]);
  const body = bytes(old.text.split("Connection: close\r\n\r\n")[1]);
  assert.deepEqual([body[0], body.readUInt32BE(1)], [2, body.length - 5], old.text);
  assert.match(other.text, /^HTTP\/1.1 400 [^]*HTTP\/2 by prior knowledge, but no TLS/);
});

test("a stream outlives its worker, with each event once and in order", async () => {
  const stream = match.watch("ann");
  await stream.until("a view", ({ view }) => view);
  for (const signal of ["SIGKILL", "SIGTERM"]) {
    await stack.kill("resolver", 1, signal);
    await match.send("bob", "TableService/SendChat", { text: signal });
    await stream.until("the message", ({ events }) => events.at(-1).text === signal);
  }
  assert.equal(stream.ended, undefined);
  assert.deepEqual(
    stream.events.map(({ seq }) => seq),
    stream.events.map((_, i) => i + 1),
  );
  stream.close();
});

test("/readyz fails while a service is away, and /healthz does not", async () => {
  process.kill(stack.pid("scoring"), "SIGSTOP");
  try {
    await until("/readyz to fail", async () => !(await stack.isReady()));
    assert.match(await (await fetch(`${stack.url}/readyz`)).text(), /scoring/);
    assert.equal(await (await fetch(`${stack.url}/healthz`)).text(), "ok\n");
  } finally {
    process.kill(stack.pid("scoring"), "SIGCONT");
  }
  await until("/readyz to pass", () => stack.isReady());
});
