/** The game of the match that this browser opened last, on which the leaderboards open. */
import { readStored, store } from "../app/storage";
import { GAMES } from "./list";

const KEY = "last-game";

export const storeLastGame = (name: string) => store(KEY, name);

export function lastGame(): string {
  return (GAMES.find(({ name }) => name === readStored(KEY)) ?? GAMES[0]).name;
}
