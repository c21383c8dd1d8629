// A page that stays open while a link is reissued.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOST,
  button,
  checkScreen,
  click,
  linkOf,
  hostLink,
  openHall,
  openTab,
  reaches,
  refused,
  seatLink,
  sees,
  until,
  valueOf,
} from "./harness.mjs";

const HOST_LINK = "For the host, on another device";

const tokenIn = (link) => link.split("/").at(-1);

async function reissue(page, label) {
  await click(page, "Reissue a link");
  await page.getByRole("dialog").getByLabel("Link").selectOption({ label });
  await click(page, "Revoke and reissue");
}

/** Waits until a link's field shows another token than `old`, and returns that. */
function newToken(page, label, old) {
  return until(`a new link ${label}`, async () => {
    const token = tokenIn(await valueOf(page, label));
    return token !== old && token;
  });
}

test("the Host tab", async (t) => {
  const { stack, visit } = await openHall(t);

  await t.test("keeps in the host who reissues the links, and shuts out the others", async () => {
    const match = await stack.create();
    const { hostToken, spectatorToken } = match.created;
    const host = await visit(hostLink(match));
    const others = [
      await visit(hostLink(match)),
      await visit(`/#/watch/${match.id}/${spectatorToken}`),
    ];
    for (const page of others) await reaches(page, "Pregame");
    await click(host, "Reissue a link");
    await checkScreen(host, "reissue");
    await click(host, "Close");
    await reissue(host, "Both");

    await sees(others[0], "This host's link was replaced");
    await sees(others[1], "This spectators' link was replaced; ask the host for the new one.");
    await match.view(await newToken(host, HOST_LINK, hostToken));
    await match.view(await newToken(host, "For spectators", spectatorToken));
    await click(host, "Pause");
    await button(host, "Resume").waitFor();
    await host.reload();
    await click(host, "Resume");
    await openTab(host, "Chat");
    await sees(host, "The host resumed the match.");
    assert.equal(await host.getByText("links were replaced").count(), 1);
    for (const page of [host, ...others]) await page.close();
  });

  await t.test("gets a playing host back in after a lost reply and a reload", async () => {
    const match = await stack.create();
    const page = await visit("about:blank");
    const link = await linkOf(page);
    await page.goto(hostLink(match));
    await reaches(page, "Pregame");
    await page.goto(seatLink(match, "ann"));
    await page.getByRole("button", { name: /ready/i }).waitFor();
    await openTab(page, "Host");
    await valueOf(page, "For spectators");
    link.replies.hold();
    link.views.hold();
    await reissue(page, "The host's");
    await until("the revocation", () => refused(match.view(HOST), "unauthenticated"));

    link.cut();
    await page.goto("about:blank");
    link.heal();
    await page.goto(`/#/play/${match.id}`);
    await newToken(page, HOST_LINK, match.token(HOST));
    await click(page, "Pause");
    await button(page, "Resume").waitFor();
    const { events } = await match.read("ann", "MatchService/ListEvents");
    assert.equal(events.filter(({ kind }) => kind === "reissued").length, 1);
    await page.close();
  });
});
