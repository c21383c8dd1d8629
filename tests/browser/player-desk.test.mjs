// What players and onlookers see of the host's desk: the clock, oversight, private talk, corrections
// and Discord. One match goes through all of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOST,
  LONG,
  Match,
  button,
  checkScreen,
  click,
  discordId,
  firstOrder,
  hostLink,
  openHall,
  openTab,
  reaches,
  region,
  seatLink,
  sees,
  startDiscord,
  tap,
  until,
} from "./harness.mjs";
import { insist } from "./hunt-controls.mjs";
import { readSheet } from "./score-sheet.mjs";

const SEOUL = { locale: "en-GB", timezoneId: "Asia/Seoul" };
const SEES_ALL = "The host sees every hand, score, order and trade";
const NAMES = ["ann", "bob", "cy", "dee"];

const gone = (scope, text) => scope.getByText(text).first().waitFor({ state: "detached" });
const checkIfLong = (page, screen) => LONG && checkScreen(page, screen);
const log = (page) => page.getByRole("log");
const dialog = (page) => page.getByRole("dialog");
const corrections = (page) => region(page, "The host's corrections");
const conversation = (page, name) =>
  page.getByRole("group", { name: "Conversations" }).getByRole("button", { name });
const optionsOf = (select) => select.locator("option").allInnerTexts();

async function write(page, text) {
  await page.getByLabel("Message", { exact: true }).fill(text);
  await page.keyboard.press("Enter");
  await sees(page, `Counted: “${text}”`);
}

test("the host's desk, from the other side", async (t) => {
  const discord = await startDiscord(t);
  const env = { ...discord.env, HAP_TOKEN_CALLS_PER_SECOND: "10000" };
  const { stack, visit, step } = await openHall(t, { env });
  const match = await stack.create({
    seats: NAMES,
    seed: "desk",
    hostSees: "all",
    phaseSeconds: undefined,
    schedule: { at: "12:00", zone: "Asia/Kolkata", skipDays: ["sunday"] },
    earlyClose: false,
    extensions: 2,
  });
  const control = (method, body) => match.send(HOST, `HostService/${method}`, body);
  await control("AddCohost", { name: "Sam" });
  const sam = (await match.read(HOST, "HostService/GetLinks")).cohosts[0].token;
  const [ann, host] = await Promise.all([
    visit(seatLink(match, "ann"), SEOUL),
    visit(hostLink(match)),
  ]);
  const handOf = (name) =>
    region(host, "Every hand")
      .locator(".held > li")
      .filter({ has: host.locator(".who", { hasText: name }) });

  await step("a player is told that the host sees all, and it stays in the Table tab", async () => {
    await sees(ann.locator(".stage"), SEES_ALL);
    await click(ann, "Got it");
    await gone(ann.locator(".stage"), SEES_ALL);
    await openTab(ann, "Table");
    await sees(ann.getByRole("tabpanel"), SEES_ALL);
    await sees(ann, "Co-hosts: Sam");
  });

  await step("deadlines are in the reader's zone, and nobody is asked to be ready", async () => {
    assert.match(await ann.locator(".status time").innerText(), /^\w{3},? 15:30$/);
    await sees(ann, "Deadlines fall at 12:00, Asia/Kolkata time. Days without one: Sunday.");
    await sees(ann, /closes on .*15:30, by your clock/);
    await sees(ann, "This phase runs to its deadline.");
    assert.doesNotMatch(
      await ann.locator(".stage .prompt, .players").allInnerTexts().then(String),
      /ready/,
    );
    for (const left of [1, 0]) {
      await click(ann, "Add 12 hours");
      await click(dialog(ann), "Add 12 hours");
      await sees(ann, `Extensions for each player: 2. You have ${left} left.`);
    }
    assert.equal(await button(ann, "Add 12 hours").count(), 0);
    await sees(region(ann, "Alerts"), /Deadline: .*0?3:30\./);
    const deadline = new Date(Date.now() + 20 * 86_400_000);
    deadline.setUTCHours(1, 5, 0, 0);
    await match.send(sam, "HostService/SetDeadline", { deadline: deadline.toISOString() });
    await sees(region(ann, "Alerts"), /moved the deadline.*\(co-host Sam\) Deadline: .*10:05\./);
    assert.match(await ann.locator(".status time").innerText(), /^\d+ \w+,? (at )?10:05$/);
    await checkIfLong(ann, "desk-clock");
    await click(region(ann, "Alerts"), "Dismiss");
  });

  await step("the host sees who has picked, and a player what was entered for them", async () => {
    await match.skipTo("draft", 1);
    await control("EnterSubmission", { player: "ann", round: 1, picks: ["card-2", "bonus-1"] });
    await sees(region(ann, "Alerts"), /For ann, the host entered the picks .*Transformer/);
    await sees(ann, "This phase runs to its deadline.");
    assert.equal(await button(ann, "I'm ready").count(), 0);
    await sees(handOf("ann"), /Picked .*Transformer/);
    await sees(handOf("bob"), "Has not picked yet");
    await match.close();
    await gone(region(ann, "Alerts"), "the host entered");
  });

  await step("the host and a player write in private, and a co-host is named", async () => {
    await match.send(sam, "TableService/SendPrivateChat", { players: ["bob"], text: "Hello." });
    await openTab(ann, "Chat");
    await tap(conversation(ann, "Host"));
    await write(ann, "Is that legal?");
    await sees(host, "A private message from ann.");
    assert.doesNotMatch(await region(host, "Alerts").innerText(), /message from.*Sam/);
    await click(host, "Read");
    await write(host, "It is.");
    await match.send(sam, "TableService/SendPrivateChat", { players: ["ann"], text: "Agreed." });
    for (const page of [ann, host]) {
      await sees(log(page), "Agreed.");
      assert.deepEqual(await log(page).locator("p").allInnerTexts(), [
        "ann Is that legal?",
        "Host It is.",
        "co-host Sam Agreed.",
      ]);
    }
    await click(host, "Report a message");
    assert.deepEqual(await dialog(host).locator("label.check").allInnerTexts(), [
      "ann Is that legal?",
    ]);
    await tap(dialog(host).getByRole("radio"));
    await click(host, "Send the report");
    await sees(host, "Your report has gone to the moderators.");
    await click(host, "Close");
  });

  await step("a group has unread marks, mutes and deletions", async () => {
    await click(ann, "Start a group");
    for (const name of ["cy", "bob"]) await dialog(ann).getByLabel(name).check();
    await checkIfLong(ann, "desk-group");
    await click(ann, "Open the conversation");
    await write(ann, "All on dee?");
    const last = async (who) => (await match.read(who, "MatchService/ListEvents")).events.at(-1);
    assert.deepEqual((await last("cy")).members, ["ann", "bob", "cy"]);
    await tap(conversation(ann, "Everybody"));
    const answer = (who, text) =>
      match.send(who, "TableService/SendPrivateChat", { players: ["ann", "bob", "cy"], text });
    await match.send(sam, "TableService/SendPrivateChat", { players: ["ann"], text: "Also." });
    await answer("bob", "Count me in.");
    await answer("cy", "Rudeness.");
    await sees(ann, "A message from bob and cy in your group with bob and cy.");
    await sees(ann, "A private message from co-host Sam.");
    const [start, below] = await Promise.all(
      [button(ann, "Start a group"), log(ann)].map((part) => part.boundingBox()),
    );
    assert.ok(start.y + start.height <= below.y, "the log cuts off the button above it");
    await checkIfLong(ann, "desk-alerts");
    await tap(button(region(ann, "Alerts"), "Dismiss").first());
    await gone(ann, "A private message from co-host Sam.");
    await sees(ann, "in your group with bob and cy.");
    await conversation(ann, "bob and cy 2 new").waitFor();
    const { messageId } = await last("ann");
    await match.read(stack.apiKey, "AdminService/DeleteMessage", { messageId });
    await tap(conversation(ann, "bob and cy 1 new"));
    await sees(log(ann), "A moderator deleted a private message.");
    await sees(log(ann), "Count me in.");
    await match.send("ann", "TableService/Mute", { player: "bob" });
    await sees(log(ann), "You have muted bob");
    assert.doesNotMatch(await log(ann).innerText(), /Rudeness|Count me in/);
    assert.equal(await conversation(host, "bob and cy").count(), 0);
  });

  async function give(round, from, to) {
    const moves = (await match.view(from)).you.moves.slice(-1);
    await match.send(from, "HuntService/OfferTrade", { round, to, give: { moves } });
    await sees(region(host, "Open offers"), `${from} offers`);
    const [{ id: offerId }] = (await match.view(to)).offers;
    await match.send(to, "HuntService/AcceptTrade", { round, offerId });
    await sees(region(host, "Trades"), `${from} gave`);
  }

  await step("an adjustment shows at once, and the host sees orders and trades", async () => {
    await match.skipTo("round", 1);
    await reaches(ann, "Round 1 of 20");
    await openTab(ann, "History");
    await ann.getByRole("radio", { name: "Every round" }).check();
    await sees(ann.getByRole("tabpanel"), "The start");
    await control("AdjustPlayer", { player: "ann", points: 2, reason: "My slip" });
    await control("AdjustPlayer", { player: "ann", points: -0.5, reason: "Too much" });
    await sees(corrections(ann), "The host adjusted ann. The reason: My slip");
    await sees(corrections(ann), "The host takes 0.5 off ann's score.");
    await sees(corrections(ann), /Unrated\..* The host made a correction\./);
    await sees(ann.getByRole("tabpanel"), /The host's adjustment\s+−0\.5\s+Score 1\.5/);
    await click(corrections(ann), "Got it");
    await give(1, "bob", "cy");
    const order = firstOrder(await match.view("ann"));
    await match.send("ann", "HuntService/SubmitOrder", { round: 1, order });
    await sees(ann, "Your order is in. This phase runs to its deadline.");
    const move = (await region(ann, "My order").locator("h2").innerText()).replace(
      "My order: ",
      "",
    );
    await sees(handOf("ann"), `Order: ${move}`);
    await sees(handOf("ann"), "1.5 points");
    await sees(handOf("dee"), "No move yet");
    await click(host, "Where each point came from");
    const { entries, total } = await readSheet(host, "ann");
    assert.deepEqual([entries.map(({ points }) => points), total], [[2, -0.5], 1.5]);
    await checkScreen(host, "desk-oversight");
  });

  await step("a reopened round has its order back, and nothing of its result", async () => {
    const before = await region(ann, "My order").locator("h2").innerText();
    await match.close();
    await sees(ann.getByRole("tabpanel").locator("summary"), "Round 1");
    await gone(ann.locator(".status"), "Counted");
    await give(2, "dee", "ann");
    await tap(ann.locator(".square.lit").first());
    await match.send(sam, "HostService/ReopenPhase", {
      phase: "round",
      round: 1,
      reason: "Too early",
    });
    await sees(corrections(ann), /^The host reopened round 1: Too early \(co-host Sam\)$/);
    await sees(corrections(ann), /^What was submitted for it is back/);
    assert.doesNotMatch(await ann.locator(".status").innerText(), /Counted/);
    await sees(corrections(ann), /dee's gift of .* to ann is undone/);
    assert.equal(await region(ann, "My order").locator("h2").innerText(), before);
    assert.equal(await button(ann, "Play this move").count(), 0);
    await ann.getByRole("radio", { name: "Every round" }).check();
    await sees(ann.getByRole("tabpanel"), "The start");
    assert.doesNotMatch(await ann.getByRole("tabpanel").innerText(), /Round 1/);
    await sees(corrections(host), "Too early");
    assert.deepEqual(await region(host, "Trades").locator("dt").allInnerTexts(), [
      "bob gave",
      "cy gave",
    ]);
    await checkIfLong(ann, "desk-reopened");
    await openTab(ann, "Table");
    await click(ann, "Round report");
    await dialog(ann).getByRole("option", { name: "The start" }).waitFor({ state: "attached" });
    assert.doesNotMatch(String(await optionsOf(dialog(ann))), /Round 1|adjustment/);
    await click(ann, "Close");
  });

  await step("a player sets, changes and removes their channel and mention", async () => {
    const [first, second] = [discord.channel(), discord.channel()];
    const webhook = ann.getByLabel("Your channel's webhook");
    await click(ann, "My Discord");
    await webhook.fill("my channel");
    await click(ann, "Set my channel");
    await sees(dialog(ann), "Paste what Discord's Copy Webhook URL button gives");
    assert.equal(await webhook.inputValue(), "my channel");
    first.delete();
    await webhook.fill(first.url);
    await click(ann, "Set my channel");
    await until("the channel to stop", async () => {
      const { channels } = await match.read("ann", "DiscordService/ListChannels");
      return channels?.[0].state === "stopped";
    });
    await ann.getByLabel("Your Discord user ID").fill(discordId());
    await click(ann, "Mention me");
    await sees(ann, "Reminders mention you.");
    await sees(ann, "Discord says that the webhook is gone.");
    await checkIfLong(ann, "desk-discord");
    await webhook.fill(second.url);
    await click(ann, "Change my channel");
    await sees(ann, "The channel is set, and works.");
    await second.waitFor("This channel is for ann alone");
    await insist(ann, "Stop mentioning me");
    await sees(ann, "Reminders only name you.");
    await insist(ann, "Remove my channel");
    await sees(ann, "No channel is set.");
    await click(ann, "Close");
    const stored = await ann.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    assert.doesNotMatch(stored, /api\/webhooks\/\d/);
  });

  await step("a frozen seat is no target, and has no controls", async () => {
    await control("FreezeSeat", { player: "bob", reason: "Gone away" });
    await sees(ann.locator(".players li", { hasText: "bob" }), "frozen");
    await click(ann, "Trade or give");
    assert.deepEqual(await optionsOf(dialog(ann).getByLabel("With")), ["cy", "dee"]);
    await click(ann, "Close");
    await control("FreezeSeat", { player: "ann", reason: "Asked to stop" });
    await sees(ann, "The host has frozen your seat.");
    await sees(corrections(ann), "Asked to stop");
    assert.equal(await ann.locator(".square.lit").count(), 0);
    assert.equal(await ann.getByRole("button", { name: /Trade|Withdraw|Resign/ }).count(), 0);
    await checkIfLong(ann, "desk-frozen");
  });

  await step("the table's conversation marks the lines that the table does not get", async () => {
    await openTab(ann, "Chat");
    await tap(conversation(ann, "Everybody"));
    await sees(log(ann), "Asked to stop");
    const lines = await log(ann).locator("p").allInnerTexts();
    const { events } = await match.read("dee", "MatchService/ListEvents");
    const isPublic = (line) => events.some(({ to, text }) => !to && line.includes(text));
    const isMarked = (line) => line.startsWith("Private ");
    // Dee was the other party to the gift that is undone.
    const [gift] = lines.filter((line) => line.includes("dee's gift"));
    assert.ok(isMarked(gift));
    for (const line of lines.filter((line) => line !== gift))
      assert.equal(isMarked(line), !isPublic(line), line);
    await sees(log(ann), /Private Draft.* · For ann, the host entered the picks/);
    await checkIfLong(ann, "desk-private");
  });

  await step("the score sheet adds up, and the replay has no undone round", async () => {
    await match.close();
    await reaches(ann, "Round 2 of 20");
    await sees(corrections(ann), "dee's gift");
    await match.close();
    await gone(corrections(ann), "dee's gift");
    const { score } = (await match.view("ann")).you;
    await control("AbortMatch", { reason: "Enough" });
    await sees(ann, "The host made a correction.");
    await sees(region(ann, "Score sheet"), "The host's reason: My slip");
    assert.equal((await readSheet(ann, "ann")).total, score);
    await click(ann, "Replay");
    const { rounds } = await match.read("ann", "MatchService/ListRounds");
    const slider = ann.getByLabel("Place in the replay");
    assert.equal(await slider.getAttribute("max"), String(rounds.length - 3));
  });

  await step("every way to a seat says first that the host sees all", async () => {
    const created = await stack.command("LobbyService/CreateMatch", stack.apiKey, {
      game: "hap-hunt",
      hostSees: "all",
      pace: "correspondence",
      listed: true,
      seats: [{ name: "eve" }, {}],
      links: true,
    });
    const other = new Match(stack, created);
    await host.goto("/#/");
    const row = region(host, "Open matches").getByRole("link");
    await sees(row, "The host sees every hand");
    await tap(row);
    await reaches(host, "Join the table");
    await sees(host, SEES_ALL);
    await ann.goto(`/#/claim/${other.id}/${created.seats[0].claimCode}`);
    await sees(ann, SEES_ALL);
    await click(ann, "Take my seat");
    await reaches(ann, "Waiting for players");
    await ann.goto("/#/");
    await region(ann, "My matches").locator("time").waitFor();

    // A post's link has no token. It opens the seat in its own browser, and advises any other.
    const tab = await ann.context().newPage();
    await tab.goto(`/#/match/${other.id}`);
    await tab.waitForURL(`**/#/play/${other.id}`);
    const stranger = await visit(`/#/match/${other.id}`);
    await sees(stranger, "This browser has no seat in this match, so you are watching.");
    await stranger.goto(`/#/match/${match.id}`);
    await reaches(stranger, "This match is closed to you");
    await sees(stranger, "open the link in the browser in which you took your seat");
  });

  await step("a host who plays is told of a message for the host", async () => {
    const played = await stack.create();
    await host.goto(hostLink(played));
    await reaches(host, "Pregame");
    await host.goto(seatLink(played, "ann"));
    await played.send("bob", "TableService/SendPrivateChat", { host: true, text: "A question." });
    await sees(host, "A message for the host from bob.");
    await click(host, "Read");
    await sees(log(host), "A question.");
  });

  await step("what a player missed includes the host's adjustments", async () => {
    const away = await stack.create({ seed: "desk" });
    await away.skipTo("round", 1);
    await ann.goto(seatLink(away, "ann"));
    await reaches(ann, "Round 1 of 20");
    await ann.goto("about:blank");
    for (const round of [1, 2]) {
      const order = firstOrder(await away.view("ann"));
      await away.send("ann", "HuntService/SubmitOrder", { round, order });
      await away.close();
      await away.send(HOST, "HostService/AdjustPlayer", {
        player: "ann",
        points: 2,
        reason: "Owed",
      });
    }
    const { score } = (await away.view("ann")).you;
    assert.ok(score >= 4);
    await ann.goto(seatLink(away, "ann"));
    await sees(
      region(ann, "What you missed"),
      `2 rounds have closed since you last looked. In all, your score has changed by +${score}.`,
    );
  });
});
