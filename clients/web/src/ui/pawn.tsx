/** The disc that stands for a player. */

const PAWN_COLOURS = 6;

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
