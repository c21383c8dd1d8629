// Seeded draws. Each name gives a stream of its own, so that timing cannot shift what is drawn.
import { createHash } from "node:crypto";

export const SEED = process.env.HAP_SEED ?? "1";

export function randomFor(name) {
  let count = 0;
  const fraction = () =>
    createHash("sha256").update(`${SEED} ${name} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) =>
      items
        .map((item) => [fraction(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
