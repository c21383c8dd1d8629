// The `hap` command's flags, and its client against servers that misbehave.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fails, ok } from "./cli-rig.mjs";
import { freePort, hap, scratch } from "./harness/index.mjs";

const MATCH = "haaaaaaaaaaaaaaa";
const TRICK = "a\u001b[2J\u009b2J\nb";

/** A protobuf field that holds a short string or message. */
function field(number, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([number * 8 + 2, body.length]), body]);
}

/** Serves `answer(method, body, response)`, and gives the flags that aim `hap` at it. */
async function mock(context, answer) {
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    response.setHeader("content-type", "application/proto");
    answer(request.url.split("/").pop(), Buffer.concat(chunks), response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close());
  return ["--url", `http://127.0.0.1:${server.address().port}`, "--token", "key", "--match", MATCH];
}

test("every command that help lists explains itself", async () => {
  const names = [...(await ok(["help"])).matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  assert.ok(names.length > 40);
  assert.equal(new Set(names).size, names.length);
  for (const name of names.filter((each) => each !== "help")) {
    assert.match(await ok(["help", name]), new RegExp(`^Usage: hap ${name}`));
  }
  assert.match(await ok(["--version"]), /^hap \d+\.\d+\.\d+\n$/);
  assert.match(await ok(["rules", "17"]), /restriction-2.*Mind/);
});

test("mistakes in flags are named", async () => {
  await fails(2, /no command "dance"/, ["dance"]);
  await fails(2, /no flag --fast/, ["play", "--fast"]);
  await fails(2, /--bots needs a value/, ["play", "--bots"]);
  await fails(2, /--bots takes a whole number from 0 to 49, not "-1"/, ["play", "--bots=-1"]);
  await fails(2, /argument is missing/, ["replay"]);
  await fails(2, /must begin with http/, ["play", "--url", "file:///tmp"]);
  await fails(2, /character that no token has/, ["view", "--token", "a\r\nX-Evil: 1"]);
  const url = `http://127.0.0.1:${await freePort()}`;
  await fails(1, /No server answers.*hap up/, ["play", "--url", url]);
});

test("a command whose answer is lost is sent again unchanged", async (context) => {
  const sent = [];
  const flags = await mock(context, (method, body, response) => {
    if (method === "GetView") return response.end(field(1, field(3, "round")));
    sent.push(body.toString("hex"));
    if (sent.length === 1) return response.destroy();
    if (sent.length === 2) return response.writeHead(503).end('{"code":"unavailable"}');
    return response.end();
  });
  await ok(["say", "hello", ...flags]);
  await ok(["say", "hello", ...flags]);
  assert.deepEqual(sent.slice(0, 3), [sent[0], sent[0], sent[0]]);
  assert.notEqual(sent[3], sent[0]);
});

test("a server's text cannot steer the terminal", async (context) => {
  const flags = await mock(context, (method, _, response) => {
    const view = field(1, field(3, "pregame"), field(10, field(1, TRICK)));
    if (method === "GetView") return response.end(view);
    if (method === "GetReport") return response.end(field(1, TRICK));
    if (method === "ListEvents") return response.end(field(1, field(3, "chat"), field(8, TRICK)));
    return response
      .writeHead(400)
      .end(JSON.stringify({ code: "invalid_argument", message: TRICK }));
  });
  for (const command of [
    ["view"],
    ["events"],
    ["report"],
    ["pause"],
    ["call", "MatchService/GetView"],
  ]) {
    const { stdout, stderr } = await hap([...command, ...flags]);
    assert.match(stdout + stderr, /a.*\[2J/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
  }
});

test("another kind of server is recognised", async (context) => {
  const flags = await mock(context, (_, __, response) => response.writeHead(404).end("<html>"));
  await fails(1, /HTTP 404\) is not Hap Hall's/, ["view", ...flags]);
});

test("the key in ./data goes to its own server only", async (context) => {
  const bearers = [];
  const [, url] = await mock(context, (_, __, response) => {
    bearers.push(response.req.headers.authorization);
    response.end();
  });
  const cwd = scratch();
  mkdirSync(join(cwd, "data"));
  writeFileSync(join(cwd, "data/api-key"), "own-key\n");
  writeFileSync(join(cwd, "data/url"), `${url}\n`);
  await ok(["call", "UserService/WhoAmI"], { cwd });
  writeFileSync(join(cwd, "data/url"), `${url}/elsewhere\n`);
  await ok(["call", "UserService/WhoAmI", "--url", url], { cwd });
  assert.deepEqual(bearers, ["Bearer own-key", undefined]);
});
