// What a corpus must hold of what platforms use: users, ratings, queues, webhooks and erasure.
import { GAMES } from "../settings.mjs";
import { all, each, hasCommand, isGame, isIn, isRunning } from "./items.mjs";

const WEBHOOK_TYPES = [
  "match.started",
  "phase.opened",
  "deadline.near",
  "deadline.moved",
  "match.paused",
  "match.resumed",
  "player.replaced",
  "match.finished",
  "match.aborted",
];

const isErased = (name) => /^Erased \d/.test(name);
const isTitled =
  (title) =>
  ({ view }) =>
    view.settings.title === title;

function webhookItems(format) {
  const has =
    (holds) =>
    ({ webhooks, isRunning }) =>
      webhooks?.isDiscord === (format === "discord") && holds(webhooks, isRunning);
  return {
    [`${format} webhooks, all delivered`]: has(
      ({ delivered, later }, running) => !running && delivered.length > 0 && later.length === 0,
    ),
    [`${format} webhooks, more to come`]: has(
      ({ delivered, later }, running) => running && delivered.length > 0 && later.length > 0,
    ),
    [`${format} webhooks, one being tried again`]: has(
      ({ delivered, refusedId }) => delivered.length > 0 && refusedId,
    ),
    [`${format} webhooks, none tried yet`]: has(
      ({ delivered, refusedId }) => delivered.length === 0 && !refusedId,
    ),
  };
}

export function platformItems({ platform }) {
  /** Whether the answer to some read of the platform's, by a guest or a user, names the match. */
  const isNamed = (name, isGuest) => {
    const reads = platform.reads.filter(
      ({ who, method }) => method.endsWith(name) && "token" in platform.callers[who] === isGuest,
    );
    const text = JSON.stringify(reads.map(({ answer }) => answer));
    return ({ matchId }) => text.includes(matchId);
  };
  const isRatedLater = ({ matchId }) => platform.ratedLater.includes(matchId);
  const isRated = isNamed("GetPlayer", false);
  return {
    ...each("rated", GAMES, (game) => all(isGame(game), isRated)),
    "rated, for a guest": isNamed("GetPlayer", true),
    "rated, and still in the outbox": all(isRated, ({ webhooks }) => webhooks?.refusedId),
    "finished, and not yet rated": all(isIn("finished"), isRatedLater),
    "running, and rated once it ends": all(isRunning, isRatedLater),
    "in a user's list": isNamed("ListMyMatches", false),
    "in a guest's list": isNamed("ListMyMatches", true),
    "in the public listing": isNamed("ListMatches", false),
    "found by its metadata": isNamed("SearchMatches", false),
    ...each("a quick match", ["open", "finished"], (phase) =>
      all(isTitled("Quick match"), isIn(phase)),
    ),
    ...each("a rematch", ["open", "finished"], (phase) => all(isTitled("Rematch"), isIn(phase))),
    ...webhookItems("standard"),
    ...webhookItems("discord"),
    ...each(
      "webhook",
      WEBHOOK_TYPES,
      (type) =>
        ({ webhooks }) =>
          webhooks?.delivered.some(({ body }) => body.type === type),
    ),
    "webhooks of chosen types": ({ webhooks }) =>
      webhooks?.delivered.map(({ body }) => body.type).join() === "match.started,match.finished",
    "webhooks given up on": all(isRunning, ({ webhooks }) => webhooks?.later.length === 0),
    "erased: a player": ({ events }) =>
      events.some(({ player, text }) => isErased(player) && text === "(erased)"),
    "erased: a player in a running match": all(isRunning, ({ view }) =>
      view.seats.some(({ name }) => isErased(name)),
    ),
    "erased: a host": ({ entries }) =>
      entries.some(({ role, sendChat }) => role === "ROLE_HOST" && sendChat?.text === "(erased)"),
    "erased: a renamed seat's former player": hasCommand("replacePlayer", ({ player }) =>
      isErased(player),
    ),
    "erased: a renamed seat's substitute": hasCommand("replacePlayer", ({ name }) =>
      isErased(name),
    ),
    "erased: an attack's target": hasCommand("submitOrder", ({ order }) => isErased(order.attack)),
  };
}
