// Offers and shown cards: nothing harmful is sent without a warning, and nothing twice.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, checkScreen, click, doubleTap, openHall, PHONE } from "./harness.mjs";
import { reaches, region, sees, tap, until } from "./harness.mjs";
import { playMove, question } from "./hunt-controls.mjs";
import { matchInRound2, oneSeatAtATime } from "./powers-table.mjs";

const DEES_CARD = "green triangle on white";
const NO_CARDINAL = "You hold no cardinal card";

const offer = (match, from, terms) =>
  match.send(from, "HuntService/OfferTrade", { round: 2, to: "Dee", ...terms });
const ownCardinal = (page) => page.locator(".give").getByRole("button", { name: "cardinal card" });

test("trading in Hap Hunt", async (t) => {
  const { stack, visit } = await openHall(t);
  const sitAt = oneSeatAtATime(visit);
  const sit = async (name = "Dee", options = {}) =>
    sitAt(await matchInRound2(stack, options), name, { viewport: PHONE });

  await t.test("giving away the only cardinal card is warned of, and confirmed", async () => {
    const { page, link } = await sit();
    await click(page, "Trade or give");
    await tap(ownCardinal(page));
    await sees(page.getByRole("dialog"), NO_CARDINAL);
    await checkScreen(page, "hunt-trade-warning");
    await click(page, "Offer the gift");
    await sees(question(page), NO_CARDINAL);
    assert.deepEqual(link.log, []);
    await click(question(page), "Offer the gift");
    await region(page, "My offer to Ann").waitFor();
  });

  await t.test("an offer that would be refused says why, and cannot be sent", async () => {
    const { page } = await sit("Dee", { picks: { Dee: ["restriction-1", "card-1"] } });
    await click(page, "Trade or give");
    await click(page.locator(".give"), DEES_CARD);
    await sees(page.getByRole("dialog"), "forbids you to give gifts");
    assert.ok(await button(page, "Offer the gift").isDisabled());
  });

  await t.test("a half-built offer outlives a reload, and drops what a deadline took", async () => {
    const { match, page } = await sit();
    await click(page, "Trade or give");
    await click(page.locator(".give"), DEES_CARD);
    await tap(ownCardinal(page));
    await page.reload();
    await sees(page.getByRole("dialog"), NO_CARDINAL);
    // The cardinal card flips, and so the side that was picked is gone.
    await match.close();
    await sees(page.getByRole("dialog"), "No longer there to trade");
    await click(page, "Offer the gift");
    await region(page, "My offer to Ann").waitFor();
    assert.deepEqual((await match.view("Dee")).offers[0].trade.give, { cards: ["TGW"] });
  });

  await t.test("an open offer keeps its maker from being ready", async () => {
    const { match, page, link } = await sit();
    await playMove(page);
    await sees(page, "Waiting for");
    await click(page, "Trade or give");
    await click(page.locator(".give"), DEES_CARD);
    await click(page, "Offer the gift");
    await region(page, "My offer to Ann").waitFor();
    assert.equal((await match.view("Dee")).ready, undefined);
    await sees(page, "Your offer is open, so a move does not make you ready.");
    await playMove(page, page.locator(".square.lit").last());
    await until("the four answers", () => link.log.length === 8);
    assert.equal((await match.view("Dee")).ready, undefined);
  });

  await t.test("a double tap accepts one offer, and a harmful one is confirmed", async () => {
    const { match, page, link } = await sit();
    await offer(match, "Ann", { give: { cards: ["TRB"] } });
    await offer(match, "Bob", { give: { cards: ["SRB"] } });
    const take = { cardinals: (await match.view("Dee")).you.cardinals };
    await offer(match, "Cy", { give: { cards: ["CRB"] }, take });
    await region(page, "Offer from Cy").waitFor();
    await doubleTap(button(region(page, "Offer from Ann"), "Accept"), 300);
    await region(page, "Offer from Ann").waitFor({ state: "detached" });
    await click(region(page, "Offer from Cy"), "Accept");
    await sees(question(page), NO_CARDINAL);
    assert.deepEqual(link.log, ["AcceptTrade", "answered"]);
    assert.deepEqual((await match.view("Dee")).you.arrivingCards, ["TRB"]);
  });

  await t.test("cards are shown to nobody until somebody is chosen", async () => {
    const { match, page } = await sit();
    await click(page, "Show cards");
    await page.getByLabel("Who sees them").selectOption("Only to Bob");
    await page.reload();
    await reaches(page, "Round 2");
    await click(page, "Show cards");
    await click(page.getByRole("dialog"), DEES_CARD);
    assert.equal(await button(page, "Show").getAttribute("disabled"), "");
    await page.getByLabel("Who sees them").selectOption("Only to Bob");
    const [bob, cy] = [await match.view("Bob"), await match.view("Cy")];
    await click(page, "Show");
    await until("Bob to be shown", async () => (await match.view("Bob")).seq > bob.seq);
    assert.equal((await match.view("Cy")).seq, cy.seq);
  });
});
