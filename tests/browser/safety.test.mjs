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
/** For each part that is fetched on demand: the Host tab, or one game's screens. */
const PART_LIMIT_BYTES = 25_000;

const textOf = (name) => readFileSync(join(WEB, name), "utf8");
const namesIn = (name, pattern) => Array.from(textOf(name).matchAll(pattern), ([, found]) => found);

/** These scripts, and all that they cannot run without. */
function withImports(names) {
  const all = new Set(names);
  for (const name of all)
    for (const imported of namesIn(name, /(?:from|import)"\.\/([\w-]+\.js)"/g)) all.add(imported);
  return [...all];
}

function packedSize(names) {
  const sizes = names.map((name) => {
    const packed = readFileSync(join(WEB, `${name}.gz`));
    assert.ok(gunzipSync(packed).equals(readFileSync(join(WEB, name))));
    return packed.length;
  });
  return sizes.reduce((sum, size) => sum + size, 0);
}

test("compressed, the first load's JavaScript is under 150 KB, and each later part under 25 KB", () => {
  const scripts = readdirSync(WEB).filter((name) => name.endsWith(".js"));
  const first = withImports(["app.js"]);
  assert.deepEqual(namesIn("index.html", /"([\w-]+\.js)"/g).sort(), [...first].sort());
  assert.ok(packedSize(first) < SCRIPT_LIMIT_BYTES, `${packedSize(first)} bytes`);
  const parts = scripts.flatMap((name) => namesIn(name, /import\("\.\/([\w-]+\.js)"\)/g));
  assert.deepEqual(withImports([...first, ...parts]).sort(), scripts.sort());
  for (const part of parts) {
    const size = packedSize(withImports([part]).filter((name) => !first.includes(name)));
    assert.ok(size < PART_LIMIT_BYTES, `${part}: ${size} bytes`);
  }
});

test("the page", async (t) => {
  const [allowed, stranger] = [await framingSite(t), await framingSite(t)];
  const { stack, visit } = await openHall(t, {
    env: { HAP_ALLOWED_ORIGINS: allowed, HAP_GUESTS: "off", HAP_JWT_SECRET: JWT_SECRET },
  });

  await t.test("says when a game's screens have not loaded, and a reload mends that", async () => {
    const match = await stack.create({ seats: ["Ann", "Bob"] });
    const first = withImports(["app.js"]);
    const isLater = ({ pathname }) => /\.js$/.test(pathname) && !first.includes(pathname.slice(1));
    const page = await visit("about:blank");
    await page.route(isLater, (route) => route.abort());
    await page.goto(seatLink(match, "Ann"));
    await sees(page, "The game's screens have not loaded.");
    await checkScreen(page, "screens-not-loaded");
    await page.unroute(isLater);
    await click(page, "Reload the page");
    await reaches(page, "Pregame");
    await page.close();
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
