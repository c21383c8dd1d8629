// The form for a new match, and the frame of the hall's pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Match, PHONE, checkScreen, click, many, openHall, sees } from "./harness.mjs";

const SPACES = "A1 B1 C1 D1 E1 F1 A2 B2 C2";
const CARDS = [..."TSC"].flatMap((shape) =>
  [..."RBG"].flatMap((colour) => [..."BGW"].map((ground) => shape + colour + ground)),
);
const ENTRIES = [...many(9, () => "-"), ...CARDS];
const SYMBOLS = ["star", "moon", "sun"].flatMap((shape) =>
  ["black", "grey", "white"].map((ground) => `${shape}-red-${ground}`),
);

const grid = (entries, gap = " ", end = "\n") =>
  many(6, (row) => entries.slice(6 * row, 6 * row + 6).join(gap)).join(end);

test("the form for a new match", async (t) => {
  const { stack, visit } = await openHall(t);
  const page = await visit("/", { viewport: PHONE });
  const field = (label) => page.getByLabel(label, { exact: true });
  const drawn = (name) =>
    page
      .getByRole("figure", { name })
      .getByRole("img")
      .evaluateAll((images) => images.map((image) => image.ariaLabel));
  const made = [];
  page.on("request", (request) => /CreateMatch/.test(request.url()) && made.push(request));

  /** Submits with the section closed, and expects the refusal beside the field, which has the focus. */
  async function isRefused(label, value, reason) {
    const before = await field(label).inputValue();
    await field(label).fill(value);
    await page.getByText("More settings", { exact: true }).click();
    await click(page, "Create the match");
    const alert = field(label).locator("..").getByRole("alert");
    assert.match(await alert.textContent(), reason);
    assert.ok(await field(label).evaluate((input) => input === document.activeElement));
    assert.equal(await page.getByRole("alert").count(), 1);
    await field(label).fill(before);
    assert.equal(await page.getByRole("alert").count(), 0);
    await page.locator("details").evaluate((details) => (details.open = true));
  }

  await t.test("keeps its content across Back and a reload, and ignores Enter", async () => {
    await page.getByRole("link", { name: "Create a match" }).click();
    await field("Seat 3").selectOption("link");
    await field("Seat 3: name").fill("Cy");
    await page.getByText("More settings", { exact: true }).click();
    await field("Number of rounds").fill("5");
    await field("Title").fill("League");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Learn" }).click();
    await page.goBack();
    await page.reload();
    const kept = ["Title", "Seat 3: name", "Number of rounds"].map((one) =>
      field(one).inputValue(),
    );
    assert.deepEqual(await Promise.all(kept), ["League", "Cy", "5"]);
    assert.ok(await field("Number of rounds").isVisible());
    assert.equal(made.length, 0);
  });

  await t.test("shows each refusal beside its field, in a player's words", async () => {
    const twice = ENTRIES.with(10, CARDS[0]);
    for (const refusal of [
      ["Seat 3: name", "host", /^Seat 3: "host" could pass for/],
      ["Number of rounds", "999", /^999 rounds are too many; choose 1 to 100\.$/],
      ["Number of rounds", "2.5", /^Give a whole number from 1 up/],
      ["Every phase", "99999999999", /^This number is too large\.$/],
      ["Draft round", "99999999", /^Give a time from 1 second to 30 days\.$/],
      ["Special spaces", SPACES.replace("C1", "Z9"), /^Space 3: "Z9" is not a square/],
      [
        "Cards on the board",
        grid(ENTRIES).replace("TRW\n", "\nTRW "),
        /^Row 2 needs 6 entries, and has 5\./,
      ],
    ])
      await isRefused(...refusal);
    await field("Special spaces").fill(SPACES);
    await isRefused(
      "Cards on the board",
      grid(twice),
      /^E2: Red triangle on black is on the board/,
    );

    await field("Seat 2").selectOption("me");
    await click(page, "Create the match");
    await sees(page.getByRole("listitem").nth(1).getByRole("alert"), "Seat 2: One person");
    await field("Seat 2").selectOption("greedy");
  });

  await t.test("draws a layout as it is typed, however it was pasted", async () => {
    const cards = field("Cards on the board");
    await cards.fill(grid(ENTRIES));
    const plain = await drawn("Your layout");
    assert.deepEqual([plain.length, plain[8], plain[9]], [36, "Space 9", "red triangle on black"]);
    await cards.fill(grid(ENTRIES.with(0, "SRB").with(12, "XYZ")));
    assert.ok((await drawn("Your layout")).includes("“XYZ” is not understood"));
    await checkScreen(page, "create-layout");
    const quoted = ENTRIES.map((entry) => `"${entry}"`);
    for (const pasted of [
      `${grid(ENTRIES, "\t", "\r\n")}\r\n\r\n`,
      grid(quoted, ";"),
      ["```csv", grid(ENTRIES, ","), "```"].join("\n"),
      grid(ENTRIES, " | ").replaceAll("-", "—").replaceAll("S", "Ｓ"),
      `\ufeff${grid(ENTRIES, "\u00a0\u200b").toLowerCase().replaceAll("-", "–")}`,
    ]) {
      await cards.fill(pasted);
      assert.deepEqual(await drawn("Your layout"), plain, JSON.stringify(pasted));
    }
    await field("Special spaces").fill(SPACES.toLowerCase().replaceAll(" ", ",\u00a0"));
    assert.deepEqual(await drawn("Your layout"), plain);

    for (const seat of [4, 3]) await click(page, `Remove seat ${seat}`);
    await click(page, "Create the match");
    await page.waitForURL(/#\/play\//);
    const matchId = page.url().split("/").at(-1);
    const match = new Match(stack, { matchId, hostToken: stack.apiKey, seats: [] });
    const { spaces, board } = await match.skipTo("placement");
    assert.deepEqual(
      spaces.map(({ at }) => at),
      SPACES.split(" "),
    );
    assert.deepEqual(
      board.map(({ card }) => card),
      CARDS,
    );
  });

  await t.test("draws Gyul's boards, names the one at fault, and can be cleared", async () => {
    await page.goBack();
    await page.getByRole("radio", { name: "Gyul! Hap!", exact: true }).check();
    const pasted = SYMBOLS.join("\t").toUpperCase().replaceAll("-", "‑").replaceAll("GREY", "gray");
    const boards = [SYMBOLS.join(" "), pasted, SYMBOLS.with(4, "comet").join(" ")].join("\r\n\r\n");
    await field("Boards").fill(boards);
    assert.equal((await drawn("Board 1"))[4], "red moon on grey");
    assert.deepEqual(await drawn("Board 2"), await drawn("Board 1"));
    await click(page, "Create the match");
    await sees(page.getByRole("alert"), 'Board 3: "comet" is not a symbol');
    await checkScreen(page, "create-boards");
    await click(page, "Clear the form");
    await click(page.getByRole("dialog"), "Clear the form");
    assert.equal(await field("Title").inputValue(), "");
  });

  await t.test("has a footer with the notices, and a word on the translation", async () => {
    const footer = page.getByRole("contentinfo");
    const notices = await page.request.get(await footer.getByRole("link").getAttribute("href"));
    assert.match(await notices.text(), /preact/i);
    assert.equal(await footer.locator("p").count(), 0);
    await page.goto("/?lang=ko");
    await footer.locator("p").waitFor();
    await checkScreen(page, "home-korean");
  });
});
