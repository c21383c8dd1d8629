// The duel on a real stack: the platform's features around it, and `hap`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { converse, fails, ok, person } from "./cli-rig.mjs";
import {
  HOST,
  JWT_SECRET,
  Match,
  ROOT,
  deploymentWebhook,
  hap,
  hapsOf,
  heardUpTo,
  jwt,
  refused,
  scratch,
  startDiscord,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const game = "gyul-duel";
/** Its haps are 124 and 457. */
const symbols = [
  ...["star-blue-white", "star-green-white", "moon-green-grey", "star-red-white"],
  ...["star-green-grey", "moon-green-black", "star-blue-black", "moon-blue-black", "moon-red-grey"],
];
/** Under this seed the first seat starts. */
const known = { game, seed: "d", gyulRules: { rounds: 1 }, gyulBoards: [{ symbols }] };

const cleanups = [];
let stack, receiver, discord;
before(async () => {
  const suite = { after: (cleanup) => cleanups.push(cleanup) };
  [receiver, discord] = await Promise.all([startReceiver(suite), startDiscord(suite)]);
  const env = { HAP_JWT_SECRET: JWT_SECRET, ...deploymentWebhook(receiver), ...discord.env };
  stack = await startStack({ env });
});
after(async () => {
  await stack.stop();
  for (const cleanup of cleanups) cleanup();
});

const call = (match, name, text, round = 1) =>
  match.send(name, "GyulService/SubmitAnswer", { round, text });

/** The winner takes every hap and GYUL, and the other passes. Returns the view at the end. */
async function playOut(match, winner, lastBoard = Infinity) {
  for (;;) {
    const view = await match.view();
    if (view.phase !== "round" || view.round > lastBoard) return view;
    const { turn, round, duel } = view;
    const called = duel.calls?.map(({ verdict }) => verdict.answer) ?? [];
    const left = hapsOf(view.symbols).filter((triple) => !called.includes(triple));
    const waits = turn !== winner || (duel.afterHap && left.length > 0);
    await call(match, turn, waits ? "pass" : (left[0] ?? "gyul"), round);
  }
}

/** The match in which `join(name)` seats both. */
async function pair(join) {
  const seats = [];
  for (const name of ["ada", "bea"]) seats.push({ name, ...(await join(name)) });
  assert.equal(seats[0].matchId, seats[1].matchId);
  return new Match(stack, { matchId: seats[0].matchId, hostToken: stack.apiKey, seats });
}

describe("the duel", { concurrency: true }, () => {
  test("a quick match is listed, watched, rated, found and played again", async () => {
    const match = await pair((name) =>
      stack.command("DirectoryService/QuickMatch", jwt(name), { game }),
    );
    // A busy machine must not cost anybody a turn while the lists are read.
    await match.send(HOST, "HostService/PauseMatch");
    const { turn } = await match.view();
    const rival = turn === "ada" ? "bea" : "ada";
    const { spectatorToken } = await match.read(HOST, "HostService/GetLinks");
    const spectator = match.watch(spectatorToken);
    const owedBy = async (userId) =>
      (await stack.retry("DirectoryService/ListMyMatches", jwt(userId))).matches[0].owed ?? [];
    await until("the turn in the list", async () => /your turn/.test(await owedBy(turn)));
    assert.deepEqual(await owedBy(rival), []);
    await until("the listing", async () => {
      const request = { game, state: "running" };
      const { matches } = await stack.retry("DirectoryService/ListMatches", jwt("x"), request);
      return matches?.some(({ matchId }) => matchId === match.id);
    });
    await match.send(HOST, "HostService/ResumeMatch");
    await call(match, turn, "pass");
    await match.send(HOST, "HostService/PauseMatch");
    await until("the next turn in the list", async () => /your turn/.test(await owedBy(rival)));
    await match.send(HOST, "HostService/ResumeMatch");

    const { round, standings, settings } = await playOut(match, "bea");
    assert.deepEqual([round, settings.rated, settings.phaseLengths.turn], [10, true, 15]);
    assert.deepEqual(
      standings.map(({ name, rank }) => `${rank} ${name}`),
      ["1 bea", "2 ada"],
    );
    await spectator.until("the end", ({ view }) => view?.phase === "finished");
    spectator.close();
    const seen = spectator.events.filter(({ kind, player }) => kind === "call" && player === "bea");
    const points = seen.reduce((sum, { verdicts }) => sum + (verdicts[0].points ?? 0), 0);
    assert.equal(points, standings[0].score);

    const ratingOf = async (userId, of = game) =>
      (await stack.retry("RatingService/GetPlayer", stack.apiKey, { game: of, userId })).rating;
    await until("the rating", async () => (await ratingOf("bea"))?.matches === 1);
    assert.ok((await ratingOf("bea")).rating > (await ratingOf("ada")).rating);
    assert.equal((await ratingOf("bea", "gyul-hap"))?.matches, undefined);
    await stack.retry("RatingService/GetLeaderboard", stack.apiKey, { game });
    await until("the search", async () => {
      const request = { game, state: "finished", userId: "ada" };
      const found = await stack.retry("AdminService/SearchMatches", stack.apiKey, request);
      return JSON.stringify(found).includes(match.id);
    });

    const heard = await heardUpTo("match.finished", receiver, match.id);
    const types = heard.map(({ type }) => type).filter((type) => !/paused|resumed/.test(type));
    const boards = Array(10).fill("phase.opened");
    assert.deepEqual(types, ["match.created", "match.started", ...boards, "match.finished"]);
    assert.equal(heard.at(-1).data.standings[0].userId, "bea");

    const again = await pair((name) => match.read(name, "DirectoryService/Rematch"));
    assert.equal((await again.reach("round", 1)).game, game);
  });

  test("a turn runs out by the server's clock, and every viewer has its deadline", async () => {
    const match = await stack.create({ ...known, phaseLengths: { turn: 1 } });
    const watcher = match.watch(match.created.spectatorToken);
    const turns = ({ events }) => events.filter(({ kind }) => kind === "turn");
    await watcher.until("a second turn", (stream) => turns(stream).length > 1);
    watcher.close();
    const [first, second] = turns(watcher);
    const timeout = watcher.events.find(({ kind }) => kind === "call");
    assert.deepEqual([first.player, timeout.player, second.player], ["ann", "ann", "bob"]);
    assert.deepEqual(timeout.verdicts, [{ answer: "pass", result: "timeout" }]);
    assert.ok(Date.parse(timeout.at) >= Date.parse(first.deadline));
    assert.equal(Date.parse(second.deadline) - Date.parse(second.at), 1000);
    const late = { round: 1, step: 1, text: "124" };
    await refused(match.send("ann", "GyulService/SubmitAnswer", late), "failed_precondition");
    await match.send(HOST, "HostService/AbortMatch");
  });

  test("boards are reported, drawn and kept, and a channel gets one post for each", async () => {
    const channel = discord.channel();
    const webhook = { url: channel.url, format: "discord" };
    const match = await stack.create({ ...known, gyulRules: { rounds: 2 }, webhook });
    const picture = async (body) => (await match.read("bob", "MatchService/GetPicture", body)).svg;
    const first = await picture({ round: 1 });
    assert.match(first, /board 1 of 2/);
    await playOut(match, "ann", 1);
    assert.equal(await picture({ round: 1 }), first);
    assert.match(await picture({}), /board 2 of 2/);
    await call(match, "bob", "pass", 2);
    await match.close();

    const { text } = await match.read("bob", "MatchService/GetReport", { round: 1 });
    assert.match(text, /^Board 1\n[^]*- ann calls 124: a hap, \+1\.\n- ann passes\.[^]*1\. ann: 5/);
    const { rounds } = await match.read(match.created.spectatorToken, "MatchService/ListRounds");
    assert.deepEqual(
      rounds[0].result.calls.map(({ player, verdict }) => `${player} ${verdict.result}`),
      ["ann hap", "ann pass", "bob pass", "ann hap", "ann gyul"],
    );
    assert.deepEqual(rounds[1].result.missed, rounds[1].result.haps);
    const history = await match.read("bob", "MatchService/GetHistory", { round: 1 });
    assert.deepEqual(history.result, rounds[0].result);

    await channel.waitFor("ann wins the duel");
    assert.match(channel.text, /Calls: ann 124 \(1\), ann 457 \(1\), ann GYUL \(3\)/);
    assert.deepEqual([channel.posts.length, channel.files.length], [3, 2], channel.text);
  });

  test("by correspondence, each turn is announced to its player alone", async () => {
    const seats = ["cy", "di"].map((name) => ({ name, userId: name }));
    const match = await stack.create({ ...known, seats, pace: "correspondence", phaseSeconds: 0 });
    const channel = discord.channel();
    await match.send("di", "DiscordService/SetSeatChannel", { url: channel.url });
    await playOut(match, "di");
    const heard = await heardUpTo("match.finished", receiver, match.id);
    assert.deepEqual(
      heard.filter(({ type }) => type === "user.waiting").map(({ data }) => data.user.userId),
      ["cy", "di", "cy", "di"],
    );
    await channel.waitFor("di wins the duel");
    assert.equal(channel.text.match(/It is your turn/g).length, 2, channel.text);
  });

  test("hap answers, views, watches and replays a duel, and judges its board again", async () => {
    const match = await stack.create(known);
    const env = { HAP_URL: stack.url };
    const ann = person(match.token("ann"), env);
    const watch = converse(["watch", match.created.spectatorToken], env);
    await watch.sees(/Board 1 of 1, ann's turn ends in/);
    const bob = converse(["play", "--token", match.token("bob")], env);
    await bob.sees(/Scores: ann 0, bob 0/);
    await ann.fails(2, /"hello" is not a call; .* or GYUL, or pass/, "answer", "hello");
    assert.match(await ann("rules"), /^A hap is .*\nTake turns[^]*fewer wrong calls/);
    bob.type("help");
    const [help] = await bob.sees(/Looking[^]*says more/);
    assert.match(help, /answer TEXT +Call in the duel/);
    assert.doesNotMatch(help, /^ {2}(pick|order|offer|hurry|start-round|sheets) /m);
    await ann.fails(2, /one call/, "answer", "124", "457");
    assert.match(await ann("answer", "1", "2", "3"), /ann calls 123: not a hap, -1/);
    await ann.fails(1, /bob's turn/, "answer", "124");
    assert.match(await ann("view"), /bob's turn ends in[^]*ann calls 123[^]*Scores: bob 0, ann -1/);
    await bob.sees(/ann calls 123[^]*Your turn/);
    for (const line of ["1 2 4", "pass", "457", "결"]) bob.type(line);
    await watch.sees(/bob calls 124: a hap, \+1[^]*It is ann's turn/);
    await ann("answer", "pass");
    assert.equal(await bob.ended, 0);
    assert.match(bob.output, /GYUL, or pass\?[^]*no hap is left, \+3[^]*1\. +5 +bob\n/);
    assert.equal(await watch.ended, 0);

    const input = await ann("export");
    const replayed = await ok(["replay", "-"], { input });
    assert.match(replayed, /bob calls 457: a hap[^]*Verified/);
    const scenario = await ok(["replay", "-", "--round", "1"], { input });
    const judged = await ok(["adjudicate", "-"], { input: scenario });
    assert.match(judged, /1\. bob: 5\n2\. ann: -1\n\nWinner: bob/);
  });

  test("hap play duel seats a guest against one bot", async () => {
    const flags = ["--rounds", "1", "--seconds", "600", "--seed", "d", "--name", "Zoë"];
    const play = converse(["play", "duel", ...flags], { HAP_URL: stack.url });
    const [board] = await play.sees(/ {2}1 [^]*Scores: Zoë 0, Birch 0[^]*type a hap/);
    const haps = hapsOf(board.match(/\w+-\w+-\w+/g));
    play.type(["123", "124"].find((triple) => !haps.includes(triple)));
    await play.sees(/not a hap, -1[^]*It is Birch's turn/);
    play.type("concede");
    assert.equal(await play.ended, 0);
    assert.match(play.output, /1\. +\d +Birch\n +2\. +-1 +Zoë \(conceded\)/);
  });

  test("hap creates and adjudicates the example files", async () => {
    const example = (name) => join(ROOT, "docs/examples", name);
    const env = { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey };
    const account = await ok(["create", example("duel-death-match.json")], { env });
    assert.match(account, /Each turn lasts 20 s[^]*The duel has 6 boards/);
    assert.doesNotMatch(account, /ready/);
    const report = await ok(["adjudicate", example("duel-by-hand.json")]);
    assert.match(report, /Bob calls GYUL: too early, -1[^]*1\. Bob: 3\n2\. Ann: 1\n/);
  });

  test("hap create takes the words that people use for the duel's settings", async () => {
    const env = { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey };
    const check = (settings) =>
      ok(["create", "-", "--check"], {
        env,
        input: JSON.stringify({ game: "duel", seats: ["Ann", "Bob"], ...settings }),
      });
    assert.match(await check({ boards: 5, turn: "20s" }), /lasts 20 s[^]*has 5 boards/);
    const grouped = { gyulRules: { Boards: "two" }, boards: [symbols], "turn length": 30 };
    assert.match(await check(grouped), /lasts 30 s[^]*has 2 boards[^]*gives 1 board/);
    assert.match(await ok(["rules", "duel"]), /Take turns/);
  });

  test("a tie is announced and explained, and a replayed board keeps its place", async () => {
    const match = await stack.create({ ...known, gyulRules: { rounds: 2 } });
    const host = person(match.token(HOST), { HAP_URL: stack.url });
    assert.equal(await host("close"), "Closed. Now: Board 2 of 2.\n");
    assert.match(await host("report"), /1\. bob: 0\n$/);
    assert.equal(await host("close"), "Closed. Now: Board 3, a tiebreaker.\n");
    assert.match(await host("report"), /\n\nThe scores are level, so board 3 is a tiebreaker\.\n$/);
    await host("pause");
    const [{ text }] = (await match.view("ann")).owed;
    assert.equal(text, "Wait for the host to resume the match. It is then your turn.");
    await host("resume");
    await match.skipTo("finished");
    assert.match(await host("report"), /1\. (\w+): 0\n.*\n\n.* \1 wins by the seed's draw\.\n$/);

    const exported = { input: await host("export") };
    const judged = async (round) =>
      ok(["adjudicate", "-"], { input: await ok(["replay", "-", "--round", round], exported) });
    assert.match(await judged("1"), /host closes[^]*\nThe duel goes on, with 1 board to go\.\n$/);
    assert.match(await judged("2"), /\nTiebreak: the scores are level.*\n$/);
    assert.match(await judged("5"), /board 5 \(a tiebreaker\)[^]*Winner: \w+, drawn by the seed/);

    const other = await stack.create(known);
    await call(other, "ann", "124");
    await call(other, "ann", "gyul");
    await other.skipTo("finished");
    const report = await other.read("ann", "MatchService/GetReport");
    assert.match(report.text, /3 tiebreakers\. bob wins with fewer wrong calls: 0 against 1\.\n$/);
  });

  test("hap adjudicate reads calls as lines, and names no winner in the middle of a board", async () => {
    const given = { players: ["Ann", "Bob"] };
    const judge = (scenario) =>
      hap(["adjudicate", "-"], { input: JSON.stringify({ given, ...scenario }, null, 1) });
    const duel = (...calls) => judge({ game, boards: [{ symbols, calls }] });
    const begun = await duel("Ann: 124");
    assert.match(begun.stderr, /CHECK: .*boards\[0\]: The calls stop before the board is over/);
    assert.match(begun.stdout, /Board 1 is not over, so nobody has won yet\.\nNot final: .*\n$/);
    assert.doesNotMatch(begun.stdout, /457|Winner/);

    const whole = await duel("Ann: 124", "Ann: pass", "bob : 4 5 7", "Bob: gyul");
    assert.match(whole.stdout, /1\. Bob: 4\n2\. Ann: 1\n\nWinner: Bob, after 1 board\.\n$/);
    assert.equal(whole.stderr, "");
    const slip = await duel("Ann: 124", "Ann 457");
    assert.match(slip.stderr, /line 24: boards\[0\]\.calls\[1\]: write a name, a colon/);

    const rounds = [{ symbols, answers: ["Ann: 124 457 gyul"] }];
    const race = await judge({ game: "gyul", rounds, scoredRounds: 3 });
    assert.match(race.stdout, /1\. Ann: 6\n2\. Bob: 0\n\nIn the lead: Ann, with 2 rounds to go/);
  });

  test("hap adjudicate says what it assumed or refused, and breaks ties", async () => {
    const given = { players: [{ name: "Ann" }, { name: "Bob" }] };
    const board = (calls, kind) => ({
      symbols,
      kind,
      closed: true,
      answers: calls.map((line) => ({ player: line.slice(0, 3), text: line.slice(4) })),
    });
    const judge = (rounds, more) =>
      hap(["adjudicate", "-"], { input: JSON.stringify({ game: "duel", given, rounds, ...more }) });
    const tied = await judge([board(["Ann 124", "bob 457", "Ann pass", "Ann gyul"])]);
    assert.match(tied.stderr, /answers\[1\]: Bob calls straight after the rival's hap/);
    assert.match(tied.stderr, /CHECK: .*answers\[3\]: Ann's "gyul" is refused.*Bob's turn/);
    assert.match(tied.stdout, /1\. Ann: 1\n1\. Bob: 1\n\nTiebreak/);

    const extras = Array(3).fill(board([], "tiebreaker"));
    const wrong = await judge([board(["Ann 124", "Ann gyul"]), ...extras]);
    assert.match(wrong.stdout, /1\. Bob: 0\n2\. Ann: 0\n\nWinner: Bob, with fewer wrong calls/);
    assert.match((await judge([board([]), ...extras])).stderr, /Give a seed/);
    const drawn = await judge([board([]), ...extras], { seed: "d" });
    const match = await stack.create(known);
    const [winner] = (await match.skipTo("finished")).standings;
    assert.match(drawn.stdout, new RegExp(`Winner: ${winner.name}, drawn by the seed`, "i"));

    const mail = join(scratch(), "inbox.txt");
    writeFileSync(mail, "Ann 124\n");
    const input = JSON.stringify({ game, given });
    await fails(2, /not played by mail/, ["adjudicate", "-", mail], { input });
  });
});
