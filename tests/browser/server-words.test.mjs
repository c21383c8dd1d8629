// The web client's words for the server's keys: complete in Korean, and a player's in both languages.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { readLocale } from "../../clients/web/locales.mjs";

const ROOT = new URL("../../", import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, ROOT), "utf8"));

const catalogue = Object.assign(
  {},
  ...readdirSync(new URL("catalogue/en", ROOT)).map((name) => read(`catalogue/en/${name}`)),
);
const english = readLocale("server.en");
const korean = readLocale("server.ko");

/** The keys that never reach a browser, under the reason why. */
const NEVER_SHOWN = {
  "The SDK and the browser write the protocol": [
    /^(json|protobuf|method|grpc)\./,
    /^http\.(content-type|header\.|bad-|zero-|protocol-|compressed|malformed|not-)/,
    /^http\.(unnamed-encoding|crowded)$/,
    /^socket\.(bad-|mixed-)/,
  ],
  "Only the server's own services make these calls": [
    /^(entry|hunt\.scoring)\./,
    /^hunt\.call\.haps-/,
    /^service\.(not-a-stream|is-a-stream|unreadable-request|stream-open-already)$/,
  ],
  "Only posts to Discord say these": [/^((duel|gyul|hunt)\.)?post\./],
  "Only the command line adjudicates": [/^(duel|gyul|hunt)\.adjudicate\./, /^hunt\.position\./],
  "The page has no API key, and sets nothing that needs one": [
    /^(webhook|erasure|metadata)\./,
    /^(ban\.of-user|enter\.not-in-match)$/,
    /^user\.(id-|two-ids)/,
    /^seat\.(user-needs-key|key-is-no-player|bot-and-user)$/,
  ],
  "Only a moderator makes these calls": [
    /^(search|silence|abuse)\./,
    /^(ban\.needs-user|message\.unknown|quota\.silences)$/,
  ],
  "The page fills in these fields itself, so nobody can mistype them": [
    /^(bot|fill|phase|preset)\.unknown$/,
    /^setting\.host-sees$/,
    /^clock-rules\.(nothing|both)$/,
    /^(history\.no-such-phase|setting\.chat|block\.(bad-id|id-or-player))$/,
    /^(setting\.pace|queue\.bad-pace|listing\.bad-state|page\.too-large|leaderboard\.needs-around)$/,
    /^(request-id\.too-long|create\.needs-request-id|reissue\.secret|close\.name-the-phase)$/,
    /^picture\.(cards-or-board|unknown-format)$/,
    /^hunt\.call\.(order-is-own|scenario-fields|no-such-part)$/,
    /^hunt\.notation\.(cardinal|direction|power|power-by-category|power-range)$/,
  ],
};

/** Parameters that the server sends, though the catalogue's English does not use them. */
const ALSO_SENT = {
  "hunt.duty.picks": "count",
  "hunt.end.score-tol": "count",
  "hunt.end.score-tol-tod": "count",
  "hunt.forecast.collects-nothing": "power",
  "hunt.order.move-card-barred": "power",
  "hunt.order.space-barred": "power",
  "hunt.trade.gifts-barred": "power",
};

/** What a programmer may read, and a player should not. */
const JARGON = {
  "a field's name": /\{field\}/,
  "an API name": /[a-z][A-Z][a-z]|[a-z]Id\b|\b[A-Z]+_[A-Z]|\b(API|JWT|JSON|UTF-8)\b/,
  "an id": /\b(card|movement|bonus|restriction|interaction|space)-\d|hap-hunt|gyul-hap|greedy/,
  "an abbreviated token": /\bTo[LD]s?\b/,
  "an access token": /\btoken\b|토큰/,
};

const PARAMETER = /\{([a-z]\w*)(?::\w+)?\}/gi;
const neverShown = Object.values(NEVER_SHOWN).flat();
const isWord = (key) => key.startsWith("word.");
const shownKeys = Object.keys(catalogue).filter((key) => !neverShown.some((it) => it.test(key)));

const forms = (entry) => (typeof entry === "string" ? [entry] : Object.values(entry));
const parameters = (text) => [...text.matchAll(PARAMETER)].map(([, name]) => name);

/** Each sentence of a catalogue with its key, counting every plural form. */
const sentences = (entries) =>
  Object.entries(entries).flatMap(([key, entry]) => forms(entry).map((text) => ({ key, text })));

const shownEnglish = {
  ...Object.fromEntries(shownKeys.map((key) => [key, catalogue[key]])),
  ...english,
};
const shown = [...sentences(shownEnglish), ...sentences(korean)];

/** Fails with every offender, so that one run lists all that there is to mend. */
const assertNone = (items, isWrong) => assert.deepEqual(items.filter(isWrong), []);

test("every key is a word, or one of the server's that can reach a browser", () => {
  const keys = [...Object.keys(english), ...Object.keys(korean)];
  assertNone(keys, (key) => !isWord(key) && !shownKeys.includes(key));
});

test("both languages have the same words", () => {
  const words = (entries) => Object.keys(entries).filter(isWord).sort();
  assert.deepEqual(words(korean), words(english));
});

test("every key that can reach a browser has Korean", () => {
  assertNone(shownKeys, (key) => !(key in korean));
});

test("every exemption still applies to a key", () => {
  assertNone(neverShown, (pattern) => !Object.keys(catalogue).some((key) => pattern.test(key)));
});

test("English is reworded only where it differs from the catalogue", () => {
  assertNone(Object.keys(english), (key) => english[key] === catalogue[key]);
});

test("a sentence uses only parameters that the server sends", () => {
  assertNone(shown, ({ key, text }) => {
    const sent = [...forms(catalogue[key] ?? "").flatMap(parameters), ALSO_SENT[key]];
    return parameters(text).some((name) => !sent.includes(name));
  });
});

for (const [what, pattern] of Object.entries(JARGON)) {
  test(`no sentence shows ${what}`, () => {
    const visible = (text) => text.replace(PARAMETER, (all, name) => (name === "field" ? all : ""));
    assertNone(shown, ({ text }) => pattern.test(visible(text)));
  });
}

test("the refusal of an order keeps its advice after a semicolon, where a report cuts it", () => {
  const hasAdvice = (key) =>
    /^hunt\.(order|extra|power)\./.test(key) && forms(catalogue[key])[0].includes(";");
  assertNone(shown, ({ key, text }) => hasAdvice(key) && !text.includes(";"));
});

test("every Korean sentence with words has Hangul", () => {
  assertNone(sentences(korean), ({ text }) => {
    const words = text.replace(PARAMETER, "");
    return /\p{L}/u.test(words) && !/\p{Script=Hangul}/u.test(words);
  });
});

test("no Korean particle depends on the last sound of a value", () => {
  const particle = /\}"?(이|가|은|는|을|를|과|와|으로|로)(?!\p{L})/u;
  assertNone(sentences(korean), ({ text }) => particle.test(text));
});
