/** What screens still use while their words move to `words/`. */
export { number as points } from "../words/text";
export { BOT_OPTIONS, capital, list, roundOf, signed, toneOf } from "./format";

export function count(value: number, noun: string): string {
  return `${value} ${noun}${Math.abs(value) === 1 ? "" : "s"}`;
}
