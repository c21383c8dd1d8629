/** The server's sentences, rendered from their keys in a player's words. */
import { create, createRenderer, englishCatalogue, HapError, ParamsSchema } from "@hap-hall/client";
import type { Params, Phrase, Renderable } from "@hap-hall/client";
import playersEnglish from "../../locales/server.en.json";
import { Card } from "../ui/card";
import { capital, dateAndTime } from "../ui/format";
import { cardName } from "../ui/notation";
import { locale, translation } from "./language";
import { t } from "./text";

const CATALOGUE = { ...playersEnglish, ...translation.server };

/** It stands on each side of a card's notation. Unicode keeps it for such use within a program. */
const CARD_MARK = "\ufdd0";

/** How the server writes a time, such as the end of a ban. */
const UTC_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;

function lookUp(key: string): string | undefined {
  const isKnown = Object.hasOwn(CATALOGUE, key) || Object.hasOwn(englishCatalogue, key);
  return isKnown ? render({ key }) : undefined;
}

/** A word of the API, such as a power's id or `greedy`, as a player knows it. */
export function wordFor(value: string): string {
  return lookUp(`hunt.power.${value}.title`) ?? lookUp(`word.${value}`) ?? value;
}

function word(given: string, parameter: string, style: string): string {
  // A name or a message must not be able to pass for a card.
  const text = given.replaceAll(CARD_MARK, "");
  if (/^(card|otherCard|cards)$/.test(parameter)) return CARD_MARK + text + CARD_MARK;
  if (parameter === "value" && UTC_TIME.test(text)) return dateAndTime(new Date(text));
  if (/^(power|value)s?$/.test(parameter)) return wordFor(text);
  if (parameter !== "direction") return text;
  return lookUp(`word.${style === "cardinal" ? style : parameter}.${text}`) ?? text;
}

const render = createRenderer(locale, CATALOGUE, { word, intlLists: true });

/** A phase whose round is 0 may have a name of its own, as a test round does. */
function named(phase?: Phrase): Phrase | undefined {
  const key = `word.zero.${phase?.key}`;
  return phase && !phase.params?.round && lookUp(key) ? { ...phase, key } : phase;
}

/** Text and cards in turn. A refusal's prefix names fields of the API, and is left out. */
function partsOf({ key, params, text, message }: Renderable): string[] {
  const unknown = (text ?? message ?? key ?? "").replaceAll(CARD_MARK, "");
  const { phase, otherPhase } = create(ParamsSchema, params);
  const values = { ...params, phase: named(phase), otherPhase: named(otherPhase) } as Params;
  return render({ key, params: values }, unknown).split(CARD_MARK);
}

/** A phrase, an event, a log line or a duty as plain text, with its cards named. */
export function say(phrase: Renderable): string {
  return partsOf(phrase)
    .map((part, index) => (index % 2 ? cardName(part) : part))
    .join("");
}

/** The same with its cards drawn. */
export function Prose({ of: phrase }: { of: Renderable }) {
  return (
    <span class="prose">
      {partsOf(phrase).map((part, index) => (index % 2 ? <Card card={part} /> : part))}
    </span>
  );
}

export function Warnings({ phrases }: { phrases: readonly Renderable[] }) {
  return (
    <>
      {phrases.map((phrase) => (
        <p class="warning">
          <Prose of={phrase} />
        </p>
      ))}
    </>
  );
}

/** Why something failed, as a whole sentence. */
export function errorText(error: unknown): string {
  if (error instanceof HapError && error.transient && !error.key)
    return t("The server cannot be reached.");
  const text = capital(error instanceof Error ? say(error) : String(error));
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
