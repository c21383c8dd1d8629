/** Reads a layout as people type it, or paste it from a spreadsheet, a document or a chat. */
import { faceOf } from "../ui/notation";

/** The line with which a chat opens a block of code, such as "```csv". */
const CODE_FENCE = /^```\w*$/gm;

/** The entries in a text. Wide letters become plain ones, and every kind of dash a hyphen. */
export function entriesOf(text: string): string[] {
  return text
    .normalize("NFKC")
    .replace(CODE_FENCE, "")
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Pd}−]+/gu, "-")
    .split(/[\s,;|"'`\p{Pi}\p{Pf}]+/u)
    .filter(Boolean);
}

/** The entries of each line that has any. */
export function rowsOf(text: string): string[][] {
  return text
    .split(/[\r\n\u2028\u2029]/)
    .map(entriesOf)
    .filter((entries) => entries.length > 0);
}

const squashed = (entry: string) =>
  entry.toLowerCase().replace(/[-_]/g, "").replace("gray", "grey");

/** Which of `cards` an entry spells, in letters or in words. It serves previews only. */
export function cardSpelledBy(entry: string, cards: readonly string[]): string | undefined {
  return cards.find((card) => {
    const { shape, colour, background } = faceOf(card) ?? {};
    return [card, `${shape}${colour}${background}`].map(squashed).includes(squashed(entry));
  });
}
