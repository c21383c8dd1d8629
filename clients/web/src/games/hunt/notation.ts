/** The API's notation for squares, directions and cardinal cards, and what a list of cards holds. */
import { say } from "../../words/server";

const COLUMNS = "ABCDEF";

export const BOARD_SIDE = COLUMNS.length;
export const CARDINALS = ["NE", "SW", "NW", "SE", "NS", "EW"];
export const MOVE_CARDS = [1, 2, 3, 4];
/** In reading order. */
export const SQUARES = Array.from({ length: BOARD_SIDE ** 2 }, (_, index) =>
  squareAt(index % BOARD_SIDE, Math.floor(index / BOARD_SIDE)),
);

export function directionName(direction: string): string {
  return say({ key: `word.direction.${direction}` });
}

export function cardinalName(side: string): string {
  return say({ key: `word.cardinal.${side}` });
}

export function squareAt(column: number, row: number): string {
  return `${COLUMNS.charAt(column)}${row + 1}`;
}

export function placeOf(square: string): { column: number; row: number } {
  return { column: COLUMNS.indexOf(square.charAt(0)), row: Number(square.charAt(1)) - 1 };
}

/** Splits `items` into those that `held` has, copy for copy, and the rest. */
export function splitByHeld<Item>(items: readonly Item[], held: readonly Item[]) {
  const left = [...held];
  const split = { kept: [] as Item[], gone: [] as Item[] };
  for (const item of items) {
    const index = left.indexOf(item);
    if (index >= 0) left.splice(index, 1);
    split[index >= 0 ? "kept" : "gone"].push(item);
  }
  return split;
}
