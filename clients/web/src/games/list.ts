/** The list of games. This is the only shared file that may import from a game's folder. */
import { duel } from "./duel/game";
import type { Game } from "./game";
import { gyul } from "./gyul/game";
import { hunt } from "./hunt/game";

/** In the order in which the pages show them. */
export const GAMES: readonly [Game, ...Game[]] = [gyul, hunt, duel];

/** The form for a new match starts with this one. */
const DEFAULT_GAME = hunt;

export const GAME_OPTIONS = GAMES.map(({ name, title }) => [name, title] as const);

/** Finds a game by its name in the API. One that this release does not know gets the default. */
export function findGame(name: string): Game {
  return GAMES.find((game) => game.name === name) ?? DEFAULT_GAME;
}
