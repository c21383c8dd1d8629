/** Reads a player's points from the lines of an update. */
import type { LogLine } from "@hap-hall/client";

const tenths = (points: number) => Math.round(points * 10);

export function sumOf(lines: readonly LogLine[]): number {
  return lines.reduce((sum, { points }) => sum + tenths(points), 0) / 10;
}

/**
 * The server logs a loss in full, and then gives back what would have taken the score below 0. That
 * is no gain, so this takes it off the losses before it. Each player's lines keep their sum.
 */
export function withLossesPaid(lines: readonly LogLine[]): LogLine[] {
  const unpaid = new Map<string, number>();
  const settle = (line: LogLine) => {
    const [own, left] = [tenths(line.points), unpaid.get(line.player) ?? 0];
    const points = line.kind === "floor" ? 0 : own < 0 ? Math.min(0, own + left) : own;
    unpaid.set(line.player, left + own - points);
    return { ...line, points: points / 10 };
  };
  return [...lines].reverse().map(settle).reverse();
}
