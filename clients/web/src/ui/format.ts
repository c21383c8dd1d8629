/** Numbers, times and lists as people read them. */

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const LIST = new Intl.ListFormat("en-GB");

export function points(value: number): string {
  return String(Math.round(value * 10) / 10).replace("-", "−");
}

export function signed(value: number): string {
  return value > 0 ? `+${points(value)}` : points(value);
}

/** The class that colours a change of points. */
export function toneOf(value: number): string {
  return value > 0 ? "gain" : value < 0 ? "loss" : "";
}

export function count(value: number, noun: string): string {
  return `${points(value)} ${noun}${Math.abs(value) === 1 ? "" : "s"}`;
}

export function list(items: readonly string[]): string {
  return LIST.format(items);
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `4:05` within the hour; `3h 20m` or `2d 4h` beyond it. */
export function timeLeft(seconds: number): string {
  const whole = (unit: number, within = Infinity) => Math.floor((seconds % within) / unit);
  if (seconds >= 2 * DAY) return `${whole(DAY)}d ${whole(HOUR, DAY)}h`;
  if (seconds >= HOUR) return `${whole(HOUR)}h ${whole(MINUTE, HOUR)}m`;
  return `${whole(MINUTE)}:${String(whole(1, MINUTE)).padStart(2, "0")}`;
}

/** Such as `Round 3 of 20`, or `Round 3` if the number of rounds is unknown. */
export function roundOf(round: number, rounds?: number): string {
  return rounds ? `Round ${round} of ${rounds}` : `Round ${round}`;
}

export const BOT_OPTIONS = [
  ["greedy", "A clever bot"],
  ["random", "A random bot"],
] as const;
