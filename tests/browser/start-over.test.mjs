// Pages that stay open while Redis goes back to an earlier state.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../chaos/rig/proxy.mjs";
import { snapshot } from "../system/harness/snapshot.mjs";
import {
  button,
  checkScreen,
  click,
  openHall,
  openTab,
  seatLink,
  sees,
  until,
} from "./harness.mjs";
import { playMove } from "./hunt-controls.mjs";

const WENT_BACK = "The server went back to an earlier state of this match.";

test("an open page starts over when the server goes back, and says so", async (t) => {
  const { stack, visit } = await openHall(t);
  const link = await Link.to(stack.port);
  t.after(() => link.close());
  // Some draws leave a player no legal move, and this one does not.
  const settings = { seed: "back" };
  const [near, far] = [await stack.create(settings), await stack.create(settings)];
  const say = async (match, ...lines) => {
    for (const text of lines) await match.send("bob", "TableService/SendChat", { text });
  };
  const messages = (page) => page.getByRole("log").locator("p > bdi").allTextContents();
  for (const match of [near, far]) {
    await match.skipTo("round", 1);
    await say(match, "kept");
  }
  const restore = snapshot(stack);
  const pages = [
    await visit(seatLink(near, "ann")),
    await visit(`http://127.0.0.1:${link.port}${seatLink(far, "ann")}`),
  ];
  for (const [i, match] of [near, far].entries()) {
    const page = pages[i];
    await page.getByLabel("Wait after I move").check();
    await playMove(page);
    await button(page, "Withdraw the move").waitFor();
    await say(match, "lost 1", "lost 2", "lost 3");
    await openTab(page, "Chat");
    await sees(page, "lost 3");
    await openTab(page, "Table");
  }

  // One page hears of the shorter history, and the other of nothing until it is the longer.
  link.partition();
  await restore();
  const news = [["new 1"], ["1", "2", "3", "4", "5", "6", "7", "8"].map((n) => `new ${n}`)];
  await say(near, ...news[0]);
  await say(far, ...news[1]);
  link.cut();
  link.heal();

  for (const [i, page] of pages.entries()) {
    await sees(page.getByRole("alert"), `${WENT_BACK} Check your orders`);
    await page.getByRole("tab", { name: new RegExp(`^Chat.*${news[i].length}`) }).waitFor();
    assert.equal(await button(page, "Withdraw the move").count(), 0);
    assert.equal(await page.getByText("Counted:").count(), 0);
    await openTab(page, "Chat");
    await sees(page, news[i].at(-1));
    assert.deepEqual(await messages(page), ["kept", ...news[i]]);
  }
  const [page] = pages;
  await checkScreen(page, "went-back");
  await click(page, "Got it");
  await page.getByText(WENT_BACK).waitFor({ state: "detached" });
  await playMove(page);
  await until("the order", async () => (await near.view("ann")).you.order);
});
