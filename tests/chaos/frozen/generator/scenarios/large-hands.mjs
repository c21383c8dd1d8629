// Matches in which five players hoard cards and then give them all to the sixth, so that scoring
// has to search a large hand and to choose among many largest sets.
import { bestMove } from "../hunt-orders.mjs";
import { giveGift } from "../hunt-trades.mjs";
import { draft, skipTo } from "../play.mjs";
import { HOUR_SECONDS, shortMatch } from "../settings.mjs";

const NAMES = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay"];
/** The receiver keeps a card of each hap, a giver marks cards, and none has a restriction. */
const PICKS = [
  ["card-5", "bonus-3"],
  ["card-1", "bonus-5"],
  ["movement-2", "interaction-3"],
  ["movement-4", "bonus-1"],
  ["movement-5", "card-4"],
  ["movement-1", "bonus-2"],
];
const ROUNDS = 26;
const MARKET_SPACE = 3;

/** A card that would make a hap is shunned, as the hap would leave the hand. */
function worthToHoarder({ to }, { you, board = [], spaces }) {
  const card = board.find(({ at }) => at === to)?.card;
  if (card) return you.completingCards?.includes(card) ? -10 : 10;
  return spaces.find(({ at }) => at === to)?.number === MARKET_SPACE ? -20 : 0;
}

async function hoard(table, who, view) {
  const { random } = table;
  const move = bestMove(random, view, worthToHoarder);
  const order =
    move && worthToHoarder(move, view) >= 0 ? { ...move, to: undefined } : { stay: true };
  const squarable = view.you.choices?.find(({ field }) => field === "square")?.options;
  if (squarable && random.chance(0.3)) order.square = random.pick(squarable);
  await table.send(who, "HuntService/SubmitOrder", { round: view.round, order, wait: true });
}

async function giveAll(table, views) {
  const [receiver, ...givers] = table.players;
  for (const [i, who] of givers.entries()) {
    const { cards } = views[i + 1].you;
    if (cards) await giveGift(table, who, receiver, { cards });
  }
}

/** Plays until the players hold `size` cards in all, makes the gifts, and leaves the round open. */
async function gather(table, size) {
  await table.create(
    shortMatch("hap-hunt", NAMES, { houseRules: { rounds: ROUNDS }, phaseSeconds: HOUR_SECONDS }),
  );
  await draft(table, PICKS);
  for (let view = await skipTo(table, "round"); ; view = await table.view()) {
    const views = await Promise.all(table.players.map((who) => table.view(who)));
    const held = views.flatMap(({ you }) => you.cards ?? []).length;
    if (held >= size || view.round === ROUNDS) return giveAll(table, views);
    for (const [i, who] of table.players.entries()) await hoard(table, who, views[i]);
    await table.close(view);
  }
}

/** So many haps are likely to hold the card named for bonus-3, which seldom pays elsewhere. */
async function takeAward(table, order) {
  const { round } = await table.view();
  await table.attempt(table.players[0], "HuntService/AmendOrder", { round, set: order });
}

/** The last two are left running, with the large hand still to be scored. */
export function playLargeHands(world) {
  const sizes = [14, 22, 30, 36, 40, 44, 24, 38];
  return world.repeat("large-hand", sizes.length, async (table, i) => {
    await gather(table, sizes[i]);
    if (i >= sizes.length - 2) return;
    await table.close(await table.view());
    await takeAward(table, i % 2 === 0 ? { bonusMove: 2 } : { bonusCard: "circle-red-gray" });
    await skipTo(table, "finished");
  });
}
