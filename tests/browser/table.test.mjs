// What surrounds the game: private talk, news, the host's view of the table, and the tab's title.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  aimAt,
  button,
  checkScreen,
  click,
  doubleTap,
  firstOrder,
  HOST,
  isInSight,
  hostLink,
  openHall,
  openTab,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  tap,
  until,
} from "./harness.mjs";

const conversation = (page, name) =>
  page.getByRole("group", { name: "Conversations" }).getByRole("button", { name });

test("the table", async (t) => {
  const { stack, visit } = await openHall(t);
  async function open(t, link, settings) {
    const page = await visit(link, settings);
    t.after(() => page.context().close());
    return page;
  }
  const chatOf = async (match, name) =>
    (await match.read(name, "MatchService/ListEvents")).events
      .filter(({ kind }) => kind === "chat")
      .map(({ text }) => text);

  await t.test("a private draft keeps its reader through another tab and a reload", async (t) => {
    const match = await stack.create({ seats: ["Ann", "Bob", "Cy"] });
    const page = await open(t, seatLink(match, "Ann"));
    const field = page.getByLabel("Message", { exact: true });
    await field.fill("hello all");
    await tap(conversation(page, "Bob"));
    await field.fill("let us rob Cy");
    await openTab(page, "Table");
    await page.reload();
    await openTab(page, "Chat");
    await click(page, "Send privately");
    await sees(page, "Counted");
    await checkScreen(page, "private-talk");
    assert.deepEqual(await chatOf(match, "Bob"), ["let us rob Cy"]);
    assert.deepEqual(await chatOf(match, "Cy"), []);
    await tap(conversation(page, "Everybody"));
    assert.equal(await field.inputValue(), "hello all");
    assert.equal(await page.getByRole("log").getByText("rob").count(), 0);
  });

  await t.test("a draft for a player who is replaced goes to nobody", async (t) => {
    const match = await stack.create({ seats: ["Ann", "Bob", "Cy"] });
    const page = await open(t, seatLink(match, "Ann"));
    await tap(conversation(page, "Bob"));
    await page.getByLabel("Message", { exact: true }).fill("a secret");
    await match.send(HOST, "HostService/ReplacePlayer", { player: "Bob", name: "Dee" });
    await sees(page, "Bob is no longer in this match.");
    assert.equal(await page.getByRole("button", { name: "Send" }).count(), 0);
  });

  await t.test("a phone shows private messages and news without scrolling", async (t) => {
    const match = await stack.create({ game: "gyul-hap", seats: ["Ann", "Bob", "Cy", "Dee"] });
    await match.skipTo("round");
    const page = await open(t, seatLink(match, "Ann"), { viewport: PHONE });
    await reaches(page, "Test round");
    for (const name of ["Bob", "Cy"])
      await match.send(name, "TableService/SendChat", { to: "Ann", text: `psst from ${name}` });
    await match.send(HOST, "HostService/ReplacePlayer", { player: "Dee", bot: "random" });
    await match.send(HOST, "HostService/PauseMatch");
    await match.send(HOST, "HostService/ExtendPhase", { seconds: 300 });
    const alerts = region(page, "Alerts");
    for (const text of ["from Bob.", "from Cy.", "Dee's seat", "is void", "added 5 minutes"]) {
      await sees(alerts, text);
      assert.ok(await isInSight(alerts.getByText(text)), text);
    }
    await checkScreen(page, "alerts");

    await tap(button(alerts, "Read").first());
    await sees(page, "psst from Bob");
    await sees(alerts, "A private message from Cy.");
    await page.reload();
    await conversation(page, "Cy 1 new").waitFor();
    assert.equal(await conversation(page, /\d new$/).count(), 1);
    await tap(button(alerts, "Dismiss").first());
    await alerts.getByText("is void").waitFor({ state: "detached" });
  });

  await t.test(
    "the host sees submitted and ready apart, and is asked before closing",
    async (t) => {
      const seats = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"];
      const match = await stack.create({ seats, pace: "correspondence" });
      await match.skipTo("round", 1);
      const order = async (name) =>
        match.send(name, "HuntService/SubmitOrder", {
          round: 1,
          order: firstOrder(await match.view(name)),
        });
      for (const name of seats.slice(0, 4)) await order(name);
      await match.send("Dee", "TableService/SetReady");
      const page = await open(t, hostLink(match));
      await sees(page, "Waiting for Eve and Fay to submit.");
      await page.locator(".progress").waitFor();
      assert.deepEqual(await page.locator(".progress > *").allTextContents(), [
        ...["Not submitted", "Eve and Fay"],
        ...["Submitted, not ready", "Ann, Bob, and Cy"],
        ...["Ready", "Dee"],
      ]);
      const states = await page.locator(".players small").allTextContents();
      assert.equal(states.join(), "submitted,submitted,submitted,ready,deciding,deciding");
      await checkScreen(page, "host-progress");

      await click(page, "Close phase");
      await sees(page.getByRole("dialog"), "Nothing has come yet from Eve and Fay.");
      await checkScreen(page, "close-question");
      await click(page.getByRole("dialog"), "Cancel");
      assert.equal((await match.view()).round, 1);
      await order("Eve");
      await match.send("Fay", "TableService/SetReady");
      await sees(page.locator(".progress"), "Ready, not submitted");
      await click(page, "Close phase");
      await sees(page.getByRole("dialog"), "Nothing has come yet from Fay.");
      await click(page.getByRole("dialog"), "Close phase");
      await reaches(page, "Round 2 of 20");
    },
  );

  await t.test("nobody is chosen to be replaced, or stays chosen after leaving", async (t) => {
    const match = await stack.create();
    const page = await open(t, hostLink(match));
    await click(page, "Replace a player");
    assert.equal(await button(page, "Replace").getAttribute("disabled"), "");
    await page.getByLabel("Player", { exact: true }).selectOption("bob");
    await aimAt(button(page, "Replace"));
    await match.send(HOST, "HostService/ReplacePlayer", { player: "bob", name: "dee" });
    await button(page, "Replace").and(page.locator(":disabled")).waitFor();
    assert.equal(await page.locator(".alert").count(), 0, "the host's own doing is no news");
  });

  await t.test("a phone shows an offer, a dialog's clock and a new phase's top", async (t) => {
    // Some draws forbid bob his gift, and this one does not.
    const match = await stack.create({ seed: "phone", houseRules: { rounds: 2 } });
    await match.skipTo("round", 1);
    const page = await open(t, seatLink(match, "ann"), { viewport: { ...PHONE, height: 600 } });
    await reaches(page, "Round 1 of 2");
    const give = { moves: (await match.view("bob")).you.moves.slice(0, 1) };
    await match.send("bob", "HuntService/OfferTrade", { round: 1, to: "ann", give });
    await sees(region(page, "Alerts"), "An offer has come from bob.");
    await click(page, "See it");
    await page.getByText("An offer has come").waitFor({ state: "detached" });
    assert.ok(await isInSight(button(page, "Decline")));

    await click(page, "Trade or give");
    const dialog = page.getByRole("dialog");
    await doubleTap(dialog.getByRole("button", { name: "move card" }).first());
    assert.equal(await dialog.getByRole("button", { pressed: true }).count(), 1);
    await match.close();
    await sees(dialog, "The match has moved on: Round 2 of 2");
    assert.ok(await isInSight(dialog.getByRole("timer")));
    await checkScreen(page, "dialog-moved-on");
    await click(dialog, "Close");

    await openTab(page, "Table");
    await match.close();
    await reaches(page, "Finished");
    assert.ok(await isInSight(page.locator(".ending h2")));
  });

  await t.test("a double tap removes one seat from the form", async (t) => {
    const page = await open(t, "/#/new");
    await doubleTap(button(page, "Remove seat 2"));
    assert.equal(await page.locator(".seat-draft").count(), 3);
  });

  await t.test("pausing a Gyul round asks first, and a stale question goes", async (t) => {
    const match = await stack.create({ game: "gyul-hap" });
    await match.skipTo("round");
    const page = await open(t, hostLink(match));
    await click(page, "Pause");
    await sees(page.getByRole("dialog"), "A pause voids this round.");
    assert.equal((await match.view()).phase, "round");
    await match.close();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await click(page, "Pause");
    await button(page, "Resume").waitFor();
  });

  await t.test("a tab that waits for its player says so, and notifies if asked", async (t) => {
    const match = await stack.create({ game: "gyul-hap" });
    await match.send("ann", "TableService/SetReady");
    const page = await open(t, "about:blank");
    // A headless page always has the focus, and may not notify, so the browser is stood in for.
    await page.addInitScript(() => {
      document.hasFocus = () => false;
      window.notices = [];
      window.Notification = class {
        static permission = "default";
        static requestPermission = async () => (this.permission = "granted");
        constructor(title) {
          window.notices.push(title);
        }
        close() {}
      };
    });
    await page.goto(seatLink(match, "ann"));
    await openTab(page, "Table");
    assert.equal(await page.title(), "Test round is next · Hap Hall");
    await page.getByLabel("Notify me").check();
    await match.skipTo("round");
    await until("the title", async () =>
      (await page.title()).startsWith("● Your turn: Test round"),
    );
    await page.waitForFunction(() => window.notices.length > 0);
    assert.deepEqual(await page.evaluate(() => window.notices), ["Your turn: Test round"]);
  });
});
