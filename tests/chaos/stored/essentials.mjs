/** The part of a player's view that no later release may change for a stored match. */
export function essentials({ phase, round, paused, silenced, muted, you, sheet, standings }) {
  const { at, cards, score, powers, order } = you ?? {};
  const scores = standings?.map((standing) => standing.score ?? 0);
  const parts = {
    phase,
    round,
    paused,
    silenced,
    muted,
    at,
    cards,
    score,
    powers,
    order,
    points: sheet?.points,
    scores,
  };
  return JSON.parse(JSON.stringify(parts)); // Drops what is undefined, as the stored copy does.
}
