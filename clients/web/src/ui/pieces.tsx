/** The other things on the table: pawns, move cards and cardinal cards. */
import { cardinalName } from "./notation";

const PAWN_COLOURS = 6;
const ANGLES: Record<string, number> = { N: 0, E: 90, S: 180, W: 270 };

/** The first letter of a name, or its number where names differ only in that, as bots' do. */
function initialOf(name: string): string {
  return /\d{1,2}$/.exec(name)?.[0] ?? (Array.from(name)[0] ?? "").toUpperCase();
}

export function Pawn({ name, seat, mine }: { name: string; seat: number; mine?: boolean }) {
  return (
    <span class={`pawn seat-${seat % PAWN_COLOURS}${mine ? " mine" : ""}`} aria-hidden="true">
      {initialOf(name)}
    </span>
  );
}

export function MoveCard({ length }: { length: number }) {
  return (
    <span class="move-card" role="img" aria-label={`move card ${length}`}>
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
      aria-label={`cardinal card, ${cardinalName(side)}`}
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
