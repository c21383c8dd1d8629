// Trades, the host's controls and the audit, through the gateway.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  HOST,
  firstOrder,
  hap,
  hapsOf,
  refused,
  scratch,
  sleep,
  startStack,
} from "./harness/index.mjs";

const SIX = ["ann", "bob", "cy", "di", "ed", "flo"];
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

async function trade(match, round, from, to, give, take) {
  const { offer } = await match.send(from, "HuntService/OfferTrade", { round, to, give, take });
  const seen = (await match.view(to)).offers.find(({ id }) => id === offer.id);
  const reply = await match.send(to, "HuntService/AcceptTrade", { round, offerId: offer.id });
  return { seen, reply };
}

const holdings = async (match, name) => (await match.view(name)).you;

/** Two players who each hold a Hap Card. */
async function cardHolders(match) {
  const players = await Promise.all([...match.tokens.keys()].map((name) => holdings(match, name)));
  const holders = players.filter(({ cards }) => cards?.length);
  assert.ok(holders.length >= 2);
  return holders;
}

const replay = (exported, ...flags) =>
  hap(["replay", "-", ...flags], { input: JSON.stringify(exported) });

async function draftAndPlace(match) {
  await trade(match, 0, "ann", "bob", { tome: true });
  await match.close();
  for (const [seat, name] of SIX.entries()) {
    const picks =
      seat < 5 ? [`card-${seat + 1}`, `bonus-${seat + 1}`] : ["movement-4", "interaction-3"];
    await match.send(name, "LobbyService/PickPowers", { round: 1, picks });
  }
  const { board, seats } = await match.reach("placement");
  assert.deepEqual([seats[0].tome, seats[1].tome], [undefined, true]);
  for (const [seat, name] of SIX.entries()) {
    await match.send(name, "HuntService/ChooseStart", { at: board[seat * 4].at });
  }
}

/** What happens before the orders of a round. */
const DEALINGS = {
  async 1(match, round) {
    await trade(match, round, "ann", "bob", { moves: [3] }, { moves: [1] });
    assert.deepEqual((await holdings(match, "ann")).moves, [1, 1, 2]);
    const [cy, di] = [await holdings(match, "cy"), await holdings(match, "di")];
    await trade(match, round, "cy", "di", { cardinals: cy.cardinals }, { cardinals: di.cardinals });
    assert.deepEqual((await holdings(match, "cy")).cardinals, di.cardinals);
  },
  async 4(match, round) {
    const [one, other] = await cardHolders(match);
    const [give, take] = [{ cards: [one.cards[0]] }, { cards: [other.cards[0]] }];
    await trade(match, round, one.name, other.name, give, take);
    assert.deepEqual((await holdings(match, one.name)).arrivingCards, take.cards);
  },
  async 6(match, round) {
    const [giver, { name }] = await cardHolders(match);
    const { seen, reply } = await trade(match, round, giver.name, name, {
      cards: [giver.cards[0]],
    });
    assert.deepEqual([seen.trade.give.cards, reply.trade.give.cards], [["???"], [giver.cards[0]]]);
    await match.send("ann", "TableService/SendChat", { to: "ed", text: "just between us" });
  },
  async 8(match) {
    const [oldToken, watcher] = [match.token("flo"), match.watch("flo")];
    await watcher.until("the view", ({ view }) => view);
    const { seat } = await match.send(HOST, "HostService/ReplacePlayer", {
      player: "flo",
      name: "gus",
    });
    const { token } = await match.send(seat.claimCode, "LobbyService/ClaimSeat");
    await refused(match.send(seat.claimCode, "LobbyService/ClaimSeat"), "failed_precondition");
    await refused(match.view(oldToken), "unauthenticated", /revoked/);
    assert.equal((await watcher.done).error.code, "unauthenticated");
    match.tokens.delete("flo");
    match.tokens.set("gus", token);
  },
  async 10(match) {
    await match.send(HOST, "HostService/PauseMatch");
    const { paused, deadline } = await match.view("gus");
    assert.deepEqual([paused, deadline], [true, undefined]);
    await match.send(HOST, "HostService/ResumeMatch");
  },
  async 16(match, round) {
    const { seen } = await trade(
      match,
      round,
      "bob",
      "ann",
      { powers: ["bonus-2"] },
      { powers: ["bonus-1"] },
    );
    assert.match(seen.warnings.join(), /spoils bonus-2/);
  },
};

// Rules: G4, K, T1, T3.
test("a whole match with every kind of deal replays, and fails to once an order is altered", async () => {
  const seats = SIX.map((name) => ({ name, tome: name === "ann" }));
  const match = await stack.create({ seats, seed: "a night at the table" });
  const spectator = match.watch(match.created.spectatorToken);
  await draftAndPlace(match);
  for (let round = 1; round <= 20; round++) {
    await match.reach("round", round);
    await DEALINGS[round]?.(match, round);
    await match.orderAll();
  }
  await spectator.done;
  const kinds = new Set(spectator.events.map(({ kind }) => kind));
  assert.deepEqual([...kinds].sort(), [
    "claimed",
    "closed",
    "paused",
    "phase",
    "replaced",
    "resumed",
    "submitted",
    "tome",
  ]);

  const exported = await match.read(HOST, "MatchService/Export");
  assert.deepEqual(exported.record.standings, spectator.view.standings);
  assert.equal(exported.record.entries.filter(({ acceptTrade }) => acceptTrade).length, 6);
  assert.doesNotMatch(JSON.stringify(exported), /between us/);
  const { serverKey } = spectator.messages.find(({ view }) => view).view.settings;
  const sound = await replay(exported, "--key", serverKey);
  assert.equal(sound.code, 0, sound.stderr);
  assert.match(
    sound.stdout,
    /ann gave move 3 to bob for move 1[^]*gave flo's seat[^]*Final standings/,
  );

  const file = join(scratch(), "round.json");
  writeFileSync(file, (await replay(exported, "--round", "16")).stdout);
  const adjudicated = JSON.parse((await hap(["adjudicate", "--json", file])).stdout);
  const history = await match.read(HOST, "MatchService/GetHistory", { round: 16 });
  assert.deepEqual(adjudicated.position, history.position);

  const entry = exported.record.entries.find(
    ({ seat, submitOrder }) => seat === 2 && submitOrder?.round > 11 && !submitOrder.order.stay,
  );
  entry.submitOrder.order = { stay: true };
  const altered = await replay(exported);
  assert.equal(altered.code, 1);
  assert.match(altered.stderr, new RegExp(`round ${entry.submitOrder.round}: what cy submitted`));
});

// Rules: K.
test("an outsider's stream, reads and errors are the same whatever two others do in private", async () => {
  const outsiders = async (dealsInSecret) => {
    const match = await stack.create({ seats: ["ann", "bob", "cy"], seed: "twins" });
    await match.skipTo("round", 1);
    const [watcher, patched] = [match.watch("cy"), match.watch("cy", { patches: true })];
    for (const stream of [watcher, patched]) await stream.until("the view", ({ view }) => view);
    const order = (body) =>
      match.send("ann", "HuntService/SubmitOrder", { round: 1, wait: true, order: body });
    await order({ stay: true });
    await patched.until("the order", ({ view }) => view.seats[0].submitted);
    if (dealsInSecret) {
      await order(firstOrder(await match.view("ann")));
      await trade(match, 1, "ann", "bob", { moves: [2] });
      await match.send("ann", "HuntService/OfferTrade", {
        round: 1,
        to: "bob",
        give: { moves: [3] },
      });
      await match.send("bob", "TableService/SendChat", { to: "ann", text: "thanks" });
      await match.send("bob", "TableService/Mute", { player: "cy" });
    }
    await match.send("cy", "TableService/SendChat", { text: "anybody?" });
    for (const stream of [watcher, patched]) {
      await stream.until("the chat", ({ events }) => events.at(-1).kind === "chat");
      stream.close();
    }
    const patches = patched.messages.flatMap(({ patch }) => patch ?? []);
    assert.deepEqual([patches.length, patched.view], [2, watcher.view]);
    const seen = [watcher.events, watcher.view, patched.events, patches];
    const failure = ({ code, reason }) => ({ code, reason });
    for (const who of ["cy", HOST, match.created.spectatorToken]) {
      for (const method of [
        "GetView",
        "ListEvents",
        "GetReport",
        "GetPicture",
        "GetHistory",
        "Export",
      ]) {
        seen.push(await match.read(who, `MatchService/${method}`).catch(failure));
      }
    }
    const guess = { round: 1, offerId: "1-2-2" };
    seen.push(await match.send("cy", "HuntService/AcceptTrade", guess).catch(failure));
    return JSON.stringify(seen, null, 1)
      .replaceAll(match.id, "ID")
      .replace(/(?<="messageId": ")[0-9a-f]+(?=-)/g, "TIME")
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME");
  };
  assert.equal(await outsiders(true), await outsiders(false));
});

test("matches made at once, and after a restart, have seeds of their own", async () => {
  const create = () => Promise.all(Array.from({ length: 10 }, () => stack.create()));
  const matches = await create();
  await stack.kill("lobby");
  matches.push(...(await create()));
  const seeds = new Set();
  for (const match of matches) {
    const before = JSON.stringify([match.created, await match.view("ann")]);
    await match.send(HOST, "HostService/AbortMatch");
    const { seed, settings } = await match.view("ann");
    assert.ok(seed.length >= 32 && !before.includes(seed) && !settings.seedChosen);
    assert.equal(createHash("sha256").update(seed).digest("hex"), settings.seedHash);
    seeds.add(seed);
  }
  assert.equal(seeds.size, 20);
});

// Rules: G3.
test("orders and acceptances sent across a deadline count in their round or are refused", async () => {
  const seats = ["ann", "bob", "cy", "di"];
  const match = await stack.create({
    seats,
    seed: "across a deadline",
    houseRules: { rounds: 2 },
    phaseLengths: { round: 1 },
  });
  await match.skipTo("placement");
  await match.send(HOST, "HostService/PauseMatch");
  await match.close();
  const orders = [{ stay: true }, firstOrder(await match.view("ann"))];
  const tally = { order: undefined, trades: 0 };
  const untilRefused = async (send) => {
    try {
      for (let turn = 0; ; turn++) await Promise.all([send(turn), sleep(40)]);
    } catch (error) {
      assert.equal(error.code, "failed_precondition", error.message);
      assert.match(error.reason, /too late|meant for round 1|is over/);
    }
  };
  const order = async (turn) => {
    await match.send("ann", "HuntService/SubmitOrder", {
      round: 1,
      wait: true,
      order: orders[turn % 2],
    });
    tally.order = orders[turn % 2];
  };
  const [cy, di] = [await holdings(match, "cy"), await holdings(match, "di")];
  const swap = async (turn) => {
    const [give, take] = (turn % 2 ? [di, cy] : [cy, di]).map(({ cardinals }) => ({ cardinals }));
    const { offer } = await match.send("cy", "HuntService/OfferTrade", {
      round: 1,
      to: "di",
      give,
      take,
    });
    await match.send("di", "HuntService/AcceptTrade", { round: 1, offerId: offer.id });
    tally.trades++;
  };
  await Promise.all([order(1), swap(0)]);
  await match.send(HOST, "HostService/ResumeMatch");
  await Promise.all([untilRefused(order), untilRefused((turn) => swap(turn + 1))]);

  await match.reach("finished");
  const first = await match.read(HOST, "MatchService/GetHistory", { round: 1 });
  assert.deepEqual(first.orders, JSON.parse(JSON.stringify([{ player: "ann", ...tally.order }])));
  assert.equal(first.trades.length, tally.trades);
  const second = await match.read(HOST, "MatchService/GetHistory", { round: 2 });
  assert.deepEqual([second.orders, second.trades], [undefined, undefined]);
});

// Rules: G4.
test("a resent extension applies once, and the old deadline never fires", async () => {
  await refused(
    stack.create({ seats: [{}, {}], houseRules: { rounds: 999 } }),
    "invalid_argument",
    /rounds/,
  );
  const match = await stack.create({ phaseLengths: { draft: 1 } });
  await match.send(HOST, "HostService/PauseMatch");
  await match.close();
  await match.send(HOST, "HostService/ExtendPhase", { seconds: 2 });
  const { deadline: old } = await match.send(HOST, "HostService/ResumeMatch");
  const body = { requestId: "once", phase: "draft", round: 1, seconds: 600 };
  const extend = () => match.send(HOST, "HostService/ExtendPhase", body);
  const replies = [...(await Promise.all([extend(), extend()])), await extend()];
  for (const { deadline } of replies) assert.equal(Date.parse(deadline) - Date.parse(old), 600_000);

  // A later deadline that has fired shows that the timer has passed the old one.
  await (await stack.create({ phaseLengths: { pregame: 4 } })).reach("draft");
  const { phase, round, deadline } = await match.view();
  assert.deepEqual([phase, round, deadline], ["draft", 1, replies[0].deadline]);
});

// Rules: Y4, Y8.
test("two correct GYULs at once give one bonus, and end the match", async () => {
  const match = await stack.create({ game: "gyul-hap", gyulRules: { rounds: 1, skipTest: true } });
  const text = [...hapsOf((await match.skipTo("round")).symbols), "gyul"].join(" ");
  const replies = await Promise.all(
    ["ann", "bob"].map((name) => match.send(name, "GyulService/SubmitAnswer", { round: 1, text })),
  );
  assert.deepEqual(replies.map(({ verdicts }) => verdicts.at(-1).result).sort(), [
    "first-gyul",
    "gyul",
  ]);
  const { standings } = await match.reach("finished");
  assert.equal(standings[0].score - standings[1].score, 1);
});

// Rules: K.
test("a substitute's stream holds none of the former player's private messages", async () => {
  const match = await stack.create({ seats: ["ann", "bob", "cy"] });
  await match.send("ann", "TableService/SendChat", { to: "bob", text: "hush, from ann" });
  await match.send("bob", "TableService/SendChat", { to: "cy", text: "hush, from bob" });
  await match.send("bob", "TableService/Mute", { player: "cy" });
  await match.send("ann", "TableService/SendChat", { text: "for all" });
  const { seat } = await match.send(stack.apiKey, "HostService/ReplacePlayer", { player: "bob" });
  await match.send("ann", "TableService/SendChat", { to: "bob", text: "for the new bob" });

  const watcher = match.watch(seat.token);
  await watcher.until("the backlog", ({ view }) => view);
  watcher.close();
  assert.deepEqual(
    watcher.events.map(({ kind }) => kind),
    ["phase", "withheld", "withheld", "withheld", "chat", "replaced", "chat"],
  );
  assert.doesNotMatch(JSON.stringify(watcher.messages), /hush|muted/);
  assert.deepEqual(
    watcher.events,
    (await match.read(seat.token, "MatchService/ListEvents")).events,
  );
});
