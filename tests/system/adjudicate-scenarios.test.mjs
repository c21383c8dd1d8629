// `hap adjudicate` on JSON scenarios, printed positions and Hap Hunt's orders as lines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOARD, judged, refused, report, sample, saved } from "./adjudicate-rig.mjs";
import { ok, person } from "./cli-rig.mjs";
import { hap, startStack } from "./harness/index.mjs";

const given = JSON.parse(readFileSync(sample("position.json"), "utf8"));
const symbols = BOARD.split(" ");
const squares = ({ position }) => position.players.map((player) => player.at).join(" ");
const race = (rounds) => ({
  game: "gyul-hap",
  given: { players: [{ name: "Ava" }, { name: "José" }] },
  rounds: rounds.map((round) => ({ symbols, ...round })),
});

/** Standard error must have just these lines, with and without --json. */
async function assertWarns(scenario, ...patterns) {
  const text = JSON.stringify(scenario, null, 1);
  const { stderr } = await report(text);
  assert.equal((await judged(text)).stderr, stderr);
  const lines = stderr.split("\n").filter(Boolean);
  assert.equal(lines.length, patterns.length, stderr);
  patterns.forEach((pattern, i) => assert.match(lines[i], pattern));
}

test("P2: an unreadable message and an answer after a closed sheet are named", async () => {
  const answers = [
    { player: "Ava", text: "246 359 gyul lol" },
    { player: "jose", text: "246 359 gyul 123" },
  ];
  await assertWarns(
    race([{ answers }]),
    /CHECK: .* line 27: rounds\[0\].answers\[0\]: Ava's .* refused whole.*"lol"/,
    /answers\[1\]: José's "123" does not count/,
    /standings may be wrong/,
  );
});

test("P2: a refused trade, an illegal order and a void extra are named", async () => {
  const trades = [{ from: "Ann", to: "Bob", give: { moves: [2] } }];
  const orders = [
    { player: "Ann", direction: "W", moves: [1], picks: ["card-1"] },
    { player: "Bob", direction: "N", moves: [2], attack: "Ann", start: "C2" },
  ];
  await assertWarns(
    { given, rounds: [{ trades, orders }] },
    /trades\[0\]: Ann's trade with Bob is refused/,
    /orders\[0\]: Ann's pick "card-1" does not count/,
    /orders\[1\]: Bob's choice "C2" does not count/,
    /orders\[1\]: Bob ordered an extra that is void/,
    /orders\[0\]: Ann ordered no legal move/,
  );
  await assertWarns({ given, rounds: [{ orders: [{ player: "Ann", stay: true }] }] });
  await refused(/Ann has two orders/, { given, rounds: [{ orders: ["Ann: S 1", "ann E 1"] }] });
});

test("P2: illegal and surplus picks, and a start on an empty square, are named", async () => {
  const players = [{ name: "Ann" }, { name: "Bob" }];
  const orders = [
    { player: "Ann", picks: ["card-1", "card-2", "bonus-1"] },
    { player: "Bob", picks: ["bonus-2", "movement-1"], direction: "N" },
  ];
  await assertWarns(
    { given: { phase: "draft", players }, rounds: [{ orders }] },
    /Ann's pick "card-2" does not count: .*category of your other pick/,
    /Ann's pick "bonus-1" does not count: no further pick/,
    /Bob's order "N" does not count, as the phase is draft/,
  );
  await assertWarns(
    {
      given: { phase: "placement", board: given.board, players },
      rounds: [{ orders: ["Ann: start B2", "Bob: C2"] }],
    },
    /Ann's choice "B2" does not count: .*holds no card/,
  );
});

test("a scenario of Gyul! Hap! ends with the standings, and the winner or the tiebreak", async () => {
  const answers = [{ player: "José", text: "246" }];
  assert.match(
    (await report(race([{ answers }]))).stdout,
    /1\. José: 1.*\n2\. Ava: 0\n\nWinner: José/,
  );
  const level = [{ kind: "test", answers }, {}];
  assert.match((await report(race(level))).stdout, /Tiebreak: Ava and José/);
  const { winner, scores } = await judged(race([...level, { kind: "tiebreaker", answers }]));
  assert.deepEqual([winner, scores], ["José", { Ava: 0, José: 0 }]);
});

test("P9: what --json printed can be given again, whole or as a bare position", async () => {
  const games = [
    [{ given, rounds: [{ orders: ["Ann: S 1", "Bob: N 2"] }] }, { orders: ["Ann: stay"] }],
    [race([{ answers: [{ player: "Ava", text: "oh" }] }]), race([{}]).rounds[0]],
  ];
  for (const [scenario, next] of games) {
    const { printed, position } = await judged(scenario);
    const straight = await judged({ ...scenario, rounds: [...scenario.rounds, next] });
    for (const again of [printed, position, { given: printed }]) {
      assert.deepEqual((await judged(again)).position, position);
      assert.deepEqual((await judged({ ...again, rounds: [next] })).position, straight.position);
    }
  }
});

test("a fault in a printed position is named as the file has it", async () => {
  const broken = (change) => JSON.stringify(given, null, 1).replace('"at": "E5"', change);
  await refused(/line 26: players\[1\].at: "Z9"/, broken('"at": "Z9"'));
  await refused(/line 26: position.players\[1\]/, `{"position": ${broken('"att": 1')}}`);
});

test("the sample orders are played on the sample position", async () => {
  const result = await judged(readFileSync(sample("orders.txt")), sample("position.json"));
  assert.deepEqual([squares(result), result.scores], ["C2 E2", { Ann: 1, Bob: 0 }]);
  assert.match(result.stderr, /^[^\n]*line 3: Ann's order is replaced .* line 5, and is now "E 1"/);
});

test("P9: a direction and a move card may be typed as one word", async () => {
  for (const move of ["N2", "n 2", "2N", "north2", "hap order N2", "E3", "to e3", "N 2."]) {
    const result = await judged(`Ann: E1\nBob: ${move}`, sample("position.json"));
    assert.deepEqual([squares(result), result.stderr], ["C2 E3", ""], move);
  }
  const diagonal = structuredClone(given);
  Object.assign(diagonal.players[1], { powers: ["movement-4"] });
  const orders = ["Ann: stay", "Bob: NW2"];
  assert.equal(squares(await judged({ given: diagonal, rounds: [{ orders }] })), "B2 C3");
});

test("P9: E2 is the square where both could be meant, and that is said", async () => {
  const position = structuredClone(given);
  Object.assign(position.players[0], { at: "B3", moves: [3] });
  Object.assign(position.players[1], { at: "E2", cardinals: ["SE"], moves: [1] });
  const play = (...orders) => judged({ given: position, rounds: [{ orders }] });
  const same = await play("Ann: E3", "Bob: E1");
  assert.deepEqual([squares(same), same.stderr], ["E3 F2", ""]);

  Object.assign(position.players[0], { at: "B2", moves: [2, 3] });
  const both = await play("Ann: E2", "Bob: stay");
  assert.equal(squares(both), "E2 E2");
  assert.match(both.stderr, /E2 is read as the square E2\. For east .* ends on D2/);
  assert.equal((await play("Ann: to E2", "Bob: stay")).stderr, "");
});

test("P2: of mailed orders the last in time stands, and the rest are named", async () => {
  const csv =
    "Name,Time,Order\nAnn,9:04,S 3\nAnn,9:01,S 1\nAnn,9:06,E 1\nBob,9:02,N 2 please\nCy,9:02,N 1";
  const result = await judged(csv, sample("position.json"), "--deadline", "9:05");
  assert.match(squares(result), /^B5 /);
  for (const pattern of [
    /line 3: Ann's order is replaced/,
    /line 4: .* late/,
    /CHECK: .*line 5: Bob's .* "please" is no part of an order/,
    /CHECK: .*line 6: .* nobody here is called "Cy"/,
    /Bob ordered no move/,
  ]) {
    assert.match(result.stderr, pattern);
  }
  await refused(/line 1: the mail is for round 4/, "Round 4\nAnn: S 1", sample("position.json"));
});

test("a name with spaces needs no quotes in a trade or an attack", async () => {
  const position = structuredClone(given);
  Object.assign(position.players[1], { name: "Mary Ann", cards: ["SRB"] });
  const play = (mail) =>
    judged(`${mail}\nMary Ann: stay`, saved("named.json", JSON.stringify(position)));
  for (const name of ["mary ann", "with Mary Ann:", '"Mary Ann"']) {
    const { position: next, stderr } = await play(`ann: trade ${name} 1 for 2\nAnn: S 2`);
    assert.deepEqual([next.players[0].at, next.players[1].moves, stderr], ["B4", [1], ""], name);
  }
  const attack = await play("Ann: S 1 attack=mary ann");
  assert.equal(squares(attack), "B3 E5");
  assert.equal(attack.stderr, (await play('Ann: S 1 attack="Mary Ann"')).stderr);

  position.players.push({ ...position.players[1], name: "Bob" });
  position.players.push({ ...position.players[1], name: "Bob 1" });
  assert.match((await play("Ann: trade Bob 1 for 2")).stderr, /CHECK: .* with Bob 1, not Bob/);
  assert.doesNotMatch((await play('Ann: trade "Bob" 1 for 2')).stderr, /CHECK/);
});

test("a trade that both players send is made once", async () => {
  const position = structuredClone(given);
  Object.assign(position.players[0], { moves: [1, 1, 3] });
  Object.assign(position.players[1], { moves: [2, 2] });
  const file = saved("trades.json", JSON.stringify(position));
  const play = (...trades) => judged(`${trades.join("\n")}\nAnn: S 3\nBob: N 1`, file);
  const bobsMoves = (result) => result.position.players[1].moves;

  const once = await play("Ann: trade Bob 1 for 2", "Bob: trade with ann 2 for 1");
  assert.deepEqual(bobsMoves(once), [2]);
  assert.match(once.stderr, /^hap adjudicate: standard input: line 2: .* line 1 .* made once\.\n$/);
  const gift = await play("Ann: trade Bob 1", "Bob: trade Ann for 1");
  assert.deepEqual(bobsMoves(gift), [2, 2]);
  const twice = await play("Ann: trade Bob 1 for 2", "Ann: trade Bob 1 for 2");
  assert.deepEqual(bobsMoves(twice), [1]);
  assert.match(twice.stderr, /CHECK: .*line 2: Ann's trade repeats line 1/);
});

test("a player of Hap Hunt may have the name of a setting", async () => {
  const position = structuredClone(given);
  position.players[0].name = "Seed";
  position.players[1].name = "Start";
  const file = saved("namesakes.json", JSON.stringify(position));
  const result = await judged("seed: tulip\nSeed: S 1\nStart: N2", file);
  assert.deepEqual([squares(result), result.stderr], ["B3 E3", ""]);
});

test("a number alone is no order, as mail has no list of moves", async () => {
  const result = await judged("Ann: S 1\nBob: stay\nAnn: 1", sample("position.json"));
  assert.equal(squares(result), "B3 E5");
  assert.match(result.stderr, /CHECK: .*line 3: Ann's "1" does not count: .* as in `N 1`/);
});

test("a draft can be run by mail", async () => {
  const start = saved("draft.json", '{"phase": "draft", "players": ["Ann Lee", "Ann"]}');
  const { position, stderr } = await judged(
    "Ann Lee pick card 1, bonus-1\nAnn: card-2 bonus-2",
    start,
  );
  assert.deepEqual(position.players[0].powers.toSorted(), ["bonus-1", "card-1"]);
  assert.deepEqual([position.phase, stderr], ["placement", ""]);
});

test("P9: `hap order N1` is stored as north with the move card 1", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const created = await ok(["create", "-"], {
    env: { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey },
    input: '{"game": "hap-hunt", "seed": "cli", "phaseSeconds": 600, "seats": ["Ann", "Bob"]}',
  });
  const link = (text, page) => new RegExp(`http://\\S+/#/${page}/[\\w/-]+`).exec(text)[0];
  const host = person(link(created, "host"));
  const ann = person(link(await ok(["claim", link(created, "claim")]), "play"));
  while ((await host.view()).phase !== "round") await host("close");

  const moves = (await ann.view()).you.legalMoves.filter((move) => move.direction !== "E");
  const { direction, moves: cards } = moves.find((move) => move.moves?.length === 1);
  const { code, stdout } = await hap(["order", `${direction}${cards}`], ann.options);
  assert.equal(code, 0);
  assert.match(stdout, new RegExp(`is stored: ${direction} ${cards}\n`));
});
