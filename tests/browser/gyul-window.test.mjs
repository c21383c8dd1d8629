// Gyul! Hap! on everybody's own clock, and the chat's lock.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  hap,
  hapsOf,
  HOST,
  hostLink,
  LONG,
  Match,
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
import { BOARD, spokenHaps, tapAnswer, typeAnswer } from "./gyul-table.mjs";
import { englishOn, ko, KOREAN } from "./korean.mjs";

const HAP_COUNT = hapsOf(BOARD).length;

const namesOn = (board) =>
  board.locator(".gyul-board > *").evaluateAll((all) => all.map((one) => one.ariaLabel));
const clockOf = (page) => page.getByRole("timer").textContent();

async function solve(page) {
  await typeAnswer(page, `${(await spokenHaps(page)).join(" ")} gyul`);
}

test("Gyul! Hap! on everybody's own clock", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const create = (gyulRules, more) =>
    stack.create({
      game: "gyul-hap",
      seats: ["Ann", "Bob"],
      seed: "window",
      gyulRules: { rounds: 1, ...gyulRules },
      phaseLengths: { round: 600 },
      gyulBoards: Array(2).fill({ symbols: BOARD }),
      ...more,
    });
  const match = await create({ windowSeconds: 86_400 });
  const ann = await visit(seatLink(match, "Ann"), { viewport: PHONE, timezoneId: "Asia/Seoul" });
  const bob = await visit(seatLink(match, "Bob"), KOREAN);
  const host = await visit(hostLink(match));
  const progress = (text) =>
    until(text, async () => (await host.locator(".side .progress").textContent()) === text);
  let annsBoard;

  await step("a player learns when the window closes, and what starting means", async () => {
    const { closes } = (await match.view("Ann")).window;
    const there = await ann.evaluate(
      (at) => new Date(at).toLocaleString("en-US", { timeStyle: "short", timeZone: "Asia/Seoul" }),
      closes,
    );
    const start = region(ann, "Test round");
    await sees(start, `${there}, in your time zone (Asia/Seoul)`);
    await sees(start, "You have 10 minutes from the moment that you start");
    assert.match(await clockOf(ann), /^2[34]h/);
    assert.equal(await ann.locator(".gyul-board").count(), 0);
    await progress("Not startedAnn and Bob");
    await checkScreen(ann, "window-start");
  });

  await step("her round runs on her own clock, through a reload", async () => {
    await click(ann, "Start the round");
    const [first] = await spokenHaps(ann);
    await tapAnswer(ann, first);
    await sees(ann, "Hap, +1");
    await ann.reload();
    await sees(region(ann, "My sheet"), "1 point for practice");
    assert.match(await clockOf(ann), /^(10:00|\d:\d\d) left$/);
    await until("the title", async () => /Your turn: Test round/.test(await ann.title()));
    await progress("Not startedBobUnder wayAnn");
    await solve(ann);
    await sees(ann, "GYUL! Test round is done.");
    await sees(region(ann, "My sheet: Test round"), "All found");
    assert.match(await clockOf(ann), /^2[34]h/);
  });

  await step("a pause voids the round that runs, and its player is told", async () => {
    await click(bob, ko("Start the round"));
    await bob.locator(".gyul-board button").first().waitFor();
    await click(host, "Pause");
    await sees(host.getByRole("dialog"), "voids every round that is running");
    await sees(host.getByRole("dialog"), "perhaps in a round: Ann and Bob.");
    await click(host.getByRole("dialog"), "Pause");
    await sees(bob.getByRole("alert"), "무효가 되어");
    await sees(ann, "The host has paused the match.");
    assert.equal(await button(ann, "Start the round").isDisabled(), true);
    const english = (await englishOn(bob)).filter((text) => !/Ann|Bob/.test(text));
    assert.deepEqual(english, []);
    await checkScreen(bob, "window-void");
    await click(host, "Resume");
    await click(bob, ko("Play the round again"));
    await bob.locator(".gyul-board button").first().waitFor();
    const text = `${hapsOf((await match.view("Bob")).symbols).join(" ")} 결`;
    await bob.getByLabel(ko("Type your answers")).fill(text);
    await bob.keyboard.press("Enter");
    await button(bob, ko("Start the round")).waitFor();
  });

  await step("a player who is done waits, and learns nothing of the others", async () => {
    await click(ann, "Start the round");
    await reaches(ann, "Round 1 of 1");
    annsBoard = await namesOn(ann);
    const [first] = await spokenHaps(ann);
    await click(host, "Enter for a player");
    await host.getByLabel("Player", { exact: true }).selectOption("Ann");
    await host.getByLabel("The round that they are playing").selectOption("Round 1");
    await host.getByLabel("Their answers").fill(first);
    await click(host, "Enter it for Ann");
    await sees(region(ann, "My sheet"), "1 point this round");
    await click(host.getByRole("dialog"), "Close");
    await solve(ann);
    await sees(region(ann, "You have played all your rounds"), "The bonuses are given then");
    await sees(region(ann, "My sheet: Round 1"), `${HAP_COUNT + 3} points, before any bonus`);
    assert.equal(await ann.getByRole("table").count(), 0);
    await progress("Under wayBobFinishedAnn");
    await checkScreen(ann, "window-done");
    await checkScreen(host, "window-host");
  });

  await step("a player is warned when less than a round is left", async () => {
    const deadline = new Date(Date.now() + 400_000).toISOString();
    await match.send(HOST, "HostService/SetDeadline", { deadline });
    await sees(bob, "남은 개별 진행 기간이 10분보다 짧습니다");
  });

  await step("the close shows the bonuses, and each board as its player saw it", async () => {
    await click(host, "Close phase");
    await sees(host.getByRole("dialog"), "one that was not started scores nothing");
    await click(host.getByRole("dialog"), "Close phase");
    await sees(ann, "You win!");
    assert.deepEqual(await namesOn(region(ann, "Round 1 had")), annsBoard);
    const bonuses = region(host, "Bonuses for the fastest GYUL");
    await sees(bonuses, "Round 1");
    assert.equal(await bonuses.locator("dd").last().textContent(), "Ann");
    await checkScreen(host, "window-finished");
    await click(host, "Reports and pictures");
    assert.match(await valueOf(host, "Ready to post"), /Fastest correct GYUL: Ann/);
    const [picture] = await Promise.all([
      host.waitForEvent("download"),
      click(host, "Save as SVG"),
    ]);
    assert.equal(picture.suggestedFilename(), "board-round-1.svg");
    await click(host.getByRole("dialog"), "Close");
    const [record] = await Promise.all([
      host.waitForEvent("download"),
      click(host, "Save the record"),
    ]);
    const replay = await hap(["replay", await record.path()], { env: { HAP_URL: stack.url } });
    assert.equal(replay.code, 0, replay.stderr);
    await click(host, "Replay");
    const sheets = region(host, "Everybody's sheets");
    await sees(sheets, "It replaced a void round");
    await click(host, "Next round");
    await sees(sheets, "Never started this round.");
    assert.deepEqual(await namesOn(sheets), annsBoard);
    const history = await match.read(HOST, "MatchService/GetHistory", { phase: "round", round: 1 });
    const { afterMs } = history.sheets[0].verdicts.at(-1);
    const last = await sheets.getByRole("listitem").last().textContent();
    const [, minutes, seconds] = /All found, and fastest (\d+):(\d\d\.\d{3})/.exec(last);
    assert.equal(Math.round((minutes * 60 + Number(seconds)) * 1000), afterMs);
    await checkScreen(host, "window-replay");
  });

  await t.test("a tie gets a window of its own", { skip: !LONG }, async () => {
    const rules = { windowSeconds: 3600, skipTest: true };
    const tied = await create(rules, { seats: ["Ann", "Bob", "Cy"] });
    for (const name of ["Ann", "Bob"])
      await tied.send(name, "GyulService/StartRound", { round: 1 });
    await tied.close();
    await host.goto(seatLink(tied, "Cy"));
    await sees(host, "Ann and Bob are tied, and play again.");
    await sees(region(host, "The window is open"), "The window closes on");
    await sees(host.getByRole("row", { name: "Cy" }), "did not play");
    assert.equal(await button(host, "Start the round").count(), 0);
    await checkScreen(host, "window-onlooker");
    await ann.goto(seatLink(tied, "Ann"));
    await click(region(ann, "Tiebreaker 1"), "Start the round");
    await solve(ann);
    await sees(region(ann, "My sheet: Tiebreaker 1"), "All found");
  });

  await t.test("the form makes a window, in which its host can play", async () => {
    await host.goto("/#/new");
    await host.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
    await host.getByRole("radio", { name: "Each on their own clock" }).check();
    await host.getByLabel("Lock the chat").check();
    const length = host.getByLabel("Length of the window");
    await length.fill("9000 days");
    await click(host, "Create the match");
    await length.locator("..").getByRole("alert").waitFor();
    await checkScreen(host, "create-window");
    await length.fill("36 h");
    await click(host, "Create the match");
    await host.getByLabel("Bots' level").selectOption("Easy");
    const invited = await visit(await valueOf(host, "Invitation"));
    await sees(invited.locator(".match-facts"), "Each on their own clock");
    await invited.close();
    await click(host, "Fill with bots and start");
    await reaches(host, "Each on their own clock");
    const matchId = host.url().split("/").at(-1);
    const made = await new Match(stack, { matchId, hostToken: stack.apiKey, seats: [] }).view();
    assert.equal(made.settings.gyulRules.windowSeconds, 129_600);
    assert.deepEqual(
      made.seats.map(({ bot }) => bot),
      [undefined, "random", "random", "random"],
    );
    await openTab(host, "Table");
    await sees(host, "inside a window of 1 day 12 hours. While the window is open, players can");
    await openTab(host, "Host");
    await sees(host.locator(".side .progress"), "Not started");
    await click(host, "Skip to round 1");
    await click(host.getByRole("dialog"), "Skip to round 1");
    await reaches(host, "Round 1 of 3");
  });

  await t.test("a locked chat keeps its draft, and leaves the way to the host open", async () => {
    const race = await create({ lockChat: true }, { phaseLengths: { countdown: 600 } });
    const ann = await visit(seatLink(race, "Ann"));
    await ann.getByLabel("Message", { exact: true }).fill("good");
    await race.skipTo("round", 0);
    await sees(ann, "Chat is locked until this phase closes");
    // These keys would call GYUL if they reached the board.
    await ann.keyboard.type(" game\n");
    assert.equal(await button(ann, "Send").isDisabled(), true);
    await checkScreen(ann, "chat-locked");
    await click(ann, "Write to the host");
    await ann.getByLabel("Message", { exact: true }).fill("my screen froze");
    await click(ann, "Send privately");
    await sees(ann, "Counted: “my screen froze”");
    assert.equal((await race.view("Ann")).sheet.verdicts, undefined);
    await race.close();
    await click(ann, "Everybody");
    await click(ann, "Send");
    await sees(ann.getByRole("log"), "good game");
  });

  await t.test("the hall seats medium bots, unless another level is chosen", async () => {
    for (const level of ["medium", "expert"]) {
      await ann.goto("/#/");
      const tile = ann.getByRole("region", { name: "Gyul! Hap!", exact: true });
      if (level === "expert") await tile.getByLabel("Bots' level").selectOption("Expert");
      await click(tile, "Play against bots");
      await openTab(ann, "Table");
      await sees(ann, `${level} bot`);
      assert.equal(await ann.getByText(`${level} bot`).count(), 3);
    }
  });
});
