/** The state of the open match, which every part of its page reads through a context. */
import type { Event, GetRulesResponse, HapClient, Player, Timestamp, View } from "@hap-hall/client";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { LoadedGame } from "../games/game";
import type { Command, CommandQueue, Method, Receipt } from "./queue";
import type { PlayedRounds } from "./rounds";

export interface MatchState {
  game: LoadedGame;
  view: View;
  events: readonly Event[];
  rules: GetRulesResponse;
  rounds: PlayedRounds;
  /** Reads as the viewer. */
  client: HapClient;
  /** Reads as the host, if this browser holds that token too. */
  host?: HapClient;
  /** The server's clock. */
  now: () => number;
  /** The link to the server is down, so the view may be out of date. */
  isOffline: boolean;
  queue: CommandQueue;
  /** Queues a command for this view's step. It resolves to the reply, unless it is refused. */
  send: <Name extends Method>(command: Command<Name>) => Promise<Receipt | undefined>;
  /** The controls that are on screen to show their own refusals. */
  refusalsShown: readonly string[];
  /** Adds one to them, until the returned function is called. */
  showRefusalsOf: (control: string) => () => void;
  /** Tells this viewer from others who use the same browser, in the keys of what is stored. */
  viewer: string;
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

/** Changes with each phase that opens, but not with each turn within one. */
export function phaseKeyOf({ game, view }: MatchState): string {
  return game.hasTurns ? `${view.phase}/${view.round}` : String(view.step);
}

export function rivalsOf(view: View): string[] {
  return view.seats.map(({ name }) => name).filter((name) => name && name !== view.you?.name);
}

/** The rivals who can be dealt with, which leaves out those whose seats are frozen. */
export function rivalsInPlay(view: View): string[] {
  return rivalsOf(view).filter((name) => !isFrozen(view, name));
}

export function isFrozen({ seats }: View, player?: string): boolean {
  return seats.some(({ name, frozen }) => frozen && name === player);
}

/** Whether every second counts for the viewer, so that nothing may push their board down. */
export function isRacing({ game, view }: MatchState): boolean {
  return game.isRace?.(view) === true && !!view.you && !isFrozen(view, view.you.name);
}

/** Whether a phase closes once everybody is ready. If not, being ready means nothing. */
export function closesEarly({ settings }: View): boolean {
  return !settings?.noEarlyClose;
}

/** When the open phase closes for everybody. */
export function phaseDeadlineOf({ game, view }: MatchState): Timestamp | undefined {
  return game.phaseDeadline?.(view) ?? view.deadline;
}

export function onlyBotsAgainst(view: View): boolean {
  return view.seats.every(({ name, bot }) => bot || name === view.you?.name);
}

/** The key under which this browser keeps something for this viewer of this match. */
export function viewerKey({ view, viewer }: MatchState, name: string): string {
  return `${name}.${view.matchId}.${viewer}`;
}
