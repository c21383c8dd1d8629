// Finding the controls of a page that is in Korean, and the English that is left on it.
import assert from "node:assert/strict";
import { readLocale } from "../../clients/web/locales.mjs";
import { checkScreen } from "./harness.mjs";

export const KOREAN = { locale: "ko-KR" };

const SENTENCES = readLocale("page.ko");
/** Korean has no other spelling of these: four names, and the notation in which a layout is typed. */
const LATIN_TERMS = /MoE|SHA-256|PNG|SVG|SRB|star-red-black/g;

/** The Korean of one of the page's sentences. */
export function ko(english, values = {}) {
  const sentence = SENTENCES[english] ?? assert.fail(`there is no Korean for "${english}"`);
  return sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/**
 * Each text that can be read or heard and has an English word. A square's name has only one letter,
 * and links and the report are the values of fields, which are not looked at.
 */
export async function englishOn(page) {
  const texts = await page.evaluate(() => {
    const spoken = ["aria-label", "aria-valuetext", "title", "placeholder", "alt"];
    const elements = document.body.querySelectorAll(":not(noscript, code, kbd, [lang=en])");
    const textsOf = (element) => [
      ...spoken.map((name) => element.getAttribute(name) ?? ""),
      ...Array.from(element.childNodes, (node) => (node instanceof Text ? node.data : "")),
    ];
    return [document.title, ...[...elements].flatMap(textsOf)];
  });
  return texts.filter((text) => /[a-z]{2}/i.test(text.replace(LATIN_TERMS, "")));
}

/** Once the page has loaded, no English is left on it, and it passes `checkScreen`. */
export async function checkKorean(page, screen) {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  const english = await englishOn(page);
  assert.deepEqual({ screen, english }, { screen, english: [] });
  await checkScreen(page, `korean-${screen}`);
}
