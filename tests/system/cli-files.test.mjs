// Settings and scenarios as people write them, and what `hap` says back.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { converse, fails, ok, person } from "./cli-rig.mjs";
import { BIN, ROOT, hap, run, scratch, startStack, until } from "./harness/index.mjs";

let stack;
let operator;
before(async () => {
  stack = await startStack();
  operator = { env: { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey } };
});
after(() => stack.stop());

const linkIn = (text, page) => new RegExp(`http://\\S+/#/${page}/[\\w/-]+`).exec(text)[0];
const check = (input, ...flags) => ok(["create", "--check", ...flags, "-"], { input });
const byHand = readFileSync(join(ROOT, "docs/examples/hunt-by-hand.json"), "utf8");

test("a file written by hand makes the match that it says back", async () => {
  const text = await ok(["create", "-"], { ...operator, input: byHand });
  const { game, settings, seats } = await person(linkIn(text, "host")).view();
  assert.equal(game, "hap-hunt");
  assert.equal(settings.title, "Thursday’s match");
  assert.deepEqual(settings.houseRules, { rounds: 12 });
  assert.deepEqual([settings.phaseLengths.round, settings.phaseLengths.draft], [86400, 43200]);
  assert.deepEqual(
    seats.map(({ name, tome }) => [name, tome ?? false]),
    [
      ["Ann", false],
      ["Bob", false],
      ["Cy", true],
    ],
  );
  assert.match(text, /^Match \w+ is made\.\nHap Hunt, played by correspondence/);
  assert.match(text, /Cy, with a Challenge Tome[^]*draft lasts 12 hours[^]*has 12 rounds/);
  assert.match(text, /Play waits up to 7 days for the seats' links/);
  assert.match(text, /Placement lasts 24 hours/);
  assert.deepEqual(text.match(/^ {2}\S+(?=: )/gm), ["  Ann", "  Bob", "  Cy"]);

  const checked = await ok(["create", "--check", "-"], { ...operator, input: byHand });
  const [summary] = checked.split("\nThe file is in order. No match was made.\n");
  assert.notEqual(summary, checked);
  assert.ok(text.includes(summary), checked);
});

test("--check fills in the defaults, with no server and no key", async () => {
  const text = await check('{"game": "Gyul! Hap!", "seats": 3, "fill with": "Greedy"}');
  for (const said of [
    "Gyul! Hap!, played live.",
    "3 free seats",
    "Seats stay open for 30 minutes. If some are still free then, greedy bots take them",
    "The countdown before each round lasts 10 seconds.",
    "Each round lasts 5 minutes.",
    "3 scored rounds, after a test round.",
  ]) {
    assert.ok(text.includes(said), `${said}\n${text}`);
  }
  const hooked = await check('{"game": "gyul", "seats": "Ann", "webhook": "https://a.example/x"}');
  assert.match(hooked, /takes an API key/);
  assert.doesNotMatch(hooked, /a\.example/);
});

test("rounds of hours at the live pace get a warning that names the fix", async () => {
  const summary = (more) => check(`{"game": "hunt", "seats": 2, ${more}}`);
  assert.match(await summary('"round": "24h"'), /Mind: .*the draft.*"pace": "correspondence"/);
  for (const meant of [
    '"round": "5 min"',
    '"round": "24h", "pace": "correspondence"',
    '"round": "24h", "pace": "live"',
    '"round": "24h", "pregame": "1h", "draft": "1h", "placement": "1h"',
  ]) {
    assert.doesNotMatch(await summary(meant), /"pace"/, meant);
  }
});

test("a phase of a few seconds is accepted, with a warning that it may lack its unit", async () => {
  const warned = async (more) =>
    (await check(`{"game": "hunt", "seats": 2, ${more}}`)).match(/"\w+" is only [^.]*/g);
  assert.deepEqual(await warned('"pace": "correspondence", "pregame": 36, "placement": "6"'), [
    '"pregame" is only 36 seconds',
    '"placement" is only 6 seconds',
  ]);
  assert.deepEqual(await warned('"pace": "correspondence", "phaseLengths": {"round": 48}'), [
    '"round" is only 48 seconds',
  ]);
  assert.deepEqual(await warned('"round": "1 day", "draft": 12'), ['"draft" is only 12 seconds']);
  assert.deepEqual(await warned('"draft": 2, "placement": 30'), ['"draft" is only 2 seconds']);
  assert.equal(await warned('"pace": "correspondence", "draft": "12h"'), null);
});

test("it says whether the match is rated, and why not", async () => {
  for (const [settings, said] of [
    ['"seats": 2', "is rated."],
    ['"seats": 2, "rated": "no"', "is not rated. Its creator asked for an unrated match."],
    ['"seats": 2, "seed": 7', "is not rated. Its creator chose the seed."],
    ['"seats": ["Ann", "Bob"]', "is not rated. Not every seat is held by a signed-in user."],
  ]) {
    const input = `{"game": "Hap Hunt", ${settings}}`;
    for (const text of [await check(input), await ok(["create", "-"], { ...operator, input })]) {
      assert.ok(text.includes(`- As things stand, the match ${said}\n`), text);
    }
  }
});

test("a user who hosts a rated match is shown what a control would cost", async () => {
  const guest = { env: { HAP_URL: stack.url } };
  const input =
    '{"game": "hunt", "pace": "correspondence", "seats": [{"name": "Ann", "me": yes}, {}]}';
  const text = await ok(["create", "-"], { ...guest, input });
  assert.match(text, /- Ann \(you\)\n- 1 free seat\n/);
  await ok(["claim", linkIn(text, "join"), "--name", "Bob"], guest);
  assert.match(await person(linkIn(text, "host"))("view"), /Mind: You play in this rated match/);
});

test("--check makes no match, and with --json prints a request that the API takes", async () => {
  const input =
    '{"game": "Hap Hunt", "seats": ["Ann", {}], "listed": "yes", "title": "Only checked"}';
  const listed = () => ok(["call", "DirectoryService/ListMatches"], operator);
  const request = await ok(["create", "--check", "--json", "-"], { ...operator, input });
  await ok(["call", "LobbyService/CreateMatch", request.replace("Only checked", "Sent")], operator);
  await until("the listing", async () => /Sent/.test(await listed()));
  assert.doesNotMatch(await listed(), /Only checked/);
});

test("--check refuses what the server refuses, in the same words", async () => {
  for (const [input, reason] of [
    ['{"seats": 2,\n"game": "chess"}', /line 2: game: .*hap-hunt/],
    ['{"game": "Hap Hunt", // one\n"seats": 7}', /line 2: seats: .*2 to 6, not 7/],
    ['{"game": "Hap Hunt", "seats": ["Ann",\n"ann"]}', /line 2: seats\[1\]/],
    ['{"game": "Hap Hunt", "seats": 2,\n\n"round": "5 weeks"}', /line 3: .*30 days/],
    ['{"game": "Hap Hunt", "seats": 2,\n"rounds": 101}', /line 2: houseRules.rounds/],
    ['{"game": "gyul", "seats": 2,\n"draft": "1h"}', /line 2: .*no such setting/],
    ['{"game": "gyul", "seats": 2,\n"gyulBoards": ["red star black"]}', /line 2: gyulBoards/],
  ]) {
    const sent = await hap(["create", "-"], { ...operator, input });
    assert.equal(sent.code, 2, input);
    assert.match(sent.stderr, reason);
    assert.deepEqual(await hap(["create", "--check", "-"], { input }), sent);
  }
});

test("the gateway and `hap call` take none of these forms", async () => {
  const post = (body) =>
    fetch(`${stack.url}/hap.v1.LobbyService/CreateMatch`, {
      method: "POST",
      headers: { authorization: `Bearer ${stack.apiKey}`, "content-type": "application/json" },
      body,
    });
  const strict = '{"game": "hap-hunt", "phaseSeconds": 60, "seats": [{"tome": true}, {}]}';
  assert.equal((await post(strict)).status, 200);
  const file = join(scratch(), "request.json");
  for (const change of [
    ["hap-hunt", "Hap Hunt"],
    ["60", '"1 min"'],
    ['"phaseSeconds": 60', '"rounds": 5'],
    ["true", '"yes"'],
    ["{}", '"Bob"'],
    ["{}", "{},"],
    ["{}", "{} /* free */"],
    ['"game"', "“game”"],
    ['"game"', "'game'"],
  ]) {
    const body = strict.replace(...change);
    await check(body);
    assert.equal((await post(body)).status, 400, body);
    writeFileSync(file, body);
    const { code } = await hap(["call", "LobbyService/CreateMatch", file], operator);
    assert.notEqual(code, 0, body);
  }
});

test("a scenario written by hand is played as its strict form is", async () => {
  const typed = `# What if Ann goes east?
  { 'game': 'Hap Hunt', seed: 'x',
    'given': {
      'board': {'at': 'D2', 'card': 'red square black'},
      'players': [
        {'name': “Ann”, 'at': 'B2', 'moves': 2, 'cardinals': 'north east', 'tome': 'yes',
         'powers': 'Bonus Power 3', 'chosen card': 'white triangle green'},
        {'name': 'Bob', 'at': 'E5', 'moves': '1, 3', 'cardinals': 'SW', 'powers': ['NEST EGG'],},
      ]},
    'rounds': {'orders': [{'player': 'Ann', 'direction': 'east', 'moves': 2},
                          {'player': 'Bob', 'stay': 'yes'}]}}`;
  const ann = { name: "Ann", at: "B2", moves: [2], cardinals: ["NE"], tome: true };
  const strict = JSON.stringify({
    seed: "x",
    given: {
      board: [{ at: "D2", card: "SRB" }],
      players: [
        { ...ann, powers: ["bonus-3"], chosenCard: "TGW" },
        { name: "Bob", at: "E5", moves: [1, 3], cardinals: ["SW"], powers: ["bonus-1"] },
      ],
    },
    rounds: [
      {
        orders: [
          { player: "Ann", direction: "E", moves: [2] },
          { player: "Bob", stay: true },
        ],
      },
    ],
  });
  const play = (input) => ok(["adjudicate", "--json", "-"], { input });
  assert.match(await play(typed), /Ann takes SRB/);
  assert.equal(await play(typed), await play(strict));
  await fails(2, /line 8: .*powers.*"Nest eggs" is not a power/, ["adjudicate", "-"], {
    input: typed.replace("NEST EGG", "Nest eggs"),
  });
});

describe("commands at a match", () => {
  let host, ann, bob, spectator;
  before(async () => {
    const seats = [{ name: "Ann" }, { name: "Bob" }];
    const input = JSON.stringify({ game: "hap-hunt", pace: "correspondence", seats });
    const text = await ok(["create", "-"], { ...operator, input });
    const claim = async (link) => person(linkIn(await ok(["claim", link]), "play"));
    [ann, bob] = await Promise.all(text.match(/http:\S+\/#\/claim\/\S+/g).map(claim));
    host = person(linkIn(text, "host"));
    spectator = person(linkIn(text, "watch"));
    await host("close");
  });

  test("powers and cards are named in words", async () => {
    await ann("pick", "Bonus", "Power", "3", "long", "stride");
    assert.deepEqual((await ann.view()).you.picks, ["card-4", "bonus-3"]);
    const prompt = converse(["play", bob.token]);
    prompt.type("Nest egg, card 5");
    const picks = await until("the picks", async () => (await bob.view()).you.picks);
    assert.deepEqual(picks, ["card-5", "bonus-1"]);
    prompt.end();
    await prompt.ended;
    await host("close");
    await ann("start", "C2", "red", "square", "black");
    await bob("start", "D5");
    await host("close");
    assert.equal((await ann.view()).you.chosenCard, "SRB");

    await ann.fails(2, /move card or a power. Write 4 or card-4/, "offer", "Bob", "card", "4");
    await ann("offer", "Bob", "lucky", "card", "2", "for", "Bonus Power 1");
    const [{ trade }] = (await ann.view()).offers;
    assert.deepEqual(trade.give, { moves: [2], powers: ["bonus-3"] });
    assert.deepEqual(trade.take, { powers: ["bonus-1"] });
    await ann.fails(2, /no length of time/, "extend", "1h30");
  });

  test("P9: a player's report has their secret lines, apart from what can be posted", async () => {
    while ((await host.view()).phase !== "round") await host("close");
    await ann("order", "stay");
    await host("close");
    const { text, yours } = JSON.parse(await ann("report", "1", "--json"));
    assert.ok(yours.length > 0);
    const [posted, secret] = (await ann("report", "1")).split("Secret, for you alone");
    for (const line of yours) assert.ok(secret.includes(`- ${line.text}\n`), secret);
    assert.equal(posted.trim(), text.trim());
    assert.equal((await spectator("report", "1")).trim(), text.trim());

    const file = join(scratch(), "report.txt");
    const saving = ["-c", '"$0" report 1 > "$1"', join(BIN, "hap"), file];
    assert.match((await run("sh", saving, ann.options)).stderr, /Secret, for you alone/);
    assert.equal(readFileSync(file, "utf8").trim(), text.trim());
  });

  test("P9: a picture is not saved under another format's name", async () => {
    const folder = scratch();
    for (const name of ["b.gif", "b.JPG", "b.svg.pdf"]) {
      await host.fails(2, /only as SVG.*b(\.svg)?\.svg/, "picture", join(folder, name));
      assert.ok(!existsSync(join(folder, name)));
    }
    await host.fails(2, /only as JSON/, "export", join(folder, "match.csv"));
    for (const name of ["b.SVG", "round.3"]) {
      await host("picture", join(folder, name));
      assert.match(readFileSync(join(folder, name), "utf8"), /^<svg/);
    }
  });

  test("the link may be the last word", async () => {
    const text = await ok(["reissue", "both", host.token]);
    await host.fails(1, /revoked|replaced|reissued/, "view");
    assert.equal((await person(linkIn(text, "host")).view()).role, "host");
  });
});
