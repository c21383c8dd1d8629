import type { Event } from "./gen/hap/v1/view_pb.js";

const MESSAGE_KINDS = ["chat", "private-chat"];

/**
 * The events without the messages that a moderator has deleted since. A `deleted` event comes after
 * its message, so pass every event that you show, and not only the latest.
 */
export function withoutDeleted(events: readonly Event[]): Event[] {
  const ids = new Set(events.filter(({ kind }) => kind === "deleted").map((e) => e.messageId));
  return events.filter(
    ({ kind, messageId }) => !MESSAGE_KINDS.includes(kind) || !ids.has(messageId),
  );
}
