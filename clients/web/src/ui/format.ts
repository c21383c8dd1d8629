/** Numbers, times and lists as people read them, by the browser's rules for the page's language. */
import { timestampDate, type Timestamp } from "@hap-hall/client";
import { locale } from "../words/language";
import { number, t } from "../words/text";

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const LIST = new Intl.ListFormat(locale);

export function signed(value: number): string {
  return value > 0 ? `+${number(value)}` : number(value);
}

/** Such as `2.5 points`. */
export function points(count: number): string {
  return t(["{count} point", "{count} points"], { count });
}

/** The class that colours a change of points. */
export function toneOf(value: number): string {
  return value > 0 ? "gain" : value < 0 ? "loss" : "";
}

export function list(items: readonly string[]): string {
  return LIST.format(items);
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function date(at: Timestamp): string {
  return timestampDate(at).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** In the browser's time zone. */
export function dateAndTime(at: Timestamp | Date): string {
  return (at instanceof Date ? at : timestampDate(at)).toLocaleString(locale, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

/** Such as `Fri 9:00 PM` in the browser's time zone, with the date if that is a week or so away. */
export function dayAndTime(at: Timestamp, nowMs: number): string {
  const when = timestampDate(at);
  const isNear = when.getTime() - nowMs < 6 * DAY * 1000;
  const day = isNear
    ? ({ weekday: "short" } as const)
    : ({ month: "short", day: "numeric" } as const);
  return when.toLocaleString(locale, { ...day, hour: "numeric", minute: "2-digit" });
}

/** As the API names them. */
export const WEEKDAYS = [
  "monday",
  "tuesday",
  "wednesday",
  "thursday",
  "friday",
  "saturday",
  "sunday",
];

/** A schedule's date or day of the week. It is a day of the schedule's zone, so no zone shifts it. */
export function dayName(day: string, weekday: "short" | "long" = "long"): string {
  const index = WEEKDAYS.indexOf(day);
  if (index < 0)
    return new Date(day).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" });
  // The first of January 2024 was a Monday.
  return new Date(2024, 0, 1 + index).toLocaleDateString(locale, { weekday });
}

/** Such as `5 minutes`, or in the narrow form `5m`. */
export function duration(
  count: number,
  unit: "second" | "minute" | "hour" | "day",
  unitDisplay: "long" | "narrow" = "long",
): string {
  return count.toLocaleString(locale, { style: "unit", unit, unitDisplay });
}

/** An exact length, such as `1 hour 30 minutes`. */
export function lengthText(seconds: number): string {
  const parts = [
    [Math.floor(seconds / DAY), "day"],
    [Math.floor((seconds % DAY) / HOUR), "hour"],
    [Math.floor((seconds % HOUR) / MINUTE), "minute"],
    [seconds % MINUTE, "second"],
  ] as const;
  return parts.flatMap(([count, unit]) => (count > 0 ? duration(count, unit) : [])).join(" ");
}

/** `4:05` within the hour; `3h 20m` or `2d 4h` beyond it. */
export function timeLeft(seconds: number): string {
  const whole = (unit: number, within = Infinity) => Math.floor((seconds % within) / unit);
  if (seconds >= 2 * DAY)
    return `${duration(whole(DAY), "day", "narrow")} ${duration(whole(HOUR, DAY), "hour", "narrow")}`;
  if (seconds >= HOUR)
    return `${duration(whole(HOUR), "hour", "narrow")} ${duration(whole(MINUTE, HOUR), "minute", "narrow")}`;
  return `${whole(MINUTE)}:${String(whole(1, MINUTE)).padStart(2, "0")}`;
}

/** Such as `Round 3 of 20`, or `Round 3` if the number of rounds is unknown. */
export function roundOf(round: number, rounds?: number): string {
  return rounds ? t("Round {round} of {rounds}", { round, rounds }) : t("Round {round}", { round });
}

export const BOT_NAMES = [t("Ada"), t("Bo"), t("Cy")];

/** A match's title is its creator's own words, unless it is one that the server gives. */
export function matchTitle(title = ""): string {
  if (title === "Quick match") return t("Quick match");
  return title === "Rematch" ? t("Rematch") : title;
}

export const BOT_OPTIONS = [
  ["random", t("An easy bot")],
  ["greedy", t("A medium bot")],
  ["expert", t("An expert bot")],
] as const;
