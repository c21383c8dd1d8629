// Hap Hunt before its first round: the pregame, the draft and the start squares.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  doubleTap,
  linkOf,
  isInSight,
  openHall,
  PHONE,
} from "./harness.mjs";
import { reaches, seatLink, sees, tap, until } from "./harness.mjs";
import { power, selection } from "./hunt-controls.mjs";

test("before the first round of a Hap Hunt by correspondence", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const seats = ["Ann", "Bob", { name: "Cy", tome: true }];
  const match = await stack.create({ seed: "draft", pace: "correspondence", seats });
  const page = await visit("about:blank", { viewport: PHONE });
  const link = await linkOf(page);
  await page.goto(seatLink(match, "Ann"));

  await step("another player's tome is explained", async () => {
    await sees(page, "The holder of a Challenge Tome wins clashes");
    await match.skipTo("draft");
  });

  await step("powers go by their titles, and picks outlive a reload", async () => {
    await tap(power(page, "bonus-1"));
    await tap(power(page, "card-4"));
    assert.doesNotMatch(await page.locator(".stage").textContent(), /[a-z]-[1-5]/);
    await page.reload();
    await page.locator("[data-power=bonus-1][aria-pressed=true]").waitFor();
  });

  await step("a double tap sends the picks once, and ready is asked for in sight", async () => {
    await doubleTap(button(page, "Confirm"), 300);
    await sees(page, "The table waits for you to say that you are ready.");
    await power(page, "interaction-1").scrollIntoViewIfNeeded();
    assert.ok(await isInSight(button(page, "I'm ready")));
    await checkScreen(page, "hunt-draft-sent");
    assert.deepEqual(link.log, ["PickPowers", "answered"]);
    await click(page, "I'm ready");
    await sees(page, "Waiting for the others to pick.");
  });

  await step("a missed pick is explained, in the draft and after it", async () => {
    // Cy's tome wins both of Ann's picks, and so she has to pick in two more rounds.
    await match.send("Cy", "LobbyService/PickPowers", { round: 1, picks: ["bonus-1", "card-4"] });
    await match.send("Bob", "LobbyService/PickPowers", { round: 1, picks: ["bonus-2", "card-5"] });
    await match.skipTo("draft", 3);
    await reaches(page, "Draft, round 3");
    await sees(page.locator(".stage"), "Ann missed a pick");
    await match.close();
    await reaches(page, "Placement");
    await sees(page.locator(".stage"), "Ann missed a pick");
  });

  await step("a tap only selects a start, and a drawn start is explained", async () => {
    await tap(page.locator(".square.lit").first());
    await until("the selection", () => isInSight(selection(page)));
    await match.close();
    await reaches(page, "Round 1 of");
    await sees(page.locator(".stage"), "so the start is drawn");
    assert.ok(!link.log.includes("ChooseStart"));
  });
});
