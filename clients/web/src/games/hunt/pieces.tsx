/** Move cards and cardinal cards. */
import { t } from "../../words/text";
import { cardinalName } from "./notation";

const ANGLES: Record<string, number> = { N: 0, E: 90, S: 180, W: 270 };

export function MoveCard({ length }: { length: number }) {
  return (
    <span class="move-card" role="img" aria-label={t("move card {length}", { length })}>
      {length}
    </span>
  );
}

export function Cardinal({ side }: { side: string }) {
  return (
    <svg
      class="cardinal"
      viewBox="0 0 48 48"
      role="img"
      aria-label={t("cardinal card, {ways}", { ways: cardinalName(side) })}
    >
      <rect x=".5" y=".5" width="47" height="47" rx="6" />
      {Object.entries(ANGLES).map(([point, angle]) => (
        <path
          class={side.includes(point) ? "open" : "shut"}
          d={side.includes(point) ? "M24 24V8M18.5 13L24 7.5l5.5 5.5" : "M24 24V13"}
          transform={`rotate(${angle} 24 24)`}
        />
      ))}
    </svg>
  );
}
