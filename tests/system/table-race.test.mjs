// One match written by two workers at once. Two servers share a Redis, the second through a relay
// that gives it a list of copies of its own, so each gateway knows only its own resolver.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { HOST, Match, firstOrder, refused, scratch, startStack, until } from "./harness/index.mjs";

const SIX = ["ann", "bob", "cy", "di", "ed", "flo"];
const [REGISTRY, OTHER_REGISTRY] = ["{registry}:copies", "{registry}:others"];
let left, right, relay;

/** While `held` is an array, what the second server sends to Redis waits in it. */
async function startRelay(redisPath) {
  const state = { path: join(scratch(), "relay.sock"), held: undefined, renamed: 0 };
  state.server = createServer((client) => {
    const redis = connect(redisPath);
    redis.pipe(client);
    for (const [end, other] of [
      [client, redis],
      [redis, client],
    ]) {
      end.on("error", () => {}).on("close", () => other.destroy());
    }
    client.setEncoding("latin1").on("data", (sent) => {
      const text = sent.replaceAll(REGISTRY, () => (state.renamed++, OTHER_REGISTRY));
      const pass = () => redis.write(text, "latin1");
      if (state.held) state.held.push({ text, pass });
      else pass();
    });
  });
  await once(state.server.listen(state.path), "listening");
  return state;
}

before(async () => {
  const env = { HAP_SECRET: "one secret for two servers", HAP_API_KEY: "one-key-for-two-servers" };
  left = await startStack({ env });
  relay = await startRelay(join(left.dir, "redis.sock"));
  right = await startStack({ env: { ...env, HAP_REDIS_URL: `unix://${relay.path}` } });
  assert.ok(relay.renamed > 0);
});

after(async () => {
  await right.stop();
  relay.server.close();
  await left.stop();
});

/** A match in round 1, as each server reaches it, and in both resolvers' caches. */
async function sharedMatch(settings) {
  const here = await left.create({ seats: SIX, ...settings });
  await here.skipTo("round", 1);
  const there = new Match(right, here.created);
  await there.view();
  return [here, there];
}

/** Ann offers her first Hap Card, of which she has one copy, to both bob and cy. */
async function offerOneCardTwice() {
  const [here, there] = await sharedMatch({ seed: "one card" });
  let view;
  while (!(view = await here.view("ann")).you.cards) await here.close();
  const [round, card] = [view.round, view.you.cards[0]];
  assert.equal(view.you.cards.lastIndexOf(card), 0);
  const acceptance = async (match, to) => {
    const { offer } = await here.send("ann", "HuntService/OfferTrade", {
      round,
      to,
      give: { cards: [card] },
    });
    return () => match.send(to, "HuntService/AcceptTrade", { round, offerId: offer.id });
  };
  const accept = { bob: await acceptance(here, "bob"), cy: await acceptance(there, "cy") };
  assert.equal((await there.view("cy")).offers.length, 1);
  const receivers = async () => {
    assert.ok(!(await there.view("ann")).you.cards?.includes(card));
    const views = await Promise.all(["bob", "cy"].map((name) => there.view(name)));
    return views.filter(({ you }) => you.arrivingCards?.includes(card)).map(({ you }) => you.name);
  };
  return { id: here.id, accept, receivers };
}

// Rules: T1, T3.
test("an acceptance that another worker overtakes on its way to Redis moves nothing", async () => {
  const { id, accept, receivers } = await offerOneCardTwice();
  const held = (relay.held = []);
  const late = refused(accept.cy(), "failed_precondition");
  await until("cy's commit", () => held.some(({ text }) => text.includes(id)));
  await accept.bob();
  relay.held = undefined;
  for (const { pass } of held) pass();
  await late;
  assert.deepEqual(await receivers(), ["bob"]);
});

test("two acceptances racing for one card on two workers move it once", async () => {
  for (let race = 0; race < 10; race++) {
    const { accept, receivers } = await offerOneCardTwice();
    const outcomes = await Promise.allSettled([accept.bob(), accept.cy()]);
    const winners = ["bob", "cy"].filter((_, i) => outcomes[i].status === "fulfilled");
    assert.equal(winners.length, 1);
    assert.equal(outcomes.find(({ reason }) => reason).reason.code, "failed_precondition");
    assert.deepEqual(await receivers(), winners);
  }
});

// Rules: G3.
test("six orders at one instant, through two gateways and two workers, all count", async () => {
  const rounds = 5;
  const sides = await sharedMatch({ houseRules: { rounds } });
  for (let round = 1; round <= rounds; round++) {
    const views = await Promise.all(SIX.map((name, seat) => sides[seat % 2].view(name)));
    assert.ok(views.every((view) => view.round === round));
    await Promise.all(
      views.map((view, seat) =>
        sides[seat % 2].send(SIX[seat], "HuntService/SubmitOrder", {
          round,
          order: firstOrder(view),
        }),
      ),
    );
  }
  for (let round = 1; round <= rounds; round++) {
    const { orders } = await sides[1].read(HOST, "MatchService/GetHistory", { round });
    assert.deepEqual(
      orders.map(({ player }) => player),
      SIX,
    );
  }
});
