/** The state of the open match, which every part of its page reads through a context. */
import type { Event, GetRulesResponse, HapClient, Player, View } from "@hap-hall/client";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Game } from "../games/game";

export interface MatchState {
  game: Game;
  view: View;
  events: readonly Event[];
  rules: GetRulesResponse;
  /** Calls as the viewer. */
  client: HapClient;
  /** Calls as the host, if this browser holds that token too. */
  host?: HapClient;
  /** The server's clock. */
  now: () => number;
  /** Sent with a command, so that the server refuses it if the match has moved on. */
  currentPhase: { matchId: string; phase: string; round: number };
}

export const MatchContext = createContext<MatchState | undefined>(undefined);

export function useMatch(): MatchState {
  const match = useContext(MatchContext);
  if (!match) throw new Error("this part belongs inside a match");
  return match;
}

/** Like `useMatch`, for components that are drawn only for a viewer who has a seat. */
export function useSeat(): MatchState & { you: Player } {
  const match = useMatch();
  const { you } = match.view;
  if (!you) throw new Error("this part belongs to a seat");
  return { ...match, you };
}

export function rivalsOf(view: View): string[] {
  return view.seats.map(({ name }) => name).filter((name) => name && name !== view.you?.name);
}

export function onlyBotsAgainst(view: View): boolean {
  return view.seats.every(({ name, bot }) => bot || name === view.you?.name);
}

/** The names of the people, bots aside, who have not said that they are ready. */
export function notReady(view: View): string[] {
  return view.seats
    .filter(({ name, bot, ready }) => name && !bot && !ready)
    .map(({ name }) => name);
}
