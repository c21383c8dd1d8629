// PNGs through the gateway and `hap`, down to their pixels. match_pictures_test.c checks which
// board and caption each request gets. HAP_SHOTS=DIR saves the pictures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { HOST, hap, many, redis, refused, scratch, startStack, until } from "./harness/index.mjs";
import { decodePng } from "./harness/png.mjs";

const NAMES = [
  "<b>&",
  "김민준",
  "🦊 Fox",
  "W".repeat(32),
  "가나다라마바사아자차카타파하거너더러머버서",
  "bot 12",
];
const SEAT_COLOURS = ["#6d3fc4", "#0b7580", "#b8297a", "#a8500d", "#44546e", "#5f6b12"];
const INKS = { red: "#e62e3b", blue: "#1662e8", green: "#0f9d4a" };
const GROUNDS = { black: "#111216", grey: "#a3a7ae", white: "#ffffff" };
const PAGE = "#f4f2ed";
const SCALE = 1.5;
const seed = "pictures";
let stack, hunt, crowded;

before(async () => {
  stack = await startStack();
  const title = "가을 Cup <i>&amp; 🏆 ".repeat(4).trim();
  hunt = await stack.create({ seats: NAMES, title, seed });
  const { board } = await hunt.skipTo("placement");
  crowded = board[8].at;
  for (const name of NAMES) await hunt.send(name, "HuntService/ChooseStart", { at: crowded });
  await hunt.skipTo("round", 3);
});
after(() => stack.stop());

const picture = (match, body, who = HOST) => match.read(who, "MatchService/GetPicture", body);

async function drawn(name, match, body, who) {
  const { png, svg, caption } = await picture(match, { ...body, format: "png" }, who);
  assert.equal(svg, undefined);
  const file = Buffer.from(png, "base64");
  if (process.env.HAP_SHOTS) writeFileSync(join(process.env.HAP_SHOTS, `${name}.png`), file);
  return { ...decodePng(file), caption };
}

/** The pixels of a box, which is given in the SVG's units. */
function pixels(png, x, y, width, height = width) {
  const [left, top, across, down] = [x, y, width, height].map((units) => Math.round(units * SCALE));
  return many(across * down, (i) => png.at(left + (i % across), top + Math.floor(i / across)));
}

/** The colour and the background of the card in a cell, as its pixels have them. */
function cardIn(png, x, y, size) {
  const middle = pixels(png, x + size * 0.3, y + size * 0.4, size * 0.3);
  const [ground] = pixels(png, x + size * 0.88, y + size * 0.88, 1);
  return [
    Object.keys(INKS)
      .filter((name) => middle.includes(INKS[name]))
      .join(),
    Object.keys(GROUNDS).find((name) => GROUNDS[name] === ground),
  ];
}

const cornerOf = (square) => [32 + 100 * "ABCDEF".indexOf(square[0]), 116 + 100 * (square[1] - 1)];
const pawnsOn = (png, square) => {
  const found = new Set(pixels(png, ...cornerOf(square), 100));
  return SEAT_COLOURS.filter((colour) => found.has(colour));
};

test("a PNG has each card and each pawn on its square", async () => {
  const { board, seats } = await hunt.view();
  const png = await drawn("round-2", hunt, { round: 2 });
  assert.match(png.caption, /^가을 Cup <i>&amp; 🏆 .*: after round 2$/);
  const inks = { R: "red", B: "blue", G: "green" };
  const grounds = { B: "black", G: "grey", W: "white" };
  const free = board.filter(({ at, card }) => card && !seats.some((seat) => seat.at === at));
  assert.ok(free.length >= 10);
  for (const { at, card } of free) {
    assert.deepEqual(cardIn(png, ...cornerOf(at), 100), [inks[card[1]], grounds[card[2]]], at);
    assert.deepEqual(pawnsOn(png, at), []);
  }
  for (const [seat, { at }] of seats.entries()) {
    assert.ok(pawnsOn(png, at).includes(SEAT_COLOURS[seat]), at);
  }
});

test("six pawns share a square, and every name is drawn within the margins", async () => {
  const png = await drawn("starts", hunt, { phase: "placement" });
  assert.deepEqual(pawnsOn(png, crowded), SEAT_COLOURS);
  const isBlank = (...box) => pixels(png, ...box).every((colour) => colour === PAGE);
  assert.ok(isBlank(626, 0, 22, 86), "the title runs over");
  for (const [seat, name] of NAMES.entries()) {
    assert.ok(!isBlank(122, 736 + 44 * seat, 40), `${name} is not drawn`);
    assert.ok(isBlank(626, 736 + 44 * seat, 22, 40), `${name} runs over`);
  }
  // Three syllables are nearly 72 wide. The three boxes that stand in for a missing font are 50.
  assert.ok(!isBlank(122 + 58, 736 + 44, 10, 40), "Hangul has no font");
});

test("a Gyul! Hap! board's PNG has its nine symbols in order", async () => {
  const gyul = await stack.create({ game: "gyul-hap", seed });
  const { symbols } = await gyul.skipTo("round", 0);
  await gyul.skipTo("round", 1);
  const png = await drawn("gyul", gyul, { phase: "round" }, gyul.created.spectatorToken);
  assert.equal(png.caption, "Gyul! Hap!: the test round");
  for (const [i, symbol] of symbols.entries()) {
    const seen = cardIn(png, 24 + 200 * (i % 3), 96 + 200 * Math.floor(i / 3), 200);
    assert.ok(
      seen.every((word) => symbol.split("-").includes(word)),
      `${symbol}: ${seen}`,
    );
  }
});

test("shown cards are drawn for those who saw them", async () => {
  const views = await Promise.all(NAMES.map((name) => hunt.view(name)));
  const { name, cards } = views.map(({ you }) => you).find((you) => you.cards?.length);
  const to = NAMES.find((other) => other !== name);
  const { seq } = await hunt.send(name, "HuntService/ShowCards", { round: 3, to, cards });
  const png = await drawn("shown", hunt, { shownSeq: seq }, name);
  assert.match(png.caption, / held (this card|these cards) in round 3$/);
  assert.equal(cardIn(png, 24, 88, 100)[0][0].toUpperCase(), cards[0][1]);
  await refused(picture(hunt, { shownSeq: seq, format: "png" }), "not_found");
});

test("PNGs have a rate of their own, for each token", async () => {
  const [flooder, other] = NAMES.slice(-2);
  const ask = () => picture(hunt, { round: 9, format: "png" }, flooder).catch((error) => error);
  const errors = await Promise.all(many(100, ask));
  assert.ok(errors.some(({ code }) => code === "failed_precondition"));
  assert.ok(errors.some(({ reason }) => /Too many PNGs: you may ask for 2/.test(reason)));
  assert.match((await picture(hunt, { round: 1 }, flooder)).svg, /^<svg/);
  assert.ok((await drawn("revealed", hunt, { phase: "draft" }, other)).width > 0);
});

test("hap takes the format from the file's name", async () => {
  const env = { HAP_URL: stack.url, HAP_TOKEN: hunt.token(HOST) };
  const file = join(scratch(), "board.PNG");
  const run = (...words) => hap(["picture", ...words], { env });
  assert.match((await run("starts", file)).stdout, /Saved/);
  assert.deepEqual(pawnsOn(decodePng(readFileSync(file)), crowded), SEAT_COLOURS);
  assert.match((await run()).stdout, /: after round 2<\/title>/);
  assert.match((await run("round", "1")).stdout, /: after round 1<\/title>/);
  assert.match((await run("revealed")).stdout, /: the board is revealed<\/title>/);
  assert.match((await run("round", "3", file)).stderr, /round 3 has not been played/i);
  assert.match((await run("round", file)).stderr, /Write it as/);
});

test("an erased user's name leaves the past boards, though they were drawn before", async () => {
  const match = await stack.create({ seats: [{ name: "Zelda", userId: "z" }, "bob"], seed });
  await match.skipTo("round", 2);
  const board = async () => (await picture(match, { round: 1 })).svg;
  assert.match(await board(), /Zelda/);
  await stack.retry("UserService/EraseUser", stack.apiKey, { userId: "z" });
  await until("the erasure", async () => !JSON.stringify(await match.view()).includes("Zelda"));
  assert.doesNotMatch(await board(), /Zelda|>Z</);
});

test("rsvg-convert may be missing, stuck or broken, and only PNGs suffer", async (t) => {
  const PATH = scratch();
  const install = (name) =>
    symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), join(PATH, name));
  install("redis-server");
  const bare = await startStack({ env: { PATH } });
  t.after(() => bare.stop());
  const warnings = async () => {
    const { stdout } = await hap(["admin", "doctor", "--json", "--data", bare.dir]);
    return JSON.parse(stdout)
      .findings.filter(({ check }) => check === "pictures")
      .map(({ severity, text }) => `${severity} ${text.split(" ")[1]}`)
      .sort();
  };
  const match = await bare.create({ seed });
  await match.skipTo("placement");
  await refused(picture(match, { format: "png" }), "unimplemented", /librsvg2-bin/);
  assert.match((await picture(match, {})).svg, /^<svg/);
  assert.deepEqual(await warnings(), ["warning gateway", "warning timer"]);

  // This one is stuck until its file is removed, and then fails.
  const program = join(PATH, "rsvg-convert");
  const stuck = `#!/bin/sh\nwhile [ -e "$0" ]; do /bin/sleep 0.02; done; exit 1\n`;
  writeFileSync(program, stuck, { mode: 0o755 });
  const ask = (who) =>
    bare
      .call("MatchService/GetPicture", match.token(who), { matchId: match.id, format: "png" })
      .catch((error) => error);
  const asked = many(11, (i) => ask(i % 2 ? "ann" : "bob"));
  assert.match((await Promise.race(asked)).reason, /Too many PNGs are waiting/);
  await match.skipTo("round", 2);
  rmSync(program);
  const codes = (await Promise.all(asked)).map(({ code }) => code);
  assert.ok(codes.includes("internal"), codes.join());

  install("rsvg-convert");
  assert.ok((await drawn("installed", match, {})).width > 0);
  assert.deepEqual(await warnings(), []);
});

test("while a copy of the first release is live, only what it can draw is asked for", async () => {
  const beat = () => redis(stack, "ZADD", "hap:{registry}:copies", Date.now(), "timer\told\t\t\t");
  await until("the gateway to know", async () => {
    await beat();
    return /"gateway".*made in format 1/.test(stack.output);
  });
  for (const body of [{ round: 1 }, { phase: "placement" }, { format: "png" }]) {
    await beat();
    const once = stack.call("MatchService/GetPicture", hunt.token(HOST), {
      matchId: hunt.id,
      ...body,
    });
    await refused(once, "unavailable", /earlier release/);
  }
  assert.match((await picture(hunt, { format: "svg" })).svg, /^<svg/);
});
