/**
 * The page's language, and its translations. They are loaded before any other module runs, so
 * every module may put words together as it loads. Changing the language reloads the page.
 */
import type { Catalogue } from "@hap-hall/client";
import { readStored, store } from "../app/storage";

/** Each language, under its own name. */
export const LANGUAGES = { en: "English", ko: "한국어" };
export type Language = keyof typeof LANGUAGES;

interface Translation {
  /** The page's own sentences, by their English. */
  page: Catalogue;
  /** The server's sentences, by their keys. */
  server: Catalogue;
}

const NO_TRANSLATION: Translation = { page: {}, server: {} };

const languageOf = (locale: string) => locale.toLowerCase().replace(/-.*/, "");

/** The player's own choice comes first, then a framing site's `?lang=`, then the browser's. */
function wantedLanguage(): Language {
  const asked = new URLSearchParams(location.search).get("lang") ?? "";
  const wanted = [readStored("language"), asked, ...navigator.languages].map(languageOf);
  return wanted.find((code): code is Language => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

async function load(language: Language): Promise<[Language, Translation]> {
  if (language === "en") return [language, NO_TRANSLATION];
  try {
    return [language, (await (await fetch(`${language}.json`)).json()) as Translation];
  } catch {
    // A page in English is better than none, and the switch offers another try.
    return ["en", NO_TRANSLATION];
  }
}

export const [language, translation] = await load(wantedLanguage());

/** The language with the browser's own region, such as `en-GB`, for lists, numbers and dates. */
export const locale = navigator.languages.find((tag) => languageOf(tag) === language) ?? language;

document.documentElement.lang = language;

export function switchLanguage(next: Language): void {
  store("language", next);
  location.reload();
}
