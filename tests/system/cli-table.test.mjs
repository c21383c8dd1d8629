// A host and players who use nothing but the `hap` command.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { converse, fails, ok, person } from "./cli-rig.mjs";
import { ROOT, hapsOf, scratch, startStack } from "./harness/index.mjs";

let stack;
let operator;
before(async () => {
  stack = await startStack();
  operator = { env: { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey } };
});
after(() => stack.stop());

const linkIn = (text, page) => new RegExp(`http://\\S+/#/${page}/[\\w/-]+`).exec(text)[0];
const claim = async (link, ...flags) => person(linkIn(await ok(["claim", link, ...flags]), "play"));

async function create(settings) {
  const text = await ok(["create", "-"], { ...operator, input: JSON.stringify(settings) });
  return {
    text,
    host: person(linkIn(text, "host")),
    spectator: person(linkIn(text, "watch")),
    links: text.match(/http:\S+\/#\/claim\/\S+/g) ?? [],
  };
}

describe("a Hap Hunt from its settings file to its audit", () => {
  const folder = scratch();
  const saved = join(folder, "match.json");
  let table, host, ann, bob, watcher, serverKey;

  test("each seat's link can be claimed once, and the host gets no seat's token", async () => {
    table = await create({
      game: "hap-hunt",
      pace: "correspondence",
      seed: "cli",
      houseRules: { rounds: 3 },
      seats: [{ name: "Ann Lee" }, { name: "bob" }],
    });
    host = table.host;
    assert.doesNotMatch(table.text, /seat_/);
    await fails(2, /hap claim/, ["view", table.links[0]]);
    ann = await claim(table.links[0]);
    await fails(1, /claimed/, ["claim", table.links[0]]);
    const links = await host("links");
    assert.ok(links.includes(table.links[1]) && !links.includes(table.links[0]));
    bob = await claim(table.links[1]);
    serverKey = (await ann.view()).settings.serverKey;
    watcher = converse(["watch", table.spectator.token]);
    await watcher.sees(/Pregame/);
  });

  test("the draft and placement", async () => {
    await ann("ready");
    await ann("wait");
    await bob("ready");
    assert.match(await host("view"), /Seats: Ann Lee, bob \(ready\)/);
    assert.match(await host("close"), /Draft, round 1/);
    assert.match(await ann("view"), /2 Transformer \(card-2\): Once a round/);
    await ann.fails(1, /categor/, "pick", "1", "2");
    await ann("pick", "2", "BONUS-1");
    await bob("pick", "Squarer,12");
    await host("close");
    assert.deepEqual((await ann.view()).you.powers, ["card-2", "bonus-1"]);
    await ann("start", "c2");
    await bob("start", "D5");
    assert.match(await host("close"), /Round 1 of 3/);
  });

  test("orders are previewed, given, withdrawn and refused", async () => {
    const { board, you } = await ann.view();
    const move = you.legalMoves.find(({ to }) => board.some(({ at }) => at === to));
    assert.match(await ann("preview", move.to), new RegExp(move.to));
    assert.equal((await ann.view()).you.order, undefined);
    await ann("order", String(you.legalMoves.indexOf(move) + 1));
    assert.deepEqual((await ann.view()).you.order, {
      direction: move.direction,
      moves: move.moves,
    });
    await ann("withdraw");
    assert.equal((await ann.view()).you.order, undefined);
    await ann.fails(2, /numbered 1 to/, "order", "99");
    await ann.fails(2, /no part of an order/, "order", "sideways", "2");
    await ann.fails(1, /round 1 now, not 2/, "order", "1", "--round", "2");
    await table.spectator.fails(1, /token/, "order", "E", "1");
    await ann("order", move.direction.toLowerCase(), String(move.moves[0]));
    await bob("order", "stay");
    await host("close");
    assert.match(await bob("view"), /Ann Lee takes [TSC]/);
  });

  test("extras are amended, and kept by a new move", async () => {
    const [card] = (await ann.view()).you.cards;
    const other = card === "TRB" ? "CGW" : "TRB";
    await ann("amend", `transform-from=${card}`, `transformTo=${other}`);
    await ann("order", "1");
    assert.equal((await ann.view()).you.order.transformTo, other);
    await ann("amend", "no-transformFrom", "no-transformTo");
    const { order } = (await ann.view()).you;
    assert.ok(order.direction && !order.transformTo);
    await ann.fails(2, /no extra "luck"/, "amend", "luck=7");
  });

  test("cards are shown and pictured, and trades are made", async () => {
    const [card] = (await ann.view()).you.cards;
    const [, seq] = /picture (\d+)/.exec(await ann("show", card, "to", "bob"));
    assert.match(await ann("picture", seq), /^<svg/);
    await host("picture", join(folder, "board.svg"));
    assert.match(readFileSync(join(folder, "board.svg"), "utf8"), /^<svg/);

    await ann.fails(2, /must follow `for`/, "offer", "bob", card, "for");
    const [, id] = /withdraw (\S+)`/.exec(await ann("offer", "bob", "bonus-1"));
    await ann("withdraw", id);
    await bob.fails(1, /No offer/, "accept");
    await ann("offer", "bob", card);
    assert.match(await bob("view"), /Ann Lee offers you \?\?\? as a gift/);
    await bob("decline");
    await ann("offer", "bob", card, "bonus-1", "for", "3", "bonus-2");
    assert.match(await bob("accept"), new RegExp(`Arriving.*${card}`));
    assert.deepEqual((await bob.view()).you.powers, ["card-1", "bonus-1"]);
  });

  test("talk reaches whom it should", async () => {
    await ann("say", "good", "luck");
    await bob("tell", "Ann Lee", "a secret");
    await ann("mute", "bob");
    await bob("tell", "Ann Lee", "a nuisance");
    await ann("unmute", "bob");
    const heard = await ann("events");
    assert.match(heard, /<bob to Ann Lee> a secret/);
    assert.doesNotMatch(heard, /nuisance/);
    await watcher.sees(/<Ann Lee> good luck/);
  });

  test("the clock is extended, stopped and started", async () => {
    const deadline = async () => Date.parse((await host.view()).deadline);
    const first = await deadline();
    await host("extend", "1h30m");
    await ann("extension");
    assert.equal((await deadline()) - first, 13.5 * 3600_000);
    await host.fails(2, /no length of time/, "extend", "soon");
    await host("pause");
    assert.match(await bob("view"), /Round 2 of 3, paused/);
    assert.match(await host("resume"), /closes in/);
  });

  test("a substitute takes a seat, and a watcher outlives a gateway", async () => {
    const cy = await claim(linkIn(await host("replace", "bob", "Cy"), "claim"));
    await bob.fails(1, /revoked|replaced/, "view");
    await stack.kill("gateway");
    await watcher.sees(/Connected again/);
    await cy("resign");
    await host.fails(1, /finished|over|end/, "export");
    await host("close");
    assert.match(await host("report", "2"), /Round 2[^]*```/i);
    await host("close");
    assert.equal(await watcher.ended, 0);
    assert.match(watcher.output, /The match is over[^]*Standings/);
    assert.doesNotMatch(watcher.output, /a secret/);
  });

  test("the export replays, however it is saved, and not once it is altered", async () => {
    await host("export", saved);
    const text = readFileSync(saved, "utf8");
    assert.match(await ok(["replay", saved, "--key", serverKey]), /Round 3[^]*Verified/i);
    const utf16 = join(folder, "utf16.json");
    writeFileSync(utf16, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    await ok(["replay", utf16, "--quiet"]);
    await ok(["replay", "-"], { input: JSON.stringify(JSON.parse(await ann("export"))) });
    await fails(1, /not with the one given/, ["replay", saved, "--key", "00".repeat(32)]);
    await fails(2, /line \d+/, ["replay", "-"], { input: text.slice(0, 900) });

    const altered = JSON.parse(text);
    const entry = altered.record.entries.findLast(
      ({ submitOrder }) => submitOrder?.round === 1 && !submitOrder.order.stay,
    );
    entry.submitOrder.order = { stay: true };
    await fails(1, /NOT VERIFIED.*round 1/i, ["replay", "-"], { input: JSON.stringify(altered) });
    await fails(1, /NOT VERIFIED/, ["replay", "-", "--round", "1"], {
      input: JSON.stringify(altered),
    });
  });

  test("the last round, adjudicated again, gives the standings", async () => {
    const input = await ok(["replay", saved, "--round", "3"]);
    const { position } = JSON.parse(await ok(["adjudicate", "--json", "-"], { input }));
    const scores = (players) =>
      Object.fromEntries(players.map(({ name, score }) => [name, score ?? 0]));
    assert.deepEqual(scores(position.players), scores((await host.view()).standings));
    await fails(2, /round/i, ["replay", saved, "--round", "9"]);
  });
});

test("a host who orders is told that it takes a seat", async () => {
  const { host } = await create({ game: "hap-hunt", seats: [{ name: "ann" }, { name: "bob" }] });
  await host.fails(1, /Use a seat's link or token, not the host's/, "order", "1");
});

test("a rule case can be adjudicated as it stands", async () => {
  const file = "tests/rules/cases/b3-a-lone-lander-takes-the-card-and-makes-a-hap.json";
  assert.match(await ok(["adjudicate", join(ROOT, file)]), /ann takes CRB/);
});

test("an open Gyul! Hap! is joined, begun, answered and aborted", async () => {
  const { text, host } = await create({ game: "gyul-hap", phaseSeconds: 600, seats: [{}, {}, {}] });
  const dee = await claim(linkIn(text, "join"), "--name", "Dee");
  await (
    await claim(linkIn(text, "join"), "--name", "Eve")
  )("leave");
  await host("begin", "random");
  await host("close");
  const { symbols, seats } = await dee.view();
  assert.equal(seats.filter(({ bot }) => bot === "random").length, 2);
  await dee.fails(2, /./, "answer", "1", "2");
  assert.match(await dee("answer", ...hapsOf(symbols), "gyul"), /GYUL: right/);
  await host("replace", "Dee", "bot");
  await host("abort", "out", "of", "time");
  assert.match(await host("events"), /out of time/);
});

test("every example file makes a match", async () => {
  const folder = join(ROOT, "docs/examples");
  const files = readdirSync(folder).filter((name) => /^(hunt|gyul)-.*\.json$/.test(name));
  assert.ok(files.length >= 3);
  for (const name of files) {
    const { seats } = JSON.parse(await ok(["create", join(folder, name), "--json"], operator));
    assert.ok(seats[0].link.startsWith(`${stack.url}/#/claim/`) && !seats[0].token, name);
  }
});

test("settings are read as people save them, and mistakes get their line", async () => {
  const file = join(scratch(), "match.json");
  const write = (text) => writeFileSync(file, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  write('{"Game": " Hap-Hunt ",\n"SEATS": [{"name": " Zoë "},\n{"name": "bob"}]}');
  assert.match(await ok(["create", file], operator), / {2}Zoë: http/);
  write('{"game": "hap-hunt",\n"seats": [{"name": "bob"},\n{"name": "Bob"}]}');
  await fails(2, /match.json: line 3: seats\[1\]/, ["create", file], operator);
  write('{"game": "hap-hunt",\n"chairs": []}');
  await fails(2, /match.json: line 2.*chairs/, ["create", file], operator);
  await fails(2, /missing.json/, ["create", "missing.json"], operator);
});

test("an API key acts as the host, and `call` reaches any method", async () => {
  const body = JSON.stringify({ game: "gyul-hap", seats: [{ name: "ann" }] });
  const created = JSON.parse(await ok(["call", "lobbyservice/creatematch", body], operator));
  await fails(2, /Which match/, ["pause"], operator);
  await ok(["pause", "--match", created.matchId], operator);
  const flags = ["--data", stack.dir, "--token", created.seats[0].token];
  assert.ok(JSON.parse(await ok(["call", "hap.v1.MatchService/GetView", ...flags])).view.paused);
  await fails(1, /permission_denied/, ["call", "HostService/ResumeMatch", ...flags]);
  await fails(2, /GetView, Watch/, ["call", "MatchService/Peek", ...flags]);
  await fails(2, /colour/, ["call", "MatchService/GetView", '{"colour": 1}', ...flags]);
});
