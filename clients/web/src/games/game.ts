/** What the shared pages need from a game. Each game fills this in, and `list.ts` lists them. */
import type {
  Event,
  GetRulesResponse,
  Settings,
  Standing,
  Timestamp,
  View,
} from "@hap-hall/client";
import type { ComponentChildren, ComponentType } from "preact";
import type { FieldSource, FormFields, MatchForm, MatchRequest } from "../home/form";
import type { Tab } from "../ui/tabs";
import type { GameDesk } from "./desk";
import type { GameRecord } from "./record";

/** What the hall, the form and the Learn page need. It is part of every first visit. */
export interface Game {
  /** The game's name in the API, such as `hap-hunt`. The match page also has it as a class. */
  name: string;
  title: string;

  /** The game's tile in the hall. */
  tile: { cards: readonly string[]; blurb: string; size: string };
  /** The match that "Play against bots" makes. */
  botMatch: BotMatch;
  /** The match that "Learn by playing" makes. */
  tutorial?: BotMatch;
  /** The label of a button that queues for a match by correspondence, if the hall offers one. */
  correspondenceLabel?: string;
  form: GameForm;

  /** How to play. The Learn page draws it before `rules` have loaded, and if they fail to. */
  Rules: ComponentType<{ rules?: GetRulesResponse; problem?: string; settings?: Settings }>;
  /** Turns a Hap Card in the examples of a hap into one of this game's own symbols. */
  exampleCard?: (card: string) => string;

  /** The names of its other forms, by their `variant` in the API. */
  variantNames?: Record<string, string>;
  /** Names a phase in the hall's lists of matches, where there is no view. */
  phaseName: (phase: string, round: number) => string;

  /** Imports the rest of the game. Pages call it through `loadScreens`. */
  importScreens: () => Promise<{ screens: GameScreens }>;
  /** Seconds count in it, so every page fetches its screens ahead of any match. */
  isFast?: boolean;
}

export type LoadedGame = Game & GameScreens;

/** What only a match's page needs. It is fetched on demand. */
export interface GameScreens {
  /** The heading of the match page during play. */
  heading: (view: View) => string;
  /** The screen for the current phase, from the start of the match until it is over. */
  Screen: ComponentType;
  /** What is drawn around the screens, if this is the match that "Learn by playing" makes. */
  coachOf?: (view: View) => ComponentType<{ children: ComponentChildren }> | undefined;
  /** Whether every second counts now, so that nothing may be put above the game's own screen. */
  isRace?: (view: View) => boolean;
  /** When the phase closes, if the view's `deadline` may be the viewer's own and come sooner. */
  phaseDeadline?: (view: View) => Timestamp | undefined;
  /** Whether `step` also rises within a phase, with each turn. */
  hasTurns?: boolean;
  /** A tab that comes before Chat. It is the default one while it is there, unless it is `lazy`. */
  sideTab?: (view: View) => (Tab & { lazy?: boolean }) | undefined;
  /** What everybody can see of the players' progress in this phase. */
  progress: (view: View) => "nothing" | "readiness" | "submissions";
  /** What closing this phase does to a player who has not finished, if it does them harm. */
  closeWarning: (view: View) => string | undefined;
  /** What a pause would destroy now, if anything. */
  pauseWarning?: (view: View) => string | undefined;
  /** Whether the screen is showing the host's links, so that the Host tab need not. */
  showsLinks: (view: View) => boolean;
  /** Sentences about the game's own settings, for the Table tab. */
  facts: (settings: Settings) => (string | false | undefined)[];

  /** The kinds of event that the screen already shows, and that the chat therefore leaves out. */
  hiddenEvents: readonly string[];
  /** The game's own kinds of event that name no receiver, and yet are not for the whole table. */
  privateEvents?: readonly string[];
  /** The kinds of event that count as unread messages, as chat does. */
  messageEvents?: readonly string[];
  /** The kinds of event that are shown at once, wherever on the page the viewer is looking. */
  urgentEvents: readonly string[];
  /** The game's own alerts, for the bottom of the screen. */
  Alerts?: ComponentType;
  /** Drawn below an event's text in the chat. */
  EventActions?: ComponentType<{ event: Event }>;

  /** Columns that the standings have besides rank, player and points. */
  standingsColumns?: readonly StandingsColumn[];
  /** Who won, if that is not simply everybody of rank 1. */
  winners?: (standings: readonly Standing[]) => Standing[];
  record: GameRecord;
  desk: GameDesk;
}

export interface BotMatch {
  request: MatchRequest;
  bots: readonly string[];
  /** The player is made ready in this phase. */
  skippedPhase?: string;
}

/** A game's part of the form for a new match. */
export interface GameForm {
  /** The game's lengths of time, each with its key in `phaseLengths` and its label. */
  phases: readonly (readonly [key: string, label: string])[];
  /** The label of the number of rounds, if the game has another word for them. */
  roundsLabel?: string;
  /** The number of seats, if the game allows only one. */
  seatCount?: number;
  /** A checkbox on each seat, which sets the seat's field of this name. */
  seatOption?: { field: string; label: string; hint: string };
  /** Whether its deadlines can fall at a time of day, in correspondence. */
  takesSchedule?: boolean;
  /** Whether its host can ask to see every player's secrets. */
  takesHostSees?: boolean;
  /** A checkbox for the live pace, which asks for the server's preset of this name. */
  preset?: { name: string; label: string };
  /** The game's own fields that come straight after the choice of game, and their keys. */
  MainFields?: ComponentType<FormFields>;
  mainKeys?: readonly string[];
  /** The game's own fields under "More settings". */
  Fields: ComponentType<FormFields>;
  /** Returns the game's own part of the request. It may throw a `FieldError`. */
  request: (form: MatchForm) => MatchRequest;
  /** Says which of the game's fields gave the request's `field`, or the item `index` of it. */
  sourceOf: (field: string, index: number | undefined, form: MatchForm) => FieldSource | undefined;
}

export interface StandingsColumn {
  title: string;
  cell: (standing: Standing) => ComponentChildren;
}
