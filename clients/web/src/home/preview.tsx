/** Draws a layout while it is typed. */
import type { ComponentChildren } from "preact";
import { Card } from "../ui/card";
import { t } from "../words/text";
import { cardSpelledBy } from "./pasted";

/** The card among `cards` that an entry spells, or a mark that it spells none. */
export function PreviewCard({ entry, cards }: { entry: string; cards: readonly string[] }) {
  const card = cardSpelledBy(entry, cards);
  if (card) return <Card card={card} />;
  const label = t("“{entry}” is not understood", { entry });
  return (
    <span class="misspelt" role="img" aria-label={label} title={label}>
      ?
    </span>
  );
}

interface PreviewProps {
  caption: string;
  columns: number;
  /** In reading order. */
  cells: readonly ComponentChildren[];
}

export function Preview({ caption, columns, cells }: PreviewProps) {
  return (
    <figure class="layout-preview">
      <figcaption class="label">{caption}</figcaption>
      <ol style={{ "--columns": columns }}>
        {cells.map((cell) => (
          <li>{cell}</li>
        ))}
      </ol>
    </figure>
  );
}
