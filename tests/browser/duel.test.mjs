// The duel, played by tap and by keys. Its turns are long, so that only a test ends one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOARD, gyulButton, symbol, tapAnswer } from "./gyul-table.mjs";
import {
  button,
  checkScreen,
  click,
  hapsOf,
  HOST,
  hostLink,
  isInSight,
  linkOf,
  LONG,
  openHall,
  openTab,
  PHONE,
  pickName,
  reaches,
  region,
  seatLink,
  sees,
  sleep,
  tap,
  until,
  valueOf,
} from "./harness.mjs";
import { checkKorean, ko, KOREAN } from "./korean.mjs";

/** They are in Hangul, so that the Korean page can be checked for English. */
const SEATS = ["하나", "두리"];
const HAPS = hapsOf(BOARD);
const NOT_A_HAP = "123";
const spaced = (hap) => [...hap].join(" ");

const banner = (page) => page.locator(".duel-turn").getByRole("status");
const news = (page) => page.locator(".duel-news[role=status]");
const picksOf = (page) =>
  page
    .locator(".duel-board [aria-pressed=true]")
    .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel[0]).join(""));
const scoresOf = (page) => page.getByRole("list", { name: "Scores" }).locator("b").allInnerTexts();

/** A duel, with its players' names in the order of their first turns. */
async function createDuel(stack, rounds, seats = SEATS) {
  const match = await stack.create({
    game: "gyul-duel",
    seed: "duel",
    seats,
    gyulRules: { rounds },
    gyulBoards: Array(rounds + 1).fill({ symbols: BOARD }),
  });
  const { turn } = await match.skipTo("round", 1);
  return { match, names: [turn, seats.find((name) => name !== turn)] };
}

async function callFor(match, ...texts) {
  for (const text of texts) {
    const { turn, round } = await match.view();
    await match.send(turn, "GyulService/SubmitAnswer", { round, text });
  }
}

/** The host lengthens the 5 s after a hap, so that a slow machine can look at them. */
async function holdAfterHap(match) {
  await until("a hap", async () => (await match.view()).duel.afterHap);
  await match.send(HOST, "HostService/ExtendPhase", { seconds: 600 });
}

test("two browsers play a duel to the end", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const { match, names } = await createDuel(stack, 2);
  const [first, second] = names;
  const one = await visit(seatLink(match, first), { viewport: { ...PHONE, height: 640 } });
  const two = await visit("about:blank");
  const link = await linkOf(two);
  await two.goto(seatLink(match, second));
  const watcher = await visit(`/#/watch/${match.id}/${match.created.spectatorToken}`, KOREAN);
  const stored = async () =>
    (await match.view()).duel.calls.map(({ player, verdict }) => `${player} ${verdict.result}`);
  const bySeat = (...scores) => (first === SEATS[0] ? scores : scores.reverse());

  await step("a small phone shows the turn, the clock and every control at once", async () => {
    await reaches(one, "Board 1 of 2");
    await sees(banner(one), "Your turn");
    await sees(banner(two), `${first}'s turn`);
    const parts = [one.getByRole("timer"), symbol(one, 9), button(one, "Pass")];
    parts.push(one.getByText("Board ends after 6 more turns"));
    for (const part of parts) assert.ok(await isInSight(part), String(part));
    assert.equal(await watcher.locator(".duel-table button").count(), 0);
  });

  await step("two symbols can be picked in the rival's turn, and nothing is sent", async () => {
    await two.keyboard.type(`${HAPS[1]}gp`);
    await sees(banner(two), "Pick the third in your turn.");
    assert.equal(await picksOf(two), HAPS[1].slice(0, 2));
    assert.deepEqual(link.log, []);
  });

  await step("a hap takes three taps, shows at once, and offers GYUL", async () => {
    const marked = two.locator(".duel-marks.gain span").nth(2).waitFor();
    await Promise.all([tapAnswer(one, HAPS[0]), holdAfterHap(match), marked]);
    await sees(news(two), `${first} · ${spaced(HAPS[0])}: Hap, +1`);
    await sees(banner(one), "Hap! Now GYUL?");
    await sees(two.locator(".duel-haps"), spaced(HAPS[0]));
    await checkScreen(one, "duel-after-hap");
  });

  await step("a wrong GYUL costs a point, and one key ends the hap that was begun", async () => {
    await tap(gyulButton(one));
    await sees(news(two).locator(".loss"), "GYUL: Too early, −1");
    await sees(news(two).locator("span.gain"), "Hap, +1");
    assert.equal(await two.locator(".duel-news.loss").count(), 0);
    await sees(banner(two), "Your turn");
    await checkScreen(two, "duel-my-turn");
    await Promise.all([two.keyboard.press(HAPS[1][2]), holdAfterHap(match)]);
    await sees(banner(two), "Hap! Now GYUL?");
    await two.keyboard.press("p");
    await sees(banner(one), "Your turn");
    assert.deepEqual(await scoresOf(one), bySeat("0", "1"));
  });

  await step("a turn runs out", async () => {
    const deadline = new Date(Date.now() + 2000).toISOString();
    const warning = one.locator(".duel-turn.mine.urgent");
    assert.equal(await warning.count(), 0);
    await Promise.all([
      warning.waitFor(),
      match.send(HOST, "HostService/SetDeadline", { deadline }),
    ]);
    await sees(news(one), `${first} · Out of time`);
    await sees(one, "Board ends after 5 more turns");
    // The news of the host's changes to a deadline goes with its turn.
    await region(one, "Alerts").getByRole("paragraph").first().waitFor({ state: "detached" });
    await sees(banner(two), "Your turn");
  });

  await step("a call that a dropped link delays never lands in a later turn", async () => {
    link.cut();
    await sees(banner(two), "No connection");
    await tapAnswer(two, HAPS[2]);
    await sees(two, `Still sending: ${spaced(HAPS[2])}`);
    await checkScreen(two, "duel-offline");
    await callFor(match, "pass", NOT_A_HAP);
    const before = await stored();
    link.heal();
    await sees(two.getByRole("alert"), `Not counted: ${spaced(HAPS[2])}. The turn was over before`);
    await sees(banner(two), "Your turn");
    assert.deepEqual(await stored(), before);
    assert.deepEqual(before.slice(-3), [`${first} timeout`, `${second} pass`, `${first} not-hap`]);
  });

  await step("a pause stops the clock, and the turn starts afresh", async () => {
    await match.send(HOST, "HostService/PauseMatch");
    await sees(banner(two), `${second}'s turn will start afresh on this board.`);
    assert.equal(await two.getByRole("timer").count(), 0);
    await sees(banner(watcher), ko("The host has paused"));
    await checkKorean(watcher, "duel-paused");
    await match.send(HOST, "HostService/ResumeMatch");
    await sees(banner(two), "Your turn");
  });

  await step("a board that nobody solves shows its haps beside the next", async () => {
    await click(two, "Pass");
    await sees(one, "Board ends after 2 more turns");
    await symbol(one, 5).click();
    await callFor(match, "pass", "pass");
    await reaches(one, "Board 2 of 2");
    await sees(news(one), `Board 1 ended. Nobody called ${spaced(HAPS[2])}`);
    assert.equal(await region(one, "Result of Board 1").getByText("Not called").count(), 3);
    assert.equal(await picksOf(one), "");
    assert.ok(await isInSight(symbol(one, 9)));
    await checkScreen(one, "duel-next-board");
  });

  await step("a right GYUL ties the scores, and a tiebreak board decides", async () => {
    await callFor(match, ...HAPS.flatMap((hap) => [hap, "pass"]));
    await sees(one.locator(".duel-haps"), spaced(HAPS[4]));
    await sees(banner(one), "Your turn");
    await tap(gyulButton(one));
    await reaches(two, "Tiebreak board 1");
    await sees(news(two), `Board 2 ended with ${first}'s GYUL, +3.`);
    assert.deepEqual(await scoresOf(two), bySeat("4", "4"));
    await sees(banner(one), "Your turn");
    await tapAnswer(one, NOT_A_HAP);
    await sees(news(two), "1 2 3: Not a hap, −1");
    await callFor(match, ...Array(5).fill("pass"));
    await sees(two, "You win!");
    await sees(one, `${second} wins`);
    await sees(one, "The points were tied, so the duel went to a tiebreak.");
  });

  await step("the end has the score sheet, the replay and the record", async () => {
    await sees(region(one, "Score sheet"), "Total 3");
    await checkScreen(one, "duel-ending");
    const [download] = await Promise.all([
      two.waitForEvent("download"),
      click(two, "Save the record"),
    ]);
    assert.equal(download.suggestedFilename(), `${match.id}.json`);
    await click(watcher, ko("Replay"));
    await sees(watcher, ko("Out of time"));
    await checkKorean(watcher, "duel-replay");
  });
});

test("a duel under quick fingers, on a phone", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const seats = ["Keen Magpie", "Nimble Badger"];
  const { match, names } = await createDuel(stack, 2, seats);
  const [rival, me] = names;
  const phone = { viewport: PHONE, hasTouch: true, isMobile: true };
  const page = await visit("about:blank", phone);
  const link = await linkOf(page);
  await page.goto(seatLink(match, me));
  /** Unlike Playwright's own tap, this does not wait for the control to be ready. */
  const touch = (target) => target.tap({ force: true });
  const results = async () => (await match.view()).duel.calls?.map(({ verdict }) => verdict.result);

  await step(
    "the names are whole, no keys are offered, and an alert spares the heading",
    async () => {
      const scores = page.getByRole("list", { name: "Scores" });
      await sees(scores, `${me} you`);
      const isCut = (all) => all.map((one) => one.scrollWidth > one.clientWidth);
      assert.deepEqual(await scores.locator("bdi").evaluateAll(isCut), [false, false]);
      assert.equal(await page.getByText("Keys:").isVisible(), false);
      await match.send(rival, "TableService/SendPrivateChat", { players: [me], text: "Good luck" });
      await sees(region(page, "Alerts"), "A private message");
      const alerts = await region(page, "Alerts").boundingBox();
      const heading = await page.getByRole("heading", { level: 1 }).boundingBox();
      assert.ok(alerts.y + alerts.height <= heading.y, JSON.stringify({ alerts, heading }));
    },
  );

  await step("Pass counts as soon as it is lit", async () => {
    await button(page, "Pass").evaluate((pass) => {
      new MutationObserver((_, observer) => {
        observer.disconnect();
        pass.click();
      }).observe(pass, { attributeFilter: ["class"] });
    });
    await callFor(match, "pass");
    await sees(news(page), `${me} · Passed`);
  });

  await step(
    "GYUL counts straight after the last hap, and not again on the next board",
    async () => {
      await callFor(match, ...HAPS.slice(0, -1).flatMap((hap) => [hap, "pass"]), "pass");
      await sees(page.locator(".duel-haps"), spaced(HAPS[3]));
      await sees(banner(page), "Your turn");
      link.commands.hold();
      for (const number of HAPS[4]) await touch(symbol(page, number));
      await touch(gyulButton(page));
      // The page itself repeats the call, so that a slow machine cannot make the repeat a late one.
      const repeated = page.evaluate(async () => {
        const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        while (!document.querySelector(".duel-ended")) await pause(10);
        await pause(700);
        const gyul = document.querySelector(".duel-buttons button");
        gyul.click();
        dispatchEvent(new KeyboardEvent("keydown", { key: "g" }));
        return [document.querySelector(".duel-ended").textContent, gyul.className];
      });
      link.commands.release();
      assert.deepEqual(await repeated, [`✓ GYUL! +3 ${me} ended Board 1.`, "large idle"]);
      await page.locator(".duel-ended").waitFor({ state: "detached" });
      await sees(banner(page), "Your turn");
      await tap(button(page, "Pass"));
      await sees(news(page), `${me} · Passed`);
      assert.deepEqual(await results(), ["pass"]);
    },
  );

  await step("a browser that goes offline says so without waiting for the next ping", async () => {
    const other = await visit(seatLink(match, rival), phone);
    await sees(banner(other), "Your turn");
    await other.context().setOffline(true);
    // The usual ping cannot find a dead link in less than 10 s.
    await banner(other).getByText("No connection").waitFor({ timeout: 9000 });
    await other.context().setOffline(false);
    await sees(banner(other), "Your turn");
    await other.close();
  });

  await step("the offer of a rematch reaches a player who is in the replay", async () => {
    await match.send(HOST, "HostService/ClosePhase", { phase: "round", round: 2 });
    await click(page, "Replay");
    await stack.retry("DirectoryService/Rematch", match.token(rival), { matchId: match.id });
    await sees(region(page, "Alerts"), `${rival} wants a rematch.`);
    assert.ok(await isInSight(button(page, "Join")));
    await checkScreen(page, "duel-rematch-offer");
    await click(page, "Join");
    await sees(page.locator(".status"), "Gyul! Hap! duel · Rematch");
  });
});

test("the ways into a duel, and its host", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const ann = await visit();
  await pickName(ann, "Ann");
  let bob;

  await step("the form has two seats, and the first board waits for both players", async () => {
    await ann.getByRole("link", { name: "Create a match" }).click();
    await ann.getByRole("radio", { name: "Gyul! Hap! duel" }).check();
    assert.equal(await ann.locator(".seat-draft").count(), 2);
    assert.equal(await button(ann, "Add a seat").count(), 0);
    await ann.getByLabel("Seat 2", { exact: true }).selectOption("link");
    await ann.getByLabel("Seat 2: name").fill("Bob");
    await ann.getByText("More settings").click();
    await ann.getByLabel("Each turn").fill("10 min");
    await ann.getByLabel("Number of boards").fill("21");
    await click(ann, "Create the match");
    await sees(ann.getByRole("alert"), "20");
    await checkScreen(ann, "duel-form");
    await ann.getByLabel("Number of boards").fill("1");
    await click(ann, "Create the match");
    await reaches(ann, "The first board is next");
    bob = await visit(await valueOf(ann, "Seat link for Bob"));
    await tap(bob.locator("main button.primary"));
    for (const page of [ann, bob]) await click(page, "I'm ready");
    await reaches(bob, "Board 1 of 1");
    await openTab(bob, "Table");
    await sees(bob, "A turn lasts 10:00.");
  });

  await step("a player resigns, and the rematch is a duel", async () => {
    await click(bob, "Resign");
    await click(bob.getByRole("dialog"), "Resign");
    await openTab(ann, "Table");
    await click(ann, "Claim the win");
    await click(ann.getByRole("dialog"), "Claim the win");
    await sees(ann, "You win!");
    await click(ann, "Rematch");
    await sees(ann.locator(".status"), "Gyul! Hap! duel · Rematch");
  });

  await step("the hall's tile seats a bot, or a quick match", async () => {
    await ann.goto("/#/");
    await checkScreen(ann, "duel-hall");
    await click(region(ann, "Gyul! Hap! duel"), "Play against bots");
    await reaches(ann, "Board 1 of 10");
    await sees(ann.getByRole("list", { name: "Scores" }), "Ada medium bot");
    for (const page of [ann, bob]) {
      await page.goto("/#/");
      await click(region(page, "Gyul! Hap! duel"), "Quick match");
    }
    await reaches(bob, "Board 1 of 10");
    await sees(bob.getByRole("list", { name: "Scores" }), "Ann");
    await bob.getByRole("link", { name: "Leaders" }).click();
    assert.ok(await bob.getByRole("radio", { name: "Gyul! Hap! duel" }).isChecked());
    await bob.goto("/#/learn");
    await sees(region(bob, "Gyul! Hap! duel"), "Six turns in a row");
    await Promise.all([ann.close(), bob.close()]);
  });

  await step("the host enters a call, and a question outlasts a turn", async () => {
    const { match, names } = await createDuel(stack, 2);
    const host = await visit(hostLink(match));
    const dialog = host.getByRole("dialog");
    await click(host, "Enter for a player");
    await dialog.getByLabel("Player").selectOption(names[0]);
    await dialog.getByLabel("Their call").fill(NOT_A_HAP);
    await click(dialog, `Enter it for ${names[0]}`);
    await sees(dialog, `It is ${names[1]}'s turn.`);
    await click(dialog, "Close");
    await click(host, "Close phase");
    await callFor(match, "pass");
    await sees(news(host), `${names[1]} · Passed`);
    await click(dialog, "Close phase");
    await reaches(host, "Board 2 of 2");
    await click(host, "Reports and pictures");
    await dialog.getByRole("img").waitFor();
  });
});

test("after an outage the turn starts afresh", { skip: !LONG && "set HAP_LONG=1" }, async (t) => {
  const { stack, visit } = await openHall(t);
  const { match, names } = await createDuel(stack, 1);
  const page = await visit(seatLink(match, names[0]));
  await sees(banner(page), "Your turn");
  await stack.stop();
  await sees(banner(page), "No connection");
  await sleep(12_000);
  await stack.start();
  await sees(banner(page), "Your turn The server was away. The turn starts afresh.");
  await click(page, "Pass");
  await sees(banner(page), `${names[1]}'s turn You can pick two in advance.`);
});
