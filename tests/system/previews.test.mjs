// The calls that say what an order, an offer or a link would do, and do none of it.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { HOST, JWT_SECRET, jwt, refused, startStack, until } from "./harness/index.mjs";

const [MARKET, SHRINE] = [3, 9];

let stack;
before(async () => (stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET } })));
after(() => stack.stop());

/** A match in round 1 in which each player has just the powers given. */
async function withPowers(powers, settings) {
  const match = await stack.create({ seats: Object.keys(powers), seed: "previews", ...settings });
  await match.skipTo("draft", 1);
  for (const [name, picks] of Object.entries(powers)) {
    await match.send(name, "LobbyService/PickPowers", { round: 1, picks, wait: true });
  }
  await match.skipTo("round", 1);
  return match;
}

/** Asserts that the preview is refused with this key, and the command in just the same way. */
async function refusedAlike(key, preview, command) {
  const fail = (call) => call().then(assert.fail, ({ code, details }) => ({ code, details }));
  const refusal = await fail(preview);
  assert.equal(refusal.details[0].debug.key, key);
  assert.deepEqual(refusal, await fail(command));
}

const MILD = { ann: ["card-2", "bonus-1"], bob: ["card-5", "bonus-2"] };

test("a trade's preview gives the offer's warnings, and nobody hears of it", async () => {
  const match = await withPowers(MILD);
  const views = () => Promise.all(["ann", "bob"].map((name) => match.view(name)));
  const before = await views();
  const terms = { round: 1, to: "BOB", give: { cardinals: before[0].you.cardinals } };
  const preview = await match.read("ann", "HuntService/PreviewTrade", terms);
  assert.match(preview.warnings.join(), /cardinal card/);
  assert.deepEqual(await views(), before);

  const { offer } = await match.send("ann", "HuntService/OfferTrade", terms);
  assert.deepEqual(preview, { warnings: offer.warnings, warningPhrases: offer.warningPhrases });
  assert.equal(offer.id, "1-2-1");
});

// Rules: K.
test("a trade's preview is the same whether or not the other player holds what is asked", async () => {
  const match = await withPowers(MILD);
  const ask = (power) =>
    match.read("ann", "HuntService/PreviewTrade", {
      round: 1,
      to: "bob",
      take: { powers: [power] },
    });
  const held = await ask("card-5");
  assert.match(held.warnings.join(), /three powers/i);
  assert.deepEqual(await ask("card-4"), held);
});

test("a trade's preview is refused as the offer would be", async () => {
  const match = await withPowers(MILD);
  const gift = { round: 1, to: "bob", give: { moves: [1] } };
  const check = (key, change, at = match) =>
    refusedAlike(
      key,
      () => at.read("ann", "HuntService/PreviewTrade", { ...gift, ...change }),
      () => at.send("ann", "HuntService/OfferTrade", { ...gift, ...change }),
    );
  await check("phase.mismatch", { round: 2 });
  await check("hunt.trade.same-player", { to: "ann" });
  await check("hunt.trade.empty", { give: {} });
  await check("hunt.trade.power-not-held", { give: { powers: ["card-5"] } });
  for (let i = 0; i < 10; i++) await match.send("ann", "HuntService/OfferTrade", gift);
  await check("hunt.offer.too-many");
  await match.send(HOST, "HostService/AbortMatch");
  await check("match.over");
  await check("call.not-in-game", {}, await stack.create({ game: "gyul-hap" }));
});

/** What an order costs, by the rules, for a player whose powers keep no card of a hap. */
function costsOf({ powers, tome, visits = [] }, order, { space, cards = [], haps = 0 }) {
  const keepsTome = tome && visits.every((visited) => visited === SHRINE);
  const costs = {
    points: order.stay || (order.direction === "E" && powers.includes("restriction-4")),
    cards: space === MARKET && cards.length > 3 * haps,
    tome: keepsTome && space && space !== SHRINE,
  };
  return Object.keys(costs).filter((cost) => costs[cost]);
}

test("a forecast names each cost of an order, and a view says when nothing can be collected", async () => {
  const powers = {
    ann: ["restriction-4", "bonus-1"],
    bob: ["restriction-1", "movement-5"],
    cy: ["restriction-5", "bonus-5"],
  };
  const seats = Object.keys(powers).map((name) => ({ name, tome: name !== "bob" }));
  const match = await withPowers(powers, { seats, houseRules: { rounds: 40 } });
  const seen = new Set();
  for (let round = 1; round <= 40; round++) {
    for (const name of Object.keys(powers)) {
      const { you } = await match.view(name);
      assert.equal(you.cannotCollect ?? false, name === "cy" && round % 6 === 0);
      for (const order of [{ stay: true }, ...(you.legalMoves ?? [])]) {
        const { forecast } = await match.read(name, "HuntService/PreviewOrder", { round, order });
        const costs = forecast.costs ?? [];
        assert.deepEqual(costs, costsOf(you, order, forecast), JSON.stringify({ you, order }));
        for (const cost of costs) seen.add(cost);
        if (costs.includes("points") && forecast.points > 0) seen.add("a loss within a gain");
        if (you.tome && forecast.space && !costs.includes("tome")) seen.add("no new failure");
      }
    }
    await match.close();
  }
  const all = ["a loss within a gain", "cards", "no new failure", "points", "tome"];
  assert.deepEqual([...seen].sort(), all);
});

test("a seat link's preview names the match and the seat until the link is used or replaced", async () => {
  const match = await stack.create({ title: "Friday", links: true, seats: ["ann", "bob", "cy"] });
  const [ann, bob, cy] = match.created.seats.map(({ claimCode }) => claimCode);
  const preview = (code) => match.read(code, "LobbyService/PreviewLink");
  const claim = (code) => match.send(code, "LobbyService/ClaimSeat");
  const { match: summary, ...rest } = await preview(bob);
  assert.deepEqual(rest, { seat: "bob" });
  assert.deepEqual([summary.title, summary.players], ["Friday", ["ann", "bob", "cy"]]);

  assert.equal((await claim(bob)).name, "bob");
  await match.send(HOST, "HostService/ReplacePlayer", { player: "ann", name: "dee" });
  const madeUp = cy.slice(0, -4) + (cy.endsWith("AAAA") ? "BBBB" : "AAAA");
  await refused(preview(madeUp), "unauthenticated");
  for (const [key, code] of Object.entries({ "claim.used": bob, "token.revoked": ann })) {
    await refusedAlike(
      key,
      () => preview(code),
      () => claim(code),
    );
  }

  // A seat can still be claimed after the end, to look at the match.
  await match.send(HOST, "HostService/AbortMatch");
  assert.equal((await preview(cy)).match.phase, "aborted");
  assert.equal((await claim(cy)).name, "cy");
});

test("a join link's preview is refused as joining would be, but for a user who has a seat", async () => {
  const match = await stack.create({ seats: ["ann", {}, {}] });
  const { invitation } = match.created;
  const preview = (user, body) => match.read(jwt(user), "LobbyService/PreviewLink", body);
  const join = (user, body) => match.send(jwt(user), "LobbyService/JoinMatch", body);
  const check = (key, user, body) =>
    refusedAlike(
      key,
      () => preview(user, body),
      () => join(user, body),
    );
  const tellsStrangersNothing = async () => {
    await check("join.private", "eve");
    await check("join.private", "eve", { invitation: "made-up" });
  };

  await tellsStrangersNothing();
  const { match: summary, ...rest } = await preview("bob", { invitation });
  assert.deepEqual([summary.players, summary.freeSeats, rest], [["ann"], 2, {}]);
  await join("bob", { invitation });
  await match.send(HOST, "HostService/RemovePlayer", { player: "bob" });
  await check("join.removed", "bob", { invitation });

  await join("cy", { invitation, name: "Cyrus" });
  await join("dee", { invitation });
  await check("join.started", "eve", { invitation });
  await tellsStrangersNothing();
  await match.send(HOST, "HostService/AbortMatch");
  await check("match.over", "eve", { invitation });
  await tellsStrangersNothing();
  const own = await preview("cy");
  assert.deepEqual([own.seated, own.seat, own.match.phase], [true, "Cyrus", "aborted"]);
});

test("a listed match is previewed without an invitation, as its listing shows it", async () => {
  const match = await stack.create({ seats: ["ann", {}], listed: true });
  const preview = await match.read(jwt("eve"), "LobbyService/PreviewLink");
  const listing = await until(
    "the listing",
    async () => (await stack.retry("DirectoryService/ListMatches", jwt("eve"))).matches?.[0],
  );
  assert.deepEqual(preview, { match: listing });
});
