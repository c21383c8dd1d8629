// What a Gyul! Hap! player can learn of the past, and of how a tie was settled.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  checkScreen,
  click,
  hapsOf,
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

const symbols =
  "star-red-black moon-red-black sun-red-black star-blue-grey moon-green-white sun-blue-white star-green-white moon-blue-grey sun-green-grey".split(
    " ",
  );
const [HAP, OTHER_HAP] = hapsOf(symbols);

test("a Gyul! Hap! match's past", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const create = (gyulRules) =>
    stack.create({
      game: "gyul-hap",
      seats: ["Ann", "Bob"],
      gyulRules,
      phaseLengths: { countdown: 600 },
      gyulBoards: Array(4).fill({ symbols }),
    });
  const match = await create({ rounds: 2 });
  const play = async (round, answers) => {
    await match.skipTo("round", round);
    for (const [name, text] of Object.entries(answers))
      await match.send(name, "GyulService/SubmitAnswer", { round, text });
    await match.close();
  };
  const ann = await visit("about:blank", { viewport: PHONE });
  const reads = await watchReads(ann);
  const history = ann.getByRole("group", { name: "Every round so far" });

  await step("the history is read only when it is opened, and then only what is new", async () => {
    await play(0, { Ann: HAP });
    await ann.goto(seatLink(match, "Ann"));
    await reaches(ann, "Round 1 is next");
    assert.deepEqual(reads.listed, []);
    await openTab(ann, "History");
    await sees(history, "Test round");
    await play(1, { Ann: `${HAP} ${OTHER_HAP} 124`, Bob: HAP });
    await history.locator("summary", { hasText: "Round 1" }).click();
    await sees(history, "Not a hap");
    await sees(history, "Score 1");
    assert.equal(reads.listed.filter((after) => after === 0).length, 1);
    await checkScreen(ann, "gyul-history");
  });

  await step("a round without an answer is named", async () => {
    await play(2, {});
    await sees(region(ann, "What you missed"), "Round 2 closed without an answer from you");
    await checkScreen(ann, "gyul-missed");
  });

  await step("the report can show the test round", async () => {
    await openTab(ann, "Table");
    await click(ann, "Round report");
    await ann.getByLabel("Report on").selectOption("Test round");
    await until("the test's report", async () =>
      /the test, unscored/.test(await valueOf(ann, "Ready to post")),
    );
    await click(ann.getByRole("dialog"), "Close");
  });

  await step("a tiebreaker is said to decide, and neither it nor the test counts", async () => {
    await play(3, { Ann: HAP });
    await sees(region(ann, "You win!"), "Ann won the tiebreaker");
    await sees(region(ann, "You win!"), "Head of Household is the title");
    assert.deepEqual(await readSheet(ann, "Ann"), {
      entries: [
        { title: "Test round", points: 0, reasons: [1] },
        { title: "Round 1", points: 1, reasons: [1, 1, -1] },
        { title: "Round 2", points: 0, reasons: [] },
        { title: "Tiebreaker 1", points: 0, reasons: [1] },
      ],
      total: 1,
    });
    const sheet = region(ann, "Score sheet");
    assert.equal(await sheet.getByText("+1, not counted").count(), 2);
    await checkScreen(ann, "gyul-score-sheet");
    assert.equal((await readSheet(ann, "Bob")).total, 1);
    await sheet.locator("summary").nth(1).click();
    await sheet.locator(".rows .gain").waitFor();
    assert.deepEqual((await readSheet(ann, "Bob")).entries[1].reasons, [1]);
  });

  await step("the seed is said to decide a tie that lasts", async () => {
    const tied = await create({ rounds: 1, skipTest: true });
    await tied.skipTo("finished");
    await ann.goto(seatLink(tied, "Ann"));
    const { name } = (await tied.view()).standings.find((line) => line.headOfHousehold);
    await sees(ann, `a draw from the seed chose ${name}`);
  });
});
