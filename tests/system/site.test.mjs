// The web client's files, and which other sites may call the gateway or frame it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { cors } from "@connectrpc/connect";
import { gzipSync } from "node:zlib";
import { BIN, run, scratch, startStack } from "./harness/index.mjs";
import { Socket, openTcp } from "./harness/socket.mjs";

const FRIEND = "https://friend.example";
const STRANGERS = [`${FRIEND}.example`, `${FRIEND}:8443`, "http://friend.example", "null"];
const SCRIPT = "console.log('결');\n".repeat(100);

let stack;

before(async () => {
  const folder = scratch();
  const files = {
    "index.html": "<p>Hello",
    "app.js": SCRIPT,
    "app.js.gz": gzipSync(SCRIPT),
    ".hidden.js": "x",
    "../outside.js": "x",
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  stack = await startStack({
    env: { HAP_WEB_DIR: folder, HAP_ALLOWED_ORIGINS: `${FRIEND}, http://localhost:3000` },
  });
});

after(() => stack.stop());

async function ask(path, request) {
  const response = await fetch(stack.url + path, request);
  return {
    status: response.status,
    text: await response.text(),
    ...Object.fromEntries(response.headers),
  };
}

test("the page comes with a strict policy that lets allowed origins frame it", async () => {
  const page = await ask("/?from=somewhere");
  assert.deepEqual(
    [page.text, page["content-type"], page["referrer-policy"]],
    ["<p>Hello", "text/html; charset=utf-8", "no-referrer"],
  );
  const policy = page["content-security-policy"];
  assert.match(policy, /^default-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*/);
  assert.ok(policy.endsWith(`frame-ancestors 'self' ${FRIEND} http://localhost:3000`), policy);
});

test("a file is compressed on request, and not sent again while its tag holds", async () => {
  const script = (coding, more) =>
    ask("/app.js", { headers: { "accept-encoding": coding, ...more } });
  const [plain, packed] = [await script("identity"), await script("br, gzip")];
  assert.deepEqual([plain.text, plain["content-encoding"]], [SCRIPT, undefined]);
  assert.deepEqual([packed.text, packed["content-encoding"]], [SCRIPT, "gzip"]);
  assert.equal((await script("gzip", { "if-none-match": packed.etag })).status, 304);
  assert.equal((await script("gzip", { "if-none-match": plain.etag })).status, 200);
});

test("nothing else on the disk is served", async () => {
  for (const path of ["/../outside.js", "/%2e%2e/outside.js", "/.hidden.js", "/metrics"]) {
    const tcp = await openTcp(stack.port, `GET ${path} HTTP/1.0\r\n\r\n`);
    await tcp.untilEnded();
    assert.match(tcp.text, /^HTTP\/1.1 404 /);
  }
});

test("only the gateway's own pages and allowed origins may call it", async () => {
  const call = (origin, method = "POST", token = stack.apiKey) =>
    ask("/hap.v1.UserService/WhoAmI", {
      method,
      body: "{}",
      headers: { origin, authorization: `Bearer ${token}`, "content-type": "application/json" },
    });
  const outcome = (answer) => [answer.status, answer["access-control-allow-origin"]];
  const preflight = await call(FRIEND, "OPTIONS");
  assert.deepEqual(outcome(preflight), [204, FRIEND]);
  assert.match(
    preflight["access-control-allow-headers"],
    /Authorization.*Connect-Protocol-Version/,
  );
  assert.deepEqual(outcome(await call(FRIEND)), [200, FRIEND]);
  assert.deepEqual(outcome(await call(FRIEND, "POST", "wrong")), [401, FRIEND]);
  assert.deepEqual(outcome(await call(stack.url)), [200, undefined]);
  for (const origin of STRANGERS) {
    assert.deepEqual(outcome(await call(origin, "OPTIONS")), [403, undefined]);
    assert.match((await call(origin)).text, /permission_denied.*HAP_ALLOWED_ORIGINS/);
  }
});

test("an allowed page may send the headers that it asks for, and read Connect's", async () => {
  const ask = (names, origin = FRIEND) =>
    fetch(`${stack.url}/hap.v1.LobbyService/ListMatches`, {
      method: "OPTIONS",
      headers: { origin, "access-control-request-headers": names },
    });
  for (const names of [cors.allowedHeaders.join(), "baggage,sentry-trace", "x".repeat(2048)]) {
    const { status, headers } = await ask(names);
    assert.deepEqual([status, headers.get("access-control-allow-headers")], [204, names]);
  }
  for (const names of ["x".repeat(2049), "a: b", "<script>", "caf\xe9"]) {
    const answer = await ask(names);
    assert.equal(answer.headers.get("access-control-allow-headers"), null);
    assert.match(await answer.text(), /invalid_argument.*Access-Control-Request-Headers.*2,?048/);
  }
  const stranger = await ask("baggage", STRANGERS[0]);
  assert.equal(stranger.headers.get("access-control-allow-headers"), null);

  const { headers } = await fetch(`${stack.url}/hap.v1.LobbyService/ListMatches`, {
    method: "POST",
    headers: { origin: FRIEND, "content-type": "application/json" },
  });
  const exposed = headers.get("access-control-expose-headers").split(", ");
  for (const name of cors.exposedHeaders) assert.ok(exposed.includes(name), name);
});

test("the WebSocket takes the same origins", async () => {
  for (const origin of [FRIEND, stack.url, undefined])
    (await Socket.open(stack.url, { origin })).close();
  for (const origin of STRANGERS) await assert.rejects(Socket.open(stack.url, { origin }), /403/);
});

test("a bad setting stops the gateway, and is named", async () => {
  const settings = {
    HAP_ALLOWED_ORIGINS: `${FRIEND}/`,
    HAP_WEB_DIR: join(scratch(), "absent"),
    HAP_JWT_SECRET: "short",
    HAP_API_KEY: "열쇠",
  };
  const redis = `unix://${scratch()}/none.sock`;
  for (const [name, value] of Object.entries(settings)) {
    const env = { HAP_SECRET: "s".repeat(32), HAP_PORT: "0", HAP_REDIS_URL: redis, [name]: value };
    const { code, stderr } = await run(join(BIN, "hap-gateway"), [], { env });
    assert.ok(code > 0 && stderr.includes(name) && !stderr.includes("Sanitizer"), stderr);
  }
});
