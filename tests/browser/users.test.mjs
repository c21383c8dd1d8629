// Whose seat it is: users who share a browser, sign-ins that end, and sites that frame the hall.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { framingSite } from "./framing-site.mjs";
import {
  JWT_SECRET,
  ROOT,
  button,
  checkScreen,
  click,
  freePort,
  jwt,
  linkOf,
  openHall,
  reaches,
  refused,
  region,
  seatLink,
  sees,
  until,
  valueOf,
} from "./harness.mjs";

const CLOSED = "This match is closed to you";
const SIGN_IN_AGAIN = "Sign in again through the platform";

const endingIn = (seconds) => ({ exp: Math.floor(Date.now() / 1000) + seconds });
const expired = (name) => jwt(name, name, endingIn(-10));
const myMatch = (scope, name) => region(scope, "My matches").getByRole("link", { name });
const showsUser = (scope, name) =>
  until(`the hall of ${name}`, async () => (await valueOf(scope, "Your name")) === name);

async function signIn(page, name) {
  await page.goto(`/#/user/${jwt(name)}`);
  await showsUser(page, name);
}

async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

/** Makes every use of storage throw, as a browser that blocks it for frames does. */
function refuseStorage() {
  for (const area of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, area, {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
}

test("users", async (t) => {
  // It has the server's host, so that the browser allows its frames storage.
  const site = (await framingSite(t)).replace("localhost", "127.0.0.1");
  const examplePort = await freePort();
  const example = `http://localhost:${examplePort}`;
  const { stack, visit } = await openHall(t, {
    env: { HAP_JWT_SECRET: JWT_SECRET, HAP_ALLOWED_ORIGINS: `${site},${example}` },
  });
  const framing = (address) => `${site}/?frame=${encodeURIComponent(stack.url + address)}`;
  const table = (title, ...names) =>
    stack.create({ title, seats: names.map((name) => ({ name, userId: name })) });
  /** A subtest with a browser of its own. */
  const inBrowser = (name, body) =>
    t.test(name, async () => {
      const page = await visit("about:blank");
      await body(page).finally(() => page.context().close());
    });
  /** Says "ready" on the page, and checks for which seat the server took it. */
  async function playsAs(scope, match, name) {
    assert.ok(!(await match.view(name)).ready);
    await click(scope, "I'm ready");
    await until(`${name} to be ready`, async () => (await match.view(name)).ready);
  }

  await inBrowser("a second user gets their own seat, and nothing of the first's", async (page) => {
    const shared = await table("Shared", "Ann", "Bob", "Cy");
    const own = await stack.create({ title: "By link" });
    await signIn(page, "Ann");
    await click(page, "Use the dark theme");
    await page.getByRole("link", { name: "Create a match" }).click();
    await page.getByLabel("Title").fill("Ann's draft");
    for (const link of [`/#/host/${own.id}/${own.created.hostToken}`, seatLink(own, "ann")]) {
      await page.goto(link);
      await reaches(page, "Pregame");
    }
    await page.goto(`/#/match/${shared.id}`);
    await page.waitForURL(/#\/play\//);
    await reaches(page, "Pregame");

    await signIn(page, "Bob");
    await myMatch(page, "Shared").waitFor();
    assert.equal(await myMatch(page, "By link").count(), 0);
    await button(page, "Use the light theme").waitFor();
    await page.goBack();
    await playsAs(page, shared, "Bob");
    await page.goto("/#/new");
    assert.equal(await page.getByLabel("Title").inputValue(), "");

    const guest = await newTab(page, "/");
    await sees(guest, "The matches that you play will wait for you here.");
    for (const tab of [page, guest])
      for (const route of ["match", "play", "host", "join"]) {
        await tab.goto("/#/nowhere");
        await reaches(tab, "No such page");
        await tab.goto(`/#/${route}/${own.id}`);
        await reaches(tab, route === "join" ? "This link does not work" : CLOSED);
      }

    await guest.goto(`/#/user/${expired("Ann")}`);
    await reaches(guest, "Sign in again");
    await guest.goto(`/#/play/${own.id}`);
    await reaches(guest, "Sign in again");
    await signIn(guest, "Ann");
    await myMatch(guest, "By link").click();
    await playsAs(guest, own, "ann");
  });

  await inBrowser(
    "a reply that comes after a change of user gives the next one nothing",
    async (page) => {
      const link = await linkOf(page);
      await signIn(page, "Dee");
      link.replies.hold();
      await click(region(page, /^Gyul! Hap!$/), "Play against bots");
      const list = () => stack.call("DirectoryService/ListMyMatches", jwt("Dee"));
      const { matchId } = await until("the match", async () => (await list()).matches[0].match);
      await page.goto(`/#/user/${jwt("Eve")}`);
      link.replies.release();
      await showsUser(page, "Eve");
      await page.goto(`/#/play/${matchId}`);
      await reaches(page, CLOSED);
    },
  );

  await inBrowser("two seat links need a choice, and a tab keeps its own", async (page) => {
    const match = await stack.create({ seats: ["Ann", "Bob", "Cy"] });
    await page.goto("/notices.txt");
    // This is all that the first release stored of a seat.
    const stored = [`hap.play.${match.id}`, match.token("Ann")];
    await page.evaluate(([key, token]) => localStorage.setItem(key, token), stored);
    await page.goto(`/#/play/${match.id}`);
    await reaches(page, "Pregame");
    const second = await newTab(page, seatLink(match, "Bob"));
    await reaches(second, "Pregame");
    const third = await newTab(page, `/#/play/${match.id}`);
    await reaches(third, "Which seat?");
    await button(third, "Play as Ann").waitFor();
    await checkScreen(third, "which-seat");
    await click(third, "Play as Bob");
    await playsAs(third, match, "Bob");
    await page.reload();
    await page.goto(`/#/match/${match.id}`);
    await playsAs(page, match, "Ann");
  });

  await inBrowser("a framed seat outlasts a reload, and is left to nobody else", async (page) => {
    const match = await table("Framed", "Ann", "Bob");
    const frame = page.frameLocator("iframe");
    await page.goto(framing(seatLink(match, "Ann")));
    await playsAs(frame, match, "Ann");
    await page.goto(framing(seatLink(match, "Bob")));
    await reaches(frame, "Pregame");
    await Promise.all([
      page.waitForEvent("framenavigated"),
      page.frames()[1].evaluate(() => location.reload()),
    ]);
    await click(frame, "I'm ready");
    await match.reach("draft");
    for (const address of [`/#/play/${match.id}/`, `/#/match/${match.id}`]) {
      await page.goto(framing(address));
      await reaches(frame, CLOSED);
    }
    await reaches(await newTab(page, `/#/play/${match.id}`), CLOSED);
  });

  await inBrowser("a renewal that is no JWT leaves the user signed in", async (page) => {
    const frame = page.frameLocator("iframe");
    await page.goto(framing(`/#/user/${jwt("Ann")}`));
    await showsUser(frame, "Ann");
    const warned = page.waitForEvent("console", (message) => /no JWT/.test(message.text()));
    await page.evaluate(() => frames[0].postMessage({ type: "hap.token", token: "<html>" }, "*"));
    await warned;
    await showsUser(frame, "Ann");
  });

  await inBrowser("a bad or expired sign-in says so, and makes no guest unasked", async (page) => {
    const guests = [];
    page.on("request", (request) => /SignInGuest/.test(request.url()) && guests.push(request));
    const forged = jwt("Fay", "Fay", {}, "another secret, which is just as long");
    for (const [token, why] of [
      ["rubbish", "is not valid"],
      [expired("Gus"), "has expired"],
      [forged, "is not valid"],
    ]) {
      await page.goto("about:blank");
      await page.goto(`/#/user/${token}`);
      await sees(page, `${why}. ${SIGN_IN_AGAIN}`);
    }
    await page.reload();
    await sees(page, SIGN_IN_AGAIN);
    await checkScreen(page, "sign-in-again");
    assert.equal(guests.length, 0);
    await click(page, "Continue as a guest");
    await sees(page, "No account needed");
  });

  await inBrowser("a sign-in that ends mid-visit says so, and its match plays on", async (page) => {
    const match = await table("Evening", "Hal", "Ida");
    await signIn(page, "Hal");
    await myMatch(page, "Evening").click();
    await reaches(page, "Pregame");
    const ending = jwt("Hal", "Hal", endingIn(2));
    await page.goto(`/#/user/${ending}`);
    await until("its end", () =>
      refused(stack.call("UserService/WhoAmI", ending), "unauthenticated"),
    );
    await page.getByRole("link", { name: "Leaders" }).click();
    await sees(page, `has expired. ${SIGN_IN_AGAIN}`);
    await page.goto(`/#/play/${match.id}`);
    await page.reload();
    await playsAs(page, match, "Hal");
  });

  await inBrowser("a failed first sign-in is tried again, and its error clears", async (page) => {
    const link = await linkOf(page);
    link.cut();
    await page.clock.install();
    await Promise.all([page.waitForEvent("requestfailed"), page.goto("/")]);
    await page.clock.fastForward(10_000);
    await sees(page.getByRole("alert"), "The server cannot be reached.");
    link.heal();
    await valueOf(page, "Your name");
    await region(page, "Open matches").waitFor();
    await page.getByRole("alert").waitFor({ state: "detached" });
  });

  await inBrowser(
    "a framing site renews or changes the user, even without storage",
    async (page) => {
      await table("Framed", "Jo", "Kim");
      await page.addInitScript(refuseStorage);
      await page.goto(framing(`/#/user/${expired("Jo")}`));
      const frame = page.frameLocator("iframe");
      const post = (token) =>
        page.evaluate((token) => frames[0].postMessage({ type: "hap.token", token }, "*"), token);
      const isAsked = (reason) =>
        page.waitForFunction((reason) => window.heard.some((one) => one.reason === reason), reason);
      await isAsked("refused");
      await sees(frame, SIGN_IN_AGAIN);
      await post(jwt("Jo"));
      await myMatch(frame, "Framed").click();

      const message = frame.getByLabel("Message", { exact: true });
      const field = await message.elementHandle();
      await message.fill("half a thought");
      await post(jwt("Jo", "Jo", endingIn(3000)));
      // Only the parent is heard. The last message shows that the two before it have been handled.
      await field.evaluate(async (_, token) => {
        const isLast = (resolve) => (onmessage = ({ data }) => data === "last" && resolve());
        postMessage({ type: "hap.token", token }, "*");
        postMessage("last", "*");
        await new Promise(isLast);
      }, jwt("Kim"));
      await click(frame, "I'm ready");
      await button(frame, "Wait for me").waitFor();
      assert.ok(
        await field.evaluate((input) => input.isConnected && input.value === "half a thought"),
      );
      await frame.getByRole("link", { name: "Hap Hall" }).click();
      await showsUser(frame, "Jo");

      await frame.locator("body").evaluate(() => location.reload());
      await sees(frame, SIGN_IN_AGAIN);
      await post(jwt("Jo"));
      await showsUser(frame, "Jo");

      await post(jwt("Lee"));
      await showsUser(frame, "Lee");
      await sees(frame, "The matches that you play will wait for you here.");
      for (const heard of await page.evaluate(() => window.heard))
        assert.deepEqual(Object.keys(heard), ["type", "reason"]);
    },
  );

  await inBrowser("the example site renews a token that nears its end", async (page) => {
    const env = { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey, HAP_JWT_SECRET: JWT_SECRET };
    const script = join(ROOT, "clients/js/examples/site.mjs");
    const child = spawn(process.execPath, [script, examplePort], { env });
    t.after(() => child.kill());
    await once(child.stdout, "data");
    await page.goto(`${example}/hall?name=Robin`);
    await showsUser(page.frameLocator("iframe"), "Robin");
    const renewal = page.waitForResponse(/\/token/);
    const near = jwt("Robin", "Robin", endingIn(50));
    await page.evaluate((token) => frames[0].postMessage({ type: "hap.token", token }, "*"), near);
    const authorization = `Bearer ${await (await renewal).text()}`;
    await page.waitForRequest((request) => request.headers().authorization === authorization);
  });

  await inBrowser(
    "a framed match has no way to the hall, and can change language",
    async (page) => {
      const match = await stack.create();
      const frame = page.frameLocator("iframe");
      await page.goto(framing(seatLink(match, "ann").slice(0, -4)));
      await reaches(frame, CLOSED);
      assert.equal(await frame.getByRole("link").count(), 0);
      await page.goto(framing(seatLink(match, "ann")));
      await reaches(frame, "Pregame");
      await click(frame, "한국어");
      await frame.locator("html[lang=ko] .match").waitFor();
      assert.equal(await frame.locator("a[href='#/']:visible").count(), 0);
      await click(frame, "English");
      await reaches(frame, "Pregame");

      await page.addInitScript(refuseStorage);
      await page.goto(framing(seatLink(match, "bob")));
      await playsAs(frame, match, "bob");
      await page.goto(framing(`/?lang=ko${seatLink(match, "bob").slice(1)}`));
      await frame.locator("html[lang=ko] footer p").waitFor();
    },
  );
});
