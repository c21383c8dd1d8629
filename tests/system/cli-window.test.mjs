// `hap` at a Gyul! Hap! that everybody plays on their own clock.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { converse, fails, ok, person } from "./cli-rig.mjs";
import { HOST, ROOT, hapsOf, startStack, until } from "./harness/index.mjs";

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

const symbolsIn = (text) => text.match(/(star|moon|sun)-\w+-\w+/g).slice(0, 9);
const solution = (text) => [...hapsOf(symbolsIn(text)), "gyul"].join(" ");

test("a host runs the example Head of Household competition from the shell", async () => {
  const env = { HAP_URL: stack.url };
  const file = join(ROOT, "docs/examples/gyul-head-of-household.json");
  const account = await ok(["create", file], { env });
  assert.match(account, /own clock, in a window of 24 hours/);
  assert.match(account, /rounds, which last 5 minutes each/);
  assert.match(account, /Play does not wait for links/);
  assert.match(account, /While a window is open, players can write only to the host/);
  assert.doesNotMatch(account, /countdown|is only|shorter/);
  const host = person(account.match(/http\S+#\/host\/[^\s']+/)[0], env);
  const claim = async (name) => {
    const claimed = await ok(["claim", account.match(`${name}: (http\\S+)`)[1]], { env });
    return person(claimed.match(/http\S+#\/play\/[^\s']+/)[0], env);
  };
  const [ann, bob] = [await claim("Ann"), await claim("Bob")];

  assert.match(await ann("view"), /The window, closes in [^]*To do: Start the test round/);
  await ann.fails(1, /not started round 0/, "answer", "123");
  for (const round of [1, 2, 3]) {
    const board = await ann("start-round", ...(round === 1 ? ["1"] : []));
    assert.match(board, new RegExp(`Round ${round} of 3: your time is up in`));
    assert.doesNotMatch(board, /The phase closes/);
    assert.deepEqual(symbolsIn(await ann("view")), symbolsIn(board));
    assert.match(await ann("answer", "--round", `${round}`, solution(board)), /GYUL: right.*\+3/);
  }
  assert.match(await ann("view"), /Round 3 of 3: \+\d+\nYou have played your rounds/);
  const bobs = await bob("start-round", "1");
  await host.fails(2, /Name the round/, "enter", "Bob", "gyul");
  await host("enter", "Bob", "round", "1", solution(bobs));
  assert.match(await host("view"), /Finished: Ann\nBegun: Bob\nNot begun: Cy, Dee/);
  await host.fails(1, /over/, "sheets");

  await host("close");
  assert.match(await bob("view"), /Fastest: Ann[^]*1\. +\d+ {2}Ann, Head of Household/);
  assert.match(
    await host("report"),
    /round 1\n[^]*round 3\n[^]*Fastest correct GYUL: Ann[^]*Final/,
  );
  const sheets = await host("sheets");
  assert.match(
    sheets,
    /Round 3 of 3\nAnn, from .*\n( {2}[147] .*\n){3}( +\d+\.\d{3} s {2}.*\n)+Bob did not play it/,
  );
  assert.deepEqual(symbolsIn(sheets.split("Bob, from")[1]), symbolsIn(bobs));
  assert.match(sheets, /GYUL: right, with the bonus \(\+4\)/);

  // A round's scenario gives the points that the server gave, bonus included.
  const input = await host("export");
  assert.match(
    await ok(["replay", "-"], { input }),
    /GYUL \(first-gyul, \d+\.\d{3} s\)[^]*Verified/,
  );
  const scenario = await ok(["replay", "-", "--round", "3"], { input });
  const judged = JSON.parse(await ok(["adjudicate", "-", "--json"], { input: scenario }));
  const scores = ({ standings }) => standings.map(({ rank, name, score }) => [rank, name, score]);
  assert.deepEqual(scores(judged), scores(await host.view()));
  const stranger = JSON.parse(scenario);
  stranger.rounds[0].answers[0].player = "Cy";
  const refusal = { input: JSON.stringify(stranger) };
  await fails(2, /Cy has no board in ownBoards/, ["adjudicate", "-"], refusal);
});

// Rules: Y14.
test("hap adjudicate ranks whoever started no round below those who did", async () => {
  const symbols = ["red", "blue", "green"].flatMap((colour) =>
    ["black", "grey", "white"].map((background) => `star-${colour}-${background}`),
  );
  const wrong = (...names) => ({
    symbols,
    ownBoards: names.map((player) => ({ player, symbols })),
    answers: names.map((player) => ({ player, text: "gyul" })),
  });
  const judge = async (...rounds) => {
    const given = { players: ["ann", "bob", "cy"].map((name) => ({ name })) };
    const input = JSON.stringify({ game: "gyul-hap", given, rounds });
    const { standings } = JSON.parse(await ok(["adjudicate", "-", "--json"], { input }));
    return standings.map((it) => `${it.rank} ${it.name}${it.headOfHousehold ? "!" : ""}`).join();
  };
  assert.equal(await judge(wrong("bob"), { symbols }), "1 bob!,2 ann,2 cy");
  assert.equal(await judge({ ...wrong("bob"), startedElsewhere: ["cy"] }), "1 cy!,2 bob,3 ann");
  const tiebreaker = { ...wrong("cy"), kind: "tiebreaker" };
  assert.equal(await judge(wrong("bob", "cy"), tiebreaker), "1 cy!,2 bob,3 ann");
});

test("hap speaks plainly of a pause, a replay and a tie", async () => {
  const env = { HAP_URL: stack.url };
  const input = JSON.stringify({ game: "gyul", seats: ["Ann", "Bob"], window: "24 hours" });
  assert.match(await ok(["create", "-", "--check"], { env, input }), /a window of 24 hours/);

  const match = await stack.create({
    game: "gyul-hap",
    phaseLengths: { round: 120 },
    gyulRules: { rounds: 1, skipTest: true, windowSeconds: 3600 },
  });
  const [host, ann, bob] = [HOST, "ann", "bob"].map((who) => person(match.token(who), env));
  assert.match(await ann("rules"), /Find every hap[^]*The fastest correct GYUL/);
  assert.match(await ann("start-round"), /your time is up in (2 min 00 s|1 min \d+ s|\d+ s),/);
  await host("pause");
  assert.match(await ann("view"), /To do: Wait for the host to resume the match/);
  await ann.fails(1, /you can start your round once the host resumes it/, "start-round");
  await host("resume");
  for (const player of [ann, bob]) await player("start-round");
  assert.equal(await host("close"), "Closed. Now: A tiebreaker's window.\n");
  assert.match(await bob("view"), /To do: You are tied for the lead\. Start the tiebreaker/);
  await bob("start-round");
  await host("close");
  assert.match(await host("sheets", "1"), /ann, from .*, in a replay with no bonus/);
});

test("hap play shows each board once its round is started, and a rematch keeps the window", async () => {
  const args = ["play", "gyul", "--window", "1h", "--rounds", "1", "--bots", "0", "--name", "Ann"];
  const session = converse(args, { HAP_URL: stack.url });
  await session.sees(/Type `start-round` for the test round/);
  for (const title of ["The test round", "Round 1 of 1"]) {
    session.type("start-round");
    const [board] = await session.sees(new RegExp(`${title}, closes in [^]*type \`gyul\``));
    session.type(solution(board));
    await session.sees(/GYUL: right/);
  }
  await session.sees(/Ann, Head of Household/);
  const [, link] = await session.sees(/hap export '(.*)'/);
  assert.equal(await session.ended, 0);

  const { matchId, settings } = await person(link).view();
  const token = link.split("/").at(-1);
  const next = await stack.retry("DirectoryService/Rematch", token, { matchId });
  const { view } = await until("the rematch", () =>
    stack.call("MatchService/GetView", next.token, { matchId: next.matchId }),
  );
  assert.deepEqual([view.phase, view.settings.gyulRules], ["window", settings.gyulRules]);
  assert.equal(settings.gyulRules.windowSeconds, 3600);
});
