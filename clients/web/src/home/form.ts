/** The values in the form for a new match, and the request made of them. The server validates it. */
import type { CreateMatchRequestSchema, MessageInitShape } from "@hap-hall/client";
import type { Game, GameForm } from "../games/game";

export type MatchRequest = MessageInitShape<typeof CreateMatchRequestSchema>;

export interface SeatForm {
  /** `me`, `open`, `link`, or a kind of bot. */
  kind: string;
  name: string;
  /** Whether the game's `seatOption` is ticked. */
  option: boolean;
}

export interface Binding<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** Each function gives an input its `value` and `onChange`, for a key in `texts` or `checks`. */
export interface FormFields {
  text: (key: string) => Binding<string>;
  check: (key: string) => Binding<boolean>;
}

export const emptySeat = (kind: string): SeatForm => ({ kind, name: "", option: false });

export const EMPTY_FORM = {
  title: "",
  pace: "live",
  listed: false,
  unrated: false,
  fillWith: "nobody",
  seats: ["me", "open", "open", "open"].map(emptySeat),
  phaseSeconds: "",
  rounds: "",
  replaceAfterMissed: "",
  seed: "",
  /** The fields that depend on the game. They keep their values when another game is chosen. */
  texts: {} as Partial<Record<string, string>>,
  checks: {} as Partial<Record<string, boolean>>,
};

export type MatchForm = typeof EMPTY_FORM;

export const words = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

/** Every phase whose length can be set, as its key in `texts` and `phaseLengths`, and its label. */
export function phasesOf({ phases }: GameForm): GameForm["phases"] {
  return [["open", "Filling seats"], ...phases, ["round", "Each round"]];
}

function seatOf({ kind, name }: SeatForm, index: number) {
  if (kind === "me") return { me: true };
  if (kind === "open") return {};
  if (kind === "link") return { name: name.trim() || `Player ${index + 1}` };
  return { name: name.trim() || `Bot ${index + 1}`, bot: kind };
}

export function requestOf(game: Game, form: MatchForm): MatchRequest {
  const { title, pace, listed, unrated, seed, fillWith, texts } = form;
  const { seatOption } = game.form;
  const lengths = phasesOf(game.form).map(([key]) => [key, Number(texts[key] ?? "")] as const);
  return {
    game: game.name,
    title,
    pace,
    listed,
    unrated,
    seed,
    fillWith,
    phaseSeconds: +form.phaseSeconds,
    phaseLengths: Object.fromEntries(lengths),
    replaceAfterMissed: +form.replaceAfterMissed,
    seats: form.seats.map((seat, index) => ({
      ...seatOf(seat, index),
      ...(seatOption && { [seatOption.field]: seat.option }),
    })),
    ...game.form.request(form),
  } as MatchRequest;
}
