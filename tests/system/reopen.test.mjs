// ReopenPhase across the services: owners, restarts, streams, lists, webhooks and `hap`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  deploymentWebhook,
  hap,
  heardBy,
  jwt,
  refused,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

let stack, receiver;
before(async () => {
  receiver = await startReceiver({ after: () => {} });
  stack = await startStack({ env: { ...deploymentWebhook(receiver), HAP_JWT_SECRET: JWT_SECRET } });
});
after(async () => {
  await stack.stop();
  receiver.close();
});

const reopen = (match, phase, round, more) =>
  match.send(HOST, "HostService/ReopenPhase", { phase, round, reason: "a slip", ...more });

const opened = (match) =>
  heardBy(receiver, match.id)
    .filter(({ type }) => type === "phase.opened")
    .map(({ data }) => `${data.phase} ${data.round}`);

test("a draft round goes back to the lobby, and streams, lists and webhooks follow", async () => {
  const seats = ["ann", "bob"].map((name) => ({ name, userId: `${name}-1` }));
  const match = await stack.create({ seats, seed: "again", pace: "correspondence" });
  await match.skipTo("draft", 1);
  await match.send("ann", "LobbyService/PickPowers", { round: 1, picks: ["card-2", "bonus-1"] });
  await match.send("bob", "LobbyService/PickPowers", { round: 1, picks: ["card-5", "bonus-2"] });
  await match.close();
  const stream = match.watch("ann", { settingsOnce: true });
  const shows = (phase) => stream.until(phase, ({ view }) => view?.phase === phase && view);
  await shows("placement");
  await until("the webhook of placement", () => opened(match).includes("placement 0"));

  const reply = await reopen(match, "draft", 1, { requestId: "once" });
  assert.deepEqual(await reopen(match, "draft", 1, { requestId: "once" }), reply);
  const view = await shows("draft");
  assert.deepEqual(view.you.picks.toSorted(), ["bonus-1", "card-2"]);
  assert.equal(view.board, undefined);
  assert.equal(view.settings.corrected, true);
  await until("the list", async () => {
    const { matches } = await stack.call("DirectoryService/ListMyMatches", jwt("ann-1"), {});
    return matches[0].match.phase === "draft";
  });

  for (const name of ["ann", "bob"]) await match.send(name, "TableService/SetReady");
  await shows("placement");
  await until("the webhooks", () => opened(match).length === 5);
  assert.deepEqual(opened(match).slice(1), ["draft 1", "placement 0", "draft 1", "placement 0"]);
  stream.close();
});

test("the lobby's timer closes a draft round that the resolver reopened", async () => {
  const match = await stack.create({ seed: "again", phaseLengths: { draft: 1 } });
  await match.send(HOST, "HostService/PauseMatch");
  await match.skipTo("placement");
  await reopen(match, "draft", 2);
  await match.send(HOST, "HostService/ResumeMatch");
  await match.reach("placement");
});

test("a long match is reopened after a restart, and its export has each round once", async () => {
  const match = await stack.create({ seed: "again", houseRules: { rounds: 4 } });
  await match.skipTo("round", 1);
  const talk = (name) =>
    Array.from({ length: 150 }, () => match.send(name, "TableService/SendChat", { text: "Hi." }));
  await Promise.all(talk("ann"));
  await Promise.all(talk("bob"));
  await match.skipTo("round", 4);
  const listed = async () => (await match.read("ann", "MatchService/ListRounds")).rounds;
  const rounds = await listed();

  await reopen(match, "round", 3);
  assert.deepEqual(await listed(), rounds.slice(0, -1));
  await stack.kill("resolver");
  await refused(reopen(match, "round", 3), "failed_precondition", /only round 2/);
  const link = `${stack.url}/#/host/${match.id}/${match.token(HOST)}`;
  const { stdout } = await hap(["reopen", "round", "2", "closed", "twice", "--token", link]);
  assert.match(stdout, /open again/);
  await match.skipTo("round", 4);
  assert.deepEqual(await listed(), rounds);

  await match.close();
  const file = join(stack.dir, "reopened.json");
  writeFileSync(file, JSON.stringify(await match.read(HOST, "MatchService/Export")));
  const replayed = (await hap(["replay", file])).stdout;
  assert.match(replayed, /reopened round 3: a slip\n+\* The host reopened round 2: closed twice/);
  assert.equal(replayed.match(/Secrets of round/g).length, 4);
  assert.match(replayed, /Verified/);
});

test("a player whom the close replaced is back, unless they were banned meanwhile", async () => {
  const seats = ["ann", "bob", "cy"].map((name) => ({ name, userId: `${name}-2` }));
  const match = await stack.create({ seats, seed: "again", replaceAfterMissed: 1 });
  await match.skipTo("round", 1);
  await match.send("ann", "TableService/SetReady");
  await match.close();
  await refused(match.view("bob"), "unauthenticated");
  await stack.call("AdminService/BanUser", stack.apiKey, { userId: "cy-2", seconds: 600 });

  await reopen(match, "round", 1);
  assert.equal((await match.view("bob")).you.name, "bob");
  await until("the ban", () =>
    match.view("cy").then(
      () => false,
      ({ message }) => /banned/.test(message),
    ),
  );
});
