// Both games in Debian's Firefox, under HAP_LONG=1. Playwright drives only its own build of Firefox,
// so this test uses Puppeteer.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { hapsOfNames } from "./gyul-table.mjs";
import { DESKTOP, LONG, findProgram, seatLink, startHall, until } from "./harness.mjs";

const SYMBOLS = ".gyul-board button";
const SHEET_ROWS = 'xpath///section[h2="My sheet"]//li';

/** A server, and a page that lasts as long as the test `t`, which fails if the page throws. */
async function openFirefox(t) {
  const stack = await startHall();
  const faults = [];
  const launching = puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr"),
    defaultViewport: DESKTOP,
    // The server has an address and needs no name, so this only stops Firefox's own requests.
    extraPrefsFirefox: { "network.dns.disabled": true, "intl.accept_languages": "en" },
  });
  t.after(async () => {
    await launching.then((browser) => browser.close()).finally(() => stack.stop());
    assert.deepEqual(faults, []);
  });
  const page = await (await launching).newPage();
  // Firefox also reports unhandled rejections and breaches of the content security policy here.
  page.on("pageerror", (error) => faults.push(error.stack ?? error));
  return { stack, page };
}

/** Waits for an element that is drawn, is not disabled, and has `text` in its label or its text. */
function find(page, selector, text = "") {
  const search = (selector, text) =>
    [...document.querySelectorAll(selector)].find(
      (one) =>
        one.checkVisibility() &&
        !one.matches(":disabled, [aria-disabled=true]") &&
        (one.ariaLabel ?? "").concat(" ", one.textContent).includes(text),
    );
  return until(`${selector} with "${text}"`, async () =>
    (await page.evaluateHandle(search, selector, text)).asElement(),
  );
}

const click = async (page, selector, text) => (await find(page, selector, text)).click();
const press = (page, name) => click(page, "button", name);

function seesOnSheet(page, text) {
  return until(`"${text}" on the sheet`, async () => {
    const rows = await page.$$eval(SHEET_ROWS, (all) => all.map((one) => one.textContent));
    return rows.some((row) => row.includes(text));
  });
}

/** The board's haps, worked out from the names that a screen reader would speak. */
async function spokenHaps(page) {
  await find(page, SYMBOLS, "9: ");
  const names = await page.$$eval(SYMBOLS, (all) => all.map((one) => one.ariaLabel));
  return hapsOfNames(names);
}

test("in Firefox", { skip: !LONG }, async (t) => {
  const { stack, page } = await openFirefox(t);

  await t.test("a round of Gyul! Hap! against bots is solved across a reload", async () => {
    await page.goto(stack.url);
    await click(page, '[aria-label="Gyul! Hap!"] button', "Play against bots");
    // The round opens when its countdown runs out.
    const haps = await spokenHaps(page);
    for (const hap of haps) {
      for (const number of hap) await click(page, SYMBOLS, `${number}: `);
      await seesOnSheet(page, [...hap].join(" "));
    }
    await page.reload();
    assert.deepEqual(await spokenHaps(page), haps);
    await press(page, "GYUL!");
    await seesOnSheet(page, "All found");
    assert.equal((await page.$$(SHEET_ROWS)).length, haps.length + 1);
  });

  await t.test("a move in Hap Hunt reaches the server", async () => {
    const match = await stack.create({ seed: "firefox" });
    await match.skipTo("round", 1);
    await page.goto(stack.url + seatLink(match, "ann"));
    const square = await find(page, ".square.lit");
    const at = await square.evaluate((one) => one.dataset.square);
    await square.click();
    await press(page, "Play this move");
    await until("the order", async () => (await match.view("ann")).you.order);
    assert.equal((await match.skipTo("round", 2)).seats[0].at, at);
    await find(page, "h1", "Round 2");
  });
});
