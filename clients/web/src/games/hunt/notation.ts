/** The API's notation for squares, directions and cardinal cards. */

const POINTS: Record<string, string> = { N: "north", E: "east", S: "south", W: "west" };
const COLUMNS = "ABCDEF";

export const BOARD_SIDE = COLUMNS.length;
export const CARDINALS = ["NE", "SW", "NW", "SE", "NS", "EW"];

export function directionName(direction: string): string {
  return Array.from(direction, (point) => POINTS[point]).join("-");
}

export function cardinalName(side: string): string {
  return Array.from(side, (point) => POINTS[point]).join(" or ");
}

export function squareAt(column: number, row: number): string {
  return `${COLUMNS.charAt(column)}${row + 1}`;
}

export function placeOf(square: string): { column: number; row: number } {
  return { column: COLUMNS.indexOf(square.charAt(0)), row: Number(square.charAt(1)) - 1 };
}
