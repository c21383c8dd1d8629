/** Fetches a game's screens, which are no part of a first visit's script. */
import { useLoad } from "../app/hooks";
import { t } from "../words/text";
import type { Game, LoadedGame } from "./game";
import { GAMES } from "./list";

const loaded = new Map<Game, LoadedGame>();

/** A browser may not fetch a module again once that has failed, so the error asks for a reload. */
export async function loadScreens(game: Game): Promise<void> {
  const { screens } = await game.importScreens().catch(() => {
    throw new Error(t("The game's screens have not loaded. Reload the page, which loses nothing."));
  });
  if (!loaded.has(game)) loaded.set(game, { ...game, ...screens });
}

/** A link may lead straight into a running match. A failure is reported once the game is wanted. */
export function preloadFastGames(): void {
  for (const game of GAMES) if (game.isFast) loadScreens(game).catch(() => undefined);
}

/** The whole of a game once its screens are here, or else why they are not. */
export function useLoadedGame(game: Game | undefined): { game?: LoadedGame; problem?: string } {
  const { problem } = useLoad(async () => game && loadScreens(game), [game]);
  return { game: game && loaded.get(game), problem };
}
