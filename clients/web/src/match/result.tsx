/** Why a match is unrated, and why a player is last, in the catalogue's words. */
import { createRenderer, type Seat, type Settings } from "@hap-hall/client";

const render = createRenderer();

export function ratingText({ rated, unratedReason }: Settings): string {
  return rated ? "Rated." : `Unrated. ${render({ key: `unrated.${unratedReason}` }, "")}`.trim();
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
      {forfeit && <span class="tag">{render({ key: `forfeit.${forfeit}` }, forfeit)}</span>}
      {substituteFor && <span class="tag">{render(substitute)}</span>}
    </>
  );
}
