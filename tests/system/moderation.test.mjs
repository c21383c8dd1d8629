// Reporting, deleting, silencing and the chat setting, through the real services.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { withoutDeleted } from "@hap-hall/client";
import { ok, person } from "./cli-rig.mjs";
import {
  HOST,
  JWT_SECRET,
  Match,
  jwt,
  readMetric,
  redis,
  refused,
  scratch,
  startStack,
  until,
} from "./harness/index.mjs";

const MODERATOR = "the-moderators-key-in-these-tests";
const SEATS = ["ann", "bob", "cy"].map((name) => ({ name, userId: name }));

let stack;

before(async () => {
  stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET, HAP_MODERATOR_KEY: MODERATOR } });
});

after(() => stack.stop());

const admin = (match, method, body) => {
  const send = /^(List|Read)/.test(method) ? match.read : match.send;
  return send.call(match, MODERATOR, `AdminService/${method}`, body);
};
const eventsOf = async (match, who) => (await match.read(who, "MatchService/ListEvents")).events;

/** Sends a message, and gives its id. */
async function say(match, who, text, to) {
  await match.send(who, "TableService/SendChat", { text, to });
  return (await eventsOf(match, who)).findLast((event) => event.text === text).messageId;
}

async function isStored(match, text) {
  const [key] = await redis(stack, "KEYS", `*:log:${match.id}`);
  return (await redis(stack, "LRANGE", key, 0, -1)).join().includes(text);
}

test("a reported message is read, and deleted from Redis, streams and the export", async () => {
  const match = await stack.create({ seats: SEATS });
  await match.skipTo("round", 1);
  const [ann, cy] = ["ann", "cy"].map((who) => match.watch(who, { stayOpen: true }));
  await say(match, "ann", "No deal.", "bob");
  const whispered = await say(match, "bob", "a private slur", "ann");
  const shouted = await say(match, "bob", "a public slur");
  await match.send(HOST, "HostService/AbortMatch");
  const exported = () => match.read(HOST, "MatchService/Export");
  assert.match(JSON.stringify(await exported()), /public slur/);
  for (const stream of [ann, cy])
    await stream.until("the end", ({ view }) => view?.phase === "aborted");

  const complaint = { messageId: whispered, reason: "It is rude." };
  await match.send("ann", "TableService/ReportMessage", complaint);
  await match.send("ann", "TableService/ReportMessage", complaint);
  const { reports } = await admin(match, "ListReports");
  assert.deepEqual(
    reports.map(({ reporter, author, reason }) => [reporter.userId, author.userId, reason]),
    [["ann", "bob", "It is rude."]],
  );
  const isFound = async () => {
    const found = await stack.retry("AdminService/SearchMatches", MODERATOR, { reported: true });
    return found.matches?.[0].matchId === match.id;
  };
  await until("a search to find the report", isFound);
  const { lines } = await admin(match, "ReadReport", { reportId: 1 });
  assert.deepEqual(
    lines.map(({ author, to, text }) => `${author.name} to ${to}: ${text}`),
    ["ann to bob: No deal.", "bob to ann: a private slur"],
  );
  await until("the read to be logged", () =>
    /a moderator's key read the messages around report 1/.test(stack.output),
  );
  assert.doesNotMatch(stack.output, /slur|No deal/);

  const numbers = (events) => events.map(({ seq, kind, messageId }) => [seq, kind, messageId]);
  const earlier = await eventsOf(match, "ann");
  assert.ok(await isStored(match, "slur"));
  for (const messageId of [whispered, shouted, whispered]) {
    await admin(match, "DeleteMessage", { messageId });
  }
  assert.ok(!(await isStored(match, "slur")));
  const later = await eventsOf(match, "ann");
  assert.deepEqual(numbers(later.slice(0, -2)), numbers(earlier));
  assert.ok((await admin(match, "ListReports")).reports[0].closed);
  await until("a search to find no open report", async () => !(await isFound()));

  const again = match.watch("ann");
  await again.done;
  const printed = await person(match.token("ann"), { HAP_URL: stack.url })("events");
  assert.match(printed, /<bob to ann> \(deleted\)/);
  const file = join(scratch(), "match.json");
  writeFileSync(file, JSON.stringify(await exported()));
  await ok(["replay", file]);
  assert.doesNotMatch(JSON.stringify([later, again.events, await exported()]), /slur|rude/);

  // The streams that were open all along go on, and tell only those who saw each message.
  await say(match, HOST, "Goodbye.");
  for (const [stream, deleted] of [
    [ann, [whispered, shouted]],
    [cy, [shouted]],
  ]) {
    await stream.until("the last message", ({ events }) => events.at(-1).text === "Goodbye.");
    const told = stream.events.filter(({ kind }) => kind === "deleted");
    assert.deepEqual(
      told.map(({ messageId }) => messageId),
      deleted,
    );
    assert.match(JSON.stringify(stream.events), /slur/);
    assert.doesNotMatch(JSON.stringify(withoutDeleted(stream.events)), /slur/);
    stream.close();
  }

  await stack.retry("UserService/EraseUser", stack.apiKey, { userId: "ann" });
  assert.ok(!(await isStored(match, "rude")));
  assert.deepEqual((await admin(match, "ListReports")).reports[0].reporter, { name: "Erased 1" });
});

test("a deletion is finished even if the lobby dies between its two steps", async () => {
  const match = await stack.create();
  await match.skipTo("round", 1);
  const messageId = await say(match, "bob", "a slur");
  const lobby = (await stack.listCopies()).find(({ service }) => service === "lobby");
  const forwards = () => readMetric(lobby, "hap_forwards_total");
  const earlier = await forwards();

  // The lobby passes the command on to the resolver, and is stopped before it gets the answer.
  process.kill(stack.pid("resolver"), "SIGSTOP");
  const body = { matchId: match.id, messageId };
  const call = stack.call("AdminService/DeleteMessage", stack.apiKey, body).catch((error) => error);
  try {
    await until("the command to be passed on", async () => (await forwards()) > earlier);
    process.kill(stack.pid("lobby"), "SIGSTOP");
  } finally {
    process.kill(stack.pid("resolver"), "SIGCONT");
  }
  try {
    await until("the event", async () => (await eventsOf(match, "ann")).at(-1).kind === "deleted");
    assert.ok(await isStored(match, "slur"));
  } finally {
    await stack.kill("lobby");
  }
  await until("the text to go", async () => !(await isStored(match, "slur")));
  await call;
});

test("a rematch keeps a silence, until a moderator lifts it there", async () => {
  const match = await stack.create({ seats: SEATS.slice(0, 2), chat: "table" });
  await match.send(HOST, "HostService/AbortMatch");
  await admin(match, "SilenceSeat", { player: "bob" });
  await refused(say(match, "bob", "a slur"), "permission_denied", /a moderator has stopped you/);

  const ask = (who) => match.read(who, "DirectoryService/Rematch");
  const seats = [await ask("bob"), await ask("ann")];
  const rematch = new Match(stack, { matchId: seats[0].matchId, seats });
  assert.equal((await rematch.view("ann")).settings.chat, "table");
  await say(rematch, "ann", "Hello.");
  await refused(say(rematch, "bob", "a slur"), "permission_denied");
  await admin(rematch, "SilenceSeat", { player: "bob", undo: true });
  await ask("bob");
  await say(rematch, "bob", "Sorry.");
});

test("HAP_CHAT is the default and the most for every new match", async () => {
  const old = await stack.create();
  await old.send(HOST, "HostService/AbortMatch");
  await stack.stop();
  stack.env.HAP_CHAT = "table";
  await stack.start();

  const chatOf = async ({ matchId, token }) =>
    (await stack.retry("MatchService/GetView", token ?? stack.apiKey, { matchId })).view.settings
      .chat;
  const uma = jwt("uma");
  assert.equal((await stack.retry("UserService/WhoAmI", uma)).chat, "table");
  assert.equal(await chatOf((await stack.create()).created), "table");
  assert.equal(await chatOf((await stack.create({ chat: "off" })).created), "off");
  await refused(stack.create({ chat: "on" }), "invalid_argument", /no more than table/);
  const queued = await stack.command("DirectoryService/QuickMatch", uma, { game: "gyul-hap" });
  assert.equal(await chatOf(queued), "table");
  assert.equal(await chatOf(await old.read("ann", "DirectoryService/Rematch")), "table");
  await say(old, "ann", "This match keeps what it had.", "bob");
});
