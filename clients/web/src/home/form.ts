/** The values in the form for a new match, and the request made of them. The server validates it. */
import { HapError, type CreateMatchRequestSchema, type MessageInitShape } from "@hap-hall/client";
import type { Game, GameForm } from "../games/game";
import { errorText } from "../words/server";
import { t } from "../words/text";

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
  /** Why the value was refused. */
  problem?: string;
}

/** Each function gives an input its props, for a key in `texts` or `checks`. */
export interface FormFields {
  text: (key: string) => Binding<string>;
  check: (key: string) => Binding<boolean>;
}

/** Where in the form a field of the request came from. */
export interface FieldSource {
  /** A key of the form or of its `texts`, or `seats.0` for the first seat. */
  key: string;
  /** The part of that field, such as `Board 2`. */
  place?: string;
}

/** A refusal that belongs beside one field. */
export class FieldError extends Error {
  constructor(
    readonly key: string,
    message: string,
  ) {
    super(message);
  }
}

export const emptySeat = (kind: string): SeatForm => ({ kind, name: "", option: false });

export const EMPTY_FORM = {
  /** The game's name in the API, or empty for the default one. */
  game: "",
  title: "",
  pace: "live",
  listed: false,
  unrated: false,
  fillWith: "nobody",
  seats: ["me", "open", "open", "open"].map(emptySeat),
  /** The fields under "More settings". They keep their values when another game is chosen. */
  texts: {} as Partial<Record<string, string>>,
  checks: {} as Partial<Record<string, boolean>>,
};

export type MatchForm = typeof EMPTY_FORM;

/** A request can carry any number of this many digits, so the server can name the true limit. */
const DIGITS_MAX = 9;

/** The number in a field, or 0 if it is empty, which asks for the default. */
export function numberIn({ texts }: MatchForm, key: string, least = 1): number {
  const text = (texts[key] ?? "").normalize("NFKC").trim();
  if (text === "") return 0;
  if (!/^\d+$/.test(text) || Number(text) < least)
    throw new FieldError(
      key,
      t("Give a whole number from {least} up, or leave this empty.", { least }),
    );
  if (Number(text) >= 10 ** DIGITS_MAX) throw new FieldError(key, t("This number is too large."));
  return Number(text);
}

/** Every phase whose length can be set, as its key in `texts` and `phaseLengths`, and its label. */
export function phasesOf({ phases }: GameForm): GameForm["phases"] {
  return [["open", t("Filling seats")], ...phases, ["round", t("Each round")]];
}

function seatOf({ kind, name }: SeatForm, index: number) {
  const number = index + 1;
  if (kind === "me") return { me: true };
  if (kind === "open") return {};
  if (kind === "link") return { name: name.trim() || t("Player {number}", { number }) };
  return { name: name.trim() || t("Bot {number}", { number }), bot: kind };
}

/** The field holds a time without a zone, which `Date` reads as the browser's own. */
function startOf({ texts: { startsAt } }: MatchForm) {
  return startsAt ? { seconds: BigInt(Math.floor(Date.parse(startsAt) / 1000)) } : undefined;
}

/** Throws a `FieldError` for what cannot be put in a request. */
export function requestOf(game: Game, form: MatchForm): MatchRequest {
  const { title, pace, listed, unrated, fillWith, texts } = form;
  const { seatOption } = game.form;
  return {
    game: game.name,
    title,
    pace,
    listed,
    unrated,
    seed: texts.seed,
    fillWith,
    chat: texts.chat,
    startsAt: startOf(form),
    phaseSeconds: numberIn(form, "phaseSeconds"),
    phaseLengths: Object.fromEntries(
      phasesOf(game.form).map(([key]) => [key, numberIn(form, key)]),
    ),
    replaceAfterMissed: numberIn(form, "replaceAfterMissed", 0),
    seats: form.seats.map((seat, index) => ({
      ...seatOf(seat, index),
      ...(seatOption && { [seatOption.field]: seat.option }),
    })),
    ...game.form.request(form),
  } as MatchRequest;
}

/** Reads a path such as `seats[2].name` or `phaseLengths.draft`. */
function sourceOf(path: string, game: GameForm, form: MatchForm): FieldSource | undefined {
  const [, field = "", item, inner = ""] = /^(\w+)(?:\[(\d+)\])?\.?(\w*)/.exec(path) ?? [];
  const index = item === undefined ? undefined : Number(item);
  if (field === "seats" && index !== undefined)
    return { key: `seats.${index}`, place: t("Seat {number}", { number: index + 1 }) };
  if (field === "phaseLengths" || inner === "rounds") return { key: inner };
  if (["title", "seats", "seed", "phaseSeconds", "replaceAfterMissed", "startsAt"].includes(field))
    return { key: field };
  return game.sourceOf(field, index, form);
}

/** Turns the server's refusal of `form` into a `FieldError`, if it is about one of its fields. */
export function placed(error: unknown, game: GameForm, form: MatchForm): unknown {
  const source = error instanceof HapError && sourceOf(error.field, game, form);
  if (!source || !source.key) return error;
  const { key, place } = source;
  const problem = errorText(error);
  return new FieldError(key, place ? t("{place}: {problem}", { place, problem }) : problem);
}
