/** The phases that have been played. The server replays the match to list them, so ask sparingly. */
import { isOver, type HapClient, type View } from "@hap-hall/client";
import { useLoad, type Loaded } from "../app/hooks";
import type { Played, ScoreEntry } from "../games/record";
import { phaseKeyOf, useMatch, type MatchState } from "./state";

export class PlayedRounds {
  readonly #client: HapClient;
  #rounds: readonly Played[] = [];
  /** Whether `#rounds` were read after the end, and so hold everybody's secret lines. */
  #areRevealed = false;
  /** The step of the view that `#rounds` are up to date with. */
  #step?: number;
  /** Reads go one at a time, so that each asks only for what the one before did not get. */
  #reading: Promise<unknown> = Promise.resolve();

  constructor(client: HapClient) {
    this.#client = client;
  }

  /** At least those that had closed by `view`. */
  upTo(view: View): Promise<readonly Played[]> {
    const read = this.#reading.then(() => this.#read(view));
    this.#reading = read.catch(() => undefined);
    return read;
  }

  async #read(view: View): Promise<readonly Played[]> {
    if (isOver(view) && !this.#areRevealed) {
      this.#rounds = [];
      this.#areRevealed = true;
      this.#step = undefined;
    }
    while (this.#step !== view.step) {
      const after = this.#rounds.length;
      const page = await this.#client.match.listRounds({ matchId: view.matchId, after });
      this.#rounds = [...this.#rounds, ...page.rounds];
      if (!page.more) this.#step = view.step;
    }
    return this.#rounds;
  }
}

/** Follows the match for as long as the component is drawn. */
export function useRounds(): Loaded<readonly Played[]> {
  const match = useMatch();
  const { view, rounds } = match;
  return useLoad(() => rounds.upTo(view), [rounds, isOver(view)], { version: phaseKeyOf(match) });
}

/** The same without the host's adjustments, which have no report and no place in the replay. */
export function useClosedPhases(): Loaded<readonly Played[]> {
  const { value, ...rest } = useRounds();
  return { ...rest, value: value?.filter((played) => !isAdjustment(played)) };
}

export const isAdjustment = ({ phase }: Played) => phase === "adjustment";

/** It tells closed phases apart, but not the adjustments of one round. */
export function idOf({ phase, round }: Pick<Played, "phase" | "round">): string {
  return `${phase}/${round}`;
}

/** The viewer's seat, counted from 0, or -1. Unlike a name, a seat lasts the whole match. */
export function ownSeat({ seats, you }: View): number {
  return seats.findIndex(({ name }) => name === you?.name);
}

export function totalOf(entries: readonly ScoreEntry[]): number {
  const total = entries.reduce((sum, entry) => sum + (entry.isUnscored ? 0 : entry.points), 0);
  // Points are exact tenths, which binary fractions are not.
  return Math.round(total * 10) / 10;
}

/** The score sheet of a seat over some played phases. */
export function entriesOf({ game, view }: MatchState, rounds: readonly Played[], seat: number) {
  return rounds.flatMap((played) => game.record.entries(played, seat, view));
}
