/** What every part of a match's screen shares. */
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
  /** What a command says of the currentPhase that it is meant for. */
  currentPhase: { matchId: string; phase: string; round: number };
}

export const MatchContext = createContext<MatchState | undefined>(undefined);

export function useMatch(): MatchState {
  const match = useContext(MatchContext);
  if (!match) throw new Error("this part belongs inside a match");
  return match;
}

/** For the parts that only a player sees. */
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
