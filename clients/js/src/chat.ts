import type { Event } from "./gen/hap/v1/view_pb.js";

/** Whether somebody wrote it: to the table, to one player, or in any other conversation. */
export function isMessage({ kind }: Event): boolean {
  return kind === "chat" || kind === "private-chat";
}

/**
 * The events without the messages that a moderator has deleted since. A `deleted` event comes after
 * its message, so pass every event that you show, and not only the latest.
 */
export function withoutDeleted(events: readonly Event[]): Event[] {
  const ids = new Set(events.filter(({ kind }) => kind === "deleted").map((e) => e.messageId));
  return events.filter((event) => !isMessage(event) || !ids.has(event.messageId));
}

/** What was written in a `chat` or `private-chat` event. The latter's `text` also names its author. */
export function messageText({ kind, text, params }: Event): string {
  return kind === "private-chat" ? (params?.text ?? "") : text;
}
