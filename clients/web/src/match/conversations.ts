/**
 * Sorts a match's events into conversations, and keeps the viewer's place in each. A conversation
 * is named by its other parties, one to a line, and the table's by the empty string.
 */
import { isMessage, timestampMs, type Event, type View } from "@hap-hall/client";
import { saveAndShow } from "../app/hooks";
import { readStored, store } from "../app/storage";
import { list } from "../ui/format";
import { t } from "../words/text";
import { viewerKey, type MatchState } from "./state";

const EVERYBODY = "";
/** The host as a party. No player's name has a control character. */
export const HOST = "\thost";

export const partiesOf = (conversation: string) => conversation.split("\n").filter(Boolean);
export const conversationWith = (parties: readonly string[]) => parties.toSorted().join("\n");
export const partyName = (party: string) => (party === HOST ? t("Host") : party);

export function titleOf(conversation: string): string {
  return list(partiesOf(conversation).map(partyName)) || t("Everybody");
}

/** Whether the viewer did it. The host's events have no player, and a co-host's have their name. */
export function isOwn({ you, role, cohost }: View, event: Event): boolean {
  if (you) return event.player === you.name;
  return role === "host" && event.player === "" && event.cohost === cohost;
}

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

/** The kinds of event that never go to the whole table. */
const PRIVATE_EVENTS = [
  "entered",
  "not-entered",
  "adjustment",
  "mention",
  "muted",
  "unmuted",
  "silenced",
  "unsilenced",
];

/** Whether it says what the host entered, or tried to enter, for a player. */
export const isEntry = ({ kind }: Event) => kind === "entered" || kind === "not-entered";

/** Whether it tells a player that a reopening undid their submission or their trade. */
export const isPlayUndone = ({ kind, key }: Event) =>
  kind === "undone" && key !== "event.adjustment-undone";

/** Whether an event in the table's conversation is kept from the rest of the table. */
export function isPrivate({ game, view }: MatchState, event: Event): boolean {
  const { kind, key, phase, player } = event;
  if (kind === "channel") return player !== "";
  if (kind === "deleted") return key === "event.deleted-private";
  if (kind === "entered-for") return game.progress({ ...view, phase }) === "nothing";
  return isPlayUndone(event) || [...PRIVATE_EVENTS, ...(game.privateEvents ?? [])].includes(kind);
}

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

export function conversationOf({ view }: MatchState, event: Event): string {
  const { player, to, members, withHost } = event;
  const own = view.you?.name ?? HOST;
  const parties = to && view.you ? [player, to] : [...members, ...(withHost ? [HOST] : [])];
  return conversationWith(parties.filter((party) => party !== own));
}

/** The events that the chat lists, in any conversation. */
export function isListed({ game, view }: MatchState, event: Event): boolean {
  const { kind, player, to } = event;
  if (isMessage(event)) return !view.muted.includes(player);
  // A host who sees all hears of dealings between players, which the game's own screen shows.
  if (to && !view.you) return false;
  if (kind === "rematch") return !view.blocked.includes(player);
  return !HIDDEN_EVENTS.includes(kind) && !game.hiddenEvents.includes(kind);
}

/** Those whom the viewer can write to in private. A match without private messages still has a host. */
export function receiversOf({ view, host }: MatchState): string[] {
  const { you, role, seats, settings } = view;
  const people = seats.filter(({ name, bot }) => name && !bot && name !== you?.name);
  const names = people.map(({ name }) => name);
  if (!you) return role === "host" ? names : [];
  const hasOtherHost = !host && !settings?.noHost;
  return [...(settings?.chat ? [] : names), ...(hasOtherHost ? [HOST] : [])];
}

/** The table's first, then one with each receiver, then any other in which something was said. */
export function conversationsOf(match: MatchState): string[] {
  const earlier = match.events.map((event) => conversationOf(match, event));
  return [...new Set([EVERYBODY, ...receiversOf(match), ...earlier])];
}

export function unreadIn(match: MatchState, conversation: string): Event[] {
  const { game, view } = match;
  const isWritten = (event: Event) =>
    (isMessage(event) || game.messageEvents?.includes(event.kind)) && !isOwn(view, event);
  // These leave the screen with their phase, so a player who was away has only the chat's count.
  const isDoneToViewer = (event: Event) => view.you && (isEntry(event) || isPlayUndone(event));
  return eventsAfterMark(match, readMark(conversation)).filter(
    (event) =>
      (isWritten(event) || isDoneToViewer(event)) &&
      conversationOf(match, event) === conversation &&
      isListed(match, event),
  );
}
