// What the page must never do: run a player's text, leak a token, load from elsewhere, or grow fat.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { framingSite } from "./framing-site.mjs";
import {
  BIN,
  checkScreen,
  click,
  jwt,
  JWT_SECRET,
  region,
  valueOf,
  openHall,
  openTab,
  reaches,
  seatLink,
  sees,
} from "./harness.mjs";

const WEB = process.env.HAP_WEB_DIR ?? join(BIN, "../share/hap-hall/web");
const SCRIPT_LIMIT_BYTES = 150_000;
/** For the Host tab, which only a host fetches. */
const LATER_LIMIT_BYTES = 15_000;

test("the compressed JavaScript of a first visit is under 150 KB", () => {
  const scripts = readdirSync(WEB).filter((name) => name.endsWith(".js"));
  const page = readFileSync(join(WEB, "index.html"), "utf8");
  let total = 0;
  let later = 0;
  for (const name of scripts) {
    const packed = readFileSync(join(WEB, `${name}.gz`));
    assert.ok(gunzipSync(packed).equals(readFileSync(join(WEB, name))));
    if (page.includes(`"${name}"`)) total += packed.length;
    else later += packed.length;
  }
  assert.ok(total > 0 && total < SCRIPT_LIMIT_BYTES, `${total} bytes`);
  assert.ok(later < LATER_LIMIT_BYTES, `${later} bytes later`);
});

test("the page", async (t) => {
  const [allowed, stranger] = [await framingSite(t), await framingSite(t)];
  const { stack, visit } = await openHall(t, {
    env: { HAP_ALLOWED_ORIGINS: allowed, HAP_GUESTS: "off", HAP_JWT_SECRET: JWT_SECRET },
  });

  await t.test("shows names, titles and chat as the text that they are", async () => {
    const names = ["<img src=x onerror=alert(1)>", "W".repeat(32), `"><b id=planted>&amp;`];
    const talk = [
      "<script>alert(1)</script><a id=planted href=javascript:1>x</a>",
      "결".repeat(150),
    ];
    const match = await stack.create({ title: "<h1 id=planted>", seats: names });
    for (const text of talk) await match.send(names[0], "TableService/SendChat", { text });
    await match.skipTo("round", 2);
    const page = await visit(seatLink(match, names[1]));
    await reaches(page, "Round 2");
    assert.deepEqual(await page.locator(".players bdi").allTextContents(), names);
    for (const tab of ["History", "Table", "Chat"]) {
      await openTab(page, tab);
      assert.equal(await page.locator("main :is(#planted, img, script)").count(), 0);
    }
    for (const text of talk) await sees(page.getByRole("log"), text);
    await sees(page, "<h1 id=planted>");
    await checkScreen(page, "hostile");
    await page.close();
  });

  await t.test(
    "keeps a seat's token out of addresses and logs, and asks no other server",
    async () => {
      const match = await stack.create();
      const page = await visit("about:blank");
      const asked = [];
      page.on("request", (request) =>
        asked.push(request.url().split("#")[0], request.headers().referer || stack.url),
      );
      page.on("websocket", (socket) => asked.push(socket.url().replace(/^ws/, "http")));
      const response = await page.goto(seatLink(match, "ann"));
      const policy = response.headers()["content-security-policy"];
      assert.match(policy, /default-src '(self|none)'/);
      assert.doesNotMatch(policy, /unsafe/);
      await click(page, "I'm ready");
      await sees(page, "Waiting for bob to say ready.");
      await page.reload();
      await sees(page, "Waiting for bob to say ready.");
      assert.equal(page.url(), `${stack.url}/#/play/${match.id}`);
      assert.deepEqual(
        asked.filter((url) => !url.startsWith(stack.url)),
        [],
      );
      assert.ok(!(asked.join() + stack.output).includes(match.token("ann")));
      await page.close();
    },
  );

  await t.test(
    "says what is wrong with a broken link, and keeps the seat that it had",
    async () => {
      const match = await stack.create();
      const page = await visit(seatLink(match, "ann").slice(0, -4));
      await reaches(page, "This match is closed to you");
      assert.match(await page.getByRole("alert").textContent(), /link .* cut short/);
      await page.goto("/#/nowhere");
      await reaches(page, "No such page");
      await page.goto(seatLink(match, "ann"));
      await reaches(page, "Pregame");
      await page.goto(seatLink(match, "ann").slice(0, -4));
      await reaches(page, "This match is closed to you");
      const otherTab = await page.context().newPage();
      await otherTab.goto(`/#/play/${match.id}`);
      await reaches(otherTab, "Pregame");
      await page.context().close();
    },
  );

  await t.test("admits only the platform's users where guests are off", async () => {
    const page = await visit();
    assert.match(await page.getByRole("alert").textContent(), /guest/i);
    await checkScreen(page, "no-guests");
    await stack.create({ title: "Club night", seats: [{ name: "Uma", userId: "user-7" }, "Vic"] });
    await page.goto(`/#/user/${jwt("user-7", "Uma")}`);
    assert.equal(await valueOf(page, "Your name"), "Uma");
    assert.equal(page.url(), `${stack.url}/#/`);
    await region(page, "My matches").getByRole("link", { name: "Club night" }).click();
    await click(page, "I'm ready");
    await sees(page, "Waiting for Vic to say ready.");
    await page.close();
  });

  await t.test("plays in a frame on an allowed site, and is refused on any other", async () => {
    const match = await stack.create();
    const query = `/?frame=${encodeURIComponent(stack.url + seatLink(match, "ann"))}`;
    const page = await visit(allowed + query);
    const frame = page.frameLocator("iframe");
    await click(frame, "I'm ready");
    await sees(frame, "Waiting for bob to say ready.");
    assert.equal(await frame.getByRole("link", { name: "Hap Hall" }).count(), 0);
    const refused = (request) => /BLOCKED_BY_RESPONSE/.test(request.failure().errorText);
    await Promise.all([page.waitForEvent("requestfailed", refused), page.goto(stranger + query)]);
  });
});
