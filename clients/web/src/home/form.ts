/** The values in the form for a new match, and the request made of them. The server validates it. */
import { HapError, type CreateMatchRequestSchema, type MessageInitShape } from "@hap-hall/client";
import type { Game, GameForm } from "../games/game";
import { errorText } from "../words/server";
import { t } from "../words/text";
import { secondsIn } from "./length";
import { NEW_SCHEDULE } from "./schedule";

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
  /** These three count only at the pace and in the game that offer them. */
  hasPreset: false,
  isDaily: false,
  schedule: NEW_SCHEDULE,
  listed: false,
  unrated: false,
  /** It counts only in a game that offers it. */
  hostSees: false,
  fillWith: "nobody",
  seats: ["me", "open", "open", "open"].map(emptySeat),
  /** The games' own fields, and those under "More settings". They outlast a change of game. */
  texts: {} as Partial<Record<string, string>>,
  checks: {} as Partial<Record<string, boolean>>,
};

export type MatchForm = typeof EMPTY_FORM;

export const WEBHOOK_HINT = t(
  "In Discord, open the channel's settings, then Integrations, Webhooks, New Webhook and Copy Webhook URL.",
);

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

/** The seconds in a field, or 0 if it is empty, which asks for the default. */
export function lengthIn({ texts }: MatchForm, key: string): number {
  const text = texts[key]?.trim();
  if (!text) return 0;
  const seconds = secondsIn(text);
  if (!(seconds >= 1))
    throw new FieldError(key, t("Give a length such as 90 s, 5 min, 12 h or 2 days."));
  if (seconds >= 10 ** DIGITS_MAX) throw new FieldError(key, t("This number is too large."));
  return seconds;
}

/** Every phase whose length can be set, as its key in `texts` and `phaseLengths`, and its label. */
export function phasesOf({ phases }: GameForm): GameForm["phases"] {
  return [["open", t("Filling seats")], ...phases];
}

function seatOf({ kind, name }: SeatForm, index: number) {
  const number = index + 1;
  if (kind === "me") return { me: true };
  if (kind === "open") return {};
  if (kind === "link") return { name: name.trim() || t("Player {number}", { number }) };
  return { name: name.trim() || t("Bot {number}", { number }), bot: kind };
}

/** A `datetime-local` field holds a time without a zone, which `Date` reads as the browser's own. */
export function timestampOf(typed = "") {
  const atMs = Date.parse(typed);
  return Number.isNaN(atMs) ? undefined : { seconds: BigInt(Math.floor(atMs / 1000)) };
}

export function hasSchedule(game: GameForm, { pace, isDaily }: MatchForm): boolean {
  return isDaily && pace !== "live" && game.takesSchedule === true;
}

export function hostSeesAll(game: GameForm, { hostSees }: MatchForm): boolean {
  return hostSees && game.takesHostSees === true;
}

/**
 * The form's seats, as many as the game takes. A host who sees all cannot play, so her seat is a
 * free one for as long as she asks to.
 */
export function seatsOf(game: GameForm, form: MatchForm): SeatForm[] {
  const length = game.seatCount ?? form.seats.length;
  const seats = Array.from({ length }, (_, index) => form.seats[index] ?? emptySeat("open"));
  if (!hostSeesAll(game, form)) return seats;
  return seats.map((seat) => (seat.kind === "me" ? { ...seat, kind: "open" } : seat));
}

/** The clock's rules. Those that the form does not show at this pace are left out. */
function clockOf(game: GameForm, form: MatchForm): MatchRequest {
  const { pace, hasPreset, schedule, texts, checks } = form;
  return {
    ...(hasSchedule(game, form) && { schedule }),
    ...(pace === "live" && hasPreset && { preset: game.preset?.name }),
    ...(checks.noEarlyClose && { earlyCloseChoice: { case: "earlyClose", value: false } }),
    ...(pace !== "live" &&
      texts.extensions && {
        extensionsChoice: { case: "extensions", value: Number(texts.extensions) },
      }),
  };
}

/** Throws a `FieldError` for what cannot be put in a request. */
export function requestOf(game: Game, form: MatchForm): MatchRequest {
  const { title, pace, listed, unrated, fillWith, texts } = form;
  const { seatOption } = game.form;
  const url = texts.webhook?.trim();
  return {
    game: game.name,
    title,
    pace,
    listed,
    unrated,
    seed: texts.seed,
    fillWith,
    chat: texts.chat,
    startsAt: timestampOf(texts.startsAt),
    ...clockOf(game.form, form),
    webhook: url ? { url, format: "discord" } : undefined,
    phaseSeconds: lengthIn(form, "phaseSeconds"),
    phaseLengths: Object.fromEntries(
      phasesOf(game.form).map(([key]) => [key, lengthIn(form, key)]),
    ),
    replaceAfterMissed: numberIn(form, "replaceAfterMissed", 0),
    hostSees: hostSeesAll(game.form, form) ? "all" : "",
    seats: seatsOf(game.form, form).map((seat, index) => ({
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
  if (field === "schedule") return { key: inner ? `schedule.${inner}` : field };
  if (field === "webhook") return { key: field };
  if (["title", "seats", "seed", "phaseSeconds", "replaceAfterMissed", "startsAt"].includes(field))
    return { key: field };
  return game.sourceOf(field, index, form);
}

/** Turns the server's refusal of `form` into a `FieldError`, if it is about one of its fields. */
export function placed(error: unknown, game: GameForm, form: MatchForm): unknown {
  if (!(error instanceof HapError)) return error;
  // A server that posts to no Discord at all finds no fault with any field.
  const source = sourceOf(error.key === "discord.off" ? "webhook" : error.field, game, form);
  if (!source?.key) return error;
  const { key, place } = source;
  const problem = errorText(error);
  return new FieldError(key, place ? t("{place}: {problem}", { place, problem }) : problem);
}
