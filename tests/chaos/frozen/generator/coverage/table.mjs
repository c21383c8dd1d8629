// What a corpus must hold of all that the games share: phases, commands, seats, talk and time.
import { GAMES } from "../settings.mjs";
import { all, each, hasCommand, hasEvent, isGame, isIn, isRunning } from "./items.mjs";
import { MODERATION_COMMANDS } from "./moderation.mjs";

const PHASES = {
  "hap-hunt": ["open", "pregame", "draft", "placement", "round"],
  "gyul-hap": ["open", "break", "round"],
};

/** The commands that an export leaves out, and what shows them. */
const UNEXPORTED = {
  declineTrade: hasEvent("declined"),
  withdrawTrade: hasEvent("offer-withdrawn"),
  mute: hasEvent("muted"),
  sendPrivateChat: hasEvent("private-chat"),
  setMatchChannel: hasEvent("channel", /public game/),
  setSeatChannel: hasEvent("channel", /private/),
  setMention: hasEvent("mention"),
  noteRematch: hasEvent("rematch"),
  noteRematchEnded: hasEvent("rematch-ended"),
  ...MODERATION_COMMANDS,
};

const EVENT_KINDS = [
  ...["phase", "joined", "left", "claimed", "tome", "submitted", "withdrawn", "ready", "waiting"],
  ...[
    "extended",
    "paused",
    "resumed",
    "closed",
    "outage",
    "void",
    "replaced",
    "resigned",
    "rematch",
  ],
  ...["chat", "shown", "offer", "trade", "declined", "offer-withdrawn", "order", "picks", "start"],
  ...["answer", "spoiled", "reminder", "muted", "unmuted", "withheld"],
  ...["clock", "conceded", "win-claimed", "forfeit", "removed", "reissued", "offer-lapsed"],
  ...["deleted", "silenced", "unsilenced", "entered", "entered-for", "not-entered"],
  ...["adjusted", "adjustment", "frozen", "unfrozen", "channel", "mention"],
];

/** The stored request is the one that a running match's resend of `CreateMatch` repeats. */
function hasDefaultLengths({ resends }) {
  const request = resends.find(({ method }) => method.endsWith("/CreateMatch"))?.body;
  return request && !request.phaseSeconds && !request.phaseLengths;
}

function gameItems(game) {
  const inPace =
    (pace) =>
    ({ view }) =>
      view.settings.pace === pace;
  const items = {
    ...each(game, ["finished", "aborted"], isIn),
    [`${game}: expired`]: hasEvent("phase", /expired/),
    [`${game}: paused`]: ({ view }) => view.paused,
    [`${game}: a bot's command`]: ({ entries }) => entries.some(({ role }) => role === "ROLE_BOT"),
    [`${game}: a reminder`]: hasEvent("reminder"),
    [`${game}: a seat lost for missed rounds`]: hasEvent("replaced", /missed/),
    [`${game}: an outage of up to 10 s`]: hasCommand(
      "outage",
      ({ fromMs, toMs }) => toMs - fromMs <= 10_000,
    ),
    [`${game}: an outage of over 10 s`]: hasCommand(
      "outage",
      ({ fromMs, toMs }) => toMs - fromMs > 10_000,
    ),
    [`${game}: running after an outage`]: all(isRunning, hasEvent("outage")),
    [`${game}: running, with a known ending`]: ({ ending }) => ending,
    [`${game}: finished, with different scores`]: ({ view }) =>
      view.phase === "finished" && view.standings.some(({ rank }) => rank > 1),
  };
  for (const pace of ["live", "correspondence"]) {
    const heading = `${game}, ${pace}, default lengths`;
    Object.assign(
      items,
      each(heading, PHASES[game], (phase) => all(inPace(pace), hasDefaultLengths, isIn(phase))),
    );
  }
  return Object.entries(items).map(([item, holds]) => [item, all(isGame(game), holds)]);
}

const filledWith =
  (fill) =>
  ({ request, view }) =>
    request?.fillWith?.toLowerCase() === fill && view.phase === "finished";
const hasPrivate =
  (kind) =>
  ({ events }) =>
    events.some((event) => event.kind === kind && event.to);
const seatNames = ({ request }) => request?.seats.map(({ name = "" }) => name) ?? [];

export function tableItems(schema) {
  const commands = schema.message("Entry").oneofs[0].fields.map(({ jsonName }) => jsonName);
  return {
    ...Object.fromEntries(GAMES.flatMap(gameItems)),
    ...each("command", commands, (kind) => UNEXPORTED[kind] ?? hasCommand(kind)),
    ...each("event", EVENT_KINDS, (kind) => hasEvent(kind)),
    ...each("fillWith", ["nobody", "random", "greedy"], filledWith),
    ...each("in private", ["chat", "shown"], hasPrivate),
    "a match started early with bots": hasCommand("startMatch", ({ fillWith }) => fillWith),
    "a substitute with a new name": hasCommand("replacePlayer", ({ name, bot }) => name && !bot),
    "a bot put in a seat": hasCommand("replacePlayer", ({ bot }) => bot),
    ...each(
      "a decision",
      ["closesTable", "name"],
      (field) =>
        ({ entries }) =>
          entries.some(({ decided }) => decided?.[field]),
    ),
    ...each(
      "a setting",
      ["unrated", "minPlayers", "startsAt"],
      (field) =>
        ({ request }) =>
          request?.[field],
    ),
    "a control by a host who plays": ({ entries }) => entries.some(({ hostSeat }) => hostSeat),
    "waiting for its start time": all(isIn("open"), ({ view }) => view.settings.startsAt),
    "running after the clock was set": all(isRunning, hasEvent("clock")),
    "a revoked token": ({ reads }) =>
      reads.some(({ answer }) => answer.refused === "unauthenticated"),
    "running, with an unclaimed link": ({ isRunning, view }) =>
      isRunning && view.seats.some(({ unclaimed }) => unclaimed),
    "running, with a bot": ({ isRunning, view }) => isRunning && view.seats.some(({ bot }) => bot),
    "a name that is not ASCII": (match) =>
      seatNames(match).some((name) => /[^ -~]/.test(name.trim())),
    "a game in odd letter case": ({ request }) => request && /[A-Z]/.test(request.game),
    "a picture of shown cards": ({ reads }) =>
      reads.some(({ body, answer }) => body?.shownSeq && answer.svg),
    "a resent CreateMatch": ({ resends }) => resends.some(({ answer }) => answer.hostToken),
    "a resent command with warnings": ({ resends }) =>
      resends.some(({ answer }) => answer.warnings),
  };
}
