/**
 * Sorts a match's events into conversations, and keeps the viewer's place in each. A conversation
 * is named by the other player, and the table's by the empty string.
 */
import { timestampMs, type Event } from "@hap-hall/client";
import { saveAndShow } from "../app/hooks";
import { readStored, store } from "../app/storage";
import { viewerKey, type MatchState } from "./state";

const EVERYBODY = "";

/** The screen already shows these events, so the chat leaves them out. It lists unknown kinds. */
const HIDDEN_EVENTS = [
  "phase",
  "submitted",
  "withdrawn",
  "ready",
  "waiting",
  "reminder",
  "withheld",
];

export const timeOf = ({ at }: Event) => (at ? timestampMs(at) : 0);

/** An event's time is noted beside its number, which a restore may give to another event. */
const markOf = (event?: Event) => (event ? `${event.seq}@${timeOf(event)}` : "");

/** The events after the mark that is stored under `name`, or after its time if that event is gone. */
export function eventsAfterMark(match: MatchState, name: string): readonly Event[] {
  const mark = readStored(viewerKey(match, name));
  const [seq = 0, time = 0] = mark.split("@").map(Number);
  const index = match.events.findLastIndex((event) => event.seq === seq);
  if (markOf(match.events[index]) === mark) return match.events.slice(index + 1);
  return match.events.filter((event) => timeOf(event) > time);
}

/** Puts the mark called `name` on the latest event. */
export function setMark(match: MatchState, name: string): void {
  saveAndShow(store, viewerKey(match, name), markOf(match.events.at(-1)));
}

export const readMark = (conversation: string) => `read.${conversation}`;

export function conversationOf({ view }: MatchState, { player, to }: Event): string {
  if (!to) return EVERYBODY;
  return to === view.you?.name ? player : to;
}

/** The events that the chat lists, in any conversation. */
export function isListed({ game, view }: MatchState, { kind, player }: Event): boolean {
  if (kind === "chat") return !view.muted.includes(player);
  if (kind === "rematch") return !view.blocked.includes(player);
  return !HIDDEN_EVENTS.includes(kind) && !game.hiddenEvents.includes(kind);
}

/** The table's first, then each person who can be written to, then anybody else who has been in touch. */
export function conversationsOf(match: MatchState): string[] {
  const { you, seats, settings } = match.view;
  const people =
    you && !settings?.chat ? seats.filter(({ name, bot }) => !bot && name !== you.name) : [];
  const earlier = match.events.map((event) => conversationOf(match, event));
  return [...new Set([EVERYBODY, ...people.map(({ name }) => name), ...earlier])];
}

export function unreadIn(match: MatchState, conversation: string): Event[] {
  const { game, view } = match;
  // The host's own messages have no player.
  const own = view.you?.name ?? (view.role === "host" ? "" : undefined);
  return eventsAfterMark(match, readMark(conversation)).filter(
    (event) =>
      (event.kind === "chat" || game.messageEvents?.includes(event.kind)) &&
      event.player !== own &&
      conversationOf(match, event) === conversation &&
      isListed(match, event),
  );
}
