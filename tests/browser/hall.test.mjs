// The hall, the host's controls and spectators.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  checkScreen,
  click,
  openHall,
  openTab,
  pickName,
  reaches,
  region,
  seatLink,
  sees,
  until,
  valueOf,
} from "./harness.mjs";

const playersEnglish = JSON.parse(
  readFileSync(new URL("../../clients/web/locales/server.en.json", import.meta.url)),
);

const goHome = (page) => page.getByRole("link", { name: "Hap Hall" }).click();

async function startCreating(page, title) {
  await page.getByRole("link", { name: "Create a match" }).click();
  await page.getByLabel("Title").fill(title);
}

test("the hall", async (t) => {
  const { stack, visit, step } = await openHall(t);
  const ann = await visit();
  const bob = await visit();

  await step("a name is kept, and one that is refused says why", async () => {
    await checkScreen(ann, "home");
    await pickName(ann, "x".repeat(200));
    await ann.keyboard.press("Enter");
    assert.match(
      await ann.locator(".name-field").getByRole("alert").textContent(),
      /^[A-Z].*\d.*\.$/,
    );
    for (const [page, name] of [
      [ann, "Ann"],
      [bob, "Bob"],
    ]) {
      await pickName(page, name);
      await Promise.all([page.waitForResponse(/SignInGuest/), page.keyboard.press("Enter")]);
    }
    await until("the name", () => ann.evaluate(() => localStorage.getItem("hap.name") === "Ann"));
    await ann.reload();
    assert.equal(await valueOf(ann, "Your name"), "Ann");
  });

  await step("the rules come from the server", async () => {
    await ann.getByRole("link", { name: "Learn" }).click();
    await ann.getByText("The special spaces").click();
    await ann.getByText("The powers").click();
    const { powers, spaces } = await stack.call("MatchService/GetRules", stack.apiKey);
    const text = await ann.getByRole("main").textContent();
    const worded = (key, rule) => playersEnglish[`${key}.text`] ?? rule.text;
    const rules = [
      ...powers.map((power) => worded(`hunt.power.${power.id}`, power)),
      ...spaces.map((space) => worded(`hunt.space.${space.number}`, space)),
    ];
    for (const rule of rules) assert.ok(text.includes(rule), rule);
    await checkScreen(ann, "learn");
    await goHome(ann);
  });

  await step("a listed match is joined from the hall, and rated once it is played", async () => {
    await startCreating(ann, "Lunch break");
    await ann.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
    await ann.getByLabel("List it").check();
    for (const seat of [4, 3]) await click(ann, `Remove seat ${seat}`);
    await ann.getByText("More settings").click();
    await ann.getByLabel("Number of rounds").fill("1");
    await ann.getByLabel("Countdown").fill("600");
    await ann.getByLabel("Skip the test round").check();
    await click(ann, "Create the match");
    await region(bob, "Open matches").getByRole("link", { name: "Lunch break" }).click();
    await click(bob, "Join the match");
    for (const page of [ann, bob]) await click(page, "I'm ready");
    await reaches(bob, "Round 1 of 1");
    await goHome(bob);
    await sees(region(bob, "My matches"), "Your turn");
    await checkScreen(bob, "home-matches");
    await region(bob, "My matches").getByRole("link", { name: "Lunch break" }).click();
    // Whatever the board, this loses points: at most one of the three is a hap.
    await bob.getByLabel("Type your answers").fill("123 124 125");
    await click(bob, "Answer");
    await sees(region(bob, "My sheet"), "Not a hap");
    // Ann would lose by closing the round herself, so the platform does it.
    const matchId = ann.url().match(/#\/play\/(\w+)/)[1];
    await stack.command("HostService/ClosePhase", stack.apiKey, {
      matchId,
      phase: "round",
      round: 1,
    });
    await sees(ann, "You win!");
    await ann.getByRole("link", { name: "Leaders" }).click();
    await until("the ratings", async () => {
      await ann.reload();
      await ann.getByRole("row", { name: "Bob" }).waitFor({ timeout: 2000 });
      return true;
    });
    assert.deepEqual(await ann.getByRole("rowheader").allTextContents(), ["Ann", "Bob"]);
    await checkScreen(ann, "leaders");
    await click(ann, "Ann");
    await sees(ann.getByRole("dialog"), "1 of 2");
    await checkScreen(ann, "leaders-history");
    await click(ann, "Close");
  });

  await step("a quick match seats two people at one table, until one leaves", async () => {
    for (const page of [ann, bob]) {
      await goHome(page);
      await click(region(page, "Hap Hunt"), "Quick match");
      await reaches(page, "Waiting for players");
    }
    assert.equal(ann.url(), bob.url());
    const seat = region(ann, "to fill").getByText("Bob");
    await seat.waitFor();
    await click(bob, "Leave");
    await seat.waitFor({ state: "detached" });
  });

  await step("private talk stays private, and a muted player is not heard", async () => {
    const match = await stack.create({ seats: ["Ann", "Bob", "Cy"] });
    const say = (name, text, to) => match.send(name, "TableService/SendChat", { text, to });
    await ann.goto(seatLink(match, "Ann"));
    await bob.goto(seatLink(match, "Bob"));
    await click(ann.getByRole("group", { name: "Conversations" }), "Cy");
    await ann.getByLabel("Message", { exact: true }).fill("for Cy alone");
    await click(ann, "Send privately");
    await sees(ann.getByRole("log"), "for Cy alone");
    await openTab(bob, "Table");
    await click(bob, "Mute Cy");
    await sees(bob, "Unmute");
    await checkScreen(bob, "table-tab");
    await say("Cy", "noise");
    await say("Ann", "hello all");
    await openTab(bob, "Chat");
    await sees(bob.getByRole("log"), "hello all");
    assert.doesNotMatch(await bob.getByRole("log").textContent(), /for Cy alone|noise/);
  });
});

test("a host", async (t) => {
  const { visit, step } = await openHall(t);
  const host = await visit();
  const notReady = host.locator("dt:text-is('Not ready') + dd");
  let player;
  let link;

  await step(
    "sets up a match, and hands out links that work once and only on a click",
    async () => {
      await startCreating(host, "League");
      await host.getByLabel("A move a day").check();
      await click(host, "Remove seat 4");
      for (const [index, name] of ["Ann", "Bob", "Cy"].entries()) {
        await host.getByLabel(`Seat ${index + 1}`, { exact: true }).selectOption("link");
        await host.getByLabel(`Seat ${index + 1}: name`).fill(name);
      }
      await host.getByText("More settings").click();
      await host.getByLabel("Number of rounds").fill("5");
      await host.getByLabel("Special spaces").fill("A1 B1 C1 D1 E1 F1 A2 B2 C2");
      await checkScreen(host, "create");
      await click(host, "Create the match");
      link = await valueOf(host, "Seat link for Ann");
      await sees(notReady, /^Ann, Bob, and Cy$/);
      await checkScreen(host, "host");
      const preview = await visit(link);
      await checkScreen(preview, "claim");
      player = await visit(link);
      await click(player, "Take my seat");
      await reaches(player, "Pregame");
      await reaches(preview, "This link has been used");
      await preview.close();
      await player.goto(link);
      await click(player, "I'm ready");
      await sees(notReady, /^Bob and Cy$/);
    },
  );

  await step("closes phases, while a spectator sees only the board", async () => {
    const spectator = await visit(await valueOf(host, "For spectators"));
    const heading = host.getByRole("heading", { level: 1 });
    // Two links are unclaimed, so a control would keep the match from becoming rated.
    await click(host, "Show the controls anyway");
    for (let at; (at = await heading.textContent()) !== "Round 2 of 5";) {
      await click(host, "Close phase");
      await click(host.getByRole("dialog"), "Close phase");
      await until("the next phase", async () => (await heading.textContent()) !== at);
    }
    await reaches(spectator, "Round 2 of 5");
    assert.match(await spectator.locator("[data-square=C2]").textContent(), /space 9/);
    assert.equal(await spectator.locator(".hand, .lit").count(), 0);
    await checkScreen(spectator, "spectator");
    await openTab(spectator, "Table");
    await click(spectator, "Round report");
    assert.match(await valueOf(spectator, "Ready to post"), /round 1/i);
    await checkScreen(spectator, "report");
    await spectator.close();
  });

  await step("pauses, resumes and extends, in sight of the players", async () => {
    await click(host, "Pause");
    await player.getByText("Paused", { exact: true }).waitFor();
    await click(host, "Resume");
    await sees(player.getByRole("timer"), /^23h/);
    await click(host, "Extend");
    await sees(player.getByRole("timer"), /^35h/);
    await openTab(player, "Table");
    await click(player, "Add 12 hours");
    await click(player.getByRole("dialog"), "Add 12 hours");
    await sees(host.getByRole("timer"), /^47h/);
  });

  await step("has players who are told that this server takes no Discord channels", async () => {
    await click(player, "My Discord");
    await sees(player, "has not let players set Discord channels");
    assert.equal(await player.getByRole("dialog").getByRole("textbox").count(), 0);
    await click(player, "Close");
  });

  await step("replaces a player, whose page then says so", async () => {
    await click(host, "Replace a player");
    await host.getByLabel("Player", { exact: true }).selectOption("Ann");
    await host.getByLabel("New name").fill("Dee");
    await checkScreen(host, "replace");
    await click(host, "Replace");
    await reaches(player, "This match is closed to you");
    await checkScreen(player, "closed");
    await player.goto(await valueOf(host, "Seat link for Dee"));
    await click(player, "Take my seat");
    await region(player, "My hand").waitFor();
  });

  await step("aborts with a reason", async () => {
    await click(host, "Abort the match");
    await host.getByLabel("Reason").fill("The league is postponed");
    await click(host, "End it for good");
    await sees(region(player, "No result"), "The league is postponed");
    await checkScreen(player, "aborted");
  });
});
