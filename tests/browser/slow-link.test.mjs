// A player who is quicker than their link. The server must end up with what they last chose.
import assert from "node:assert/strict";
import { test } from "node:test";
import { click, openHall, openTab, region, sees, until } from "./harness.mjs";
import { playMove, startOn } from "./hunt-controls.mjs";
import { draftedMatch, matchInRound2, oneSeatAtATime } from "./powers-table.mjs";

const DEES_CARD = "green triangle on white";
const SQUARE = ["The card to make a square", DEES_CARD];

async function resign(page) {
  await openTab(page, "Table");
  await click(page, "Resign");
  await click(page.getByRole("dialog"), "Resign");
}

test("on a slow link", async (t) => {
  const { stack, visit } = await openHall(t);
  const sitAt = oneSeatAtATime(visit);
  const deeInRound2 = async () => sitAt(await matchInRound2(stack), "Dee");
  const moved = (match) =>
    until("Dee's move", async () => {
      const { order } = (await match.view("Dee")).you;
      return order?.moves && order;
    });

  await t.test("a pick is taken back before its view has come", async () => {
    const { link, pick, orderBecomes } = await deeInRound2();
    link.views.hold();
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: "TGW" });
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: undefined });
  });

  await t.test("a view from before a pick does not undo it", async () => {
    const { match, page, link, pick } = await deeInRound2();
    await openTab(page, "Chat");
    link.views.hold();
    await match.send("Ann", "TableService/SendChat", { text: "good luck" });
    await until("a view", () => link.views.held.length > 0);
    const oldViews = link.views.held.splice(0);
    await pick(...SQUARE);
    await until("the answer", () => link.log.includes("answered"));
    for (const deliver of oldViews) deliver();
    await sees(page, "good luck");
    assert.equal(await page.getByRole("button", { name: DEES_CARD, pressed: true }).count(), 1);
    await playMove(page);
    assert.deepEqual((await moved(match)).square, "TGW");
  });

  await t.test("a new move does not bring back an extra that was left out", async () => {
    const { match, page, link, pick, orderBecomes } = await deeInRound2();
    await pick(...SQUARE);
    await playMove(page);
    await sees(page, "Waiting for");
    link.views.hold();
    await page.getByRole("button", { name: /^Leave out/ }).click();
    await click(page, "Withdraw the move");
    await orderBecomes("Dee", { moves: undefined, square: undefined });
    await playMove(page);
    assert.equal((await moved(match)).square, undefined);
  });

  await t.test("a pick that another device changes is shown as it now stands", async () => {
    const { match, page, link, pick, orderBecomes } = await deeInRound2();
    link.views.hold();
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: "TGW" });
    await match.send("Dee", "HuntService/AmendOrder", {
      round: 2,
      set: { disable: "card-4" },
      clear: ["square"],
    });
    link.views.release();
    const power = page.getByLabel("The power to switch off");
    await until("the change", async () => (await power.inputValue()) === "card-4");
    await page.getByRole("button", { name: DEES_CARD, pressed: false }).waitFor();
    await playMove(page);
    const { square, disable } = await moved(match);
    assert.deepEqual({ square, disable }, { square: undefined, disable: "card-4" });
  });

  await t.test("neither a move nor being ready overtakes a pick", async () => {
    const { match, page, link } = await deeInRound2();
    await page.getByLabel("Wait after I move").check();
    link.commands.hold();
    await page.getByLabel("The power to switch off").selectOption("card-4");
    await page.getByLabel("The power to switch off").selectOption("card-5");
    await playMove(page);
    await click(page, "I'm ready");
    await page.locator("[aria-busy=true]", { hasText: "I'm ready" }).waitFor();
    link.commands.release();
    const expected = ["AmendOrder", "AmendOrder", "SubmitOrder", "SetReady"];
    await until("the answers", () => link.log.length === 2 * expected.length);
    assert.deepEqual(
      link.log,
      expected.flatMap((method) => [method, "answered"]),
    );
    const { ready, you } = await match.view("Dee");
    assert.deepEqual({ ready, disable: you.order.disable }, { ready: true, disable: "card-5" });
  });

  await t.test("a secret card is named before the view shows the start", async () => {
    const { match, page, link } = await sitAt(await draftedMatch(stack), "Ann");
    const secret = region(page, "Name your secret card");
    const startBecomes = (expected) =>
      until(`the start to be ${expected}`, async () => {
        const { start, chosenCard } = (await match.view("Ann")).you;
        return `${start} ${chosenCard}` === expected;
      });
    link.views.hold();
    await startOn(page, "B2");
    await click(secret, "red square on black");
    await startBecomes("B2 SRB");
    await page.locator("[data-square=B2][aria-pressed=true]").waitFor();
    await startOn(page, "E2");
    await click(secret, "red circle on black");
    await startBecomes("E2 CRB");
    // The server has no way to unname a card, so a second tap must not seem to.
    await click(secret, "red circle on black");
    assert.equal(await secret.getByRole("button", { pressed: true }).count(), 1);
  });

  await t.test("a late answer to resigning does not end a visit to another page", async () => {
    const { match, page, link } = await deeInRound2();
    link.commands.hold();
    await resign(page);
    await page.getByRole("link", { name: "Learn" }).click();
    const address = page.url();
    const hasSeat = () =>
      page.evaluate(
        (token) =>
          Object.entries(localStorage).some(
            ([key, value]) => !key.startsWith("hap.command.") && value.includes(token),
          ),
        match.token("Dee"),
      );
    assert.ok(await hasSeat());
    link.commands.release();
    await until("the seat to be forgotten", async () => !(await hasSeat()));
    assert.equal(page.url(), address);
  });

  await t.test("a player who waits for that answer is taken to the hall", async () => {
    const { page } = await deeInRound2();
    await resign(page);
    await region(page, "Open matches").waitFor();
    assert.equal(new URL(page.url()).hash, "#/");
  });
});
