// What players see of moderation: reports, deleted lines, silences, blocks and bans.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  LONG,
  Match,
  button,
  checkScreen,
  click,
  jwt,
  openHall,
  openTab,
  reaches,
  region,
  sees,
  tap,
  valueOf,
} from "./harness.mjs";
import { KOREAN, checkKorean, ko } from "./korean.mjs";

const CLOSED = "This match is closed to you";
const SEOUL = { timezoneId: "Asia/Seoul" };
const INSULT = "바보 멍청이";

const gone = (scope, text) => scope.getByText(text).first().waitFor({ state: "detached" });
/** These screens differ little from others that are always checked. */
const checkIfLong = (page, screen) => LONG && checkScreen(page, screen);
const field = (page) => page.getByLabel("Message", { exact: true });

test("moderation", async (t) => {
  const { stack, visit, step } = await openHall(t, { env: { HAP_JWT_SECRET: JWT_SECRET } });
  const moderate = (method, body) => stack.retry(`AdminService/${method}`, stack.apiKey, body);
  const seats = ["가온", "나래"].map((name) => ({ name, userId: name }));
  const match = await stack.create({ seats });
  const matchId = match.id;
  const say = (who, text, to) =>
    stack.command("TableService/SendChat", match.token(who), { matchId, text, to });
  async function erase(text) {
    const { events } = await match.read("나래", "MatchService/ListEvents");
    const { messageId } = events.find((event) => event.text === text);
    await moderate("DeleteMessage", { matchId, messageId });
  }
  const signIn = `/#/user/${jwt("가온")}`;
  const page = await visit(`${signIn}/match/${matchId}`, { locale: "en-GB", ...SEOUL });
  await openTab(page, "Chat");

  await step("a deleted line leaves the chat, the alerts, the counts and the storage", async () => {
    await say("나래", INSULT, "가온");
    await sees(page, "A private message from 나래.");
    await say("가온", "그만해", "나래");
    await erase(INSULT);
    await gone(page, "A private message from 나래.");
    await click(page, "나래");
    await sees(page.getByRole("log"), "그만해");
    const inPlace = /^A moderator deleted a private message\.\s+가온 그만해$/;
    assert.match(await page.getByRole("log").innerText(), inPlace);
    await page.reload();
    await sees(page.getByRole("log"), "그만해");
    assert.match(await page.getByRole("log").innerText(), inPlace);
    await field(page).fill("my own rudeness");
    await field(page).press("Enter");
    await sees(page, "Counted: “my own rudeness”");
    await erase("my own rudeness");
    await gone(page, "my own rudeness");
    const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    assert.doesNotMatch(stored, /rudeness|멍청이/);
    assert.doesNotMatch(await page.getByRole("log").innerText(), /멍청이/);
    await click(page, "Everybody");
  });

  await step("a silence takes the field away, and keeps the draft", async () => {
    await field(page).fill("half a thought");
    await moderate("SilenceSeat", { matchId, player: "가온" });
    await sees(page, "a moderator has silenced you");
    assert.equal(await field(page).count(), 0);
    await moderate("SilenceSeat", { matchId, player: "가온", undo: true });
    assert.equal(await field(page).inputValue(), "half a thought");
  });

  await step(
    "a player reports a message, blocks its author, and unblocks him at the table",
    async () => {
      await say(HOST, "어서 오세요");
      await say("나래", INSULT);
      await click(page, "Report a message");
      const dialog = page.getByRole("dialog");
      const question = page.getByRole("dialog", { name: "Are you sure?" });
      assert.ok(await button(dialog, "Send the report").isDisabled());
      await dialog.getByLabel("어서 오세요").waitFor();
      await tap(dialog.getByLabel(INSULT));
      await dialog.getByLabel("What is wrong with it?").fill("an insult");
      await checkScreen(page, "report-message");
      await click(dialog, "Send the report");
      await sees(dialog, "Your report has gone to the moderators.");
      const { reports } = await moderate("ListReports", { matchId });
      assert.deepEqual(
        reports.map(({ author, reason }) => [author.name, reason]),
        [["나래", "an insult"]],
      );
      await gone(page, "Sending:");
      assert.equal(await page.getByText("Counted:").count(), 0);
      await click(dialog, "Block 나래");
      await sees(question, "They get no notice, but may work it out.");
      await click(question, "Block");
      await button(dialog, "Unblock 나래").waitFor();
      await gone(page, INSULT);

      await page.reload();
      await click(page, "나래");
      await sees(page, "You have blocked 나래, so their messages are hidden.");
      await checkIfLong(page, "blocked-chat");
      await openTab(page, "Table");
      await sees(page, /^blocked$/);
      assert.equal(await button(page, "Unmute 나래").count(), 0);
      await checkIfLong(page, "blocked-seat");
      await click(page, "Unblock 나래");
      await click(page, "Mute 나래");
      await openTab(page, "Chat");
      await sees(page, "You have muted 나래, so their messages are hidden.");
    },
  );

  await step("a blocked player's rematch invites nobody who has blocked him", async () => {
    const over = await stack.create({ seats });
    await stack.command("HostService/AbortMatch", stack.apiKey, { matchId: over.id });
    const request = { matchId: over.id };
    const rematch = await stack.retry("DirectoryService/Rematch", over.token("나래"), request);
    await page.goto(`/#/match/${over.id}`);
    await sees(page, "나래 wants a rematch.");
    await button(page, "Join the rematch").waitFor();
    await stack.retry("UserService/BlockUser", jwt("가온"), { ...request, player: "나래" });
    await sees(page, "You are not offered a rematch, because you have blocked 나래.");
    assert.equal(await page.getByText(/wants a rematch|Join the rematch/).count(), 0);
    await checkIfLong(page, "blocked-rematch");

    const korean = await visit(`/#/play/${rematch.matchId}/${rematch.token}`, KOREAN);
    await sees(korean, `· ${ko("Rematch")}`);
    await korean.close();
  });

  await step("the hall lists a block, and takes it back", async () => {
    await page.goto("/#/");
    await click(region(page, "Blocked players"), "Unblock 나래");
    await gone(page, "Blocked players");
    assert.deepEqual(await stack.call("UserService/ListBlocks", jwt("가온")), {});
  });

  await step("a ban shows its end in local time, and the seat comes back after it", async () => {
    await page.goto(`/#/match/${matchId}`);
    await reaches(page, "Pregame");
    const { until } = await moderate("BanUser", { userId: "가온", seconds: 86400 });
    const time = { timeStyle: "short", timeZone: SEOUL.timezoneId };
    const end = new RegExp(`banned until .*${new Date(until).toLocaleTimeString("en-GB", time)}`);
    await reaches(page, CLOSED);
    await sees(page, end);
    await page.goto("/#/");
    await sees(region(page, "You are banned"), end);
    assert.equal(await button(page, "Quick match").count(), 0);

    if (LONG) {
      const korean = await visit(signIn, { ...KOREAN, ...SEOUL });
      await region(korean, ko("You are banned")).waitFor();
      await checkKorean(korean, "banned");
    }

    await moderate("BanUser", { userId: "가온", seconds: 2 });
    await page.goto(`/#/play/${matchId}`);
    await reaches(page, "Pregame");
    await button(page, "I'm ready").waitFor();
  });

  await t.test(
    "a banned guest gets her seat and the host's role back",
    { skip: !LONG },
    async () => {
      const guest = await visit("/");
      await valueOf(guest, "Your name");
      const token = await guest.evaluate(() => localStorage.getItem("hap.guest"));
      const { playerId } = await stack.call("UserService/WhoAmI", token);
      const request = { game: "hap-hunt", chat: "off", seats: [{ me: true }, { name: "Bo" }] };
      const own = new Match(stack, await stack.command("LobbyService/CreateMatch", token, request));
      await guest.goto(`/#/match/${own.id}`);
      await reaches(guest, "Pregame");
      await moderate("BanUser", { playerId, seconds: 3600 });
      await reaches(guest, CLOSED);
      await guest.reload();
      await sees(guest, "You are banned until");
      await moderate("UnbanUser", { playerId });
      await click(guest, "Check again");
      await button(guest, "I'm ready").waitFor();
      await guest.getByRole("tab", { name: "Host" }).waitFor();
      await openTab(guest, "Chat");
      await sees(guest, "Chat is off in this match.");
      assert.equal(await field(guest).count(), 0);
    },
  );
});
