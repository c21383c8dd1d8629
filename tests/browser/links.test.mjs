// Seat links, invitations and hosts' links, and starting a match over a link that loses replies.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  aimAt,
  button,
  checkScreen,
  click,
  doubleTap,
  jwt,
  many,
  hostLink,
  openHall,
  openTab,
  reaches,
  region,
  seatLink,
  sees,
  until,
} from "./harness.mjs";

const myMatches = (page) => region(page, "My matches").getByRole("link");
const myMatch = (page, name) => region(page, "My matches").getByRole("link", { name });
const joinLink = (match) => `/#/join/${match.id}/${match.created.invitation}`;
const goHome = (page) => page.getByRole("link", { name: "Hap Hall" }).click();

/** Does `act`, lets the server carry out its call of `method`, and reloads before any reply. */
async function loseReply(page, method, act) {
  const url = new RegExp(`/${method}$`);
  const { promise: isDone, resolve } = withResolvers();
  await page.route(url, (route) => route.fetch().then(resolve));
  await act();
  assert.equal((await isDone).status(), 200);
  await page.reload();
  await page.unroute(url);
}

function withResolvers() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

test("links", async (t) => {
  const { stack, visit } = await openHall(t, { env: { HAP_JWT_SECRET: JWT_SECRET } });
  const page = await visit();
  /** The page shows something else first, so that the last link's words cannot be taken for these. */
  async function open(link) {
    await page.goto("/#/nowhere");
    await reaches(page, "No such page");
    await page.goto(link);
  }
  const withLinks = (title) => stack.create({ title, links: true, seats: ["Ann", "Bob", "Cy"] });
  const withFreeSeat = (title) => stack.create({ title, seats: ["Ann", {}] });
  const abort = (match) => match.send(HOST, "HostService/AbortMatch", { reason: "Rain" });

  await t.test("a seat link names its match and its seat, or says why it is no good", async () => {
    const match = await withLinks("Spring league");
    const [ann, bob, cy] = match.created.seats;
    await open(ann.link);
    await reaches(page, "A seat is saved for Ann");
    for (const fact of ["Spring league", "Hap Hunt", "Ann, Bob, and Cy"]) await sees(page, fact);
    await checkScreen(page, "seat-link");

    await match.send(bob.claimCode, "LobbyService/ClaimSeat");
    await abort(match);
    for (const [link, heading] of [
      [bob.link, "This link has been used"],
      [`/#/claim/${match.id}/made-up`, "This link does not work"],
    ]) {
      await open(link);
      await reaches(page, heading);
      assert.equal(await page.getByRole("main").getByRole("button").count(), 0);
    }
    await open(cy.link);
    await reaches(page, "This match is over");
    assert.equal(await button(page, "Take my seat").count(), 0);
  });

  await t.test("a browser that has a seat is asked before it uses another's link", async () => {
    const [ann, bob] = (await withLinks()).created.seats;
    const own = await visit(ann.link);
    await click(own, "Take my seat");
    await reaches(own, "Pregame");
    await own.goto(bob.link);
    await click(own, "Take my seat");
    await sees(own.getByRole("dialog"), "its link no longer works for Bob");
    await own.context().close();
  });

  await t.test("Enter in the name field joins under that name", async () => {
    const match = await withFreeSeat();
    const own = await visit(joinLink(match));
    await own.getByLabel("Your name").fill("Zoe");
    await aimAt(button(own, "Join the match"));
    await own.getByLabel("Your name").press("Enter");
    await reaches(own, "Pregame");
    assert.equal((await match.view()).seats[1].name, "Zoe");
    await own.context().close();
  });

  await t.test("an invitation names its match, or says why it is no good", async () => {
    const [match, over] = [await withFreeSeat("Open table"), await withFreeSeat()];
    await open(joinLink(match));
    for (const fact of ["Open table", "Players: Ann", "1 seat is free."]) await sees(page, fact);
    await checkScreen(page, "invitation");
    await open(`/#/join/${match.id}/made-up`);
    await reaches(page, "This link does not work");
    await match.send(jwt("Bob"), "LobbyService/JoinMatch", {
      invitation: match.created.invitation,
    });
    await abort(over);
    await open(joinLink(match));
    await reaches(page, "This match is full");
    await open(joinLink(over));
    await reaches(page, "This match is over");
  });

  await t.test("a claim or a join whose reply was lost still gives its one seat", async () => {
    const claimed = await withLinks();
    const { link } = claimed.created.seats[1];
    await open(link);
    await loseReply(page, "ClaimSeat", () => click(page, "Take my seat"));
    await click(page, "I'm ready");
    await until("Bob to be ready", async () => (await claimed.view()).seats[1].ready);
    await open(link);
    await button(page, "Wait for me").waitFor();

    const joined = await stack.create({ seats: ["Ann", {}, {}] });
    await open(joinLink(joined));
    await loseReply(page, "JoinMatch", () => click(page, "Join the match"));
    await reaches(page, "Waiting for players");
    assert.equal((await joined.view()).seats.filter(({ name }) => name).length, 2);
  });

  await t.test("a lost reply, a reload or a double tap makes no second match", async () => {
    const dee = await visit(`/#/user/${jwt("Dee")}`);
    const listed = async () =>
      (await stack.call("DirectoryService/ListMyMatches", jwt("Dee"))).matches ?? [];
    const opened = [];
    async function notesMatch() {
      await dee.waitForURL(/#\/play\//);
      opened.push(dee.url().split("/").at(-1));
      await goHome(dee);
    }
    const playBots = button(region(dee, /^Gyul! Hap!$/), "Play against bots");
    await loseReply(dee, "CreateMatch", () => playBots.click());
    await doubleTap(playBots);
    await notesMatch();

    await dee.goto("/#/new");
    await loseReply(dee, "CreateMatch", () => click(dee, "Create the match"));
    await sees(dee, "The last try got no answer.");
    await doubleTap(button(dee, "Create the match"));
    await notesMatch();

    const queue = () => click(dee, "Queue for a Hap Hunt at a move a day");
    await loseReply(dee, "QuickMatch", queue);
    await queue();
    await notesMatch();

    const ids = await until("the list", async () => {
      const ids = (await listed()).map(({ match }) => match.matchId);
      return opened.every((id) => ids.includes(id)) && ids;
    });
    assert.deepEqual(ids.sort(), opened.sort());

    await dee.goto("/#/new");
    await loseReply(dee, "CreateMatch", () => click(dee, "Create the match"));
    await dee.getByLabel("Title").fill("Changed since");
    await click(dee, "Create the match");
    await sees(dee.getByRole("alert"), "Your last try did make a match");
    await dee.context().close();
  });

  await t.test("My matches has those whose links were opened here, until revoked", async () => {
    const [hosted, played] = [await withLinks("Hosted"), await stack.create({ title: "Played" })];
    const other = await visit(hostLink(hosted));
    await reaches(other, "Pregame");
    await played.skipTo("draft", 1);
    await other.goto(seatLink(played, "ann"));
    await reaches(other, "Draft");
    const later = await other.context().newPage();
    await later.goto("/");
    await sees(myMatch(later, "Played"), "Your turn");
    await until("the title", async () => (await later.title()) === "● Your turn · Hap Hall");
    await checkScreen(later, "home-opened");
    await myMatch(later, "Hosted").click();
    await later.waitForURL(`**/#/host/${hosted.id}`);

    await played.send(HOST, "HostService/ReplacePlayer", { player: "ann", bot: "greedy" });
    await goHome(later);
    await myMatch(later, "Hosted").waitFor();
    assert.equal(await myMatches(later).count(), 1);
    assert.equal(await later.title(), "Hap Hall");
    assert.ok(
      !(await later.evaluate(() => JSON.stringify(localStorage))).includes(played.token("ann")),
    );

    for (const match of await Promise.all(many(12, () => stack.create({ title: "Newer" })))) {
      await later.goto(hostLink(match));
      await later.waitForFunction((id) => `hap.host.${id}` in localStorage, match.id);
    }
    await goHome(later);
    await myMatch(later, "Newer").nth(11).waitFor();
    assert.equal(await myMatches(later).count(), 12);
    await other.context().close();
  });

  await t.test("a host who gives her own seat to a bot keeps the controls", async () => {
    const seats = [{ me: true }, { name: "Bob" }];
    const request = { game: "hap-hunt", title: "Eve's table", seats };
    const { matchId } = await stack.command("LobbyService/CreateMatch", jwt("Eve"), request);
    const eve = await visit(`/#/user/${jwt("Eve")}`);
    const hosts = async () => {
      await eve.waitForURL(`**/#/host/${matchId}`);
      await button(eve, "Pause").waitFor();
    };
    await myMatch(eve, "Eve's table").click();
    await openTab(eve, "Host");
    await sees(eve, "This match becomes rated once every seat link is claimed.");
    await click(eve, "Show the controls anyway");
    await click(eve, "Replace a player");
    await eve.getByLabel("Player", { exact: true }).selectOption("Eve");
    await eve.getByLabel("Replacement").selectOption("greedy");
    await click(eve, "Replace");
    await hosts();
    await eve.reload();
    await hosts();
    await goHome(eve);
    await myMatch(eve, "Eve's table").click();
    await hosts();
    await eve.goto(`/#/play/${matchId}`);
    await hosts();
  });
});
