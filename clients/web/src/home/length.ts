/** Reads a length of time as a person types it. */

/** The seconds in each unit, by its spellings in the page's languages. */
const UNITS: [spellings: RegExp, seconds: number][] = [
  [/^(s|secs?|seconds?|초)$/, 1],
  [/^(m|mins?|minutes?|분)$/, 60],
  [/^(h|hrs?|hours?|시간)$/, 3600],
  [/^(d|days?|일)$/, 86_400],
];

const PART = /(\d+(?:\.\d+)?) *(\p{L}+) */gu;

/** The seconds in `90`, `5 min`, `1.5h` or `1 day 12 hours`, or NaN for anything else. */
export function secondsIn(typed: string): number {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  if (/^\d+$/.test(text)) return Number(text);
  if (text.replace(PART, "") !== "") return NaN;
  let total = 0;
  for (const [, count, unit = ""] of text.matchAll(PART))
    total += Number(count) * (UNITS.find(([spellings]) => spellings.test(unit))?.[1] ?? NaN);
  return Math.round(total);
}
