// The page in Korean: how the language is chosen, and a tour of every screen. The longest parts
// of the tour need HAP_LONG=1.
import assert from "node:assert/strict";
import { test } from "node:test";
import { play } from "../system/leaderboard-rig.mjs";
import { BOARD, symbol } from "./gyul-table.mjs";
import { button, click, hapsOf, HOST, jwt, JWT_SECRET, openHall, openTab } from "./harness.mjs";
import {
  hostLink,
  LONG,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  tap,
  until,
  valueOf,
} from "./harness.mjs";
import { power, square } from "./hunt-controls.mjs";
import { checkKorean, englishOn, ko, KOREAN } from "./korean.mjs";

const [ME, RIVAL, THIRD] = ["민준", "서연", "지우"];
const NOTICE = "This translation is machine-written, and no native speaker has checked it.";

const speaks = (page, language) => page.locator(`html[lang=${language}] h1`).waitFor();

test("the page in Korean", async (t) => {
  const { stack, visit } = await openHall(t, { env: { HAP_JWT_SECRET: JWT_SECRET } });
  const page = await visit("/", KOREAN);
  const dialog = page.getByRole("dialog").last();
  const press = (english, values) => click(page, ko(english, values));
  const field = (english, values) => page.getByLabel(ko(english, values), { exact: true });
  const arrives = (english, values) => reaches(page, ko(english, values));
  const look = (screen) => checkKorean(page, screen);
  /** Opens a button's dialog, checks it once `content` is there, and closes it. */
  const lookInto = async (english, screen, content = dialog) => {
    await press(english);
    await content.waitFor();
    await look(screen);
    await page.keyboard.press("Escape");
  };

  await t.test("the browser chooses it, and the switch overrules the browser", async () => {
    await speaks(page, "ko");
    await sees(page, ko(NOTICE));
    await click(page, "English");
    await speaks(page, "en");
    assert.ok((await englishOn(page)).includes("Three cards make a hap."));
    assert.equal(await page.getByText(NOTICE).count(), 0);
    await page.goto("/?lang=ko");
    await speaks(page, "en");
    await click(page, "한국어");
    await speaks(page, "ko");
    await page.goto("/");
    await arrives("Three cards make a hap.");
  });

  await t.test("an English browser gets it from the address, or from the switch", async () => {
    const other = await visit("/?lang=ko", { locale: "en-GB" });
    await speaks(other, "ko");
    await other.goto("/");
    await speaks(other, "en");
    await click(other, "한국어");
    await speaks(other, "ko");
    await other.goto("/#/learn");
    await other.reload();
    await reaches(other, ko("How to play"));
    await other.context().close();
  });

  await t.test("the hall's pages", async () => {
    await play(stack, RIVAL, THIRD);
    await play(stack, RIVAL, THIRD);
    await page.goto("/#/learn");
    await page.getByText(ko("The powers"), { exact: true }).click();
    await page.getByText(ko("The special spaces"), { exact: true }).click();
    await look("learn");
    await page.goto("/#/leaders");
    await field("Gyul! Hap!").check();
    await button(page, RIVAL).waitFor();
    await look("leaders");
    await click(page, RIVAL);
    await sees(dialog, /^\d{4}\. \d{1,2}\. \d{1,2}\.$/);
    await look("leader");
    await page.goto("/#/nowhere");
    await arrives("No such page");
    await look("no-page");
    await page.goto("/#/");
    await field("Your name").fill(ME);
    await Promise.all([page.waitForResponse(/SignInGuest/), page.keyboard.press("Enter")]);

    await page.goto("/#/new");
    await page.getByLabel(ko("Hap Hunt")).check();
    await page.getByText(ko("More settings"), { exact: true }).click();
    await field("Special spaces").fill("A1 F6 E2 B5 D1 F3 A4 C3 D4");
    for (const number of [2, 3]) {
      await field("Seat {number}", { number }).selectOption(ko("A named player"));
      await field("Seat {number}: name", { number }).fill(RIVAL);
    }
    await press("Create the match");
    await sees(page.locator(".seat-draft").nth(2), `3번 자리: "${RIVAL}" 이름은 다른 플레이어가`);
    await look("create-hunt");
    await lookInto("Clear the form", "create-clear");
    await field("Seat {number}: name", { number: 3 }).fill(THIRD);
    await field("Gyul! Hap!").check();
    await field("Boards").fill(BOARD.join(" "));
    await field("Number of rounds").fill("셋");
    await press("Create the match");
    await sees(page, ko("Give a whole number from {least} up, or leave this empty.", { least: 1 }));
    await look("create-gyul");
  });

  await t.test("links and the waiting room", async () => {
    const seats = [RIVAL, THIRD, {}, {}];
    const match = await stack.create({ seats, links: true, listed: true, title: "금요 모임" });
    await page.goto("/#/");
    await sees(region(page, ko("Open matches")), "금요 모임");
    await sees(region(page, ko("Open matches")), `${RIVAL} 및 ${THIRD}`);
    await look("hall");
    await page.goto(match.created.seats[0].link);
    await arrives("A seat is saved for {name}", { name: RIVAL });
    await look("seat-link");
    await page.goto(`/#/join/${match.id}`);
    await arrives("Join the table");
    await look("join-link");
    await press("Join the match");
    await arrives("Waiting for players");
    await page.goto(hostLink(match));
    await valueOf(page, ko("Invitation to the free seats"));
    await look("waiting");
    await page.goto(match.created.seats[0].link);
    await press("Take my seat");
    await look("second-seat");
    await click(page.getByRole("dialog"), ko("Take my seat"));
    await arrives("Waiting for players");

    const tab = await page.context().newPage();
    await tab.goto(`/#/match/${match.id}`);
    await reaches(tab, ko("Which seat?"));
    await checkKorean(tab, "which-seat");
    await tab.close();
    await page.goto(`/#/claim/${match.id}/${"0".repeat(32)}`);
    await arrives("This link does not work");
    await look("bad-link");
  });

  await t.test("a member whose sign-in has expired", async () => {
    const member = await visit(`/#/user/${jwt(RIVAL, RIVAL, { exp: 1 })}`, KOREAN);
    await reaches(member, ko("Sign in again"));
    await checkKorean(member, "sign-in");
    await member.context().close();
  });

  await t.test("the host's controls", { skip: !LONG }, async () => {
    const match = await stack.create({ seats: [ME, RIVAL, THIRD], pace: "correspondence" });
    await match.skipTo("round", 1);
    await page.goto(hostLink(match));
    await sees(page.getByRole("tabpanel"), `${ME}, ${RIVAL} 및 ${THIRD}`);
    await look("host");
    await lookInto("Close phase", "host-close");
    await lookInto("Replace a player", "host-replace");
    await lookInto("Reissue a link", "host-reissue");
    await lookInto("Set the deadline", "host-deadline");
    await lookInto("Reopen the last phase", "host-reopen");
    await lookInto("Reports and pictures", "host-posts", field("Ready to post"));
    // This server allows no Discord hosts.
    await lookInto("Discord", "host-discord", page.getByText("운영자에게 허용을 요청하세요"));
    await press("Abort the match");
    await look("host-abort");
    await press("End it for good");
    await arrives("Aborted");
    await look("aborted");
  });

  await t.test("a Hap Hunt", { skip: !LONG }, async () => {
    const seats = [ME, RIVAL, { name: THIRD, tome: true }];
    const match = await stack.create({ seats, seed: "korean", houseRules: { rounds: 3 } });
    const roundName = (round) => ko("Round {round} of {rounds}", { round, rounds: 3 });
    await page.goto(seatLink(match, ME));
    await arrives("Pregame");
    const notes = page.locator(".players small", { hasText: ko("tome") });
    await page.setViewportSize(PHONE);
    assert.ok(await notes.evaluate((note) => note.scrollWidth <= note.clientWidth));
    await look("hunt-pregame");

    await match.skipTo("draft");
    await tap(power(page, "card-2"));
    await tap(power(page, "bonus-3"));
    await look("hunt-draft");
    await press("Confirm");
    const picks = { [RIVAL]: ["card-5", "bonus-1"], [THIRD]: ["card-4", "bonus-2"] };
    for (const name of [RIVAL, THIRD])
      await match.send(name, "LobbyService/PickPowers", { round: 1, picks: picks[name] });
    await arrives("Placement");
    await tap(square(page, (await match.view(ME)).board[12].at));
    await look("hunt-placement");

    await match.skipTo("round", 1);
    await reaches(page, roundName(1));
    await tap(page.locator(".square.lit:has(.card)").first());
    await sees(region(page, ko("Selected, not sent yet")), "칸에서 라운드를 마칩니다");
    await look("hunt-move");
    await press("Play this move");
    await region(page, ko("My order")).waitFor();
    await match.close();
    await reaches(page, roundName(2));

    await press("Trade or give");
    await tap(dialog.locator(".give .cardinal"));
    await sees(dialog, "방위 카드가 없어");
    await dialog.getByText(ko("What to ask for")).click();
    await look("hunt-trade");
    await press("Offer the gift");
    await click(page.getByRole("dialog", { name: ko("Are you sure?") }), ko("Offer the gift"));
    const give = { moves: (await match.view(THIRD)).you.moves.slice(0, 1) };
    await match.send(THIRD, "HuntService/OfferTrade", { round: 2, to: ME, give });
    await match.send(RIVAL, "TableService/SendChat", { text: "같이 할까요?", to: ME });
    await match.send(HOST, "HostService/ExtendPhase", { phase: "round", round: 2, seconds: 60 });
    await sees(region(page, ko("Alerts")), "1분 연장");
    await region(page, ko("My powers")).locator("summary").click();
    await look("hunt-offers");
    await press("Read");
    await sees(page.getByRole("log"), "같이 할까요?");
    await click(region(page, ko("Offer from {name}", { name: THIRD })), ko("Accept"));
    await lookInto("Show cards", "hunt-show");
    await look("hunt-chat");

    await match.close();
    await region(page, ko("What you missed")).waitFor();
    await openTab(page, ko("History"));
    await field("Every round").check();
    await page.locator(".history summary").first().click();
    await look("hunt-history");
    await lookInto("What happened", "hunt-missed");
    await openTab(page, ko("Table"));
    await look("table");
    await lookInto("Round report", "report", field("Ready to post"));
    await lookInto("Other device", "other-device");
    await lookInto("Resign", "resign");

    await match.close();
    await sees(region(page, ko("Score sheet")), ko("Total"));
    await openTab(page, ko("Chat"));
    await click(page.getByRole("group", { name: ko("Conversations") }), ko("Everybody"));
    await look("hunt-end");
    await press("Replay");
    await region(page, ko("Every hand")).waitFor();
    await look("hunt-replay-draft");
    await page.getByRole("slider").press("End");
    await press("Previous round");
    await region(page, ko("Trades")).waitFor();
    await look("hunt-replay");
  });

  await t.test("a Gyul! Hap!", async () => {
    const match = await stack.create({
      game: "gyul-hap",
      seats: [ME, RIVAL],
      gyulRules: { rounds: 1 },
      phaseLengths: { countdown: 600 },
      gyulBoards: Array(3).fill({ symbols: BOARD }),
    });
    const haps = hapsOf(BOARD);
    const type = async (text) => {
      await field("Type your answers").fill(text);
      await page.keyboard.press("Enter");
    };
    await page.goto(seatLink(match, ME));
    await arrives("{round} is next", { round: ko("Test round") });
    await look("gyul-start");

    await match.close();
    for (const number of haps[0]) await tap(symbol(page, number));
    await type(`${haps[0]} 123 결`);
    await sees(region(page, ko("My sheet")), ko("Too early"));
    await type("안녕");
    const form = page.locator("form", { has: field("Type your answers") });
    await sees(form, '"안녕" 부분은 답이 아닙니다');
    await look("gyul-round");
    await match.close();
    await sees(page, ko("The test round does not count."));
    await look("gyul-break");
    await openTab(page, ko("Table"));
    await lookInto("How to play", "gyul-help");

    await match.skipTo("round", 2);
    await type(`${haps.join(" ")} 결`);
    await sees(page, ko("GYUL! The others are still looking."));
    await look("gyul-tiebreaker");
    await match.close();
    await sees(region(page, ko("Score sheet")), ko("Total"));
    await look("gyul-end");
    await press("Replay");
    await region(page, ko("Everybody's sheets")).waitFor();
    await look("gyul-replay");
    await page.goto("/#/");
    await sees(region(page, ko("My matches")), ko("Won"));
    await look("my-matches");
  });

  await t.test("the tutorial", { skip: !LONG }, async () => {
    const coach = region(page, ko("Coach"));
    const teaches = (english) => coach.getByRole("heading", { name: ko(english) }).waitFor();
    /** Taps the first control off the board that the coach rings. */
    const tapRinged = async () => {
      const ringed = await until("a ringed control", async () => {
        const handle = await page.evaluateHandle(() =>
          [...(document.querySelector("dialog") ?? document).querySelectorAll("button, summary")]
            .filter((control) => control.checkVisibility() && !control.matches(".square"))
            .find((control) => getComputedStyle(control).outlineStyle === "dashed"),
        );
        return handle.asElement();
      });
      await tap(ringed);
    };
    const move = async () => {
      await tap(square(page, await coach.locator(".task b").first().textContent()));
      await press("Play this move");
    };
    await page.goto("/#/");
    await press("Learn by playing");
    for (const title of ["Moving", "The flip", "A hap", "Special spaces"]) {
      await teaches(title);
      if (title === "A hap") await look("coach");
      else assert.deepEqual(await englishOn(page), []);
      await move();
    }
    await teaches("A trade");
    for (let taps = 0; taps < 4; taps++) await tapRinged();
    await look("coach-trade");
    await press("Offer the trade");
    await teaches("A power");
    await look("coach-power");
    for (let taps = 0; taps < 3; taps++) await tapRinged();
    await teaches("All together");
    await move();
    await region(page, ko("You win!")).waitFor();
    await look("coach-end");
  });
});

test("a hall without guests, in Korean", async (t) => {
  const { visit } = await openHall(t, { env: { HAP_GUESTS: "off" } });
  const page = await visit("/", KOREAN);
  await reaches(page, ko("This hall is by invitation."));
  await checkKorean(page, "way-in");
});
