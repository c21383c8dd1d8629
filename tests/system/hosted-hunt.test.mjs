// The match that docs/hosting.md walks through. The host uses `hap`. The players learn everything
// from their Discord channels, and each thing that they read there is then held against their view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ok, person } from "./cli-rig.mjs";
import { HOST, Match, ROOT, discordId, startDiscord, startStack } from "./harness/index.mjs";

const SETTINGS = JSON.parse(readFileSync(join(ROOT, "docs/examples/hunt-season.json")));
const ROUNDS = 20;
const HOUR_MS = 3_600_000;

const listIn = (text) => (!text || text === "none" ? [] : text.split(/, | or | and /));
const lastMatch = (text, pattern) => [...text.matchAll(new RegExp(pattern, "gm"))].at(-1)?.[1];
const category = (power) => power.split("-")[0];

/** Reads a channel phase by phase. */
class Reader {
  #read = 0;

  constructor(channel) {
    this.channel = channel;
  }

  /** Waits for a heading, and gives all that has been posted since the last time. */
  async upTo(heading) {
    const { posts } = this.channel;
    const post = await this.channel.waitFor(`**${heading}`, this.#read);
    const fresh = posts.slice(this.#read, posts.indexOf(post) + 1);
    this.#read += fresh.length;
    this.news = fresh.map(({ content }) => content).join("\n");
    this.pictures = fresh.flatMap(({ files }) => files);
    return this.news;
  }

  /** The rest of the last line of the news that begins so. */
  line(start) {
    return lastMatch(this.news, `^(?:- )?${start} (.*?)\\.?$`);
  }

  get deadline() {
    return new Date(1000 * lastMatch(this.news, "[Dd]eadline: <t:(\\d+):F>"));
  }

  /** The squares of the last board, each with its card or special space. */
  get board() {
    const rows = [...this.news.matchAll(/^([1-6]) {2}(.*)$/gm)].slice(-6);
    const cells = ([, row, text]) =>
      text.match(/[A-Z]{3}|\[\d\]|\./g).map((cell, column) => ["ABCDEF"[column] + row, cell]);
    return new Map(rows.flatMap(cells));
  }
}

class Player extends Reader {
  constructor(match, name, channel) {
    super(channel);
    Object.assign(this, { match, name, discordId: discordId() });
  }

  send(method, body) {
    return this.match.send(this.name, method, body);
  }

  get powers() {
    return this.line("Powers:")?.match(/[a-z]+-\d/g) ?? [];
  }

  /** The first and the last that are offered, from a place that differs between players. */
  picks(seat) {
    const offered = listIn(this.line("You may pick from"));
    const first = offered[(seat * 2) % offered.length];
    const second = offered.findLast((power) => category(power) !== category(first));
    return offered.length ? [first, second].slice(0, 2 - this.powers.length) : [];
  }

  get moves() {
    const found = this.line("You may move")?.matchAll(/([NESW]+) ([\d+]+)( \(free\))? to (\w\d)/g);
    return [...(found ?? [])].map(([, direction, cards, isFree, to]) => {
      const numbers = cards.split("+").map(Number);
      const order = isFree ? { direction, distance: numbers[0] } : { direction, moves: numbers };
      return { order, to, text: `${direction} ${cards}` };
    });
  }

  get storedMove() {
    return this.line("Your order:").replace(/direction (\w+), moves /, "$1 ");
  }

  /** Checks what the channel has just said against the truth. */
  async compareWithView() {
    const { you, deadline, yourUpdate = [] } = await this.match.view(this.name);
    assert.deepEqual(
      {
        score: Number(this.line("Score:")),
        at: this.line("Square:").slice(0, 2),
        cards: listIn(this.line("Hap Cards:")),
        moves: listIn(this.line("Move cards:")).map(Number),
        cardinals: listIn(this.line("Cardinal cards:")).map((text) => text.slice(0, 2)),
        powers: this.powers,
        tome: /^- A Challenge Tome$/m.test(this.news),
        reachable: this.moves.map(({ to }) => to),
        deadline: this.deadline,
      },
      {
        score: you.score ?? 0,
        at: you.at,
        cards: you.cards ?? [],
        moves: you.moves ?? [],
        cardinals: you.cardinals ?? [],
        powers: you.powers,
        tome: you.tome ?? false,
        reachable: (you.legalMoves ?? []).map(({ to }) => to),
        deadline: new Date(deadline),
      },
      this.news,
    );
    for (const { text } of yourUpdate) {
      assert.ok(this.channel.text.replaceAll("\\", "").includes(text), text);
    }
  }

  /** Takes a card if one is in reach. */
  bestMove(board) {
    return this.moves.find(({ to }) => /[A-Z]/.test(board.get(to))) ?? this.moves[0];
  }

  async order(round, board) {
    const order = this.bestMove(board)?.order ?? { stay: true };
    await this.send("HuntService/SubmitOrder", { round, order });
  }
}

test("six players play a scheduled match from their channels alone", async (t) => {
  const discord = await startDiscord(t);
  const env = { ...discord.env, HAP_PUBLIC_URL: "https://hap.example" };
  const stack = await startStack({ env });
  t.after(() => stack.stop());
  const as = (token) => person(token, { HAP_URL: stack.url });
  const quick = () => discord.channel({ windowMs: 10 });

  const input = JSON.stringify({ ...SETTINGS, seed: "season" });
  const made = await ok(["create", "-", "--json"], { ...as(stack.apiKey).options, input });
  const match = new Match(stack, JSON.parse(made));
  const host = as(match.token(HOST));
  const table = new Reader(quick());
  await host("channel", table.channel.url);
  let players = [];
  for (const { name, claimCode } of match.created.seats) {
    const { token } = await stack.command("LobbyService/ClaimSeat", claimCode, {
      matchId: match.id,
    });
    match.tokens.set(name, token);
    const player = new Player(match, name, quick());
    await player.send("DiscordService/SetSeatChannel", { url: player.channel.url });
    await player.send("DiscordService/SetMention", { discordId: player.discordId });
    players.push(player);
  }
  const everybody = [...players];
  const [ann, bob, cy, , , fay] = players;

  /** Waits until every channel has announced a phase, which must close at the schedule's hour. */
  async function opens(heading) {
    await Promise.all([table, ...players].map((reader) => reader.upTo(heading)));
    const hour = { timeZone: "America/New_York", timeStyle: "short" };
    assert.equal(table.deadline.toLocaleString("sv", hour), "21:00");
  }
  const allReady = (phase, round) =>
    Promise.all(players.map((player) => player.send("TableService/SetReady", { phase, round })));

  await opens("Now: the pregame");
  assert.match(table.news, /Challenge Tomes: Ann and Dee\.[^]*The host sees every hand/);
  await allReady("pregame");

  let board;
  for (let round = 1; !board?.size; round++) {
    await table.upTo(round === 1 ? "Draft round 1 begins" : `Draft round ${round - 1}: the result`);
    board = table.board;
    if (board.size) break;
    for (const [seat, player] of players.entries()) {
      await player.upTo(`Draft round ${round} begins`);
      const picks = player.picks(seat);
      if (picks.length) await player.send("LobbyService/PickPowers", { round, picks });
    }
    await host("close");
  }
  assert.equal(table.pictures.length, 1);

  await Promise.all(players.map((player) => player.upTo("Placement begins")));
  const starts = [...board.keys()].filter((square) => /[A-Z]/.test(board.get(square)));
  for (const [seat, player] of players.entries()) {
    const chosenCard = player.powers.includes("bonus-3") ? "SRB" : undefined;
    await player.send("HuntService/ChooseStart", { at: starts[seat * 4], chosenCard });
  }
  await allReady("placement");

  /** What happens besides the players' own orders. Each gives those who do not order themselves. */
  const incidents = {
    async 2() {
      const { text } = ann.bestMove(board);
      await host("enter", "Ann", ...text.split(" "));
      assert.match(await ann.upTo("Now: round 2"), /For Ann, the host entered this order/);
      assert.equal(ann.storedMove, text);
      return [ann];
    },

    async 4() {
      await ann.order(4, board);
      await host("close");
      await opens("Round 5 begins");
      await host("reopen", "round", "4", "I closed it twice");
      await opens("Reopened: round 4");
      assert.deepEqual(table.board, board);
      assert.equal(ann.storedMove, ann.bestMove(board).text);
      for (const player of players) await player.compareWithView();
      return [ann];
    },

    async 6() {
      const before = Number(bob.line("Score:"));
      await host(..."adjust Bob points +0.5 because his order reached me in time".split(" "));
      assert.match(await bob.upTo("Now: round 6"), /The host adds 0\.5 to Bob's score/);
      assert.equal(Number(bob.line("Score:")), before + 0.5);
    },

    async 7() {
      const [card] = listIn(bob.line("Hap Cards:"));
      await bob.send("HuntService/OfferTrade", { round: 7, to: "Cy", give: { cards: [card] } });
      const { content } = await cy.channel.waitFor("Bob offers Cy");
      const [, offerId] = content.match(/Offer (\S+):/);
      await cy.send("HuntService/AcceptTrade", { round: 7, offerId });
      for (const player of [bob, cy]) {
        await player.upTo("Now: round 7");
        await player.compareWithView();
      }
    },

    async 9() {
      players = players.filter((player) => player !== fay);
      for (const player of players) await player.order(9, board);
      const deadline = new Date(Date.now() + HOUR_MS).toISOString();
      await match.send(HOST, "HostService/SetDeadline", { deadline });
      assert.deepEqual((await table.channel.waitFor("Not submitted yet")).pinged, [fay.discordId]);
      await host("freeze", "Fay", "she has left the server");
      await fay.channel.waitFor("The host froze Fay's seat");
      return players;
    },
  };

  for (let round = 1; round <= ROUNDS; round++) {
    await opens(`Round ${round} begins`);
    board = table.board;
    assert.equal(table.pictures.length, 1);
    const { players: truth } = await match.view();
    for (const { name, at } of truth) assert.match(table.news, new RegExp(`<. ${name} on ${at}`));
    await Promise.all(players.map((player) => player.compareWithView()));

    const done = (await incidents[round]?.()) ?? [];
    for (const player of players) if (!done.includes(player)) await player.order(round, board);
    await allReady("round", round);
  }

  const { standings, settings } = await match.reach("finished");
  assert.deepEqual([standings.at(-1).name, standings.at(-1).forfeit], ["Fay", "frozen"]);
  assert.equal(settings.corrected, true);
  for (const reader of [table, ...everybody]) {
    await reader.upTo("Final standings");
    for (const { rank, name, score = 0 } of standings) {
      assert.ok(reader.news.includes(`${rank}\\. ${name}: ${score}`), reader.news);
    }
  }
  assert.doesNotMatch(table.channel.text, /You hold|adds 0\.5|Offer \d|entered this order/);
  for (const { channel } of everybody) assert.doesNotMatch(channel.text, /(seat|host|link)_\w/);

  const exported = await host("export");
  assert.doesNotMatch(exported, /api\/webhooks/);
  const told = await ok(["replay", "-"], { input: exported });
  for (const line of [
    /For Ann, the host entered this order/,
    /The host reopened round 4: I closed it twice/,
    /The host adjusted Bob\..*his order reached me in time/,
    /The host froze Fay's seat.*she has left the server/,
    /Verified/,
  ]) {
    assert.match(told, line);
  }
});
