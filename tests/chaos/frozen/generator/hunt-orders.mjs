// The orders that the generator's Hap Hunt players give: legal, varied and fond of haps.
import { oddCard, oddDirection, oddly } from "./spelling.mjs";

const ATTACK_SPACE = 6;

function worthOf({ to, moves = [], direction }, { you, board = [], spaces, seats }) {
  const card = board.find(({ at }) => at === to)?.card;
  const space = spaces.find(({ at }) => at === to)?.number;
  const isUnusual = moves.length !== 1 || direction.length > 1;
  let worth = isUnusual ? 3 : 0;
  if (card) worth += you.completingCards?.includes(card) ? 5 : 2;
  if (card && card === you.chosenCard) worth += 5;
  if (space && you.tome) worth += space === 9 ? 9 : -3;
  else if (space) worth += space === ATTACK_SPACE ? 3 : 1;
  if (you.powers?.includes("interaction-1") && seats.some(({ at }) => at === to)) worth += 3;
  return worth;
}

/** The legal move that `worth` and chance like best; nothing if there is none. */
export function bestMove(random, view, worth = worthOf) {
  const rated = (view.you.legalMoves ?? []).map((move) => [
    worth(move, view) + random.between(0, 3),
    move,
  ]);
  return rated.sort(([a], [b]) => b - a)[0]?.[1];
}

export function chooseMove(random, view) {
  const move = bestMove(random, view);
  if (!move || random.chance(0.04)) return { stay: true };
  const { direction, moves, distance, to } = move;
  if (view.you.control === "distance" && random.chance(0.7)) return { moves, distance };
  return {
    direction: oddDirection(random, direction),
    moves,
    distance,
    ...(random.chance(0.1) && { to }),
  };
}

/** Some of the extras that the view offers. Those that would clash with each other are dropped. */
export function chooseExtras(random, { you }) {
  const offered = new Map((you.choices ?? []).map(({ field, options }) => [field, options]));
  const wants = (field, chance) => offered.has(field) && random.chance(chance);
  const word = (field) => oddly(random, random.pick(offered.get(field)));
  const card = (field) => oddCard(random, random.pick(offered.get(field)));
  const extras = {};
  if (wants("keepMoves", 0.5)) extras.keepMoves = true;
  if (wants("square", 0.5)) extras.square = card("square");
  else if (wants("shuffle", 0.4))
    extras.shuffle = random.shuffled(offered.get("shuffle")).slice(0, random.between(1, 3));
  else if (wants("transformFrom", 0.4)) {
    extras.transformFrom = card("transformFrom");
    extras.transformTo = random.pick(you.completingCards ?? offered.get("transformTo"));
  }
  if (wants("takeMove", 0.8)) extras.takeMove = random.between(1, 3);
  if (wants("bonusMove", 0.5)) extras.bonusMove = random.between(1, 3);
  else if (wants("bonusCard", 0.9)) extras.bonusCard = card("bonusCard");
  if (wants("disable", 0.4)) extras.disable = word("disable");
  if (wants("attack", 0.9)) extras.attack = word("attack");
  if (wants("takePower", 0.8)) extras.takePower = word("takePower");
  if (extras.takePower && wants("chosenCard", 0.3)) {
    Object.assign(extras, { takePower: "bonus-3", chosenCard: card("chosenCard") });
  }
  return extras;
}
