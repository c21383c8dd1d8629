// The leaderboard's marks, shared places and the page around the viewer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hide, play } from "../system/leaderboard-rig.mjs";
import { JWT_SECRET, checkScreen, click, jwt, many, openHall, sees } from "./harness.mjs";

test("R5, R6: the leaderboard marks provisional ratings, shares places and finds me", async (t) => {
  const { stack, visit } = await openHall(t, { env: { HAP_JWT_SECRET: JWT_SECRET } });
  for (let i = 0; i < 14; i++) await play(stack, ...(i % 2 ? ["Ann", "Bob"] : ["Bob", "Ann"]));
  for (let i = 0; i < 2; i++) await play(stack, `Winner ${i}`, ...many(10, (n) => `Tied ${i}${n}`));
  for (let i = 0; i < 2; i++) await play(stack, "Ann", "Zoe");

  const page = await visit(`/#/user/${jwt("Zoe")}`);
  await page.getByRole("link", { name: "Leaders" }).click();
  await page.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
  const row = (name) => page.getByRole("row", { name });
  const placeOf = (name) => row(name).first().getByRole("cell").first().textContent();
  const marksOf = (name) => row(name).getByText("provisional").count();
  const places = await Promise.all(["Ann", "Bob", "Winner 0", "Winner 1"].map(placeOf));
  assert.deepEqual(places, ["1", "2", "3=", "3="]);
  assert.deepEqual([await marksOf("Ann"), await marksOf("Winner 0")], [0, 1]);
  await sees(page, "a loss can take a rating below that. It is provisional until");
  assert.equal(await row("Zoe").count(), 0);
  await checkScreen(page, "leaders-top");

  await page.getByLabel("Around me").check();
  assert.equal(await placeOf("Zoe"), "25");
  assert.deepEqual([await row("Zoe").getAttribute("class"), await row("Ann").count()], ["mine", 0]);
  await checkScreen(page, "leaders-around");

  await page.getByLabel("From the top").check();
  await click(page, "Next");
  await row("Zoe").waitFor();
  assert.equal(await placeOf("Tied"), "5=");

  await hide(stack, { userId: "Zoe" });
  await page.reload();
  await page.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
  await sees(page, "does not list you");
  assert.equal(await page.getByText("Around me").count(), 0);
});
