// A real Chromium in front of a real server.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { HOST, LONG, sleep, startStack, until } from "../system/harness/index.mjs";
import { addLag } from "./lag.mjs";

export * from "../system/harness/index.mjs";
export * from "./link.mjs";

export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1280, height: 800 };

const PATIENCE_MS = Number(process.env.HAP_PATIENCE_MS ?? 60_000);
/** A folder. If it is set, every screen that is checked is also saved there. */
const SHOTS = process.env.HAP_SHOTS;
/** A bundle to serve in place of the build's own, such as clients/web/dist. */
const WEB_DIR = process.env.HAP_WEB_DIR && resolve(process.env.HAP_WEB_DIR);
const TARGET_PX = 44;
const LOOKS = [
  { name: "phone-dark", size: PHONE, colorScheme: "dark" },
  { name: "desktop-light", size: DESKTOP, colorScheme: "light" },
  ...(SHOTS
    ? [
        { name: "phone-light", size: PHONE, colorScheme: "light" },
        { name: "desktop-dark", size: DESKTOP, colorScheme: "dark" },
      ]
    : []),
];

/** By browser context: where its faults are gathered, so that one does not stop the play. */
const faultLists = new WeakMap();

export function findProgram(name) {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return paths.find(existsSync) ?? assert.fail(`the browser tests need ${name} on the PATH`);
}

/** Chromium without its toolbars and tabs, which it would otherwise draw for every visitor. */
export const findChromium = () => findProgram("chromium-headless-shell");

export function startHall(options) {
  return startStack({
    ...options,
    env: { ...(WEB_DIR && { HAP_WEB_DIR: WEB_DIR }), ...options?.env },
  });
}

/**
 * A server and a browser that last as long as the test `t`. The test fails if any page throws, or
 * breaks the content security policy.
 */
export async function openHall(t, options) {
  const stack = await startHall(options);
  const faults = [];
  const launching = chromium.launch({
    executablePath: findChromium(),
    // With no graphics card, plain drawing costs far less than an emulated one.
    args: ["--disable-gpu", "--disable-software-rasterizer"],
  });
  t.after(async () => {
    await launching.then((browser) => browser.close()).finally(() => stack.stop());
    assert.deepEqual(faults, []);
  });
  const browser = await launching;

  /** Opens a link as a new person would: with storage of their own. */
  async function visit(link = "/", settings = {}) {
    const context = await browser.newContext({
      baseURL: stack.url,
      viewport: DESKTOP,
      reducedMotion: "reduce",
      ...settings,
    });
    faultLists.set(context, faults);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("console", (message) => {
      const text = message.text();
      if (/Content Security Policy/.test(text) && !/frame-ancestors/.test(text)) faults.push(text);
    });
    await addLag(context);
    await context.addInitScript(() =>
      addEventListener(
        "click",
        (event) => event.target.closest("button:not([data-repeats])") && (window.lastClick = event),
        true,
      ),
    );
    const page = await context.newPage();
    await page.goto(link);
    return page;
  }
  let failed = false;
  /** A subtest that builds on those before it, and so is skipped once one of them has failed. */
  const step = (name, body) =>
    t.test(name, { skip: failed && "an earlier step failed" }, async () => {
      failed = true;
      await body();
      failed = false;
    });
  return { stack, visit, step };
}

export const seatLink = (match, name) => `/#/play/${match.id}/${match.token(name)}`;
export const hostLink = (match) => `/#/host/${match.id}/${match.token(HOST)}`;

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const region = (scope, name) => scope.getByRole("region", { name });
export const click = (scope, name) => tap(button(scope, name));
export const openTab = (page, name) => tap(page.getByRole("tab", { name }));

/** Waits until a control takes taps, and puts the pointer on it. */
export async function aimAt(target) {
  await target.and(target.page().locator(":not(:disabled, [aria-disabled])")).hover();
}

/** A person pauses before tapping the same spot again, or it would be a double tap. */
async function pauseBefore(target) {
  await target.evaluate(async (element) => {
    const { clientX: x, clientY: y, timeStamp = -Infinity } = window.lastClick ?? {};
    element.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = element.getBoundingClientRect();
    if (x < left - 40 || x > right + 40 || y < top - 40 || y > bottom + 40) return;
    await new Promise((resolve) => setTimeout(resolve, timeStamp + 700 - performance.now()));
  });
}

export async function tap(target) {
  await pauseBefore(target);
  await target.click();
}

/** Taps twice on one spot, with time between for the server to answer and the page to change. */
export async function doubleTap(target, gapMs = 150) {
  await pauseBefore(target);
  await aimAt(target);
  const { x, y, width, height } = await target.boundingBox();
  const session = await target.page().context().newCDPSession(target.page());
  // The events carry their own times, so a slow machine cannot turn them into two single taps.
  const startMs = Date.now();
  for (const afterMs of [0, gapMs]) {
    await sleep(startMs + afterMs - Date.now());
    const press = {
      x: x + width / 2,
      y: y + height / 2,
      button: "left",
      clickCount: afterMs ? 2 : 1,
    };
    const timestamp = (startMs + afterMs) / 1000;
    for (const type of ["mousePressed", "mouseReleased"])
      await session.send("Input.dispatchMouseEvent", { ...press, type, timestamp });
  }
  await session.detach();
}

/** Waits until some text is in sight. */
export const sees = (scope, text) => scope.getByText(text).first().waitFor();

/** Waits for the page's main heading. */
export const reaches = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

export async function pickName(page, name) {
  await page.getByLabel("Your name").fill(name);
}

/** Presses Tab until `target` has the focus, then presses `key`. Fails if Tab never gets there. */
export async function tabTo(page, target, key = "Enter") {
  await target.first().waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluateAll((found) => found.includes(document.activeElement))) {
      await page.locator(":focus:not([aria-disabled])").waitFor();
      return page.keyboard.press(key);
    }
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${target}`);
}

async function axeFaultsOf(page) {
  // Evaluated rather than added as a script, which the page's policy would rightly refuse.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const options = { resultTypes: ["violations"], preload: false };
    const { violations } = await window.axe.run(options);
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
    );
  });
}

function layoutFaultsOf(page) {
  return page.evaluate((targetPx) => {
    const found = [];
    for (const box of [document.documentElement, ...document.querySelectorAll("dialog")]) {
      if (box.scrollWidth > box.clientWidth) found.push(`${box.tagName} scrolls sideways`);
    }
    // A link within a sentence may be smaller, and a checkbox is tapped by its label.
    for (const control of document.querySelectorAll("button, a, input, select, summary")) {
      const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
      const isSmall = control.checkVisibility() && Math.min(width, height) < targetPx - 0.5;
      if (isSmall && !control.matches("p a"))
        found.push(`${width} by ${height} px: ${control.outerHTML.slice(0, 160)}`);
    }
    return found;
  }, TARGET_PX);
}

/**
 * At both sizes and in both themes, the page fits, no control is small, and axe-core finds nothing.
 * axe-core is slow, so outside the long run it sees each screen in one look, chosen by its name.
 */
export async function checkScreen(page, screen) {
  const before = page.viewportSize();
  const forAxe = LONG || SHOTS ? LOOKS : [LOOKS[screen.length % LOOKS.length]];
  for (const look of LOOKS) {
    const { name, size, colorScheme } = look;
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    if (SHOTS) {
      mkdirSync(SHOTS, { recursive: true });
      const fullPage = (await page.locator("dialog").count()) === 0;
      if (fullPage) await page.evaluate(() => scrollTo(0, 0));
      await page.screenshot({ path: join(SHOTS, `${screen}.${name}.png`), fullPage });
    }
    const faults = await layoutFaultsOf(page);
    if (forAxe.includes(look)) faults.push(...(await axeFaultsOf(page)));
    for (const fault of faults) faultLists.get(page.context()).push(`${screen}, ${name}: ${fault}`);
  }
  await page.setViewportSize(before);
}

/** The text of a read-only field, once it has one. */
export function valueOf(page, label) {
  return until(label, () => page.getByLabel(label).inputValue());
}

/** Whether all of an element is within the window, as the page is scrolled now. */
export function isInSight(target) {
  return target.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
}
