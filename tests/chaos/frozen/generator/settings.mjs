// Draws the settings of the generator's matches.
import { oddCard, oddly } from "./spelling.mjs";

const product = (firsts, seconds, joint = "") =>
  firsts.flatMap((first) => seconds.map((second) => first + joint + second));

export const POWERS = product(
  ["card", "movement", "bonus", "restriction", "interaction"],
  [..."12345"],
  "-",
);
const SQUARES = product([..."ABCDEF"], [..."123456"]);
const CARDS = product(product([..."TSC"], [..."RBG"]), [..."BGW"]);
const SYMBOLS = product(
  product(["star", "moon", "sun"], ["red", "blue", "green"], "-"),
  ["black", "grey", "white"],
  "-",
);

/** Among these are one that looks like a square, and one that is stored in another form. */
const NAMES = [
  ...["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Mary Jo", "B2", "<O'Neil> & Co", "Zoe\u0301"],
  ...["민준", "Ørjan", "Иван", "نور", "🎲", "A name of thirty-two characters."],
];
const TITLES = ["Friday league", "결합 · 시즌 2", "  <Finals> & more  "];

export const HOUR_SECONDS = 3600;

function drawSeats({ random, world }, count, botChance) {
  const users = random.chance(0.25) ? random.shuffled(world.users) : [];
  return random
    .shuffled(NAMES)
    .slice(0, count)
    .map((name, i) => {
      if (i > 0 && random.chance(botChance)) {
        return {
          bot: oddly(random, random.pick(["random", "greedy"])),
          ...(random.chance(0.3) && { name }),
        };
      }
      return { name: random.chance(0.1) ? ` ${name}\u3000` : name, userId: users[i]?.userId };
    });
}

/** Leaves the lengths at their defaults half of the time. */
function drawCommon({ random }, lengthNames) {
  const lengths = random.pick([
    {},
    {},
    { phaseSeconds: HOUR_SECONDS },
    { phaseLengths: { [random.pick(lengthNames)]: random.between(600, 9000) } },
  ]);
  return {
    ...lengths,
    pace: random.pick([undefined, oddly(random, "live"), oddly(random, "correspondence")]),
    title: random.chance(0.3) ? random.pick(TITLES) : undefined,
    listed: random.chance(0.15),
  };
}

function drawLayout(random) {
  const squares = random.shuffled(SQUARES);
  const spaces = squares.splice(0, 9).map((at, i) => ({ at: oddly(random, at), number: i + 1 }));
  const cards = random.shuffled(CARDS).slice(0, random.pick([0, 5, CARDS.length]));
  return {
    spaces,
    board: cards.map((card, i) => ({ at: squares[i], card: oddCard(random, card) })),
  };
}

export function huntSettings(table) {
  const { random } = table;
  const seats = drawSeats(
    table,
    random.pick([2, 2, 3, 3, 3, 4, 4, 5, 6]),
    random.pick([0, 0, 0, 0.5]),
  );
  if (random.chance(0.3)) for (const seat of seats) seat.tome = random.chance(0.4);
  return {
    game: random.chance(0.1) ? " Hap-HUNT\t" : "hap-hunt",
    seats,
    ...drawCommon(table, ["pregame", "draft", "placement", "round"]),
    ...(random.chance(0.2) && drawLayout(random)),
    houseRules: {
      rounds: random.pick([1, 4, 6, 7, 8, 9, 12, undefined]),
      refillDeadHand: random.chance(0.3),
      openTomes: random.chance(0.2),
    },
  };
}

function drawBoard(random) {
  const symbols = random.shuffled(SYMBOLS).slice(0, 9);
  return {
    symbols: symbols.map((symbol) =>
      oddly(
        random,
        random.chance(0.1) ? symbol.replace("grey", "gray").replaceAll("-", " ") : symbol,
      ),
    ),
  };
}

/** The nine stars hold twelve haps, which is the most. */
export const RICHEST_BOARD = { symbols: SYMBOLS.slice(0, 9) };

export function gyulSettings(table) {
  const { random } = table;
  const boardCount = random.chance(0.25) ? random.between(1, 4) : 0;
  return {
    game: random.chance(0.1) ? "GYUL-hap " : "gyul-hap",
    seats: drawSeats(table, random.pick([1, 2, 2, 3, 3, 4, 7]), random.pick([0, 0, 0, 0.5])),
    ...drawCommon(table, ["countdown", "round"]),
    gyulRules: {
      rounds: random.pick([1, 2, 4, undefined]),
      skipTest: random.chance(0.4),
      verdictsAtEnd: random.chance(0.25),
    },
    gyulBoards: Array.from({ length: boardCount }, () => drawBoard(random)),
  };
}

/** Plain settings for a short match. A seat may be given as just its name. */
export function shortMatch(game, seats, more) {
  return {
    game,
    seats: seats.map((seat) => (typeof seat === "string" ? { name: seat } : seat)),
    ...(game === "hap-hunt" ? { houseRules: { rounds: 4 } } : { gyulRules: { rounds: 2 } }),
    ...more,
  };
}

/** A short match in which no deadline passes by itself. */
export function slowMatch(game, seats, more) {
  const phaseLengths = game === "hap-hunt" ? undefined : { countdown: HOUR_SECONDS };
  return shortMatch(game, seats, { phaseSeconds: HOUR_SECONDS, phaseLengths, ...more });
}

/** Every match that has metadata has this label, by which a search finds them. */
export const LABEL = { key: "tournament", value: "겨울 cup" };

export const GAMES = ["hap-hunt", "gyul-hap"];
