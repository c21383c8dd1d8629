/** Why a match is unrated, and why a player is last, in the catalogue's words. */
import type { Seat, Settings } from "@hap-hall/client";
import { say } from "../words/server";
import { t } from "../words/text";

export function ratingText({ rated, unratedReason, corrected }: Settings): string {
  if (rated) return t("Rated.");
  // The server gives only the first reason, and a correction must not hide behind another.
  const reasons = new Set(corrected ? [unratedReason, "corrected"] : [unratedReason]);
  const reason = [...reasons].map((name) => say({ key: `unrated.${name}`, text: "" })).join(" ");
  return t("Unrated. {reason}", { reason }).trim();
}

/** For a seat or a line of the standings. */
export function ExitTags({
  name,
  forfeit,
  substituteFor,
}: Pick<Seat, "name" | "forfeit" | "substituteFor">) {
  const key = name === substituteFor ? "standing.substitute.same-name" : "standing.substitute";
  const substitute = { key, params: { otherPlayer: substituteFor } };
  return (
    <>
      {forfeit && <span class="tag">{say({ key: `forfeit.${forfeit}`, text: forfeit })}</span>}
      {substituteFor && <span class="tag">{say(substitute)}</span>}
    </>
  );
}
