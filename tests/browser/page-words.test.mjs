// The Korean of the page's own sentences, against the sentences in the code. It needs no browser.
import assert from "node:assert/strict";
import test from "node:test";
import { readLocale, readLocaleParts } from "../../clients/web/locales.mjs";
import { findSentences } from "../../clients/web/sentences.mjs";

const sentences = findSentences();
const korean = readLocale("page.ko");

const SLOT = /\{\w+\}|<\/?\w+>/g;
/** A placeholder, and then a particle whose form depends on the sound before it. */
const VARYING_PARTICLE =
  /\}(<\/\w+>|[”)])*(이|가|은|는|을|를|과|와|으로|로|이나|나|이라|라)(?![가-힣])/;

const slotsOf = (sentence) => (sentence.match(SLOT) ?? []).sort();
const hasWords = (sentence) => /\p{L}/u.test(sentence.replace(SLOT, ""));
const codeOf = (sentence) => sentence.match(/<(code|kbd)>.*?<\/\1>/g)?.sort();

/** The English of each translation for which `isWrong(korean, english)` holds. */
const faulty = (isWrong) =>
  Object.keys(korean).filter((english) => isWrong(korean[english], english));

test("every sentence in the code has its Korean", () => {
  assert.ok(sentences.has("Hap Hall") && sentences.has("{count} points"));
  const missing = [...sentences.keys()].filter((english) => !korean[english]);
  assert.deepEqual(missing, []);
});

test("no Korean is left over from a sentence that has gone", () => {
  const unused = faulty((_, english) => !sentences.has(english));
  assert.deepEqual(unused, []);
});

test("no sentence or key is in two files", () => {
  for (const name of ["page.ko", "server.ko", "server.en"]) {
    const keys = readLocaleParts(name).flatMap(Object.keys);
    const repeated = keys.filter((key, index) => keys.indexOf(key) !== index);
    assert.deepEqual(repeated, [], name);
  }
});

test("the Korean keeps the placeholders, the markup and whatever is typed", () => {
  for (const [english, sentence] of Object.entries(korean)) {
    assert.deepEqual(slotsOf(sentence), slotsOf(english), english);
    assert.deepEqual(codeOf(sentence), codeOf(english), english);
  }
});

test("every sentence that has words has Hangul", () => {
  const untranslated = faulty(
    (sentence, english) => hasWords(english) && !/[가-힣]/.test(sentence),
  );
  assert.deepEqual(untranslated, []);
});

test("no particle depends on the last sound of a value", () => {
  assert.match("<b>{name}</b>이 이겼습니다.", VARYING_PARTICLE);
  const guessing = faulty((sentence) => VARYING_PARTICLE.test(sentence));
  assert.deepEqual(guessing, []);
});
