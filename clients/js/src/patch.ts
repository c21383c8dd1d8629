/** Applies a `ViewPatch`, whose rules are in proto/hap/v1/match.proto. */
import { fillPlayer, fillView, shallowCopyPlayer, shallowCopyView } from "./gen/decoders.js";
import type { ViewPatch } from "./gen/hap/v1/match_pb.js";
import type { View } from "./gen/hap/v1/view_pb.js";

type Fields = Record<string, unknown>;

/** The value of an empty field, by its JavaScript type. A message's is `undefined`. */
const ZEROS: Fields = { string: "", number: 0, boolean: false };

/** A field that this SDK does not know is not in the message either, and is passed over. */
function clear(message: Fields, name: string): void {
  if (!Object.hasOwn(message, name) || name.startsWith("$")) return;
  const value = message[name];
  message[name] = Array.isArray(value) ? [] : ZEROS[typeof value];
}

/**
 * Copies the view, `you`, and the lists of both. What lies deeper is shared, since copying all of
 * it costs more than everything else that a watch does.
 */
export function copyView(view: View): View {
  const copy = shallowCopyView(view);
  if (view.you) copy.you = shallowCopyPlayer(view.you);
  return copy;
}

/**
 * Changes only what `copyView` copies, so that earlier copies of the view stay as they were. A
 * cleared message stays as an `undefined` property, which the next copy leaves out.
 */
export function patchInPlace(view: View, { changed, seatIndexes, cleared }: ViewPatch): View {
  for (const path of cleared) {
    if (!path.startsWith("you.")) clear(view, path);
    else if (view.you) clear(view.you, path.slice("you.".length));
  }
  if (!changed) return view;
  const { you, seats } = view;
  fillView(view, changed);
  if (you && changed.you) {
    fillPlayer(you, changed.you);
    view.you = you;
  }
  changed.seats.forEach((seat, i) => {
    const index = seatIndexes[i] ?? Infinity;
    if (index >= seats.length) throw new RangeError("The patch is for a seat that the view lacks.");
    seats[index] = seat;
  });
  view.seats = seats;
  return view;
}

/** Gives the view that a patch turns `view` into. Neither argument is changed. */
export function applyPatch(view: View, patch: ViewPatch): View {
  return copyView(patchInPlace(copyView(view), patch));
}
