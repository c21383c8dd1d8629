// Whole matches through double taps, reloads and cuts. The log must hold exactly what was meant.
// The tests mostly wait for a link to come back, so they run side by side.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomFor, SEED } from "../chaos/rig/random.mjs";
import { BOARD, gyulButton, spokenHaps, symbol, tapAnswer, typeAnswer } from "./gyul-table.mjs";
import {
  button,
  doubleTap,
  firstOrder,
  HOST,
  linkOf,
  LONG,
  openHall,
  openTab,
  PHONE,
  reaches,
  region,
  seatLink,
  sees,
  sleep,
  tap,
  until,
} from "./harness.mjs";
import { power, square } from "./hunt-controls.mjs";

const LONGEST_CUT_MS = 60_000;
/** Outside the long run, one cut in each match has the longest length, and the others are brief. */
const USUAL_CUT_MS = LONG ? LONGEST_CUT_MS : 2500;

/** Plays Ann's seat clumsily on a bad link, and notes each command that she means. */
class UnluckyPlayer {
  meant = [];
  mishaps = new Set();
  #healed = Promise.resolve();
  #isCut = false;
  #longestCutAt;

  constructor(page, link, random) {
    Object.assign(this, { page, link, random });
    this.#longestCutAt = random.between(2, 4);
    page.context().setDefaultTimeout(3 * LONGEST_CUT_MS);
  }

  press = async (target) => {
    if (this.random.chance(0.5)) return tap(target);
    this.mishaps.add("double tap");
    return doubleTap(target, this.random.between(60, 210));
  };

  #cut(forMs) {
    this.link.cut();
    this.#isCut = true;
    this.#healed = sleep(forMs).then(() => {
      this.link.heal();
      this.#isCut = false;
    });
  }

  /** `act` gives the command on the page, which shows it by the time that `act` returns. */
  async give(command, act) {
    const { link, page, random } = this;
    const isLongest = this.meant.length === this.#longestCutAt;
    const cutMs = random.between(0, USUAL_CUT_MS);
    const mishap = isLongest ? "cut" : random.pick(["none", "cut", "lost command", "lost reply"]);
    const gate = { "lost command": link.commands, "lost reply": link.replies }[mishap];
    this.meant.push(command);
    this.mishaps.add(mishap);
    // A cut that is under way carries over, so that commands pile up in it.
    if (isLongest || gate) await this.#healed;
    if (mishap === "cut" && !this.#isCut) this.#cut(isLongest ? LONGEST_CUT_MS : cutMs);
    gate?.hold();
    await act();
    if (gate) {
      await until(`the ${mishap}`, () => gate.held.length > 0, { limitMs: 2 * LONGEST_CUT_MS });
      this.#cut(cutMs);
    }
    if (random.chance(0.7)) return;
    this.mishaps.add("reload");
    await page.reload();
  }

  async say(text) {
    await this.give({ sendChat: { text } }, async () => {
      await openTab(this.page, "Chat");
      await this.page.getByLabel("Message", { exact: true }).fill(text);
      await this.press(button(this.page, "Send"));
    });
  }

  /** Compares Ann's commands in the export with those meant, in the fields that those name. */
  async checkLog(match) {
    await this.#healed;
    const { record } = await match.read(HOST, "MatchService/Export");
    const hers = record.entries.filter(({ role, seat }) => role === "ROLE_SEAT" && !seat);
    const logged = hers.map((entry, index) => {
      const [[name, fields] = []] = Object.entries(this.meant[index] ?? {});
      if (!entry[name]) return entry;
      return {
        [name]: Object.fromEntries(Object.keys(fields).map((key) => [key, entry[name][key]])),
      };
    });
    assert.deepEqual(logged, this.meant);
    assert.equal(await this.page.getByText("Not counted").count(), 0);
  }
}

async function playGyul(match, ann) {
  const { page, random, press } = ann;
  for (const round of [1, 2]) {
    await reaches(page, `Round ${round} is next`);
    await match.send("Bob", "TableService/SetReady");
    await ann.give({ setReady: { round } }, () => press(button(page, "I'm ready")));
    const haps = await spokenHaps(page);
    const answers = [...haps];
    answers.splice(random.between(0, haps.length - 1), 0, "GYUL");
    for (const answer of [...answers, "GYUL"]) {
      const isTyped = answer !== "GYUL" && random.chance(0.3);
      await ann.give({ submitAnswer: { round, text: answer } }, async () => {
        if (isTyped) return typeAnswer(page, answer);
        if (answer === "GYUL") return press(gyulButton(page));
        for (const number of answer) await press(symbol(page, number));
      });
    }
    await sees(region(page, "My sheet"), "All found");
    await match.close();
  }
  await sees(page, "You win!");
}

async function playHunt(match, ann) {
  const { page, random, press } = ann;
  /** Presses a button, and its twin in the question that it may ask. */
  async function confirm(name) {
    await press(button(page, name));
    if (await page.getByRole("dialog").count()) await press(button(page.getByRole("dialog"), name));
  }

  await match.send("Bob", "TableService/SetReady");
  await ann.give({ setReady: { phase: "pregame" } }, () => press(button(page, "I'm ready")));
  await reaches(page, "Draft, round 1");
  await match.send("Bob", "LobbyService/PickPowers", { round: 1, picks: ["card-1", "bonus-1"] });
  await ann.give({ pickPowers: { picks: ["card-2", "bonus-2"] } }, async () => {
    for (const id of ["card-2", "bonus-2"]) await tap(power(page, id));
    await press(button(page, "Confirm"));
  });
  await reaches(page, "Placement");
  const { at } = random.pick((await match.view()).board);
  await match.send("Bob", "HuntService/ChooseStart", { at });
  await ann.give({ chooseStart: { at } }, async () => {
    await press(square(page, at));
    await press(button(page, "Start here"));
  });

  for (const round of [1, 2, 3]) {
    await reaches(page, `Round ${round} of 3`);
    await ann.say(`hello ${round}`);
    if (round === 1) {
      // The second gift slides under the finger that accepts the first.
      const offers = [];
      for (const move of (await match.view("Bob")).you.moves.slice(0, 2)) {
        const gift = { round, to: "Ann", give: { moves: [move] } };
        offers.push(await match.send("Bob", "HuntService/OfferTrade", gift));
      }
      await button(page, "Accept").nth(1).waitFor();
      await ann.give({ acceptTrade: { offerId: offers[0].offer.id } }, () =>
        doubleTap(button(page, "Accept").first()),
      );
      await page.getByText("Bob gave").first().waitFor();
    }
    const order = firstOrder(await match.view("Bob"));
    await match.send("Bob", "HuntService/SubmitOrder", { round, order });
    const { to, ...move } = random.pick((await match.view("Ann")).you.legalMoves);
    await ann.give({ submitOrder: { round, order: move } }, async () => {
      await press(square(page, to));
      await confirm("Play this move");
    });
  }
  await reaches(page, "Finished");
}

test(`a bad day, with HAP_SEED=${SEED}`, { concurrency: true }, async (t) => {
  const { stack, visit } = await openHall(t);
  async function seatAnn(settings) {
    const match = await stack.create({ seats: ["Ann", "Bob"], phaseSeconds: 7200, ...settings });
    const page = await visit("about:blank", { viewport: PHONE });
    const link = await linkOf(page);
    await page.goto(seatLink(match, "Ann"));
    return { match, page, link };
  }
  const gyul = {
    game: "gyul-hap",
    gyulRules: { skipTest: true, rounds: 2 },
    gyulBoards: [{ symbols: BOARD }, { symbols: BOARD.toReversed() }],
    phaseLengths: { countdown: 7200 },
  };
  const mishaps = new Set();
  const playWhole = (name, settings, play) =>
    t.test(`${name} ends with exactly the commands that were meant`, async () => {
      const { match, page, link } = await seatAnn({ seed: SEED, ...settings });
      const ann = new UnluckyPlayer(page, link, randomFor(name));
      await play(match, ann);
      await ann.checkLog(match);
      for (const mishap of ann.mishaps) mishaps.add(mishap);
    });

  await Promise.all([
    playWhole("Gyul! Hap!", gyul, playGyul),
    playWhole("Hap Hunt", { houseRules: { rounds: 3 } }, playHunt),
    t.test("five haps and GYUL, tapped in a cut of 25 s, score 9", async () => {
      const { match, page, link } = await seatAnn(gyul);
      await match.skipTo("round");
      const haps = await spokenHaps(page);
      link.cut();
      for (const answer of [...haps, "GYUL"]) await tapAnswer(page, answer);
      await sleep(25_000);
      link.heal();
      await sees(region(page, "My sheet"), "9 points this round");
      assert.equal(await page.getByRole("alert").count(), 0);
    }),
  ]);
  const kinds = ["cut", "double tap", "lost command", "lost reply", "reload"];
  assert.deepEqual(
    kinds.filter((kind) => !mishaps.has(kind)),
    [],
    "every mishap happened",
  );
});
