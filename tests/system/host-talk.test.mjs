// Entered submissions and private conversations, through `hap` and the real services.
import { withoutDeleted } from "@hap-hall/client";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { converse, ok, person } from "./cli-rig.mjs";
import { HOST, firstOrder, hapsOf, refused, shortGyul, startStack } from "./harness/index.mjs";

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

const as = (match, who) => person(match.token(who), { HAP_URL: stack.url });

test("a host enters picks, a start and an order, and the audit says so", async () => {
  const match = await stack.create({ seed: "by message", seats: ["Ann Lee", "bob"] });
  const host = as(match, HOST);
  await host.fails(1, /nothing to enter now/, "enter", "bob", "C2");
  await match.skipTo("draft", 1);
  await host("enter", "ann lee", "card-2", "bonus-1");
  await host("enter", "bob", "card-5", "bonus-2");
  await match.reach("placement");
  await host("enter", "Ann Lee", "B2", "wait");
  await match.skipTo("round", 1);

  const ann = converse(["play"], as(match, "Ann Lee").options.env);
  await ann.sees(/Round 1/);
  const { direction, moves } = firstOrder(await match.view("Ann Lee"));
  await host.fails(1, /do not allow Ann Lee/, "enter", "Ann Lee", "N", "1", "attack=bob");
  await ann.sees(/the host tried to enter this order/);
  await host.fails(1, /read as a square/, "enter", "Ann Lee", "C4");
  await host("enter", "Ann Lee", direction, `${moves[0]}`);
  const told = `For Ann Lee, the host entered this order: direction ${direction}, moves ${moves[0]}`;
  await ann.sees(new RegExp(told));
  ann.end();
  await ann.ended;

  await host("abort");
  const input = JSON.stringify(await match.read(HOST, "MatchService/Export"));
  const audit = await ok(["replay", "-"], { input });
  for (const part of [told, "the picks card-5 and bonus-2", "the start square B2", "Verified"]) {
    assert.ok(audit.includes(part), part);
  }
});

test("an entered answer counts once if it is resent, and only its player sees the verdict", async () => {
  const match = await stack.create({ ...shortGyul(["ann", "bob"]), seed: "by message" });
  const { symbols } = await match.skipTo("round", 1);
  const ann = converse(["play"], as(match, "ann").options.env);
  await ann.sees(/Round 1/);
  const body = { requestId: randomUUID(), player: "ann", round: 1, answer: hapsOf(symbols)[0] };
  const reply = await match.send(HOST, "HostService/EnterSubmission", body);
  assert.deepEqual(Object.keys(reply), ["seq"]);
  assert.deepEqual(await match.send(HOST, "HostService/EnterSubmission", body), reply);
  await ann.sees(/the host entered the answer \d{3}\. Your sheet:\n.*a hap/);
  ann.end();
  await ann.ended;
  assert.doesNotMatch(await as(match, HOST)("enter", "ann", "1", "2", "3"), /hap/);
  assert.equal((await match.view("ann")).sheet.verdicts.length, 2);
});

test("players and the host write in private, and the host can report it", async () => {
  const match = await stack.create({ seed: "in private", seats: ["ann", "bob", "cy", "dee"] });
  const [ann, bob, dee] = ["ann", "bob", "dee"].map((name) => as(match, name));
  const host = converse(["play"], as(match, HOST).options.env);
  await host.sees(/Pregame/);
  await ann("tell", "bob,cy", "Row", "3?");
  await ann("tell", "Host,bob", "Rude", "words.");
  await host.sees(/<ann to bob,host> Rude words\./);
  host.type("tell bob Never mind.");
  await host.sees(/<\(the host\) to bob> Never mind\./);
  host.end();
  await host.ended;
  assert.doesNotMatch(host.output, /Row 3/);
  assert.match(await bob("messages"), /<ann to bob,cy> Row 3\?\n.*Rude.*\n.*Never mind/);
  assert.match(await dee("messages"), /Nobody has written/);

  const [, number] = /(\d+) +<ann/.exec(await as(match, HOST)("messages"));
  await as(match, HOST)("report-message", number);
  const { report } = await match.read(stack.apiKey, "AdminService/ReadReport", { reportId: 1 });
  await match.send(stack.apiKey, "AdminService/DeleteMessage", { messageId: report.messageId });
  const { events } = await match.read("bob", "MatchService/ListEvents");
  const left = withoutDeleted(events).filter(({ kind }) => kind === "private-chat");
  assert.deepEqual(
    left.map(({ params }) => params.text),
    ["Row 3?", "Never mind."],
  );
});

test("HAP_CHAT closes the way to the host in every phase, but not the API key's", async (t) => {
  const strict = await startStack({ env: { HAP_CHAT: "table" } });
  t.after(() => strict.stop());
  const match = await strict.create({ seed: "strict" });
  const tell = (who, body) =>
    match.send(who, "TableService/SendPrivateChat", { text: "?", ...body });
  for (const phase of ["pregame", "placement"]) {
    await match.skipTo(phase);
    await refused(tell("ann", { host: true }), "failed_precondition", /no private messages/);
    await tell(strict.apiKey, { players: ["ann"] });
  }
});

test("a rematch has no host to write to, and its settings say so", async () => {
  const match = await stack.create({ seed: "once more", title: "Rematch" });
  assert.equal((await match.view()).settings.noHost, undefined);
  await match.send(HOST, "HostService/AbortMatch");
  const { matchId, token } = await match.read("ann", "DirectoryService/Rematch");
  const { view } = await match.read(token, "MatchService/GetView", { matchId });
  assert.equal(view.settings.noHost, true);
  const call = match.send(token, "TableService/SendPrivateChat", {
    matchId,
    host: true,
    text: "a",
  });
  await refused(call, "failed_precondition", /nobody hosts/);
});

test("a name with spaces needs no quotes, unless it could be two players", async () => {
  const seats = ["Ann", "Ann Lee", "Dee Dee", "Bob"];
  const match = await stack.create({ seed: "names", seats });
  const host = as(match, HOST);
  for (const line of ["tell Ann Lee hello", "freeze ann lee has left", "replace Ann Lee"]) {
    await host.fails(2, /could be ann or ann lee/i, ...line.split(" "));
  }
  const repl = converse(["play"], as(match, "Bob").options.env);
  repl.type("tell Ann Lee hello");
  await repl.sees(/could be Ann or Ann Lee/);
  repl.type("tell Dee Dee hello you");
  await repl.sees(/<Bob to Dee Dee> hello you/);
  repl.end();
  await repl.ended;

  await host("tell", "Ann", "Lee is bluffing");
  await host(..."tell Ann, Bob both of you".split(" "));
  await host(..."freeze Dee Dee has left".split(" "));
  const { events } = await match.read("Ann", "MatchService/ListEvents");
  assert.deepEqual(
    events.slice(-3).map(({ members, player, params }) => [members ?? player, params.text]),
    [
      [["Ann"], "Lee is bluffing"],
      [["Ann", "Bob"], "both of you"],
      ["Dee Dee", "has left"],
    ],
  );
});

test("a host cannot close the next phase by naming the last, or by entering first", async () => {
  const match = await stack.create({ seed: "twice" });
  const host = as(match, HOST);
  await match.skipTo("draft", 1);
  await host("close", "draft", "round", "1");
  await host("reopen", "draft", "round", "1", "too soon");
  await match.skipTo("round", 1);
  assert.doesNotMatch(await host("enter", "ann", "stay"), /closed/);
  assert.match(await host("enter", "bob", "stay"), /The phase has closed\. Now: Round 2/);
  await host.fails(1, /round 2/, "close", "round", "1");
  await host.fails(2, /name the open phase/, "close", "now");
  assert.match(await host("extend", "12"), /Added 12 seconds/);
  assert.match(await host("close", "round", "2"), /Now: Round 3/);
});
