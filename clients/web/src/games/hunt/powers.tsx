/** Draws powers, with the server's titles and texts in the page's language. */
import type { PowerInfo } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { say, wordFor } from "../../words/server";
import { rich, t } from "../../words/text";

const CATEGORIES: Record<string, string> = {
  card: t("Card powers"),
  movement: t("Movement powers"),
  bonus: t("Bonus powers"),
  restriction: t("Restriction powers"),
  interaction: t("Interaction powers"),
};

export function PowerText({ power, notes = [] }: { power: PowerInfo; notes?: readonly string[] }) {
  const words = (part: string) => say({ key: `hunt.power.${power.id}.${part}` });
  return (
    <span class="power">
      <span class="row">
        <b>{wordFor(power.id)}</b>
        {power.active && <span class="tag">{t("used by choice")}</span>}
        {notes.map((note) => note && <span class="badge">{note}</span>)}
      </span>
      <span>{words("text")}</span>
      {power.warning && (
        <span class="trap">{rich("<b>Careful:</b> {warning}", { warning: words("warning") })}</span>
      )}
    </span>
  );
}

interface ListProps {
  powers: readonly PowerInfo[];
  draw?: (power: PowerInfo) => ComponentChildren;
}

/** Lists powers by category. */
export function PowerList({ powers, draw = (power) => <PowerText power={power} /> }: ListProps) {
  const categories = [...new Set(powers.map(({ category }) => category))];
  return (
    <div class="stack loose">
      {categories.map((category) => (
        <fieldset key={category}>
          <legend>{CATEGORIES[category]}</legend>
          <div class="power-list">
            {powers.filter((power) => power.category === category).map(draw)}
          </div>
        </fieldset>
      ))}
    </div>
  );
}
