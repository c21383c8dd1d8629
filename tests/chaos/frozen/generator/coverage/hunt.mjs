// What a corpus must hold of Hap Hunt: each power and space at work, orders, trades and hands.
import { POWERS } from "../settings.mjs";
import { hasOtherLargestSet, scoredHands, sizeOf } from "./hands.mjs";
import { all, each, hasCommand, hasLine, isRunning } from "./items.mjs";

/** A player who held three or four powers after one round moved as ordered in the next. */
function keepsControl({ history }) {
  return history.some(({ log = [] }, round) =>
    history[round - 1]?.position?.players.some(({ name, powers = [] }) => {
      const kinds = log.filter(({ player }) => player === name).map(({ kind }) => kind);
      const hasTraded = history[round].trades?.some(({ from, to }) => from === name || to === name);
      return (
        powers.length > 2 &&
        powers.includes("bonus-4") &&
        !hasTraded &&
        kinds.includes("spend") &&
        !kinds.includes("ruling")
      );
    }),
  );
}

/** A player went east, and ended further west. */
function wrapsRound({ history }) {
  return history.some(({ log = [] }) =>
    log.some(
      ({ kind, player, from, to }) =>
        kind === "move" &&
        to[0] < from[0] &&
        log.some((line) => line.player === player && / goes E /.test(line.text)),
    ),
  );
}

const POWER_ACTS = {
  "card-1": hasLine(/turns .* with card-1/),
  "card-2": hasLine(/turns .* with card-2/),
  "card-3": hasLine(/gets .* from card-3/),
  "card-4": hasLine(/gets .* from card-4/),
  "card-5": hasLine(/keeps .* after scoring/),
  "movement-1": hasLine(/loses every move card 1/),
  "movement-2": hasLine(/as a free move/),
  "movement-3": hasLine(/gets .* from movement-3/),
  "movement-4": hasLine(/goes [NS][EW] /),
  "movement-5": hasLine(/spends \d.+\d/),
  "bonus-1": hasLine(/gains 3 from bonus-1/),
  "bonus-2": hasLine(/two ToLs/),
  "bonus-3": hasLine(/gets .* from bonus-3/),
  "bonus-4": keepsControl,
  "bonus-5": wrapsRound,
  "restriction-1": hasLine(/holding restriction-1/),
  "restriction-2": hasLine(/scores 1\.2/),
  "restriction-3": hasLine(/goes \w+ and keeps/),
  "restriction-4": hasLine(/moving (east|west) with restriction-4/),
  "restriction-5": hasLine(/special space with restriction-5/),
  "interaction-1": hasLine(/steals [TSC]/),
  "interaction-2": hasLine(/has a power disabled/),
  "interaction-3": hasLine(/gains .* from interaction-3/),
  "interaction-4": hasLine(/gets .* from interaction-4/),
  "interaction-5": hasLine(/gets .* from interaction-5/),
};

const hasDefaultSpaces = ({ request }) => !request?.spaces;

const SPACE_ACTS = {
  1: all(hasDefaultSpaces, hasLine(/teleports from A1/)),
  2: all(hasDefaultSpaces, hasLine(/teleports from F6/)),
  3: hasLine(/gains .* at space 3/),
  4: hasLine(/from space 4/),
  5: hasLine(/from space 5/),
  6: hasLine(/attacks .* from space 6/),
  7: hasLine(/gets .* from space 7/),
  8: hasLine(/most landings on space 8/),
  9: hasLine(/meets the tome's challenge/),
};

const RULINGS = [
  ...[
    "has no legal move",
    "five or more powers",
    "so the direction is drawn",
    "picked no move card",
  ],
  ...["holds four powers", "ordered no move", "ordered no legal move", "chose to stay", "is void"],
  ...[
    "missed a pick",
    "as the draft is over",
    "so the start is drawn",
    "stops at 0",
    "board resets",
  ],
  ...["where several players land", "winning the clash with a tome", "fails the tome's challenge"],
  ...["allows no legal move", "forfeits the points", "Space 8 is tied"],
];

/** These fields of an order belong to scenarios, or are only checked. */
const NOT_KEPT = ["player", "picks", "start", "to"];

const tradesOf = ({ history }) => history.flatMap(({ trades = [] }) => trades);
const hasHand =
  (holds) =>
  ({ history }) =>
    history.flatMap(scoredHands).some(holds);
const isEmpty = (items) => Object.keys(items ?? {}).length === 0;

/** An offer that nobody answered, in a match that has ended since. */
function hasLapsedOffer({ isRunning, events }) {
  const idsOf = (...kinds) =>
    events.filter(({ kind }) => kinds.includes(kind)).map(({ offer }) => offer.id);
  const answered = idsOf("trade", "declined", "offer-withdrawn");
  return !isRunning && idsOf("offer").some((id) => !answered.includes(id));
}

/** Under refillDeadHand, a player who had not spent their last card was dealt new ones. */
function refillsDeadHand({ history, request }) {
  if (!request?.houseRules?.refillDeadHand) return false;
  return history.some(
    ({ log = [], trades }, round) =>
      !trades &&
      history[round - 1]?.position.players.some(
        ({ name, powers = [], moves = [] }) =>
          powers.includes("restriction-2") &&
          moves.includes(1) &&
          log.some(({ kind, player }) => kind === "refill" && player === name) &&
          !log.some(({ player, text }) => player === name && /spends 1|movement-1/.test(text)),
      ),
  );
}

export function huntItems(schema) {
  const fieldsOf = (name) => schema.message(name).fields.map(({ jsonName }) => jsonName);
  const orderFields = fieldsOf("Order").filter((field) => !NOT_KEPT.includes(field));
  const inSomeView = (holds) => all(isRunning, ({ views }) => views.some(holds));
  return {
    ...each("power", POWERS, (power) => POWER_ACTS[power]),
    ...each("space", Object.keys(SPACE_ACTS), (space) => SPACE_ACTS[space]),
    ...each("ruling", RULINGS, (words) => hasLine(new RegExp(words))),
    ...each(
      "in an order that stood",
      orderFields,
      (field) =>
        ({ history }) =>
          history.slice(1).some(({ orders = [] }) => orders.some((order) => field in order)),
    ),
    ...each("traded", fieldsOf("Items"), (field) =>
      hasCommand("offerTrade", ({ give }) => give?.[field]),
    ),
    ...each(
      "a custom layout",
      ["spaces", "board"],
      (field) =>
        ({ request }) =>
          request?.[field],
    ),
    "a gift": (match) => tradesOf(match).some(({ take }) => isEmpty(take)),
    "a trade both ways": (match) =>
      tradesOf(match).some(({ give, take }) => !isEmpty(give) && !isEmpty(take)),
    "bonus-2 spoiled by a late trade": ({ history }) =>
      history.at(-1)?.position?.players.some(({ spoiled }) => spoiled),
    "an offer that lapsed": hasLapsedOffer,
    "an order amended by setting": hasCommand("amendOrder", ({ set }) => set),
    "an order amended by clearing": hasCommand("amendOrder", ({ clear }) => clear),
    "a direction as a word": hasCommand("submitOrder", ({ order }) =>
      /north|up/i.test(order.direction),
    ),
    "a card in words": hasCommand("offerTrade", ({ give }) =>
      /triangle|square|circle/i.test(give?.cards),
    ),
    "a power in odd case or spaces": hasCommand("pickPowers", ({ picks }) => /[A-Z\s]/.test(picks)),
    "a dead hand refilled": refillsDeadHand,
    "all 20 rounds, by default": ({ request, history }) =>
      history[0]?.rounds === 20 && !request.houseRules?.rounds,
    "a hand with several largest sets": hasHand(hasOtherLargestSet),
    "a scored hand of 12 to 32 cards": hasHand((hand) => sizeOf(hand) >= 12 && sizeOf(hand) <= 32),
    "a scored hand of over 32 cards": hasHand((hand) => sizeOf(hand) > 32),
    "a scored hand of over 32 cards, one marked": hasHand(
      (hand) => sizeOf(hand) > 32 && `${hand.haps}`.includes("*"),
    ),
    "running, with over 32 cards to score": inSomeView(
      ({ you }) => (you?.cards?.length ?? 0) + (you?.arrivingCards?.length ?? 0) > 32,
    ),
    "running, with an open offer": inSomeView(({ offers }) => offers),
    "running, with a stored order": inSomeView(({ you }) => you?.order),
    "running, with a spoiled order": inSomeView(({ owed }) =>
      owed?.some(({ text }) => /spoiled/.test(text)),
    ),
    "running, with stored picks": inSomeView(({ you }) => you?.picks),
    "running, with a warning": inSomeView(({ you }) => you?.warnings),
    "a preview": ({ answers }) => answers("PreviewOrder").length > 0,
  };
}
