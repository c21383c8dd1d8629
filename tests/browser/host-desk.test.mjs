// The Host tab of a long match: the clock, entering, corrections, co-hosts, Discord and pictures.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { discordId, startDiscord } from "../system/harness/discord.mjs";
import {
  HOST,
  PHONE,
  button,
  checkScreen,
  click,
  hapsOf,
  hostLink,
  isInSight,
  openHall,
  reaches,
  region,
  seatLink,
  sees,
  until,
  valueOf,
} from "./harness.mjs";

const SEATS = ["Ann", "Bob", "Cy"];
const HUNT = { seats: SEATS, pace: "correspondence", seed: "desk", houseRules: { rounds: 3 } };

/** The controls of a host's page, in whichever dialog is on top. */
function deskOf(page) {
  const dialog = page.getByRole("dialog").last();
  const field = (label) => dialog.getByLabel(label, { exact: true });
  const open = async (title, player) => {
    await click(page, title);
    if (player) await field("Player").selectOption(player);
  };
  /** Presses a button that asks first, and checks that the question names the cost. */
  const confirm = async (name, cost) => {
    await click(dialog, name);
    const question = page.getByRole("dialog", { name: "Are you sure?" });
    await sees(question, cost);
    await click(question, name);
  };
  const closed = () => page.getByRole("dialog").first().waitFor({ state: "detached" });
  const close = () => page.keyboard.press("Escape").then(closed);
  const saved = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), click(dialog, name)]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  };
  const pictured = (caption) =>
    until(`a picture of ${caption}`, async () =>
      caption.test(decodeURIComponent(await dialog.locator("img").getAttribute("src"))),
    );
  return { dialog, field, open, confirm, closed, close, saved, pictured };
}

// Much of each part is spent in the pause that guards a button, so they run side by side.
test("the host's desk", { concurrency: true }, async (t) => {
  const discord = await startDiscord(t);
  const { stack, visit } = await openHall(t, { env: discord.env });
  const host = async (request, settings) => {
    const match = await stack.create(request);
    const page = await visit(hostLink(match), { viewport: PHONE, ...settings });
    return { match, page, ...deskOf(page) };
  };
  const parts = {};

  parts["sets the deadline in the host's zone, and changes the clock's rules"] = async () => {
    const { match, page, dialog, field, open, closed } = await host(HUNT, {
      timezoneId: "Asia/Seoul",
    });
    const day = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
    await open("Set the deadline");
    await field("New deadline").fill("2020-01-01T21:00");
    await click(dialog, "Move the deadline");
    await sees(dialog.getByRole("alert"), "still to come");
    await field("New deadline").fill(`${day}T21:00`);
    await click(dialog, "Move the deadline");
    await closed();
    assert.equal(Date.parse((await match.view()).deadline), Date.parse(`${day}T12:00Z`));

    await open("Clock rules");
    await dialog.getByLabel("same time each day").check();
    await dialog.getByLabel("Never close early").check();
    await dialog.getByLabel("Extensions").selectOption("3");
    await checkScreen(page, "desk-clock-rules");
    await click(dialog, "Change the rules");
    await closed();
    const { schedule, noEarlyClose, extensions } = (await match.view()).settings;
    assert.deepEqual(schedule, { at: "21:00", zone: "Asia/Seoul" });
    assert.deepEqual([noEarlyClose, extensions], [true, 3]);

    await open("Clock rules");
    await dialog.getByLabel("same time each day").uncheck();
    await click(dialog, "Change the rules");
    await closed();
    const { settings } = await match.view();
    assert.deepEqual([settings.schedule, settings.extensions], [undefined, 3]);
  };

  parts["enters picks, a start and an order for a host who sees all"] = async () => {
    const { match, page, dialog, field, open } = await host({ ...HUNT, hostSees: "all" });
    const enter = async (isStored) => {
      await click(dialog, "Enter it for Ann");
      await sees(dialog, "It is entered, and Ann is told.");
      return until("the entry", async () => isStored((await match.view("Ann")).you));
    };
    await match.skipTo("draft");
    await open("Enter for a player", "Ann");
    for (const id of ["movement-3", "bonus-1"]) await dialog.getByText(id).click();
    await checkScreen(page, "desk-picks");
    assert.deepEqual((await enter((ann) => ann.picks)).sort(), ["bonus-1", "movement-3"]);

    const { at } = (await match.skipTo("placement")).board[12];
    await field("Start square").selectOption(at);
    assert.equal(await enter((ann) => ann.start), at);

    await match.skipTo("round", 1);
    const [{ direction, moves }] = (await match.view("Ann")).you.legalMoves;
    await field("Their move").selectOption("0");
    await dialog.getByLabel("as ready yet").check();
    const order = await enter((ann) => ann.order);
    assert.deepEqual([order.direction, order.moves], [direction, moves]);
    assert.ok(!(await match.view("Ann")).ready);
  };

  parts["enters an order and adjusts a player for a host who sees no hand"] = async () => {
    const { match, page, dialog, field, open, confirm, closed, close } = await host(HUNT);
    await match.skipTo("draft");
    await match.send("Ann", "LobbyService/PickPowers", { round: 1, picks: ["card-2", "bonus-1"] });
    await match.skipTo("round", 1);
    await reaches(page, "Round 1");
    await checkScreen(page, "desk");
    await open("Adjust a player", "Ann");
    await field("Points to add or take away").fill("+1,5");
    await field("Put on the square").selectOption("C4");
    await field("Reason, shown to all").fill("a ruling");
    const toggle = async (title) => {
      await dialog.getByText(title).click();
      await click(dialog.getByRole("group", { name: title }), "red square on black");
    };
    await toggle("Take from the player");
    await confirm("Adjust Ann", "marked as corrected");
    await sees(dialog, "Nothing changed, as Ann does not hold");
    await click(dialog, "red square on black");
    await toggle("Give to the player");
    await confirm("Adjust Ann", "+1.5");
    await closed();
    const { score, cards, at, legalMoves } = (await match.view("Ann")).you;
    assert.deepEqual([score, cards, at], [1.5, ["SRB"], "C4"]);

    const [{ direction, moves }] = legalMoves;
    await open("Enter for a player", "Ann");
    await field("Direction").selectOption(direction);
    await click(dialog, "move card 4");
    await click(dialog, "Enter it for Ann");
    await sees(dialog, "may be a secret");
    assert.equal(await dialog.getByText("It is entered").count(), 0);
    await click(dialog, `move card ${moves[0]}`);
    await field("Add the use of a power or a space").selectOption("The card to change");
    const group = (name) => dialog.getByRole("group", { name, exact: true });
    await click(group("The card to change"), "red square on black");
    await click(group("What it becomes"), "red circle on black");
    await checkScreen(page, "desk-order");
    await click(dialog, "Enter it for Ann");
    await sees(dialog, "It is entered");
    await close();
    const { order } = (await match.view("Ann")).you;
    assert.deepEqual(
      [order.direction, order.moves, order.transformFrom, order.transformTo],
      [direction, moves, "SRB", "CRB"],
    );
  };

  parts["reopens phase after phase, freezes a seat, and has every picture"] = async () => {
    const desk = await host(HUNT, { permissions: ["clipboard-read", "clipboard-write"] });
    const { match, page, dialog, field, open, confirm, closed, close, saved, pictured } = desk;
    await match.skipTo("round", 3);
    await reaches(page, "Round 3");
    await open("Close phase");
    await sees(dialog, "cannot be opened again");
    await close();
    for (const name of ["Round 2", "Round 1"]) {
      await open("Reopen the last phase");
      assert.ok(await button(dialog, `Reopen: ${name}`).isDisabled());
      await field("Reason, shown to all").fill("closed by mistake");
      await confirm(`Reopen: ${name}`, "marked as corrected, and is unrated");
      await reaches(page, name);
      await closed();
    }
    await open("Close phase");
    await sees(dialog, "Only a correction can reopen it");
    await close();
    await open("Freeze a seat", "Cy");
    await field("Reason, shown to all").fill("left the server");
    await confirm("Freeze the seat", "comes last");
    await closed();
    const { seats, settings } = await match.view();
    assert.deepEqual([seats[2].frozen, settings.corrected], [true, true]);

    await match.skipTo("finished");
    await reaches(page, "Finished");
    await open("Reports and pictures");
    await pictured(/after round 3/i);
    assert.match(await valueOf(dialog, "Ready to post"), /round 3/i);
    await checkScreen(page, "desk-posts");
    const png = await saved("Save as PNG");
    assert.deepEqual([png.name, png.bytes.toString("latin1", 1, 4)], ["board-round-3.png", "PNG"]);
    await click(dialog, "Copy the picture");
    await button(dialog, "Copied").waitFor();
    const copied = await page.evaluate(async () => (await navigator.clipboard.read())[0].types);
    assert.deepEqual(copied, ["image/png"]);
    const asked = { revealed: { phase: "draft" }, starts: { phase: "placement" }, final: {} };
    for (const [id, request] of Object.entries(asked)) {
      const { svg } = await match.read(HOST, "MatchService/GetPicture", request);
      await field("What to post").selectOption(id);
      await dialog.locator(`img[src$="${encodeURIComponent(svg)}"]`).waitFor();
    }
    const { svg } = await match.read(HOST, "MatchService/GetPicture");
    assert.equal(String((await saved("Save as SVG")).bytes), svg);
  };

  parts["gives a co-host a desk of their own, and takes it back"] = async () => {
    const { match, page, dialog, field, open, confirm } = await host(HUNT);
    await open("Co-hosts");
    await field("The new co-host's name").fill("Sam");
    await click(dialog, "Add a co-host");
    const link = await valueOf(dialog, "For the co-host Sam alone");
    await checkScreen(page, "desk-cohosts");
    const sam = await visit(link);
    assert.equal(await valueOf(sam, "For the co-host Sam, on another device"), link);
    assert.equal(await button(sam, "Co-hosts").count(), 0);
    await click(sam, "Reissue a link");
    assert.deepEqual(await sam.getByRole("dialog").getByRole("option").allTextContents(), [
      "The spectators'",
    ]);
    await sam.keyboard.press("Escape");

    // Sam also plays, and on a phone finds the tab from the top of the draft.
    await match.skipTo("draft");
    await sam.setViewportSize(PHONE);
    await sam.goto(seatLink(match, "Ann"));
    await sees(sam, "Pick two powers");
    await match.send(HOST, "HostService/ReissueLinks", { spectators: true });
    await click(sam, "Go to the Host tab");
    await until("the controls in sight", () => isInSight(button(sam, "Pause")));
    await click(sam, "Pause");
    await until("the pause", async () => (await match.view()).paused);
    await confirm("Revoke the link of Sam", "stops working at once");
    await sam.getByRole("tab", { name: "Host" }).waitFor({ state: "detached" });
    assert.equal((await match.view()).cohosts, undefined);
  };

  parts["sets Discord's channels and mentions, and shows how each fares"] = async () => {
    const { match, page, dialog, open, confirm, close } = await host({ ...HUNT, hostSees: "all" });
    const [table, own, id] = [discord.channel(), discord.channel(), discordId()];
    const tablePart = dialog.getByRole("region", { name: "The match's channel" });
    const annPart = dialog.getByRole("group", { name: "Ann" });
    await open("Discord");
    await tablePart.getByLabel("Webhook URL").fill(table.url);
    await click(tablePart, "Set the channel");
    await sees(tablePart, "is set, and works");
    await annPart.locator("summary").click();
    await annPart.getByLabel("Webhook URL").fill(own.url);
    await click(annPart, "Set the channel");
    await annPart.getByLabel("Discord user ID").fill(id);
    await click(annPart, "Set the mention");
    await sees(annPart, "is mentioned");
    await own.waitFor("for Ann alone");
    await table.waitFor("Hap Hunt");
    table.delete();
    await match.close();
    await sees(tablePart, "the webhook is gone");
    await checkScreen(page, "desk-discord");
    await close();
    await sees(page, "Some posts are not reaching Discord.");
    await open("Discord");
    await confirm("Remove the channel", "paste it again");
    await sees(tablePart, "No channel is set.");
    const { channels, mentioned } = await match.read(HOST, "DiscordService/ListChannels");
    assert.deepEqual([channels, mentioned], [[{ player: "Ann", state: "working" }], ["Ann"]]);
  };

  parts["enters a Gyul! Hap! answer, and has the open round's board"] = async () => {
    const { match, page, dialog, field, open, close, pictured } = await host({
      game: "gyul-hap",
      seats: SEATS,
      seed: "desk",
      phaseSeconds: 600,
    });
    const { symbols } = await match.skipTo("round", 1);
    const [answer = "GYUL"] = hapsOf(symbols);
    await reaches(page, "Round 1");
    assert.equal(await button(page, "Reopen the last phase").count(), 0);
    await open("Enter for a player", "Bob");
    await field("Their answers").fill(answer);
    await click(dialog, "Enter it for Bob");
    await sees(dialog, "It is entered");
    const { verdicts, points } = (await match.view("Bob")).sheet;
    assert.deepEqual([verdicts.map((one) => one.answer), points > 0], [[answer], true]);
    await close();
    await open("Reports and pictures");
    await pictured(/round 1/i);
    await field("What to post").selectOption("Test round");
    await pictured(/test round/i);
    assert.match(await valueOf(dialog, "Ready to post"), /the test, unscored/);
  };

  parts["freezes a seat in the middle of a Gyul! Hap! round"] = async () => {
    const match = await stack.create({
      game: "gyul-hap",
      seats: SEATS,
      seed: "desk",
      phaseSeconds: 600,
      phaseLengths: { countdown: 600 },
    });
    await match.skipTo("round", 0);
    const [ann, cy] = await Promise.all(["Ann", "Cy"].map((name) => visit(seatLink(match, name))));
    await match.send(HOST, "HostService/FreezeSeat", { player: "Cy", reason: "left the server" });
    await sees(region(cy, "The host's corrections"), "left the server");
    await sees(region(ann, "Alerts"), "left the server");
    assert.equal(await region(ann, "The host's corrections").count(), 0);
    await match.close();
    await sees(region(ann, "The host's corrections"), "left the server");
    await sees(region(ann, "What you missed"), "Test round closed without an answer from you");
    await cy.reload();
    await reaches(cy, "Round 1 is next");
    await sees(cy, "The host has frozen your seat.");
    assert.equal(await region(cy, "What you missed").count(), 0);
  };

  await Promise.all(Object.entries(parts).map(([name, body]) => t.test(name, body)));
});
