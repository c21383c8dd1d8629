// Every extra that an order can hold, each set through its own control.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, checkScreen, click, openHall, reaches, region, sees, tap } from "./harness.mjs";
import { insist, playMove, question, selection } from "./hunt-controls.mjs";
import { controlsOf, draftedMatch, matchInRound2, place } from "./powers-table.mjs";

test("the controls of an order", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const match = await draftedMatch(stack);
  const playFirstRound = await place(match);
  const page = await visit("about:blank");
  const { pick, sitAs, orderBecomes } = controlsOf(page, match);

  await step("a square that several moves reach asks which", async () => {
    await sitAs("Cy");
    const { to } = (await match.view("Cy")).you.legalMoves.find(
      ({ moves }) => `${moves}` === "1,2",
    );
    await page.locator(`[data-square=${to}]`).click();
    await checkScreen(page, "hunt-fork");
    await tap(page.getByRole("button", { name: "1 + 2" }).first());
    await insist(page, "Play this move");
    await orderBecomes("Cy", { moves: [1, 2] });
    await playFirstRound();
    await reaches(page, "Round 2");
  });

  await step("space 6 holds the round open until its choice is made", async () => {
    await sitAs("Eve");
    await playMove(page);
    await region(page, "My order").waitFor();
    assert.equal((await match.view("Eve")).ready, undefined);
    const { moves } = (await match.view("Eve")).you.order;
    await pick("The player to strike", "Dee");
    await orderBecomes("Eve", { attack: "Dee", moves });
  });

  await step("space 7 takes a power, and a move keeps that", async () => {
    await sitAs("Fay");
    await page.getByLabel("The power to take").selectOption("bonus-1");
    await playMove(page);
    await region(page, "My order").waitFor();
    await orderBecomes("Fay", { takePower: "bonus-1" });
    await checkScreen(page, "hunt-space-7");
  });

  await step("card-1 and interaction-2", async () => {
    await sitAs("Dee");
    await pick("The card to make a square", "green triangle on white");
    await page.getByLabel("The power to switch off").selectOption("card-4");
    await orderBecomes("Dee", { square: "TGW", disable: "card-4" });
  });

  await step("card-3 and restriction-3, and taking one back", async () => {
    await sitAs("Bob");
    await pick("The cards to change at random", "red square on black");
    await tap(page.getByLabel("Keep the move cards"));
    await orderBecomes("Bob", { shuffle: ["SRB"], keepMoves: true });
    await page.getByRole("checkbox", { name: "Keep the move cards", checked: true }).waitFor();
    await pick("The cards to change at random", "red square on black");
    await orderBecomes("Bob", { shuffle: undefined, keepMoves: true });
  });

  await step("gifts come face down", async () => {
    await click(page, "Trade or give");
    await click(page.locator(".give"), "red square on black");
    await click(page, "Offer the gift");
    await region(page, "My offer to Ann").waitFor();
    await match.send("Cy", "HuntService/OfferTrade", {
      round: 2,
      to: "Ann",
      give: { cards: ["CRB"] },
    });
    await sitAs("Ann");
    for (const giver of ["Bob", "Cy"]) {
      const offer = region(page, `Offer from ${giver}`);
      await offer.getByRole("img", { name: "a card face down" }).waitFor();
      await click(offer, "Accept");
      await offer.waitFor({ state: "detached" });
    }
    await click(page, "Stay put");
    await click(page, "Play this move");
    await sees(question(page), "This move costs you points.");
    await click(question(page), "Play this move");
    await orderBecomes("Ann", { stay: true });
    await match.close();
  });

  await step("movement-3 and bonus-3, after a hap", async () => {
    await sees(page.getByRole("tabpanel"), "+1");
    await pick("The move card to receive", "move card 2");
    await pick("Or a Hap Card", "blue circle on grey");
    await orderBecomes("Ann", { takeMove: 2, bonusCard: "CBG" });
    await checkScreen(page, "hunt-awards");
    await pick("Take a move card", "move card 3");
    await orderBecomes("Ann", { takeMove: 2, bonusMove: 3, bonusCard: undefined });
  });

  await step("with a third power only the distance is chosen", async () => {
    await sitAs("Fay");
    const [{ moves }] = (await match.view("Fay")).you.legalMoves;
    await button(page, `Move ${moves}`).waitFor();
    assert.equal(await page.locator(".square.lit").count(), 0);
    await checkScreen(page, "hunt-overpowered");
    await click(page, `Move ${moves}`);
    await sees(selection(page), "You end the round on");
    assert.equal((await match.view("Fay")).you.order?.moves, undefined);
    await insist(page, "Play this move");
    await orderBecomes("Fay", { moves });
  });

  await step(
    "a hint goes when the hand is to change, and a sheet says what was switched off",
    async () => {
      const other = await matchInRound2(stack);
      const gift = { round: 2, to: "Bob", give: { cards: ["TRB"] } };
      const { offer } = await other.send("Ann", "HuntService/OfferTrade", gift);
      await other.send("Bob", "HuntService/AcceptTrade", { round: 2, offerId: offer.id });
      const controls = controlsOf(page, other);
      await controls.sitAs("Bob");
      await sees(page, "Any of these makes a hap");
      await controls.pick("The cards to change at random", "red square on black");
      await page.getByText("Any of these makes a hap").waitFor({ state: "detached" });

      await other.send("Dee", "HuntService/AmendOrder", {
        round: 2,
        set: { disable: "restriction-3" },
      });
      await other.skipTo("finished");
      await sees(region(page, "Score sheet"), /is off through round \d/);
    },
  );
});
