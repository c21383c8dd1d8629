/** The games' parts of the Host tab. They are listed apart, so that only a host fetches them. */
import type { GameDesk } from "./desk";
import type { Game } from "./game";
import { gyulDesk } from "./gyul/desk";
import { huntDesk } from "./hunt/desk";

const DESKS: Record<string, GameDesk> = { "hap-hunt": huntDesk, "gyul-hap": gyulDesk };
const BARE_DESK: GameDesk = { submissionForm: () => undefined, posts: () => [] };

export function deskOf(game: Game): GameDesk {
  return DESKS[game.name] ?? BARE_DESK;
}
