// A player who is quicker than their link. The server must end up with what they last chose.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, click, openHall, openTab, region, seatLink, sees, until } from "./harness.mjs";
import { controlsOf, draftedMatch, place } from "./powers-table.mjs";

const DEES_CARD = "green triangle on white";
const SQUARE = ["The card to make a square", DEES_CARD];

/** Lets a test keep the views that the server pushes from reaching the page. */
async function gateViews(page) {
  let held;
  await page.routeWebSocket(/\/ws$/, (socket) => {
    socket.connectToServer().onMessage((frame) => {
      // An empty frame only shows that the link is alive.
      if (held && frame.length > 0) held.push(() => socket.send(frame));
      else socket.send(frame);
    });
  });
  return {
    hold: () => (held = []),
    /** Waits for a view, and returns a function that delivers it. */
    next: () => until("a view", () => held.shift()),
    release() {
      for (const deliver of held) deliver();
      held = undefined;
    },
  };
}

/** Keeps the page's commands from the server until `release`, and lists each start and end. */
async function gateCommands(page) {
  const steps = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/\/(AmendOrder|SubmitOrder|SetReady|SubmitAnswer|Resign)$/, async (route) => {
    const method = route.request().url().split("/").at(-1);
    steps.push(method);
    await released;
    const response = await route.fetch();
    steps.push("answered");
    await route.fulfill({ response });
  });
  return { steps, release };
}

async function resign(page) {
  await openTab(page, "Table");
  await click(page, "Resign");
  await click(page.getByRole("dialog"), "Resign");
}

test("on a slow link", async (t) => {
  const { stack, visit } = await openHall(t);
  const sit = async (match, name) => {
    const page = await visit("about:blank");
    const views = await gateViews(page);
    const controls = controlsOf(page, match);
    await controls.sitAs(name);
    const move = () => page.locator(".square.lit").first().click();
    return { match, page, views, move, ...controls };
  };
  const deeInRound2 = async () => {
    const match = await draftedMatch(stack);
    const playFirstRound = await place(match);
    await playFirstRound();
    return sit(match, "Dee");
  };
  const moved = (match) =>
    until("Dee's move", async () => {
      const { order } = (await match.view("Dee")).you;
      return order.moves && order;
    });

  await t.test("a pick is taken back before its view has come", async () => {
    const { views, pick, orderBecomes } = await deeInRound2();
    views.hold();
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: "TGW" });
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: undefined });
  });

  await t.test("a view from before a pick does not undo it", async () => {
    const { match, page, views, pick, move } = await deeInRound2();
    await openTab(page, "Chat");
    views.hold();
    await match.send("Ann", "TableService/SendChat", { text: "good luck" });
    const deliverOldView = await views.next();
    await Promise.all([page.waitForEvent("requestfinished"), pick(...SQUARE)]);
    deliverOldView();
    await sees(page, "good luck");
    assert.equal(await page.getByRole("button", { name: DEES_CARD, pressed: true }).count(), 1);
    await move();
    assert.deepEqual((await moved(match)).square, "TGW");
  });

  await t.test("a new move does not bring back a withdrawn order's extras", async () => {
    const { match, page, views, pick, move, orderBecomes } = await deeInRound2();
    await pick(...SQUARE);
    await move();
    await region(page, "My order").waitFor();
    views.hold();
    await click(page, "Withdraw");
    await orderBecomes("Dee", { moves: undefined });
    await move();
    assert.equal((await moved(match)).square, undefined);
  });

  await t.test("a pick that another device changes is shown as it now stands", async () => {
    const { match, page, views, pick, move, orderBecomes } = await deeInRound2();
    views.hold();
    await pick(...SQUARE);
    await orderBecomes("Dee", { square: "TGW" });
    await match.send("Dee", "HuntService/AmendOrder", {
      round: 2,
      set: { disable: "card-4" },
      clear: ["square"],
    });
    views.release();
    const power = page.getByLabel("The power to switch off");
    await until("the change", async () => (await power.inputValue()) === "card-4");
    await page.getByRole("button", { name: DEES_CARD, pressed: false }).waitFor();
    await move();
    const { square, disable } = await moved(match);
    assert.deepEqual({ square, disable }, { square: undefined, disable: "card-4" });
  });

  await t.test("neither a move nor being ready overtakes a pick", async () => {
    const { match, page, move } = await deeInRound2();
    await page.getByLabel("Wait after I move").check();
    await move();
    await region(page, "My order").waitFor();
    const { steps, release } = await gateCommands(page);
    await page.getByLabel("The power to switch off").selectOption("card-4");
    await page.getByLabel("The power to switch off").selectOption("card-5");
    await move();
    await click(page, "I'm ready");
    assert.ok(await button(page, "I'm ready").isDisabled(), "a busy button says so");
    release();
    const expected = ["AmendOrder", "AmendOrder", "SubmitOrder", "SetReady"];
    await until("the answers", () => steps.length === 2 * expected.length);
    assert.deepEqual(
      steps,
      expected.flatMap((method) => [method, "answered"]),
    );
    const { ready, you } = await match.view("Dee");
    assert.deepEqual({ ready, disable: you.order.disable }, { ready: true, disable: "card-5" });
  });

  await t.test("a secret card is named before the view shows the start", async () => {
    const { match, page, views } = await sit(await draftedMatch(stack), "Ann");
    const secret = region(page, "Name your secret card");
    const startBecomes = (expected) =>
      until(`the start to be ${expected}`, async () => {
        const { start, chosenCard } = (await match.view("Ann")).you;
        return `${start} ${chosenCard}` === expected;
      });
    views.hold();
    await page.locator("[data-square=B2]").click();
    await click(secret, "red square on black");
    await startBecomes("B2 SRB");
    views.release();
    await page.locator("[data-square=B2][aria-pressed=true]").waitFor();
    views.hold();
    await page.locator("[data-square=E2]").click();
    await click(secret, "red circle on black");
    await startBecomes("E2 CRB");
    // The server has no way to unname a card, so a second tap must not seem to.
    await click(secret, "red circle on black");
    assert.equal(await secret.getByRole("button", { pressed: true }).count(), 1);
  });

  await t.test("answers typed ahead are all sent, and a refused one comes back", async () => {
    const match = await stack.create({ game: "gyul-hap", seats: ["Ann", "Bob"] });
    await match.skipTo("round");
    const page = await visit(seatLink(match, "Ann"));
    const answers = page.getByLabel("Type your answers");
    const { release } = await gateCommands(page);
    for (const line of ["123", "456", "what"]) {
      await answers.pressSequentially(line);
      await answers.press("Enter");
    }
    release();
    await page.getByRole("alert").waitFor();
    assert.equal(await answers.inputValue(), "what");
    assert.equal((await match.view("Ann")).sheet.verdicts.length, 2);
  });

  await t.test("a late answer to resigning does not end a visit to another page", async () => {
    const { match, page } = await deeInRound2();
    const { release } = await gateCommands(page);
    await resign(page);
    await page.getByRole("link", { name: "Learn" }).click();
    const address = page.url();
    const hasSeat = () => page.evaluate((id) => `hap.play.${id}` in localStorage, match.id);
    assert.ok(await hasSeat());
    release();
    await until("the seat to be forgotten", async () => !(await hasSeat()));
    assert.equal(page.url(), address);
  });

  await t.test("a player who waits for that answer is taken to the hall", async () => {
    const { page } = await deeInRound2();
    await resign(page);
    await region(page, "Open matches").waitFor();
    assert.equal(new URL(page.url()).hash, "#/");
  });
});
