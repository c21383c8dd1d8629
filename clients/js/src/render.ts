/** Turns a key and its params into a sentence. In English it agrees with common/base/phrase.c. */
import { create } from "@bufbuild/protobuf";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { englishCatalogue } from "./gen/catalogue.js";
import { ParamsSchema } from "./gen/hap/v1/phrase_pb.js";
import type { Phrase } from "./gen/hap/v1/phrase_pb.js";

/** A sentence, or one for each plural form that the language has for `count`. */
export type Sentence = string | ({ other: string } & { [Form in Intl.LDMLPluralRule]?: string });

/** Sentences by key. docs/translating.md describes them. */
export type Catalogue = Readonly<Record<string, Sentence>>;

/** An `Event`, a `LogLine`, a `Duty`, a `Phrase`, a `Refusal` or a `HapError`. */
export interface Renderable {
  key?: string;
  params?: MessageInitShape<typeof ParamsSchema>;
  prefix?: string;
  text?: string;
  message?: string;
}

/**
 * Gives `serverText` if no catalogue has a key that is needed, as when the server is newer than the
 * SDK. By default that is the item's own `text` or `message`, or failing those its key.
 */
export type Renderer = (item: Renderable, serverText?: string) => string;

export interface RendererOptions {
  /**
   * Puts a text parameter into words, such as a power's id into its title. `style` is as written in
   * the sentence, or `plain`; this function may give meaning to styles of its own.
   */
  word?(text: string, parameter: string, style: string): string;
  /** Joins plain and `or` lists with `Intl.ListFormat`, and not with the `list.*` keys. */
  intlLists?: boolean;
}

type Value = string | number | Phrase | undefined;

const PLACEHOLDER = /\{([A-Za-z]\w*)(?::(\w+))?\}/g;

/** The keys of what stands between the items of a list, and before its last, for each style. */
const SEPARATORS: Record<string, [string, string]> = {
  plain: ["list.comma", "list.and"],
  or: ["list.comma", "list.or"],
  comma: ["list.comma", "list.comma"],
  space: ["list.space", "list.space"],
};

const LIST_TYPES: Record<string, Intl.ListFormatType> = { plain: "conjunction", or: "disjunction" };

const UNITS = { days: 86_400, hours: 3600, minutes: 60 };

/** Thrown for a key, a parameter or a style that is not known. */
class Unknown extends Error {}

/** Uses the largest unit that is exact, or of which there are enough for rounding not to matter. */
function durationOf(seconds: number): Renderable {
  const [unit, size] = Object.entries(UNITS).find(
    ([, size]) => seconds >= 5 * size || (seconds > 0 && seconds % size === 0),
  ) ?? ["seconds", 1];
  return { key: `duration.${unit}`, params: { count: Math.round(seconds / size) } };
}

function languageOf(locale: string, catalogue: Catalogue) {
  const numbers = new Intl.NumberFormat(locale, { useGrouping: false, maximumFractionDigits: 1 });
  return { locale, catalogue, numbers, plurals: new Intl.PluralRules(locale) };
}

type Language = ReturnType<typeof languageOf>;

/**
 * A renderer for the language `locale`, such as `ko`. A key that `catalogue` lacks is rendered in
 * English, so with no arguments it gives the server's own sentences.
 */
export function createRenderer(
  locale = "en",
  catalogue: Catalogue = {},
  { word, intlLists }: RendererOptions = {},
): Renderer {
  const languages = [languageOf(locale, catalogue), languageOf("en", englishCatalogue)];

  function phrase({ key = "", params }: Renderable): string {
    const language = languages.find((one) => Object.hasOwn(one.catalogue, key));
    const entry = language?.catalogue[key];
    if (entry === undefined || !language) throw new Unknown();
    const values = create(ParamsSchema, params);
    const sentence =
      typeof entry === "string"
        ? entry
        : (entry[language.plurals.select(values.count)] ?? entry.other);
    // A catalogue that was read from a file may lack `other`, whatever its type says.
    if (typeof sentence !== "string") throw new Unknown();
    return sentence.replace(PLACEHOLDER, (_, name: string, style = "plain") => {
      if (!Object.hasOwn(ParamsSchema.field, name)) throw new Unknown();
      const value = values[name as keyof typeof ParamsSchema.field];
      const worded = (item: Value) =>
        word && typeof item === "string" ? word(item, name, style) : item;
      if (Array.isArray(value)) return list(value.map(worded), style, language);
      return single(worded(value), style, language);
    });
  }

  function single(value: Value, style: string, language: Language): string {
    if (typeof value === "number" && style === "duration") return phrase(durationOf(value));
    if (typeof value === "number") value = language.numbers.format(value);
    const text = typeof value === "object" ? phrase(value) : (value ?? "");
    if (style === "plain") return text;
    if (style === "brief") return text.replace(/;.*/s, "");
    if (style === "capital")
      return text.replace(/^./u, (first) => first.toLocaleUpperCase(language.locale));
    if (word && typeof value === "string") return text;
    throw new Unknown();
  }

  function list(values: Value[], style: string, language: Language): string {
    if (!Object.hasOwn(SEPARATORS, style)) throw new Unknown();
    if (values.length === 0 && style === "plain") return phrase({ key: "list.nothing" });
    const items = values.map((value) => single(value, "plain", language));
    const type = LIST_TYPES[style];
    if (intlLists && type) return new Intl.ListFormat(language.locale, { type }).format(items);
    const before = (index: number) =>
      index === 0 ? "" : phrase({ key: SEPARATORS[style]?.[index === values.length - 1 ? 1 : 0] });
    return items.map((item, index) => before(index) + item).join("");
  }

  return (item, serverText = item.text ?? item.message ?? item.key ?? "") => {
    try {
      return (item.prefix ?? "") + phrase(item);
    } catch (error) {
      if (error instanceof Unknown) return serverText;
      throw error;
    }
  };
}
