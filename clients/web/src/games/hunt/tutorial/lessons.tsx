/** Chooses what the coach says, from the view alone, so that any play and any reload finds a lesson. */
import type { ComponentChildren } from "preact";
import { rivalsOf, type useSeat } from "../../../match/state";
import { Card, Cards } from "../../../ui/card";
import { cardName } from "../../../ui/notation";
import { wordFor } from "../../../words/server";
import { rich, t } from "../../../words/text";
import { Cardinal } from "../pieces";
import { spaceTitle } from "../spaces";
import { CHANGE, ROUTE, SWAP, TRANSFORMER } from "./script";

type Seated = ReturnType<typeof useSeat>;

export interface Lesson {
  title: string;
  /** The one thing to learn. */
  point: ComponentChildren;
  /** What to tap, in order. */
  task?: ComponentChildren;
  /** The task goes on within a dialog. */
  isInDialog?: boolean;
  /** Selectors of what the task names. The first is brought into sight. */
  targets: string[];
}

const TRADE_BUTTON = ".hand .buttons > :first-child";

const cardButton = (within: string, card: string) =>
  `${within} button:has([aria-label="${cardName(card)}"])`;

function isOnRoute({ view, you }: Seated): boolean {
  return view.round === 1 || you.at === ROUTE[view.round - 2];
}

/** The best square within reach: one that makes a hap, the route's, or one with any card. */
function nextSquare(match: Seated) {
  const { view, you } = match;
  const squares = you.legalMoves.map(({ to }) => ({
    at: to,
    card: view.board.find(({ at }) => at === to)?.card ?? "",
  }));
  return (
    squares.find(({ at }) => isOnRoute(match) && at === ROUTE[view.round - 1]) ??
    squares.find(({ card }) => you.completingCards.includes(card)) ??
    squares.find(({ card }) => card) ??
    squares[0]
  );
}

function movePoint(match: Seated, { at, card }: { at: string; card: string }) {
  const { view, you } = match;
  const cardinal = you.cardinals.map((side) => <Cardinal side={side} />);
  const space = view.spaces.find((one) => one.at === at)?.number;
  if (view.round === 1)
    return {
      title: t("Moving"),
      point: rich(
        "Your cardinal card {cardinal} shows which ways you may go, and your move cards how far. Land on a card to take it.",
        { cardinal },
      ),
    };
  if (view.round === 2)
    return {
      title: t("The flip"),
      point: rich(
        "Your cardinal card flips after every round, and now shows {cardinal}. The move card that you used is gone.",
        { cardinal },
      ),
    };
  if (you.completingCards.includes(card) && you.cards.length === 2 && !you.order?.transformTo)
    return {
      title: t("A hap"),
      point: rich(
        "{cards} are a hap: shape, colour and background are each all the same or all different. Hold one, and it scores a point.",
        { cards: <Cards cards={[...you.cards, card]} /> },
      ),
    };
  if (space && isOnRoute(match))
    return {
      title: t("Special spaces"),
      point: t(
        "Your move cards ran out, so you have new ones. Each numbered space does something, and {space} gives you two cards.",
        { space: spaceTitle(space) },
      ),
    };
  if (card && you.order?.transformTo === CHANGE.to && isOnRoute(match) && hasSwapped(match))
    return {
      title: t("All together"),
      point: rich("The traded card, the changed card and one more make a hap: {cards}", {
        cards: <Cards cards={[SWAP.take, CHANGE.to, card]} />,
      }),
    };
  return {
    title: t("Collecting"),
    point: t(
      "Any lit square will do. Three cards score as a hap when shape, colour and background are each all the same or all different.",
    ),
  };
}

function moveLesson(match: Seated): Lesson {
  const square = match.you.control === "full" ? nextSquare(match) : undefined;
  if (!square) {
    const point = t("You cannot choose a square this round. The line below says what to do.");
    return { title: t("Moving"), point, targets: [".prompt button"] };
  }
  const own = `[data-square="${square.at}"]`;
  return {
    ...movePoint(match, square),
    task: rich("Tap <b>{square}</b>, and then <b>{play}</b>.", {
      square: square.at,
      play: t("Play this move"),
    }),
    targets: [own, `.stage:has(${own}.selected) .selection .primary`],
  };
}

function hasSwapped({ you }: Seated): boolean {
  return you.arrivingCards.includes(SWAP.take);
}

function tradeLesson(match: Seated): Lesson | undefined {
  const { view, you, events } = match;
  const title = t("A trade");
  if (events.some(({ kind }) => kind === "trade")) return undefined;
  if (view.offers.some(({ trade }) => trade?.from === you.name))
    return { title, point: t("Your offer is waiting for its answer."), targets: [] };
  // One card must be left for the power.
  const [spare, other] = you.cards;
  if (!spare || !other) return undefined;
  const open = t("Trade or give");
  const wasDeclined = events.some(({ kind, round }) => kind === "declined" && round === view.round);
  if (wasDeclined || !isOnRoute(match) || !you.cards.includes(SWAP.give))
    return {
      title,
      point: t("A bot trades only when it gains, but it always takes a card as a gift."),
      task: rich("Tap <b>{open}</b>, pick {card}, and tap <b>{send}</b>.", {
        open,
        card: <Card card={spare} />,
        send: t("Offer the gift"),
      }),
      isInDialog: true,
      targets: [TRADE_BUTTON, cardButton(".give", spare), ".offer .primary:enabled"],
    };
  const [give, take] = [<Card card={SWAP.give} />, <Card card={SWAP.take} />];
  return {
    title,
    point: rich("You may trade before you move. {name} has picked up {take}, and will swap it.", {
      name: rivalsOf(view)[0],
      take,
    }),
    task: rich(
      "Tap <b>{open}</b> and pick {give}. Open <b>{ask}</b>, pick {take}, and tap <b>{send}</b>.",
      { open, give, ask: t("What to ask for"), take, send: t("Offer the trade") },
    ),
    isInDialog: true,
    targets: [
      TRADE_BUTTON,
      cardButton(".give", SWAP.give),
      ".take:not([open]) summary",
      cardButton(".take", SWAP.take),
      '.offer:has(.take [aria-pressed="true"]) .primary',
    ],
  };
}

function powerLesson({ you }: Seated): Lesson | undefined {
  const options = you.choices.find(({ field }) => field === "transformFrom")?.options ?? [];
  const from = options.includes(CHANGE.from) ? CHANGE.from : options[0];
  if (!from || you.order?.transformTo) return undefined;
  const to = from === CHANGE.to ? CHANGE.from : CHANGE.to;
  const power = wordFor(TRANSFORMER);
  return {
    title: t("A power"),
    point: [
      you.arrivingCards.length > 0 && t("It is a deal: the card arrives as the round closes."),
      t("You were given the power {power}, which turns one of your cards into any other.", {
        power,
      }),
    ]
      .filter(Boolean)
      .join(" "),
    task: rich("Open <b>{open}</b>, pick {from}, and then pick {to}.", {
      open: t("Use {power}", { power }),
      from: <Card card={from} />,
      to: <Card card={to} />,
    }),
    targets: [
      ".held details:not([open]) summary",
      cardButton(".extra fieldset:first-of-type", from),
      cardButton(".extra fieldset:last-of-type", to),
    ],
  };
}

export function lessonFor(match: Seated): Lesson {
  const { view, you } = match;
  // A move that was sent without "ready" holds the round open.
  if (you.order?.direction && !view.ready && !you.warningPhrases.length)
    return {
      title: t("Ending the round"),
      point: t("Your move is in. The round closes once everybody is ready."),
      task: rich("Tap <b>{ready}</b>.", { ready: t("I'm ready") }),
      targets: [".prompt button"],
    };
  const isLast = view.round === ROUTE.length;
  return (isLast && (tradeLesson(match) ?? powerLesson(match))) || moveLesson(match);
}
