// A command's `step`, which ties it to one phase, and its reply's `seq`, which ties it to a view.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { HOST, firstOrder, hapsOf, refused, shortGyul, startStack } from "./harness/index.mjs";
import { methods } from "./harness/schema.mjs";

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

const commands = [...methods].filter(([, { input }]) => input.field.requestId);
const isTheHosts = (name) => name.startsWith("HostService/");

async function refusedAsOld(call) {
  const { details } = await refused(call, "failed_precondition", /moved on/);
  assert.equal(details[0].debug.key, "call.old-step");
}

test("every command that is meant for one phase refuses another step, and changes nothing", async () => {
  const stepped = commands.filter(([, { input }]) => input.field.step).map(([name]) => name);
  const phased = commands.filter(([, { input }]) => input.field.round || input.field.phase);
  const others = ["LobbyService/TakeTome", "HostService/AdjustPlayer", "HostService/SetDeadline"];
  assert.deepEqual(stepped.toSorted(), [...phased.map(([name]) => name), ...others].sort());

  const match = await stack.create();
  await match.skipTo("round", 1);
  const view = await match.view("ann");
  for (const name of stepped) {
    for (const step of [view.step - 1, view.step + 1]) {
      await refusedAsOld(match.send(isTheHosts(name) ? HOST : "ann", name, { step }));
    }
  }
  assert.deepEqual(await match.view("ann"), view);
});

test("the step rises with each phase, is the same for all, and does not stand in for the round", async () => {
  const match = await stack.create({ houseRules: { rounds: 2 } });
  for (let expected = 1; ; expected++) {
    const { phase, round, step } = await match.view();
    assert.deepEqual([step, (await match.view("ann")).step], [expected, expected]);
    if (phase === "finished") break;
    if (phase === "round") {
      const order = match.send("ann", "HuntService/SubmitOrder", { step, order: { stay: true } });
      await refused(order, "failed_precondition", /give round/);
    }
    await match.send(HOST, "HostService/ClosePhase", { phase, round, step });
  }
  const late = match.send("ann", "TableService/SetReady", { step: 1 });
  await refused(late, "failed_precondition", /match is over/);
});

// Rules: Y7.
test("an answer for a void board costs nothing on the new one, and a stored one is still answered", async () => {
  const match = await stack.create(shortGyul(["ann", "bob"]));
  const old = await match.skipTo("round", 1);
  const answer = (body) => match.send("ann", "GyulService/SubmitAnswer", { round: 1, ...body });
  const stored = { requestId: randomUUID(), text: "gyul", step: old.step };
  const first = await answer(stored);
  await match.send(HOST, "HostService/PauseMatch");
  await match.send(HOST, "HostService/ResumeMatch");
  const { step } = await match.skipTo("round", 1);
  assert.equal(step, old.step + 2);

  // These are more than a seat's actions for one phase.
  for (let i = 0; i < 260; i++) await refusedAsOld(answer({ text: "gyul", step: old.step }));
  assert.deepEqual(await answer(stored), first);
  assert.deepEqual((await match.view("ann")).sheet, {});
  assert.equal((await answer({ text: "123", step })).verdicts.length, 1);

  await match.send(HOST, "HostService/AbortMatch");
  const { entries } = (await match.read(HOST, "MatchService/Export")).record;
  assert.deepEqual(
    entries.flatMap(({ submitAnswer }) => submitAnswer ?? []),
    [
      { round: 1, text: "gyul" },
      { round: 1, text: "123" },
    ],
  );
});

/** Sends commands, and holds each reply's `seq` to the sender's views before and after it. */
class SeqCheck {
  methods = new Set();
  resends = [];

  async send(match, who, method, body) {
    const before = await match.view(who);
    const request = { requestId: randomUUID(), ...body };
    const { field } = methods.get(method).input;
    if (field.step) request.step = before.step;
    if (field.round) request.round = before.round;
    const reply = await match.send(who, method, request);
    this.methods.add(method);
    this.resends.push(async () => assert.deepEqual(await match.send(who, method, request), reply));
    return { before, reply };
  }

  /** The command gives its sender an event, and nothing else follows from it. */
  async changes(match, who, method, body) {
    const { before, reply } = await this.send(match, who, method, body);
    assert.ok(reply.seq > before.seq, method);
    assert.equal(reply.seq, (await match.view(who)).seq, method);
    return reply;
  }

  /** The command gives its sender this many events, whatever follows. */
  async adds(count, match, who, method, body) {
    const { before, reply } = await this.send(match, who, method, body);
    assert.equal(reply.seq, before.seq + count, method);
  }
}

async function playHunt(check) {
  const settings = { seed: "news", pace: "correspondence", houseRules: { openTomes: true } };
  const match = await stack.create({ seats: ["ann", "bob", "cy"], ...settings });
  const changes = (...args) => check.changes(match, ...args);
  await changes("ann", "LobbyService/TakeTome");
  await changes(HOST, "HostService/ClosePhase", { phase: "pregame" });
  await changes(HOST, "HostService/ReopenPhase", { phase: "pregame", reason: "Too soon." });
  await match.close();
  await changes("ann", "LobbyService/PickPowers", { picks: ["card-2", "bonus-1"] });
  await changes("bob", "LobbyService/PickPowers", { picks: ["card-5", "bonus-2"] });
  await match.skipTo("placement");
  await changes("ann", "HuntService/ChooseStart", { at: "B2" });
  while (!(await match.view("ann")).you.cards) await match.close();

  const view = await match.view("ann");
  await changes("ann", "HuntService/SubmitOrder", { order: firstOrder(view) });
  await changes("ann", "HuntService/AmendOrder", { set: { stay: true } });
  await changes("ann", "HuntService/WithdrawOrder");
  await changes("ann", "HuntService/ShowCards", { cards: [view.you.cards[0]], to: "bob" });
  for (const [who, method] of [
    ["ann", "WithdrawTrade"],
    ["bob", "DeclineTrade"],
    ["bob", "AcceptTrade"],
  ]) {
    const gift = { to: "bob", give: { powers: ["bonus-1"] } };
    const { offer } = await changes("ann", "HuntService/OfferTrade", gift);
    await changes(who, `HuntService/${method}`, { offerId: offer.id });
  }
  await changes("ann", "TableService/SetReady");
  await check.adds(0, match, "ann", "TableService/SetReady");
  await changes("ann", "TableService/RequestExtension");
  await changes("ann", "TableService/Mute", { player: "bob" });
  await changes("ann", "TableService/SendChat", { text: "Hello.", to: "cy" });
  await changes("ann", "TableService/SendPrivateChat", { text: "Hello.", host: true });
  await changes(HOST, "TableService/SendPrivateChat", { text: "Hello.", players: ["cy"] });
  await changes(HOST, "HostService/EnterSubmission", { player: "cy", order: { stay: true } });
  await changes(HOST, "TableService/SendChat", { text: "Hello." });
  const { events } = await match.read("ann", "MatchService/ListEvents");
  const { messageId } = events.at(-1);
  await check.adds(0, match, "ann", "TableService/ReportMessage", { messageId });
  await changes(HOST, "HostService/ExtendPhase", { seconds: 60 });
  await changes(HOST, "HostService/SetDeadline", {
    deadline: new Date(Date.now() + 86_400_000).toISOString(),
  });
  await changes(HOST, "HostService/SetClockRules", { extensions: 2 });
  await changes(HOST, "HostService/AddCohost", { name: "Sam" });
  await changes(HOST, "HostService/RemoveCohost", { name: "Sam" });
  await changes(HOST, "DiscordService/SetMatchChannel", { url: "" });
  await changes("ann", "DiscordService/SetSeatChannel", { url: "" });
  await changes("ann", "DiscordService/SetMention", { discordId: "1".repeat(18) });
  await changes(HOST, "HostService/ReissueLinks", { spectators: true });
  await changes(HOST, "HostService/PauseMatch");
  await changes(HOST, "HostService/AdjustPlayer", { player: "bob", points: 1, reason: "A slip." });
  await changes(HOST, "HostService/FreezeSeat", { player: "cy", reason: "Gone." });
  await changes(HOST, "HostService/ReplacePlayer", { player: "cy", name: "dee" });
  await changes(HOST, "HostService/ResumeMatch");
  await changes(HOST, "HostService/AbortMatch");
}

async function fillTable(check) {
  const match = await stack.create({ seats: ["ann", "bob", "cy", "dee", {}] });
  await check.adds(1, match, "dee", "LobbyService/LeaveMatch");
  await check.changes(match, HOST, "HostService/RemovePlayer", { player: "cy" });
  await check.changes(match, HOST, "LobbyService/StartMatch");
  await check.adds(1, match, "bob", "TableService/Resign");
  await check.changes(match, "ann", "TableService/ClaimWin");
}

async function playGyul(check) {
  const match = await stack.create(shortGyul(["ann", { bot: "greedy" }], { gyulRules: {} }));
  const { symbols } = await match.skipTo("round", 0);
  const text = [...hapsOf(symbols), "gyul"].join(" ");
  await check.changes(match, "ann", "GyulService/SubmitAnswer", { text });
  await check.adds(0, match, "ann", "GyulService/HurryBots");
  await match.reach("break", 1);
  await check.changes(match, "ann", "TableService/Concede");
}

async function playWindow(check) {
  const match = await stack.create({ game: "gyul-hap", gyulRules: { windowSeconds: 3600 } });
  await check.changes(match, "ann", "GyulService/StartRound");
}

test("every command of a seat or the host gives the number of its sender's last event", async () => {
  const check = new SeqCheck();
  for (const play of [playHunt, fillTable, playGyul, playWindow]) await play(check);
  const givesSeat = /CreateMatch|ClaimSeat|JoinMatch|QuickMatch/;
  const expected = commands
    .map(([name]) => name)
    .filter((name) => !givesSeat.test(name) && !name.startsWith("AdminService/"));
  assert.deepEqual([...check.methods].sort(), expected.sort());

  // Fresh services make the same replies from the log alone.
  await stack.stop();
  await stack.start();
  for (const resend of check.resends) await resend();
});

// Rules: K.
test("a reply's seq counts nothing that its sender may not see", async () => {
  const match = await stack.create({ seats: ["ann", "bob", "cy"] });
  const say = async (who, to) =>
    (await match.send(who, "TableService/SendChat", { text: "Hello.", to })).seq;
  const [cy, host] = [await say("cy"), await say(HOST)];
  await say("ann", "bob");
  await match.send("ann", "TableService/Mute", { player: "cy" });
  assert.deepEqual([await say("cy", "ann"), await say(HOST)], [cy + 2, host + 1]);
});
