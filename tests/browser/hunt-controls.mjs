// What a player does on Hap Hunt's screens.
import { button, click, region, tap } from "./harness.mjs";

export const square = (page, at) => page.locator(`[data-square="${at}"]`);
export const power = (page, id) => page.locator(`[data-power="${id}"]`);
export const selection = (page) => region(page, "Selected, not sent yet");
export const question = (page) => page.getByRole("dialog", { name: "Are you sure?" });

/** Presses a button, and goes ahead if the page asks whether the player is sure. */
export async function insist(scope, name, page = scope) {
  await click(scope, name);
  // The click is over by now, and it opens the question without asking the server.
  if (await question(page).isVisible()) await click(question(page), name);
}

/** Selects a lit square and plays its move, whatever that costs. */
export async function playMove(page, target = page.locator(".square.lit").first()) {
  await tap(target);
  await insist(page, "Play this move");
  await button(page, "Play this move").waitFor({ state: "detached" });
}

export async function startOn(page, at) {
  await tap(square(page, at));
  await click(page, "Start here");
}
