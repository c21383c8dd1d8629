// What a host can ask for in the form for a new match: the clock's rules, oversight and Discord.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startDiscord } from "../system/harness/discord.mjs";
import { Match, PHONE, checkScreen, click, openHall, region, sees } from "./harness.mjs";

const DAY_MS = 86_400_000;
const dateIn = (days) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);

test("the host's options for a new match", async (t) => {
  const discord = await startDiscord(t);
  const { stack, visit, step } = await openHall(t, { env: discord.env });
  // Chromium calls this zone by its former name.
  const page = await visit("/#/new", { viewport: PHONE, timezoneId: "Asia/Kolkata" });
  const field = (label) => page.getByLabel(label, { exact: true });
  const refusalOf = (label) => field(label).locator("..").getByRole("alert");

  async function create() {
    await click(page, "Create the match");
    await page.waitForURL(/#\/(play|host)\//);
    const matchId = page.url().split("/").at(-1);
    await page.goBack();
    return new Match(stack, { matchId, hostToken: stack.apiKey, seats: [] });
  }

  await step("a live match has time to trade, and lengths in any unit", async () => {
    await page.getByLabel("Leave time to trade").check();
    await page.getByText("More settings", { exact: true }).click();
    await field("Pregame").fill("2 weeks");
    await click(page, "Create the match");
    await sees(refusalOf("Pregame"), "Give a length such as");
    await field("Filling seats").fill("1 day 1.5h");
    await field("Pregame").fill("10분");
    await field("Placement").fill("45");
    const { settings } = await (await create()).view();
    const { open, pregame, draft, placement, round } = settings.phaseLengths;
    assert.deepEqual([open, pregame, draft, placement, round], [91_800, 600, 120, 45, 300]);
    for (const unasked of ["schedule", "noEarlyClose", "hostSees"])
      assert.equal(settings[unasked], undefined);
  });

  await step("a long match has a schedule, a host who sees all and a channel", async () => {
    const [firstDay, holiday] = [dateIn(3), dateIn(10)];
    const channel = discord.channel();
    const webhook = "Post the public game to a Discord channel";
    await page.getByLabel("A move a day").check();
    await page.getByLabel("same time each day").check();
    assert.equal(await field("Time zone").inputValue(), "Asia/Kolkata");
    await field("Time of day").fill("20:30");
    await field("First day").fill(firstDay);
    await click(page, "Sun");
    await field("A date to skip").fill(holiday);
    await click(page, "Skip it");
    await page.getByLabel("Never close early").check();
    await page.getByLabel("Extensions of 12 hours").selectOption("None");
    const seesAll = region(page, "Seats").getByLabel("The host sees every hand");
    for (const isOn of [true, false, true]) {
      await seesAll.setChecked(isOn);
      assert.equal(await field("Seat 1").inputValue(), isOn ? "open" : "me");
    }
    assert.equal(await field("Seat 2").locator("[value=me]").count(), 0);
    await field("Time zone").fill("Seoul");
    await field(webhook).fill(channel.url);
    await click(page, "Create the match");
    await sees(refusalOf("Time zone"), "Asia/Seoul");
    await checkScreen(page, "create-schedule");
    await field("Time zone").fill("Asia/Seoul");
    await field(webhook).fill("our channel");
    await click(page, "Create the match");
    await sees(refusalOf(webhook), "Copy Webhook URL");
    await field(webhook).fill(channel.url);

    const { settings } = await (await create()).view();
    const { schedule, noEarlyClose, extensions = 0, hostSees } = settings;
    assert.deepEqual(
      { ...schedule, skipDays: schedule.skipDays.sort() },
      { at: "20:30", zone: "Asia/Seoul", firstDay, skipDays: [holiday, "sunday"] },
    );
    assert.deepEqual([noEarlyClose, extensions, hostSees], [true, 0, "all"]);
    await channel.waitFor("Deadlines fall at 20:30");
  });
});
