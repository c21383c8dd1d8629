// A Hap Hunt move is shown before it is sent, and the screen tells the truth about the order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, checkScreen, click, doubleTap, isInSight, openHall, PHONE } from "./harness.mjs";
import { reaches, region, sees, tabTo, tap, until } from "./harness.mjs";
import { playMove, question, selection, square } from "./hunt-controls.mjs";
import { draftedMatch, matchInRound2, place, oneSeatAtATime } from "./powers-table.mjs";

const ON_PHONE = { viewport: PHONE, hasTouch: true };
const DEES_CARD = "green triangle on white";

const litCard = (page) => page.locator(".square.lit:has(.card)").first();

async function allStay(match, round, except) {
  for (const name of match.tokens.keys()) {
    if (name === except) continue;
    await match.send(name, "HuntService/SubmitOrder", { round, order: { stay: true } });
  }
}

test("moving in Hap Hunt", async (t) => {
  const { stack, visit } = await openHall(t);
  const sitAt = oneSeatAtATime(visit);
  const first = await draftedMatch(stack, { tome: "Eve" });
  await place(first);

  await t.test("a tap on a lit space shows its text on a phone, and sends nothing", async () => {
    const { page, link } = await sitAt(first, "Fay", ON_PHONE);
    const board = page.getByRole("group", { name: "Board" });
    const before = await board.boundingBox();
    await square(page, "D4").tap();
    await sees(selection(page), "You land on space 7. Your next order may take any power");
    assert.ok(await isInSight(selection(page)));
    assert.deepEqual(await board.boundingBox(), before);
    await click(page, "Cancel");
    await selection(page).waitFor({ state: "detached" });
    assert.deepEqual(link.log, []);
  });

  await t.test("a move that fails the tome is confirmed first, and says so", async () => {
    const { page, link, orderBecomes } = await sitAt(first, "Eve", ON_PHONE);
    await sees(region(page, "My hand"), "must land on space 9");
    await tap(square(page, "C3"));
    await click(page, "Play this move");
    await sees(question(page), "This move fails your tome's challenge.");
    await checkScreen(page, "hunt-cost");
    assert.deepEqual(link.log, []);
    await click(question(page), "Play this move");
    await orderBecomes("Eve", { moves: [1] });
  });

  await t.test("the keyboard selects, cancels and plays, and keeps its place", async () => {
    const { page, orderBecomes } = await sitAt(first, "Dee");
    const isFocused = (target) => target.and(page.locator(":focus")).waitFor();
    await tabTo(page, square(page, "E5"));
    await isFocused(button(page, "Play this move"));
    await page.keyboard.press("Escape");
    await isFocused(square(page, "E5"));
    await page.keyboard.press("Enter");
    await tabTo(page, button(page, "Play this move"));
    await orderBecomes("Dee", { moves: [1] });
    await isFocused(square(page, "E5"));
  });

  await t.test("a move can be played with the link down, and outlives a reload", async () => {
    const { page, link, orderBecomes } = await sitAt(first, "Bob");
    link.cut();
    await tap(square(page, "E2"));
    await click(page, "Play this move");
    await sees(question(page), "cannot say just now what this move will do");
    await click(question(page), "Play this move");
    await sees(page, "Your order is on its way.");
    await page.locator("[data-square=E2].chosen").waitFor();
    await page.reload();
    link.heal();
    await orderBecomes("Bob", { moves: [1] });
  });

  await t.test("a double tap plays one round, and a selection ends with its round", async () => {
    const match = await matchInRound2(stack);
    const { page, link } = await sitAt(match, "Dee");
    await allStay(match, 2, "Dee");
    await tap(litCard(page));
    await doubleTap(button(page, "Play this move"));
    await reaches(page, "Round 3");
    await click(page, "Stay put");
    await selection(page).waitFor();
    await match.close();
    await reaches(page, "Round 4");
    assert.equal(await selection(page).count(), 0);
    assert.deepEqual(link.log, ["SubmitOrder", "answered"]);
  });

  await t.test("an order with the Transformer", async (t) => {
    const match = await matchInRound2(stack, { picks: { Dee: ["card-2", "interaction-2"] } });
    const { page, pick, orderBecomes } = await sitAt(match, "Dee");
    const halfMade = "Transformer is only half chosen";

    await t.test("half a choice outlives a reload, and is pointed out in time", async () => {
      await page.getByLabel("Wait after I move").check();
      await pick("The card to change", DEES_CARD);
      await tap(litCard(page));
      await click(page, "Play this move");
      await sees(question(page), halfMade);
      await click(question(page), "Play this move");
      await sees(page, "Your order is in.");
      await page.reload();
      await click(page, "I'm ready");
      await sees(question(page), halfMade);
      await page.keyboard.press("Escape");
      await page.getByText("Use Transformer").click();
      await pick("What it becomes", "red circle on black");
      await orderBecomes("Dee", { transformFrom: "TGW", transformTo: "CRB" });
    });

    await t.test("withdrawing the move keeps the extras", async () => {
      await click(page, "Withdraw the move");
      await orderBecomes("Dee", { moves: undefined, transformTo: "CRB" });
    });

    await t.test("an order that a trade spoils shows no forecast", async () => {
      await playMove(page, litCard(page));
      await sees(page, "Waiting for");
      const order = region(page, "My order");
      await sees(order, "You end the round on");
      const give = { moves: (await match.view("Dee")).you.order.moves };
      const { offer } = await match.send("Dee", "HuntService/OfferTrade", {
        round: 2,
        to: "Ann",
        give,
      });
      await match.send("Ann", "HuntService/AcceptTrade", { round: 2, offerId: offer.id });
      await sees(order, "Your order is spoiled");
      assert.doesNotMatch(await order.textContent(), /You end the round on/);
      await sees(page, "Choose your move again.");
      await checkScreen(page, "hunt-spoiled");
    });
  });

  await t.test("a secret card is asked for only with the power that has one", async () => {
    const match = await matchInRound2(stack, { picks: { Ann: ["movement-3", "bonus-4"] } });
    const { page, pick, orderBecomes } = await sitAt(match, "Fay");
    const secret = page.getByRole("group", { name: "Its secret card" });
    assert.equal(await secret.count(), 0);
    await page.getByLabel("The power to take").selectOption("Lucky card");
    await pick("Its secret card", "red circle on black");
    await orderBecomes("Fay", { takePower: "bonus-3", chosenCard: "CRB" });
    await page.getByLabel("The power to take").selectOption("bonus-1");
    await orderBecomes("Fay", { takePower: "bonus-1", chosenCard: undefined });
    assert.equal(await secret.count(), 0);
    assert.doesNotMatch(await page.locator(".stage").textContent(), /[a-z]-[1-5]/);
  });

  await t.test("no card is marked as a hap in a round when none can be collected", async () => {
    const match = await matchInRound2(stack, { picks: { Ann: ["restriction-5", "bonus-1"] } });
    const gift = { round: 2, to: "Ann", give: { cards: ["TGW"] } };
    const { offer } = await match.send("Dee", "HuntService/OfferTrade", gift);
    await match.send("Ann", "HuntService/AcceptTrade", { round: 2, offerId: offer.id });
    const { page } = await sitAt(match, "Ann");
    const badges = [];
    for (let round = 2; round < 7; round++) {
      await allStay(match, round);
      await reaches(page, `Round ${round + 1} of`);
      badges.push(await page.locator(".board .completes").count());
    }
    assert.deepEqual(badges, [1, 1, 1, 0, 1]);
  });

  await t.test("six pawns on one square are all in sight", async () => {
    const match = await draftedMatch(stack);
    for (const name of match.tokens.keys())
      await match.send(name, "HuntService/ChooseStart", { at: "B2" });
    await match.skipTo("round");
    const { page } = await sitAt(match, "Ann", ON_PHONE);
    const pawns = await until("the pawns", () => page.locator(".board .pawn").all());
    const boxes = await Promise.all(pawns.map((pawn) => pawn.boundingBox()));
    const covers = (one, other) =>
      Math.abs(one.x - other.x) < one.width - 1 && Math.abs(one.y - other.y) < one.height - 1;
    assert.deepEqual(
      boxes.map((one) => boxes.filter((other) => covers(one, other)).length),
      [1, 1, 1, 1, 1, 1],
    );
    await checkScreen(page, "hunt-crowd");
  });
});
