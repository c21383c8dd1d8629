// Checks whatever the harness receives against the SDK's catalogue: every event, log line, duty,
// warning and refusal must have a known key, which renders as the server's own text.
import { RefusalSchema, createRenderer } from "@hap-hall/client";
import { fromBinary } from "@bufbuild/protobuf";

/** The server cuts a message to 399 bytes, and then drops a character that was cut in half. */
const CUT_MESSAGE_BYTES_MIN = 396;
const LISTS = { warnings: "warningPhrases", notes: "notePhrases", owed: "owedPhrases" };

const render = createRenderer();

export class PhraseCheck {
  /** What was wrong, as sentences. */
  faults = new Set();
  /** The keys that were rendered, by the name of the field that held them, or by "refusals". */
  seen = {};

  #compare(where, item, text, mayBeCut = false) {
    const rendered = render(item, null);
    (this.seen[where] ??= new Set()).add(item.key);
    if (rendered === text || (mayBeCut && rendered?.startsWith(text))) return;
    const fault =
      rendered === null ? "needs a key that the catalogue lacks" : `renders as "${rendered}"`;
    this.faults.add(`${where}: "${text}" (${item.key}) ${fault}`);
  }

  /** A Connect error, or a socket's in either form. */
  error({ message, details = [] }) {
    const value = details.find(({ type }) => type === "hap.v1.Refusal")?.value ?? "";
    const refusal = fromBinary(RefusalSchema, Buffer.from(value, "base64"));
    // Only a service of an earlier release refuses without a key of its own.
    if (refusal.key === "untranslated") this.faults.add(`refusals: "${message}" has no key`);
    this.#compare(
      "refusals",
      refusal,
      message,
      Buffer.byteLength(message) >= CUT_MESSAGE_BYTES_MIN,
    );
  }

  /** A response in JSON. Events, log lines and duties are the objects with a `kind` and a `text`. */
  body(value, where) {
    if (typeof value !== "object" || ArrayBuffer.isView(value)) return;
    if (value.kind && value.text) this.#compare(where, value, value.text);
    for (const [name, inner] of Object.entries(value)) {
      if (name in LISTS && typeof inner[0] === "string") {
        inner.forEach((text, i) => this.#compare(name, value[LISTS[name]]?.[i] ?? {}, text));
      } else {
        this.body(inner, Array.isArray(value) ? where : name);
      }
    }
  }

  /** Every whole error in what a bare connection received, which was read as Latin-1. */
  transcript(text) {
    for (const { index } of text.matchAll(/\{"code":"/g)) {
      for (let end = index; (end = text.indexOf("}", end) + 1);) {
        let error;
        try {
          error = JSON.parse(Buffer.from(text.slice(index, end), "latin1").toString());
        } catch {
          continue;
        }
        this.error(error);
        break;
      }
    }
  }
}

/** The check of each stack that has one, by the stack's URL. */
export const phraseChecks = new Map();
