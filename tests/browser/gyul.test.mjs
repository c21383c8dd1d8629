// Gyul! Hap!, played by tap, by keys and by typing.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  hapsOf,
  openHall,
  openTab,
  PHONE,
  pickName,
  reaches,
  region,
  sees,
  tabTo,
  valueOf,
} from "./harness.mjs";
import { spokenHaps, symbol, tapAnswer, typeAnswer } from "./gyul-table.mjs";

const BOARD =
  "star-red-black moon-red-black sun-red-black star-blue-grey moon-green-white sun-blue-white star-green-white moon-blue-grey sun-green-grey";

test("two people and a bot go from the hall to the standings", async (t) => {
  const { visit, step } = await openHall(t);
  const ann = await visit();
  let bob;
  const haps = hapsOf(BOARD.split(" "));
  const open = async (name) => {
    for (const page of [ann, bob]) {
      await reaches(page, `${name} is next`);
      await click(page, "I'm ready");
    }
  };
  const closeRound = async () => {
    await openTab(ann, "Host");
    await click(ann, "Close phase");
    await click(ann.getByRole("dialog"), "Close phase");
  };

  await step("one creates the match, and the other joins by its link", async () => {
    await pickName(ann, "Ann");
    await ann.getByRole("link", { name: "Create a match" }).click();
    await ann.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
    await click(ann, "Remove seat 4");
    await ann.getByLabel("Seat 3", { exact: true }).selectOption("random");
    await ann.getByText("More settings").click();
    await ann.getByLabel("Every phase").fill("900");
    await ann.getByLabel("Countdown").fill("600");
    await ann.getByLabel("Number of rounds").fill("2");
    await ann.getByLabel("Boards").fill("star-red-black moon");
    await click(ann, "Create the match");
    assert.match(await ann.getByRole("alert").textContent(), /nine|9/);
    await ann.getByLabel("Boards").fill(Array(3).fill(BOARD).join("\n"));
    await click(ann, "Create the match");
    const invitation = await valueOf(ann, "Invitation");
    await checkScreen(ann, "waiting-room");
    bob = await visit(invitation, { viewport: PHONE });
    await pickName(bob, "Bob");
    await checkScreen(bob, "join");
    await click(bob, "Join the match");
    await reaches(ann, "Test round is next");
    await checkScreen(ann, "gyul-countdown");
    await open("Test round");
  });

  await step("each answer is judged, and one that cannot be read says why", async () => {
    assert.deepEqual(await spokenHaps(ann), haps);
    await tapAnswer(ann, haps[0]);
    await sees(ann, "1 2 3: Hap, +1");
    await tapAnswer(ann, "124");
    await sees(ann, "1 2 4: Not a hap, −1");
    await tapAnswer(ann, "GYUL");
    await sees(ann, "GYUL: Too early, −2");
    await typeAnswer(ann, "1 1 2");
    await ann
      .locator("form", { has: ann.getByLabel("Type your answers") })
      .getByRole("alert")
      .waitFor();
    await ann.reload();
    await sees(region(ann, "My sheet"), "−2 points");
    await tapAnswer(ann, "47");
    await checkScreen(ann, "gyul-round");
    assert.equal(await region(bob, "My sheet").getByRole("listitem").count(), 0);
  });

  await step("afterwards each sees the haps that they missed", async () => {
    await closeRound();
    await reaches(ann, "Round 1 is next");
    await reaches(bob, "Round 1 is next");
    assert.equal(await ann.getByText("Missed").count(), haps.length - 1);
    assert.equal(await bob.getByText("Missed").count(), haps.length);
    await checkScreen(ann, "gyul-break");
  });

  await step("the first correct GYUL in each round wins the match", async () => {
    for (const name of ["Round 1", "Round 2"]) {
      await open(name);
      const found = await spokenHaps(bob);
      await typeAnswer(bob, `${found.join(" ")} gyul`);
      await sees(region(bob, "My sheet"), "All found");
      for (const hap of await spokenHaps(ann)) await tapAnswer(ann, hap);
      await tapAnswer(ann, "GYUL");
      await sees(region(ann, "My sheet"), "All found");
      await closeRound();
    }
    await sees(bob, "You win!");
    await sees(ann, "Bob wins");
    assert.match(await ann.getByRole("row", { name: "Bob" }).textContent(), /Head of Household/);
    await checkScreen(bob, "gyul-finished");
  });

  await step("the replay shows everybody's sheet, and a rematch seats both", async () => {
    await click(bob, "Replay");
    await sees(region(bob, "Everybody's sheets"), "Too early");
    await checkScreen(bob, "gyul-replay");
    await click(bob, "Back to the result");
    await click(bob, "Rematch");
    await click(ann, "Join the rematch");
    for (const page of [ann, bob]) await reaches(page, "Test round is next");
  });
});

test("a new player solves a board by keyboard alone, on the server's clock", async (t) => {
  const { visit } = await openHall(t);
  const page = await visit("about:blank");
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await page.goto("/");
  await tabTo(page, button(region(page, /^Gyul! Hap!$/), "Play against bots"));
  await reaches(page, "Test round");
  // On a slow machine the countdown may run out first.
  await Promise.any([tabTo(page, button(page, "I'm ready")), symbol(page, 1).waitFor()]);
  const haps = await spokenHaps(page);
  assert.match(await page.getByRole("timer").textContent(), /^[1-3]:\d\d left$/);
  await page.keyboard.type("19");
  await page.keyboard.press("Escape");
  await page.keyboard.type(`${haps.join("")}g`);
  await sees(region(page, "My sheet"), "All found");
  assert.equal(await region(page, "My sheet").getByRole("listitem").count(), haps.length + 1);
});
