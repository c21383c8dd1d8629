// A platform's users: its identity provider's tokens, links that sign in, and what it lets them do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startProvider } from "../system/harness/provider.mjs";
import { framingSite } from "./framing-site.mjs";
import {
  LONG,
  button,
  checkScreen,
  click,
  openHall,
  openTab,
  reaches,
  region,
  sees,
  tap,
} from "./harness.mjs";

test("a platform's users", async (t) => {
  const provider = await startProvider();
  t.after(() => provider.close());
  await provider.rotate("RS256");
  const site = await framingSite(t);
  const { stack, visit } = await openHall(t, {
    env: {
      ...provider.env,
      HAP_ALLOWED_ORIGINS: site,
      HAP_FIXED_NAMES: "on",
      HAP_QUICK_MATCH: "off",
      HAP_REMATCH: "off",
      HAP_CHAT: "table",
    },
  });
  const ann = await provider.token("auth0|123", "Ann");
  const nameless = await provider.token("auth0|456", "", { name: undefined });
  const page = await visit(`/#/user/${ann}`, { locale: "en-GB", timezoneId: "Asia/Seoul" });
  const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  let invitation;

  await t.test("the hall and the form offer only what the server allows", async () => {
    await sees(page, "You play as Ann.");
    assert.equal(await page.getByLabel("Your name").count(), 0);
    assert.equal(await page.getByText(/quick match/i).count(), 0);
    await page.goto("/#/new");
    for (const seat of [4, 3]) await click(page, `Remove seat ${seat}`);
    await tap(page.getByText("More settings"));
    const levels = await page.getByLabel("Chat").locator("option").allInnerTexts();
    assert.deepEqual(levels, ["To the table only", "Off"]);
    await page.getByLabel("Chat").selectOption("Off");
    await page.getByLabel("Start time").fill("2020-01-01T21:00");
    await click(page, "Create the match");
    await sees(page, "The start must be in the future");
    await page.getByLabel("Start time").fill(`${day}T21:00`);
    await click(page, "Create the match");
    await sees(page, /The match starts on .*21:00/);
    invitation = new URL(await page.getByLabel("Invitation to the free seats").inputValue()).hash;
    const matchId = invitation.split("/")[2];
    const { view } = await stack.call("MatchService/GetView", stack.apiKey, { matchId });
    assert.deepEqual([view.settings.startsAt, view.settings.chat], [`${day}T12:00:00Z`, "off"]);
  });

  await t.test("a link changes the tab's user, and goes on to its path", async () => {
    await page.goto(`/#/user/${nameless}${invitation.slice(1)}`);
    await sees(page, /You play as Player \w{4}\./);
    assert.match(new URL(page.url()).hash, /^#\/join\/[^/]+$/);
    await sees(page, /Starts on .*21:00/);
    await click(page, "Join the match");
    await sees(page, "Every seat is taken");
    await sees(page, /The match starts on .*21:00/);
    await checkScreen(page, "waiting-for-start");
  });

  await t.test("the hall gives start times, and offers no full match for joining", async () => {
    const create = (title, seats) =>
      stack.command("LobbyService/CreateMatch", stack.apiKey, {
        game: "hap-hunt",
        pace: "correspondence",
        listed: true,
        startsAt: `${day}T13:00:00Z`,
        title,
        seats,
      });
    const full = await create("Final", [{ name: "Bo" }, {}]);
    await create("Heat", [{ name: "Cy" }, {}]);
    await stack.command("LobbyService/JoinMatch", nameless, { matchId: full.matchId });
    await page.goto("/#/");
    const open = region(page, "Open matches");
    await sees(open, /^Starts on .*22:00$/);
    assert.equal(await open.getByText("Final").count(), 0);
    await sees(region(page, "My matches"), /Starts on .*21:00/);
    if (LONG) await checkScreen(page, "hall-with-start-times");

    await tap(region(page, "My matches").getByText("Final"));
    await openTab(page, "Table");
    await button(page, "Other device").waitFor();
    assert.equal(await button(page, "Add 12 hours").count(), 0);
  });

  await t.test("a link that signs in works in a frame, whose match offers no rematch", async () => {
    const matchId = invitation.split("/")[2];
    const address = `${stack.url}/#/user/${ann}/match/${matchId}`;
    await page.goto(`${site}/?frame=${encodeURIComponent(address)}`);
    const frame = page.frameLocator("iframe");
    await reaches(frame, "Waiting for the start");
    await button(frame, "Start now").waitFor();
    await stack.command("HostService/AbortMatch", stack.apiKey, { matchId });
    await button(frame, "Replay").waitFor();
    await button(frame, "Rematch").waitFor({ state: "detached" });
  });
});

test("where only the platform makes matches, the hall offers none", { skip: !LONG }, async (t) => {
  const { visit } = await openHall(t, { env: { HAP_USER_MATCHES: "0" } });
  const page = await visit("/");
  await page.getByLabel("Your name").waitFor();
  assert.equal(await page.locator("main button, a[href='#/new']").count(), 0);
  await sees(page, "The organisers make the matches here.");
  assert.equal(await page.getByText("Start here.").count(), 0);
  await checkScreen(page, "hall-without-creating");
  await page.goto("/#/new");
  await sees(page, "You cannot create matches on this server.");
});
