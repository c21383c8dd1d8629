/**
 * The page's own sentences. Each is written in English where it is used, as a literal, and that
 * English is its key in `locales/page.LANGUAGE.json`.
 */
import { h, type ComponentChild } from "preact";
import { locale, translation } from "./language";

/** A sentence, or its singular and plural, between which the value `count` chooses. */
export type English = string | readonly [one: string, other: string];

const PLURALS = new Intl.PluralRules(locale);
const NUMBERS = new Intl.NumberFormat(locale, { useGrouping: false, maximumFractionDigits: 1 });
const PLACEHOLDER = /\{(\w+)\}/;
const MARKUP = /<(b|code|kbd)>(.*?)<\/\1>/;

/** A number to one decimal place at most, with a true minus sign. */
export function number(value: number): string {
  return NUMBERS.format(Math.round(value * 10) / 10 || 0).replace("-", "−");
}

function translate(english: English, count: unknown): string {
  const [one, other] = typeof english === "string" ? [english, english] : english;
  const sentence = translation.page[other] ?? { one, other };
  if (typeof sentence === "string") return sentence;
  return sentence[PLURALS.select(Number(count ?? 0))] ?? sentence.other;
}

function fill<Value>(sentence: string, values: Record<string, Value>): (Value | string)[] {
  return sentence.split(PLACEHOLDER).map((part, index) => {
    const value = index % 2 === 0 ? part : (values[part] ?? "");
    return typeof value === "number" ? number(value) : value;
  });
}

/** Translates a sentence, and puts a value in for each `{name}`. */
export function t(english: English, values: Record<string, string | number> = {}): string {
  return fill(translate(english, values.count), values).join("");
}

/**
 * Like `t`, but the sentence may hold `<b>`, `<code>` and `<kbd>`, and a value may be an element.
 * Markup within a value stays text.
 */
export function rich(english: English, values: Record<string, ComponentChild> = {}) {
  // The split gives plain text, a tag's name and the tag's content, in turn.
  const parts = translate(english, values.count).split(MARKUP);
  return parts.map((part, index) => {
    if (index % 3 === 0) return fill(part, values);
    return index % 3 === 1 ? null : h(parts[index - 1] ?? "b", null, fill(part, values));
  });
}
