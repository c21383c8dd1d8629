/** What the history, the score sheets and the replay need from a game. */
import type { GetHistoryResponse, PlayedRound, Settings, Standing, View } from "@hap-hall/client";
import type { ComponentChildren, ComponentType } from "preact";
import type { MatchState } from "../match/state";

/** A closed phase, or an adjustment. Its lines name the players as `players` does, in the seats' order. */
export type Played = Omit<PlayedRound, "$typeName">;

/** One row of a score sheet. */
export interface ScoreEntry {
  title: string;
  points: number;
  /** The points are shown, but are no part of the score. */
  isUnscored?: boolean;
  reasons: ComponentChildren;
}

export interface Award {
  name: string;
  count: number;
  /** A sentence that begins with what it explains. */
  meaning: ComponentChildren;
}

export interface GameRecord {
  nameOf: (played: Played, settings?: Settings) => string;
  /** The last round that has closed, from the view alone, which saves a costly read. */
  latest: (view: View) => Played | undefined;
  /** What a played phase adds to the score sheet of a seat, counted from 0. */
  entries: (played: Played, seat: number, view: View) => ScoreEntry[];
  /** What happened in a played phase, as far as the viewer may know. */
  Details: ComponentType<{ played: Played }>;

  /** Whether the round closed with nothing from the viewer, who has this seat. */
  wasMissed: (played: Played, seat: number) => boolean;
  /** Says that the viewer missed these rounds, and what that cost. */
  missedText: (missed: readonly Played[], seat: number, settings?: Settings) => string;

  /** What a line of the standings has won. */
  awards: (standing: Standing) => Award[];
  /** Says what chose the winner, if the points did not. */
  decider?: (match: MatchState) => string | undefined;
  /** Drawn below the final standings. */
  LastRound: ComponentType;
  /** A played phase of a match that is over, with everything revealed. */
  Replay: ComponentType<{ played: Played; history: GetHistoryResponse }>;
}
