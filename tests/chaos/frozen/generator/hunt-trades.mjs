// The offers that the generator's Hap Hunt players make, and what becomes of them.
import { oddCard, oddly } from "./spelling.mjs";

/** A few things from a player's holdings; perhaps nothing, if they hold little. */
function someOf(random, { cards = [], moves = [], cardinals = [], powers = [] }) {
  const some = (items, most) => random.shuffled(items).slice(0, random.between(1, most));
  const kinds = [
    () => ({ cards: some(cards, 3).map((card) => oddCard(random, card)) }),
    () => ({ cards: some(cards, 1).map((card) => oddCard(random, card)), moves: some(moves, 1) }),
    () => ({ moves: some(moves, 2) }),
    () => ({ powers: some(powers, 2).map((power) => oddly(random, power)) }),
    () => ({ cardinals: some(cardinals, 1).map((cardinal) => oddly(random, cardinal)) }),
  ];
  return random.pick(kinds)();
}

function termsOf(random, view, theirs) {
  if (view.you.tome && view.phase !== "round") return { give: { tome: true } };
  const give = someOf(random, view.you);
  if (!theirs || random.chance(0.35)) return { give };
  const take = someOf(random, theirs.you);
  // A cardinal card goes for another, or its giver could never move again.
  if (give.cardinals) take.cardinals = theirs.you.cardinals;
  return { give, take };
}

/** `who` makes an offer to a bot or a player, who accepts, declines or ignores it. */
export async function trade(table, who, view) {
  const { random } = table;
  const { round } = view;
  const other = random.pick(table.players);
  const theirs = other === who ? undefined : await table.view(other);
  const to = theirs?.you.name ?? view.seats.find(({ bot }) => bot)?.name;
  if (!to) return;
  const terms = { round, to: oddly(random, to), ...termsOf(random, view, theirs) };
  const made = await table.attempt(who, "HuntService/OfferTrade", terms);
  if (!made || !theirs) return;
  const body = { round, offerId: oddly(random, made.offer.id) };
  if (random.chance(0.55)) await table.attempt(other, "HuntService/AcceptTrade", body);
  else if (random.chance(0.3)) await table.attempt(other, "HuntService/DeclineTrade", body);
  else if (random.chance(0.4)) await table.attempt(who, "HuntService/WithdrawTrade", body);
}

/** `who` answers the offers that bots have made to them. */
export async function answerBots(table, who, { round, offers = [], seats }) {
  for (const { id: offerId, trade: terms } of offers) {
    if (!seats.find(({ name }) => name === terms.from).bot) continue;
    const method = table.random.pick(["HuntService/AcceptTrade", "HuntService/DeclineTrade"]);
    await table.attempt(who, method, { round, offerId });
  }
}

/** A gift from one player to another, which is accepted. */
export async function giveGift(table, giver, receiver, give) {
  const { round, you } = await table.view(receiver);
  const { offer } = await table.send(giver, "HuntService/OfferTrade", {
    round,
    to: you.name,
    give,
  });
  await table.send(receiver, "HuntService/AcceptTrade", { round, offerId: offer.id });
}
