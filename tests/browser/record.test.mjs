// What a Hap Hunt player can learn of the past: history, missed rounds, score sheets and the replay.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  HOST,
  openHall,
  openTab,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  until,
  valueOf,
} from "./harness.mjs";
import { readSheet, watchReads } from "./score-sheet.mjs";

const NOTATION = /\b[TSC][RBG][BGW]\b|\b(card|bonus|restriction)-\d\b/;

test("a Hap Hunt's past", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const match = await stack.create({ seats: ["Ann", "Bob"], seed: "a", houseRules: { rounds: 6 } });
  const pick = (name, picks) => match.send(name, "LobbyService/PickPowers", { round: 1, picks });
  await match.skipTo("draft");
  // Westward pays 0.5 for going west and costs 2 for going east, and Nest egg pays 3 at the end.
  await pick("Ann", ["restriction-4", "bonus-1"]);
  await pick("Bob", ["card-5", "bonus-2"]);
  await match.reach("placement");
  await match.send("Ann", "HuntService/ChooseStart", { at: "D3" });
  await match.skipTo("round", 1);

  /** Closes a round in which Ann goes one way by her shortest move, or gives no order. */
  const play = async (direction) => {
    const { round, you } = await match.view("Ann");
    const { moves } = you.legalMoves.find((move) => move.direction === direction) ?? {};
    if (direction)
      await match.send("Ann", "HuntService/SubmitOrder", { round, order: { direction, moves } });
    await match.close();
  };
  const ann = await visit("about:blank", { viewport: PHONE, reducedMotion: "no-preference" });
  const reads = await watchReads(ann);
  const come = async (heading) => {
    await ann.goto(seatLink(match, "Ann"));
    await reaches(ann, heading);
  };
  const missed = region(ann, "What you missed");
  await come("Round 1");

  await step("a loss that stops at 0 shows as what was paid, and never as a gain", async () => {
    await play("W");
    await reaches(ann, "Round 2");
    await play("E");
    await reaches(ann, "Round 3");
    const update = ann.getByRole("tabpanel");
    await sees(update, "stops at 0");
    assert.deepEqual(await update.locator(".gain, .loss").allTextContents(), ["−0.5"]);
    assert.deepEqual(await ann.locator(".gains :is(.gain, .loss)").allTextContents(), ["−0.5"]);
    await ann.emulateMedia({ reducedMotion: "reduce" });
  });

  await step("rounds that were watched bring no notice and no costly read", async () => {
    await ann.reload();
    await reaches(ann, "Round 3");
    assert.equal(await missed.count(), 0);
    assert.deepEqual(reads.listed, []);
  });

  await step("a player who comes back is told what she missed, above the fold", async () => {
    await ann.goto("about:blank");
    await play("W");
    await play();
    await play();
    await come("Round 6");
    await sees(missed, "Rounds 4 and 5 closed without your move");
    await sees(missed, "That cost you 0.5 points.");
    await sees(missed, "3 rounds have closed since you last looked.");
    const { y, height } = await missed.boundingBox();
    assert.ok(y >= 0 && y + height < PHONE.height / 2, `the notice ends at ${y + height}`);
    await checkScreen(ann, "missed");
    await click(missed, "What happened");
    const dialog = ann.getByRole("dialog");
    await dialog.getByText("ordered no move").nth(1).waitFor();
    await checkScreen(ann, "missed-rounds");
    await click(dialog, "Close");
  });

  await step("another device names the missed rounds too, until that is dismissed", async () => {
    const other = await visit(seatLink(match, "Ann"));
    await sees(region(other, "What you missed"), "Rounds 4 and 5 closed without your move");
    await click(region(other, "What you missed"), "Got it");
    await other.reload();
    await reaches(other, "Round 6");
    assert.equal(await region(other, "What you missed").count(), 0);
    await other.close();
  });

  await step("the history has every round, with cards drawn and a running score", async () => {
    await ann.getByRole("radio", { name: "Every round" }).check();
    const history = ann.getByRole("group", { name: "Every round so far" });
    const rows = history.locator("summary");
    await sees(history, "Draft, round 1");
    assert.deepEqual(
      (await rows.allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim()),
      [
        "Round 5 Not played Score 0",
        "Round 4 Not played −0.5 Score 0",
        "Round 3 +0.5 Score 0.5",
        "Round 2 −0.5 Score 0",
        "Round 1 +0.5 Score 0.5",
        "The start",
        "Draft, round 1",
      ],
    );
    for (const row of await rows.all()) await row.click();
    await sees(history, "Ann gets Westward");
    assert.ok((await history.getByRole("img", { name: / on / }).count()) > 0);
    assert.doesNotMatch(await history.innerText(), NOTATION);
    assert.doesNotMatch(await history.innerText(), /Bob ordered no move/);
    assert.deepEqual(reads.listed, [0]);
    await checkScreen(ann, "history");
  });

  await step("the report shows any played phase, and follows the match", async () => {
    await openTab(ann, "Table");
    await click(ann, "Round report");
    const reportSays = (words) =>
      until(`a report on ${words}`, async () => words.test(await valueOf(ann, "Ready to post")));
    await reportSays(/round 5/i);
    await ann.getByLabel("Report on").selectOption("Draft, round 1");
    await reportSays(/draft round 1/i);
    await ann.getByLabel("Report on").selectOption("The latest");
    await reportSays(/round 5/i);
    await match.send(HOST, "HostService/ReplacePlayer", { player: "Bob", name: "Dee" });
    await match.close();
    await reportSays(/round 6/i);
    await click(ann.getByRole("dialog"), "Close");
  });

  await step("each score sheet adds up to the standings, with the end's points", async () => {
    const { standings } = await match.view();
    for (const { name, score = 0 } of standings) {
      const { entries, total } = await readSheet(ann, name);
      assert.equal(
        entries.reduce((sum, { points }) => sum + points, 0),
        score,
      );
      assert.equal(total, score);
      for (const { points, reasons } of entries)
        assert.equal(
          reasons.reduce((sum, one) => sum + one, 0),
          points,
        );
    }
    await readSheet(ann, "Dee");
    await sees(region(ann, "Score sheet"), "Bob ordered no move");
    const { entries } = await readSheet(ann, "Ann");
    assert.equal(entries.at(-1).title, "The end of the match");
    await sees(region(ann, "Score sheet"), "Ann gains 3 from Nest egg");
    await sees(ann, "A Token of Life goes to");
    await sees(ann, "A Token of Death goes to");
    await checkScreen(ann, "score-sheet");
  });

  await step("the replay begins with the draft, and keeps a renamed player's pawn", async () => {
    await click(ann, "Replay");
    const hands = region(ann, "Every hand");
    await ann.getByRole("heading", { name: "Draft, round 1" }).waitFor();
    await sees(hands, "Picked Nest egg and Westward");
    await hands.getByRole("listitem").filter({ hasText: "Bob" }).locator(".pawn.seat-1").waitFor();
    await checkScreen(ann, "replay-draft");
  });

  await step("a round that fails to load shows nothing of another", async () => {
    reads.isHistoryRefused = true;
    await click(ann, "Next round");
    await ann.getByRole("heading", { name: "The start" }).waitFor();
    await sees(ann, "It broke.");
    assert.equal(await region(ann, "Every hand").count(), 0);
    reads.isHistoryRefused = false;
    await ann.reload();
    await sees(region(ann, "Every hand"), "Chose to start on D3");
  });

  await step("an aborted match has its replay and its record", async () => {
    // Some draws leave Bob no legal move, and the replay then says that instead.
    const aborted = await stack.create({ seats: ["Ann", "Bob"], seed: "a" });
    await aborted.skipTo("round", 2);
    await aborted.send(HOST, "HostService/AbortMatch", { reason: "rain" });
    await ann.goto(seatLink(aborted, "Ann"));
    await sees(region(ann, "No result"), "rain");
    const [file] = await Promise.all([ann.waitForEvent("download"), click(ann, "Save the record")]);
    assert.equal(file.suggestedFilename(), `${aborted.id}.json`);
    await button(ann, "Replay").click();
    await ann.getByRole("slider").press("End");
    await ann.getByRole("heading", { name: "Round 1" }).waitFor();
    await sees(region(ann, "What happened"), "Bob ordered no move");
  });
});
