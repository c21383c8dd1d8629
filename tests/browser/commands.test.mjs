// A command counts once, for what was on screen, however the link and the finger behave.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answersOf,
  BOARD,
  gyulButton,
  spokenHaps,
  symbol,
  tapAnswer,
  typeAnswer,
} from "./gyul-table.mjs";
import {
  aimAt,
  button,
  checkScreen,
  click,
  doubleTap,
  HOST,
  linkOf,
  hostLink,
  openHall,
  openTab,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  sleep,
  until,
} from "./harness.mjs";

test("commands", async (t) => {
  const { stack, visit } = await openHall(t);
  async function open(t, address, settings) {
    const page = await visit("about:blank", settings);
    t.after(() => page.context().close());
    const link = await linkOf(page);
    await page.goto(address);
    return { page, link };
  }
  async function annInRound(t, { seats = ["Ann", "Bob"], ...settings } = {}) {
    const match = await stack.create({
      game: "gyul-hap",
      seats,
      gyulRules: { skipTest: true },
      gyulBoards: [{ symbols: BOARD }],
    });
    await match.skipTo("round");
    const opened = await open(t, seatLink(match, "Ann"), settings);
    await symbol(opened.page, 9).waitFor();
    return { match, ...opened };
  }
  let drains = 0;
  /** Commands keep their order, so once a later one has counted, no other is still on its way. */
  async function drain(page) {
    // A line that the table has already seen would show nothing about this page's commands.
    const line = `line ${++drains} is done`;
    await openTab(page, "Chat");
    await page.getByLabel("Message", { exact: true }).fill(line);
    await click(page, "Send");
    await page.getByRole("log").locator("p", { hasText: line }).waitFor();
  }

  await t.test("an answer shows as sending, survives a reload, and ends as counted", async (t) => {
    const { match, page, link } = await annInRound(t);
    link.commands.hold();
    await tapAnswer(page, "147");
    await sees(page, "Sending: 1 4 7");
    await sees(region(page, "My sheet"), "Sending…");
    await checkScreen(page, "gyul-sending");
    link.cut();
    await page.reload();
    assert.deepEqual(await answersOf(match, "Ann"), []);
    link.heal();
    await sees(page, "Counted: 1 4 7");
    assert.deepEqual(await answersOf(match, "Ann"), ["147"]);
  });

  await t.test("an answer is sent from a new tab if its own was closed", async (t) => {
    const { match, page, link } = await annInRound(t);
    link.cut();
    await tapAnswer(page, "147");
    await sees(page, "Still sending: 1 4 7");
    const address = page.url();
    const next = await page.context().newPage();
    await page.close();
    await next.goto(address);
    await drain(next);
    assert.deepEqual(await answersOf(match, "Ann"), ["147"]);
  });

  await t.test(
    "a typed line whose reply is lost counts once, and stays out of the field",
    async (t) => {
      const { match, page, link } = await annInRound(t);
      link.replies.hold();
      await typeAnswer(page, "124");
      await until("the answer", async () => (await answersOf(match, "Ann")).length === 1);
      link.cut();
      await sees(page, "Reconnecting");
      link.heal();
      await sees(page, "Counted: “124”");
      assert.equal(await page.getByLabel("Type your answers").inputValue(), "");
      assert.equal(await page.getByText("Reconnecting").count(), 0);
      assert.equal(await page.getByRole("alert").count(), 0);
      assert.deepEqual(await answersOf(match, "Ann"), ["124"]);
    },
  );

  await t.test("lines typed ahead go in order, and a refused one comes back", async (t) => {
    const { match, page, link } = await annInRound(t);
    link.commands.hold();
    for (const line of ["123", "456", "what"]) await typeAnswer(page, line);
    link.commands.release();
    await sees(page.locator("form").getByRole("alert"), "Not counted: “what”");
    assert.equal(await page.getByLabel("Type your answers").inputValue(), "what");
    assert.deepEqual(await answersOf(match, "Ann"), ["123", "456"]);
    await checkScreen(page, "gyul-refused");
    await sleep(2000);
    await match.close();
    await reaches(page, "Round 2 is next");
    assert.equal(await page.getByRole("alert").count(), 0, "a refusal that was read is gone");
  });

  await t.test("an answer is still sending until the view includes it", async (t) => {
    const { page, link } = await annInRound(t);
    link.views.hold();
    await tapAnswer(page, "147");
    await until("the reply", () => link.log.includes("answered"));
    await tapAnswer(page, "258");
    await sees(page, "Sending: 1 4 7, 2 5 8");
    link.views.release();
    await sees(page, "Counted: 2 5 8");
  });

  await t.test(
    "answers for a void round are refused by name, and miss the new board",
    async (t) => {
      const { match, page, link } = await annInRound(t);
      link.cut();
      for (const answer of ["147", "258"]) await tapAnswer(page, answer);
      await match.send(HOST, "HostService/PauseMatch");
      await match.send(HOST, "HostService/ResumeMatch");
      assert.equal((await match.skipTo("round")).round, 1);
      link.heal();
      await sees(region(page, "Alerts"), "Not counted: 1 4 7, 2 5 8.");
      assert.deepEqual(await answersOf(match, "Ann"), []);
      await page.reload();
      await sees(region(page, "Alerts"), "Not counted: 1 4 7, 2 5 8.");
      await checkScreen(page, "refused");
      await click(page, "Dismiss");
      await page.getByRole("alert").waitFor({ state: "detached" });

      // One that is not dismissed goes with the next phase, once there has been time to read it.
      link.cut();
      await tapAnswer(page, "369");
      await match.close();
      link.heal();
      await sees(region(page, "Alerts"), "Not counted: 3 6 9.");
      await reaches(page, "Round 2 is next");
      await sleep(2100);
      await match.close();
      await page.getByRole("alert").waitFor({ state: "detached" });
    },
  );

  await t.test("a double tap or a double key calls GYUL once", async (t) => {
    const { match, page } = await annInRound(t);
    await doubleTap(gyulButton(page));
    for (const number of "147") await doubleTap(symbol(page, number));
    await page.keyboard.type("gg");
    await drain(page);
    assert.deepEqual(await answersOf(match, "Ann"), ["GYUL", "147", "GYUL"]);
  });

  await t.test("a double tap says ready once, extends once and closes one phase", async (t) => {
    const match = await stack.create();
    const { page: ann } = await open(t, seatLink(match, "ann"));
    await doubleTap(button(ann, "I'm ready"), 300);
    await drain(ann);
    assert.equal((await match.view("ann")).ready, true);

    const { page: host } = await open(t, hostLink(match));
    const before = Date.parse((await match.view()).deadline);
    await doubleTap(button(host, "Extend"), 300);
    await sees(host, "Counted: Extend");
    assert.equal(Date.parse((await match.view()).deadline) - before, 60_000);
    await doubleTap(button(host, "Close phase"), 300);
    await sees(host.getByRole("dialog"), "Not ready yet: bob.");
    assert.equal((await match.view()).phase, "pregame");
    await doubleTap(button(host.getByRole("dialog"), "Close phase"), 300);
    await reaches(host, "Draft, round 1");
    await drain(host);
    const { events } = await match.read(HOST, "MatchService/ListEvents");
    const kinds = events.map(({ kind }) => kind);
    assert.deepEqual(
      kinds.filter((kind) => ["extended", "closed"].includes(kind)),
      ["extended", "closed"],
    );
  });

  await t.test("a press that began before the phase changed does nothing", async (t) => {
    const match = await stack.create({ game: "gyul-hap" });
    const { page } = await open(t, hostLink(match));
    await aimAt(button(page, "Extend"));
    await page.mouse.down();
    await match.skipTo("break", 1);
    await reaches(page, "Round 1 is next");
    await page.locator("button:not([aria-disabled])", { hasText: "Extend" }).hover();
    const { deadline } = await match.view();
    await page.mouse.up();
    await drain(page);
    assert.equal((await match.view()).deadline, deadline);
  });

  await t.test(
    "a round opens with its board in sight, and its keys outlast a tab's click",
    async (t) => {
      const match = await stack.create({ game: "gyul-hap" });
      const { page } = await open(t, seatLink(match, "ann"), {
        viewport: { ...PHONE, height: 600 },
      });
      await openTab(page, "Table");
      await page.getByText("Fair draws").scrollIntoViewIfNeeded();
      assert.ok((await page.evaluate(() => scrollY)) > 100);
      // The notice of the round that she missed must not push the board down either.
      await match.skipTo("round", 2);
      await reaches(page, "Round 2 of 3");

      const [first, last] = [
        await symbol(page, 1).boundingBox(),
        await symbol(page, 9).boundingBox(),
      ];
      assert.ok(first.y > 0 && last.y + last.height < 600, JSON.stringify([first, last]));
      await openTab(page, "Chat");
      await page.keyboard.type("147");
      await drain(page);
      assert.deepEqual(await answersOf(match, "ann"), ["147"]);
      assert.equal(await region(page, "What you missed").count(), 0);
    },
  );

  await t.test("ending a round against bots lets them finish", async (t) => {
    const { match, page } = await annInRound(t, { seats: ["Ann", { name: "Ada", bot: "greedy" }] });
    await typeAnswer(page, `${(await spokenHaps(page)).join(" ")} gyul`);
    await click(page, "End the round");
    await reaches(page, "Round 2 is next");
    await match.send(HOST, "HostService/AbortMatch");
    const { sheets } = await match.read(HOST, "MatchService/GetHistory", { round: 1 });
    const { verdicts, missed = [] } = sheets.find(({ name }) => name === "Ada");
    assert.deepEqual([verdicts.at(-1).result, missed], ["gyul", []]);
  });
});
