/** Explains what a hap is, with examples. */
import { rich, t } from "../words/text";
import { Cards } from "./card";

const EXAMPLES = [
  { cards: ["TRW", "SRW", "CRW"], hap: true, why: t("Three shapes, one colour, one background.") },
  {
    cards: ["TRB", "SBG", "CGW"],
    hap: true,
    why: t("Three shapes, three colours, three backgrounds."),
  },
  { cards: ["CBG", "CBB", "CGW"], hap: false, why: t("Two are blue and one is not.") },
];

/** `exampleCard` replaces each Hap Card in the examples with a game's own symbol. */
export function Primer({ exampleCard }: { exampleCard?: (card: string) => string }) {
  return (
    <>
      <p>
        {rich(
          "Every card has a shape, a colour and a background. Three cards are a hap when each of these is <b>all the same</b> or <b>all different</b>.",
        )}
      </p>
      <ul class="examples">
        {EXAMPLES.map(({ cards, hap, why }) => (
          <li>
            <Cards cards={exampleCard ? cards.map(exampleCard) : cards} />
            <p>
              <span class={hap ? "gain" : "loss"}>{hap ? t("A hap.") : t("Not a hap.")}</span> {why}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
