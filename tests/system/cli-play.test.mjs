// `hap play`, from a pipe and on a terminal.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { converse, fails, ok } from "./cli-rig.mjs";
import { BIN, HOST, hapsOf, shortGyul, startStack } from "./harness/index.mjs";

const ESCAPE = "\u001b";
let stack;
let env;
before(async () => {
  stack = await startStack();
  env = { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey };
});
after(() => stack.stop());

test("a person plays a Hap Hunt to the end, leaving and coming back", async () => {
  const play = converse(["play", "--name", "Birch", "--rounds", "4", "--seed", "cli"], env);
  await play.sees(/Draft, round 1[^]*25 Hap twin/);
  play.type("dance");
  await play.sees(/no move or command/);
  play.type("12 24");
  await play.sees(/Placement/);
  play.type("c2");
  await play.sees(/Round 1 of 4[^]*@ you C2/);
  play.type("offer Cedar 1 for 3");
  await play.sees(/Cedar.*(declin|turn)/);
  play.end();
  assert.equal(await play.ended, 0);

  const [, link] = /hap play '(\S+)'/.exec(play.output);
  const output = await ok(["play", link], { input: "help\r\n1\r\nstay\r\n1\r\nstay\r\n1" });
  assert.match(output, /Round 1 of 4[^]*offer PLAYER[^]*Round 4 of 4[^]*Standings/);
  assert.ok(!output.includes(ESCAPE));
  assert.match(await ok(["replay", "-"], { input: await ok(["export", link]) }), /Verified/);
});

test("a guest without a key plays Gyul! Hap!", async () => {
  const flags = ["--bots", "0", "--rounds", "1", "--skip-test", "--name", "Zoë"];
  const play = converse(["play", "gyul", ...flags], { HAP_URL: stack.url });
  play.type("ready");
  const [board] = await play.sees(/ {2}1 [^]*Type a hap/);
  const haps = hapsOf(board.match(/\w+-\w+-\w+/g));
  play.type("1 1 2");
  for (const hap of haps) play.type([...hap].join(" "));
  play.type("결");
  assert.equal(await play.ended, 0);
  assert.match(play.output, new RegExp(`1\\. +${haps.length + 4} +Zoë, Head of Household`));
});

test("news arrives while a player waits, until the seat is taken away", async () => {
  // Under this seed bob draws no power that forbids his gift.
  const match = await stack.create({ seed: "news" });
  await match.skipTo("round", 1);
  const play = converse(["play", "--token", match.token("ann")], env);
  await play.sees(/Round 1 of 20/);
  await match.send("bob", "TableService/SendChat", { text: "a deal?" });
  await match.send("bob", "HuntService/OfferTrade", { round: 1, to: "ann", give: { moves: [2] } });
  await play.sees(/<bob> a deal\?[^]*bob offers you move 2 as a gift/);
  play.type("accept");
  await play.sees(/bob gave move 2[^]*Score/);
  await match.close();
  await play.sees(/Round 2 of 20/);
  await match.send(HOST, "HostService/ReplacePlayer", { player: "ann", bot: "random" });
  assert.equal(await play.ended, 1);
});

test("an answer that is delayed until its round is void does not land on the new board", async (t) => {
  const match = await stack.create(shortGyul(["ann", "bob"]));
  await match.skipTo("round", 1);
  const proxy = createServer(async (incoming, response) => {
    const { url, method, headers } = incoming;
    if (url.endsWith("/SubmitAnswer")) {
      await match.send(HOST, "HostService/PauseMatch");
      await match.send(HOST, "HostService/ResumeMatch");
      await match.skipTo("round", 1);
    }
    const passed = request(stack.url + url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    response.on("close", () => passed.destroy());
    incoming.pipe(passed.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  t.after(() => proxy.close());

  const HAP_URL = `http://127.0.0.1:${proxy.address().port}`;
  const play = converse(["play", "--token", match.token("ann")], { HAP_URL });
  await play.sees(/Type a hap/);
  play.type("gyul");
  play.end();
  assert.equal(await play.ended, 0);
  assert.match(play.output, /moved on before this arrived/);
  assert.deepEqual((await match.view("ann")).sheet, {});
});

for (const noColour of ["", "1"]) {
  test(`on a terminal, a half-typed line survives news (NO_COLOR=${noColour})`, async () => {
    const match = await stack.create();
    await match.skipTo("round", 1);
    const settings = { ...env, HAP_TOKEN: match.token("ann"), TERM: "xterm", NO_COLOR: noColour };
    const play = converse(["-qefc", `'${join(BIN, "hap")}' play`, "/dev/null"], settings, "script");
    await play.sees(/round 1.*>/);
    play.press("say hex\u007fl");
    await play.sees(/say hel/);
    await match.send("bob", "TableService/SendChat", { text: "meanwhile" });
    await play.sees(/meanwhile[^]*say hel/);
    play.press(`${ESCAPE}[Alo\r`);
    await play.sees(/<ann>\S* hello/);
    play.press("\u0004");
    await play.sees(/The match goes on/);
    play.end();
    assert.equal(await play.ended, 0);
    assert.equal(play.output.includes("48;5;"), !noColour);
  });
}

test("mistakes before the table are named", async () => {
  await fails(2, /neither `hunt`, `gyul`/, ["play", "chess"], { env });
  await fails(2, /seats/, ["play", "--bots", "9"], { env });
  await fails(2, /link is not whole/, ["play", `${stack.url}/#/play/abc`], { env });
});
