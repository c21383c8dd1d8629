// A rated match between friends: removing a player, the host's warning, conceding, and the result.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, checkScreen, click, openHall, openTab, region, sees } from "./harness.mjs";

test("results in the browser", async (t) => {
  const { visit, step } = await openHall(t);
  const named = async (name) => {
    const page = await visit();
    await page.getByLabel("Your name").fill(name);
    await Promise.all([page.waitForResponse(/SignInGuest/), page.keyboard.press("Enter")]);
    await page.waitForFunction((own) => localStorage.getItem("hap.name") === own, name);
    return page;
  };
  const [ann, pest, bob] = [await named("Ann"), await named("Pest"), await named("Bob")];
  const join = async (page) => {
    await page.goto(await ann.getByLabel("Invitation to the free seats").first().inputValue());
    await click(page, "Join the match");
  };

  await step("the host removes a player, who cannot come back", async () => {
    await ann.getByRole("link", { name: "Create a match" }).click();
    await click(ann, "Create the match");
    await join(pest);
    await click(ann, "Remove Pest");
    await click(ann.getByRole("dialog"), "Remove");
    await sees(pest, /removed you from the match/);
    await join(bob);
    await button(ann, "Remove Bob").waitFor();
    await checkScreen(ann, "remove");
    await click(ann, "Start as we are");
  });

  await step("a host who plays is warned before she sees a control", async () => {
    await openTab(ann, "Host");
    await sees(ann, /you take last place/);
    assert.equal(await button(ann, "Close phase").count(), 0);
    await checkScreen(ann, "host-warning");
    await click(ann, "Show the controls anyway");
    for (const control of ["Close phase", "Replace a player", "Abort the match"]) {
      await click(ann, control);
      await sees(ann.getByRole("dialog"), /you take last place/);
      await ann.keyboard.press("Escape");
    }
  });

  await step("conceding ends the match, and the result and the list say so", async () => {
    await openTab(bob, "Table");
    await click(bob, "Concede");
    await click(bob.getByRole("dialog"), "Concede");
    const result = region(ann, "You win!");
    await sees(result, "conceded");
    await sees(result, "Rated.");
    await checkScreen(ann, "conceded");
    await bob.getByRole("link", { name: "Hap Hall" }).click();
    await sees(region(bob, "My matches"), "You conceded.");
  });

  await step("the last player left claims the win", async () => {
    await ann.getByRole("link", { name: "Hap Hall" }).click();
    await ann.getByRole("link", { name: "Create a match" }).click();
    await click(ann, "Create the match");
    await join(bob);
    await click(ann, "Start as we are");
    await openTab(ann, "Table");
    await button(ann, "Concede").waitFor();
    assert.equal(await button(ann, "Claim the win").count(), 0);
    await openTab(bob, "Table");
    await click(bob, "Resign");
    await click(bob.getByRole("dialog"), "Resign");
    await click(ann, "Claim the win");
    await checkScreen(ann, "claim-win");
    await click(ann.getByRole("dialog"), "Claim the win");
    await sees(region(ann, "You win!"), "resigned");
  });
});
