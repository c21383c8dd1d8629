// Hap Hunt, played by clicks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  hap,
  openHall,
  openTab,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  tabTo,
  until,
} from "./harness.mjs";
import { insist, playMove, power, square, startOn } from "./hunt-controls.mjs";

const heading = (page) => page.getByRole("heading", { level: 1 }).textContent();

async function draft(page, ...ids) {
  for (const id of ids) await power(page, id).click();
  await click(page, "Confirm");
}

/** Does whatever the round asks of one player, by the first control on offer. */
async function playRound(page, round) {
  await reaches(page, `Round ${round} of`);
  const moves = page.locator(".square.lit");
  if ((await moves.count()) > 0) {
    const lapsing = (await region(page, /this round only/).count()) > 0;
    const withCard = moves.filter({ has: page.locator(".card") });
    const target = ((await withCard.count()) > 0 ? withCard : moves).first();
    await playMove(page, target);
    if (!lapsing) return;
    await region(page, "My order").waitFor();
  }
  await click(page, "I'm ready");
}

async function savedFile(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, name).last().click(),
  ]);
  return download.path();
}

test("two people and two bots play a whole match", async (t) => {
  const { stack, visit, step } = await openHall(t);
  // Ann's tome keeps the bots from contesting her picks, and Bob's makes the clash between them.
  const match = await stack.create({
    seed: "browser",
    title: "Friday table",
    seats: [
      { name: "Ann", tome: true },
      { name: "Bob", tome: true },
      { name: "Cy", bot: "greedy" },
      { name: "Dee", bot: "random" },
    ],
  });
  const ann = await visit(seatLink(match, "Ann"));
  const bob = await visit(seatLink(match, "Bob"), { viewport: PHONE, hasTouch: true });
  const playTogether = (round) => Promise.all([playRound(ann, round), playRound(bob, round)]);
  let round = 1;

  await step("the pregame waits for both", async () => {
    await reaches(ann, "Pregame");
    await checkScreen(ann, "hunt-pregame");
    await click(ann, "I'm ready");
    await sees(ann, "Waiting for Bob to say ready.");
    await click(bob, "I'm ready");
  });

  await step("a power that both pick goes to neither", async () => {
    await reaches(ann, "Draft, round 1");
    assert.equal(await ann.locator("[data-power]").count(), 25);
    assert.match(await power(ann, "restriction-2").textContent(), /Careful:/);
    await power(ann, "card-2").click();
    await checkScreen(ann, "hunt-draft");
    await draft(ann, "bonus-1");
    await draft(bob, "bonus-1", "movement-5");
    await reaches(ann, "Draft, round 2");
    await sees(ann, "Somebody else also picked");
    assert.ok(await power(ann, "bonus-1").isDisabled());
    await checkScreen(ann, "hunt-draft-clash");
    const free = (page, kind) =>
      page.locator(`[data-power^=${kind}]:enabled`).first().getAttribute("data-power");
    await draft(ann, await free(ann, "interaction"));
    await reaches(bob, "Draft, round 2");
    await draft(bob, "bonus-3");
  });

  await step("start squares are picked, and a secret card named", async () => {
    await reaches(bob, "Placement");
    await square(bob, "C4").tap();
    await click(bob, "Start here");
    await sees(bob, "Now name a card");
    await checkScreen(bob, "hunt-placement");
    await click(region(bob, "Name your secret card"), "red square on black");
    await sees(bob, "You start on C4. Say when you are ready.");
    await click(bob, "I'm ready");
    await startOn(ann, "D3");
    await reaches(ann, "Round 1 of 20");
    assert.equal((await match.view("Bob")).you.chosenCard, "SRB");
    assert.match(await square(ann, "C4").textContent(), /Bob is here/);
  });

  await step(
    "the lit squares are the server's legal moves, and a reload keeps the order",
    async () => {
      const { legalMoves } = (await match.view("Ann")).you;
      const lit = await ann
        .locator(".square.lit")
        .evaluateAll((all) => all.map((one) => one.dataset.square));
      assert.deepEqual(lit.sort(), legalMoves.map(({ to }) => to).sort());
      await playMove(ann, square(ann, lit[0]));
      await region(ann, "My order").waitFor();
      await ann.reload();
      await ann.locator(`[data-square="${lit[0]}"][aria-pressed=true]`).waitFor();
      await checkScreen(ann, "hunt-order");
      await click(ann, "Withdraw the move");
      await region(ann, "My order").waitFor({ state: "detached" });
      do await playTogether(round++);
      while (!(await match.view("Ann")).you.cards && round < 10);
      await reaches(ann, `Round ${round} of`);
    },
  );

  await step("cards are shown, and saved as a picture", async () => {
    await click(ann, "Show cards");
    await ann.locator("dialog .picker button").first().click();
    await ann.getByLabel("Who sees them").selectOption("To everybody");
    await checkScreen(ann, "hunt-show");
    await click(ann, "Show");
    await openTab(bob, "Chat");
    for (const name of ["Save picture", "Save the board"]) {
      assert.equal(readFileSync(await savedFile(bob, name)).toString("latin1", 1, 4), "PNG");
      await openTab(bob, "History");
    }
  });

  await step("an active power changes a card", async () => {
    const powers = region(ann, "My powers");
    await powers.locator("summary").first().click();
    await powers
      .getByRole("group", { name: "The card to change" })
      .getByRole("button")
      .first()
      .click();
    await powers.getByRole("group", { name: "What it becomes" }).getByRole("button").last().click();
    await sees(powers, "in my order");
    await checkScreen(ann, "hunt-power");
    await playTogether(round++);
    await sees(powers, "used 1×");
  });

  await step("a trade moves items both ways", async () => {
    const [annBefore, bobBefore] = [(await match.view("Ann")).you, (await match.view("Bob")).you];
    await click(ann, "Trade or give");
    await ann.getByLabel("With").selectOption("Bob");
    await ann.locator(".give").getByRole("button", { name: "cardinal card" }).click();
    await ann.getByText("What to ask for").click();
    const wanted = ["NE", "SW", "NW", "SE", "NS", "EW"].indexOf(bobBefore.cardinals[0]);
    await ann.locator(".take").getByRole("button", { name: "cardinal card" }).nth(wanted).click();
    await checkScreen(ann, "hunt-trade");
    await insist(ann, "Offer the trade");
    await region(ann, "My offer to Bob").waitFor();
    await region(bob, "Offer from Ann").waitFor();
    await checkScreen(bob, "hunt-offer");
    await insist(region(bob, "Offer from Ann"), "Accept", bob);
    await region(ann, "My offer to Bob").waitFor({ state: "detached" });
    await region(bob, "Offer from Ann").waitFor({ state: "detached" });
    assert.deepEqual((await match.view("Ann")).you.cardinals, bobBefore.cardinals);
    assert.deepEqual((await match.view("Bob")).you.cardinals, annBefore.cardinals);
    await playTogether(round++);
  });

  await step(
    "a lost connection is shown, and play goes on after the gateway restarts",
    async () => {
      await reaches(ann, `Round ${round} of`);
      // The notice may be gone within milliseconds, so it is recorded as it appears.
      await ann.evaluate(() => {
        const record = () => (window.noticed ||= /Connection lost/.test(document.body.textContent));
        new MutationObserver(record).observe(document.body, {
          childList: true,
          characterData: true,
          subtree: true,
        });
      });
      await stack.kill("gateway");
      await until("the notice", () => ann.evaluate(() => window.noticed));
      await playTogether(round++);
      await reaches(ann, `Round ${round} of`);
      assert.equal(await ann.getByText("Connection lost").count(), 0);
    },
  );

  await step("the match ends with the server's standings", async () => {
    while (round <= 11) await playTogether(round++);
    await reaches(ann, "Round 12 of");
    await checkScreen(ann, "hunt-round");
    while (round <= 20) await playTogether(round++);
    await Promise.all([reaches(ann, "Finished"), reaches(bob, "Finished")]);
    const { standings } = await match.view();
    const rows = bob.getByRole("table", { name: "Standings" }).locator("tbody tr");
    assert.deepEqual(
      await rows.locator("bdi").allTextContents(),
      standings.map(({ name }) => name),
    );
    assert.deepEqual(
      await rows.locator(".number").allTextContents(),
      standings.map(({ score = 0 }) => String(score)),
    );
    assert.match(await rows.first().textContent(), /Token of Life/);
    await checkScreen(ann, "hunt-finished");
    const replay = await hap(["replay", await savedFile(ann, "Save the record")]);
    assert.equal(replay.code, 0, replay.stderr);
  });

  await step("the replay reveals every hand, and a reload keeps its place", async () => {
    await click(ann, "Replay");
    await sees(ann, "Draft, round 1");
    await ann.getByRole("slider").waitFor();
    await region(ann, "Every hand").waitFor();
    await ann.getByRole("slider").press("End");
    await click(ann, "Previous round");
    await ann.reload();
    await ann.getByRole("heading", { name: "Round 19" }).waitFor();
    await region(ann, "What happened").waitFor();
    assert.equal(await region(ann, "Every hand").getByRole("listitem").count(), 4);
    await checkScreen(ann, "hunt-replay");
  });
});

test("a new player gets from the hall to round 2 by keyboard alone", async (t) => {
  const { visit } = await openHall(t);
  const page = await visit();
  await tabTo(page, button(region(page, "Hap Hunt"), "Play against bots"));
  await reaches(page, "Draft, round 1");
  // The bots may go on drafting after the player has both powers.
  const nextTurn = () =>
    until("a pick to make, or the end of the draft", () =>
      page.evaluate(() => {
        const at = document.querySelector("h1").textContent;
        return (!at.startsWith("Draft") || document.querySelector("[data-power]:enabled")) && at;
      }),
    );
  for (let at; (at = await nextTurn()).startsWith("Draft");) {
    // These powers leave every move plain, and a contested one is followed by the next.
    const plain = [
      "bonus-1",
      "bonus-2",
      "bonus-4",
      "interaction-3",
      "interaction-4",
      "interaction-5",
      "card-4",
      "card-5",
      "restriction-1",
      "restriction-5",
    ];
    const owed = at.endsWith("1") ? ["bonus", "interaction"] : [""];
    for (const kind of owed) {
      const ids = plain.filter((id) => id.startsWith(kind));
      await tabTo(
        page,
        page.locator(ids.map((id) => `[data-power=${id}]:enabled`).join()),
        "Space",
      );
    }
    await tabTo(page, button(page, "Confirm"));
    await until("the next phase", async () => (await heading(page)) !== at);
  }
  await tabTo(page, square(page, "A1"), "ArrowDown");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tabTo(page, button(page, "Start here"));
  await reaches(page, "Round 1 of 20");
  assert.match(await square(page, "B2").textContent(), /is here/);
  // A card costs nothing to land on, and so the move needs no confirming.
  await tabTo(page, page.locator(".square.lit:has(.card)"));
  await tabTo(page, button(page, "Play this move"));
  await reaches(page, "Round 2 of 20");
});
