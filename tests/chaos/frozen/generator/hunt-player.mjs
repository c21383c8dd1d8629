// What one of the generator's players does in one phase of Hap Hunt.
import { chooseExtras, chooseMove } from "./hunt-orders.mjs";
import { answerBots, trade } from "./hunt-trades.mjs";
import { oddCard, oddly } from "./spelling.mjs";

const categoryOf = (power) => power.split("-")[0];

function choosePicks({ random, wantedPowers = [] }, { picksOwed, legalPicks }) {
  const wanted = random.shuffled(legalPicks.filter((power) => wantedPowers.includes(power)));
  const [first, ...rest] = [...wanted, ...random.shuffled(legalPicks)];
  const second = rest.find((power) => categoryOf(power) !== categoryOf(first));
  return [first, second].slice(0, picksOwed).map((power) => oddly(random, power));
}

async function chooseStart(table, who, { you, board }, wait) {
  const { random } = table;
  const send = (body) => table.attempt(who, "HuntService/ChooseStart", body);
  const at = oddly(random, random.pick(board).at);
  if (!you.powers?.includes("bonus-3") || random.chance(0.1)) return send({ at, wait });
  const chosenCard = oddCard(random, random.pick(board).card);
  if (random.chance(0.5)) return send({ at, chosenCard, wait });
  await send({ chosenCard, wait: true });
  return send({ at, wait });
}

/** Mostly one order. Now and then it is built in parts, changed or taken back. */
async function giveOrder(table, who, view, wait) {
  const { random } = table;
  const send = (name, body) =>
    table.attempt(who, `HuntService/${name}`, { round: view.round, ...body });
  const [move, extras] = [chooseMove(random, view), chooseExtras(random, view)];
  const order = { ...move, ...extras };
  if (random.chance(0.88)) return send("SubmitOrder", { order, wait });
  const fields = Object.keys(extras);
  if (fields.length > 0 && random.chance(0.5)) {
    await send("AmendOrder", { set: extras });
    return random.chance(0.6) && send("AmendOrder", { set: move });
  }
  await send("SubmitOrder", { order, wait: true });
  if (random.chance(0.3)) return send("WithdrawOrder");
  if (random.chance(0.3)) return send("SubmitOrder", { order: chooseMove(random, view), wait });
  if (random.chance(0.3)) return send("AmendOrder", { set: chooseMove(random, view) });
  return send("AmendOrder", { clear: [oddly(random, random.pick([...fields, "move"]))] });
}

async function showCards(table, who, { round, you, seats }) {
  const { random } = table;
  const cards = random
    .shuffled(you.cards)
    .slice(0, 3)
    .map((card) => oddCard(random, card));
  const to = random.chance(0.5) ? random.pick(seats).name : undefined;
  await table.attempt(who, "HuntService/ShowCards", { round, cards, to });
}

/** With `wait`, the player does not count as ready afterwards. */
export async function actInHunt(table, who, view, wait) {
  const { random } = table;
  const { phase, round, you } = view;
  if (phase === "pregame" && view.settings.houseRules.openTomes && random.chance(0.5)) {
    await table.attempt(who, "LobbyService/TakeTome");
  }
  await answerBots(table, who, view);
  // A match that is left running has more offers, so that some are open when it is frozen.
  if (random.chance(wait ? 0.5 : 0.14)) await trade(table, who, view);
  if (phase === "draft" && you.picksOwed) {
    await table.attempt(who, "LobbyService/PickPowers", {
      round,
      picks: choosePicks(table, you),
      wait,
    });
  } else if (phase === "placement") {
    await chooseStart(table, who, view, wait);
  } else if (phase === "round") {
    if (you.cards && random.chance(0.03)) await showCards(table, who, view);
    await giveOrder(table, who, (await table.view(who)) ?? view, wait);
  }
}
