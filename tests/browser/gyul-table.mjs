// Playing Gyul! Hap! in a page.
import { hapsOf, tap } from "./harness.mjs";

/** A board with five haps. */
export const BOARD = [
  "moon-green-black",
  "sun-red-grey",
  "sun-green-black",
  "moon-red-grey",
  "moon-green-white",
  "star-green-grey",
  "star-blue-black",
  "moon-red-black",
  "star-red-white",
];

export const symbol = (page, number) =>
  page.getByRole("button", { name: new RegExp(`^${number}: `) });
export const gyulButton = (page) => page.getByRole("button", { name: "GYUL!" });

/** The haps among symbols that are named as in `1: red star on black`. */
export function hapsOfNames(names) {
  return hapsOf(names.map((name) => name.replace(/^\d: (\w+) (\w+) on (\w+)$/, "$2-$1-$3")));
}

/** The board's haps, worked out from the names that a screen reader would speak. */
export async function spokenHaps(page) {
  await symbol(page, 9).waitFor();
  const names = await page
    .locator(".gyul-board button")
    .evaluateAll((all) => all.map((one) => one.ariaLabel));
  return hapsOfNames(names);
}

export async function tapAnswer(page, answer) {
  if (answer === "GYUL") return tap(gyulButton(page));
  for (const number of answer) await tap(symbol(page, number));
}

export async function typeAnswer(page, text) {
  await page.getByLabel("Type your answers").fill(text);
  await page.keyboard.press("Enter");
}

/** The answers that the server holds for a player in the present round. */
export async function answersOf(match, name) {
  return ((await match.view(name)).sheet.verdicts ?? []).map(({ answer }) => answer);
}
