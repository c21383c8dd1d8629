/** Applies a `ViewPatch`, whose rules are in proto/hap/v1/match.proto. */
import { create } from "@bufbuild/protobuf";
import type { DescMessage } from "@bufbuild/protobuf";
import { PlayerSchema } from "./gen/hap/v1/game_pb.js";
import type { ViewPatch } from "./gen/hap/v1/match_pb.js";
import { ViewSchema } from "./gen/hap/v1/view_pb.js";
import type { View } from "./gen/hap/v1/view_pb.js";

type Fields = Record<string, unknown>;

/** A field that this SDK does not know is not in the message either, and is passed over. */
function clear(type: DescMessage, message: Fields, jsonName: string): void {
  const name = type.fields.find((field) => field.jsonName === jsonName)?.localName;
  if (!name) return;
  const empty = (create(type) as Fields)[name];
  if (empty === undefined) delete message[name];
  else message[name] = empty;
}

function copyFilled(message: Fields, changed: Fields): void {
  for (const name in changed) {
    const value = changed[name];
    if (Array.isArray(value) ? value.length > 0 : value) message[name] = value;
  }
}

/**
 * Gives the view that a patch turns `view` into. Neither argument is changed, and the result shares
 * with them the parts that it takes from them.
 */
export function applyPatch(view: View, { changed, seatIndexes, cleared }: ViewPatch): View {
  const next = { ...view };
  if (next.you) next.you = { ...next.you };
  for (const path of cleared) {
    if (!path.startsWith("you.")) clear(ViewSchema, next, path);
    else if (next.you) clear(PlayerSchema, next.you, path.slice("you.".length));
  }
  if (!changed) return next;
  const { you, seats } = next;
  copyFilled(next, changed);
  if (you && changed.you) copyFilled((next.you = you), changed.you);
  next.seats = [...seats];
  changed.seats.forEach((seat, i) => {
    const index = seatIndexes[i];
    if (index === undefined || index > next.seats.length) {
      throw new RangeError("The patch has a seat that does not fit the view.");
    }
    next.seats[index] = seat;
  });
  return next;
}
