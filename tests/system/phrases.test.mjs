// What the server says without English: keys, params, error details, and the SDK's renderer.
// A stack checks every text that it receives against the renderer (see harness/phrases.mjs), so
// some tests here only make sure that each kind of text is received.
import {
  MatchService,
  RefusalSchema,
  createHapClient,
  createRenderer,
  englishCatalogue,
  toJson,
} from "@hap-hall/client";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { WebSocket } from "ws";
import { HOST, ROOT, firstOrder, hapsOf, refused, run, startStack } from "./harness/index.mjs";
import { PhraseCheck } from "./harness/phrases.mjs";
import { Socket } from "./harness/socket.mjs";

const render = createRenderer();
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

const failureOf = (promise) => promise.then(assert.fail, (error) => error);

function assertSeen(expected) {
  assert.deepEqual([...stack.phrases.faults], []);
  for (const [where, keys] of Object.entries(expected)) {
    const seen = [...(stack.phrases.seen[where] ?? [])];
    for (const key of keys) assert.ok(seen.includes(key), `${key} is not among ${where}: ${seen}`);
  }
}

/** Reads everything that the players may see of a match that is over. */
async function readAll(match, rounds) {
  for (const who of [...match.tokens.keys(), HOST]) {
    await match.view(who);
    await match.read(who, "MatchService/ListEvents");
  }
  for (let round = 1; round <= rounds; round++) {
    await match.read(HOST, "MatchService/GetHistory", { round });
  }
}

test("whole matches of Hap Hunt render from their keys", async () => {
  for (const seed of ["one", "two", "three"]) {
    const bots = ["greedy", "greedy", "random", "random"].map((bot) => ({ bot }));
    const match = await stack.create({ seed, seats: ["결", "bob", ...bots] });
    await match.send(HOST, "HostService/ExtendPhase", { phase: "pregame", seconds: 5400 });
    for (let round = 1; round <= 20; round++) {
      await match.skipTo("round", round);
      // Bob never orders, and 결 looks before ordering.
      await match.view("bob");
      const order = firstOrder(await match.view("결"));
      await match.read("결", "HuntService/PreviewOrder", { round, order });
      await match.send("결", "HuntService/SubmitOrder", { round, order });
      const far = { round, order: { direction: "N", moves: [4, 4, 4] } };
      await failureOf(match.send("bob", "HuntService/SubmitOrder", far));
    }
    await match.skipTo("finished");
    await readAll(match, 20);
  }
  // This warning must not depend on what a seed happens to deal.
  const warned = await stack.create();
  await warned.skipTo("draft", 1);
  const picks = { ann: ["restriction-5", "bonus-1"], bob: ["bonus-2", "card-3"] };
  for (const who of ["ann", "bob"]) {
    await warned.send(who, "LobbyService/PickPowers", { round: 1, picks: picks[who] });
  }
  await warned.skipTo("round", 6);
  await warned.orderAll();
  assertSeen({
    events: ["event.phase-begins", "event.host-extended", "event.finished"],
    log: ["hunt.move.from-to", "hunt.hap", "hunt.penalty", "hunt.refill"],
    owed: ["hunt.duty.order"],
    notes: ["hunt.forecast.square"],
    warnings: ["hunt.power.restriction-5.collects-nothing"],
    refusals: ["hunt.order.illegal"],
  });
});

test("a whole match of Gyul! Hap! renders from its keys", async () => {
  const match = await stack.create({ game: "gyul-hap", seats: ["ann", "bob", { bot: "greedy" }] });
  for (let round = 0; round <= 3; round++) {
    const { symbols } = await match.skipTo("round", round);
    await match.view("ann");
    const answer = (who, text) => match.send(who, "GyulService/SubmitAnswer", { round, text });
    await answer("ann", [...hapsOf(symbols), "gyul"].join(" "));
    await answer("bob", "123 123 gyul 456");
    await refused(answer("bob", "one two three"), "invalid_argument");
  }
  await match.skipTo("finished");
  await readAll(match, 3);
  assertSeen({
    events: ["gyul.event.answered"],
    owed: ["gyul.duty.answers"],
    refusals: ["gyul.answer.unknown-word"],
  });
});

test("a key that the catalogue lacks, a missing key and another text each fail the check", () => {
  const faultOf = (method, value) => {
    const check = new PhraseCheck();
    check[method](value, "events");
    return [...check.faults].join();
  };
  const event = { kind: "left", key: "event.left", params: { player: "ann" }, text: "ann left." };
  assert.equal(faultOf("body", event), "");
  assert.match(faultOf("body", { ...event, key: "event.flew" }), /catalogue lacks/);
  assert.match(faultOf("body", { ...event, key: undefined }), /catalogue lacks/);
  assert.match(faultOf("body", { ...event, text: "ann went." }), /renders as "ann left."/);
  assert.match(faultOf("body", { you: { warnings: ["Beware."] } }), /catalogue lacks/);
  assert.match(faultOf("error", { message: "No." }), /catalogue lacks/);
  assert.match(faultOf("transcript", '\r\n{"code":"x","message":"{}"}\n'), /catalogue lacks/);
});

test("the SDK has the catalogue's keys, and the C source uses each of them", () => {
  const read = (folder, suffix) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => suffix.test(name))
      .map((name) => readFileSync(join(ROOT, folder, name), "utf8"));
  const english = Object.assign(
    {},
    ...read("catalogue/en", /\.json$/).map((one) => JSON.parse(one)),
  );
  assert.deepEqual(englishCatalogue, english);

  const used = new Set();
  const sources = ["common", "services", "clients/cli"].flatMap((folder) =>
    read(folder, /\.[ch]$/),
  );
  const source = sources.join().replaceAll("\\\n", "");
  for (const [constant] of source.matchAll(/\bKEY_\w+/g)) used.add(constant);
  // A macro may paste its first argument into a constant, as in KEY_HUNT_POWER_##id##_TEXT.
  for (const [, macro, body] of source.matchAll(/^#define (\w+)\((.*##.*)/gm)) {
    for (const [, argument] of source.matchAll(new RegExp(`\\b${macro}\\((\\w+)`, "g"))) {
      for (const [pasted] of body.matchAll(/\bKEY_[\w#]+/g))
        used.add(pasted.replace(/##\w+##/, argument));
    }
  }
  const constantOf = (key) => `KEY_${key.toUpperCase().replace(/\W/g, "_")}`;
  assert.deepEqual(
    Object.keys(english).filter((key) => !used.has(constantOf(key))),
    [],
  );
});

test("the SDK knows every parameter and style that the catalogue uses", () => {
  assert.deepEqual(
    Object.keys(englishCatalogue).filter((key) => render({ key }, null) === null),
    [],
  );
});

test("a refusal names its field, whichever service makes it", async () => {
  const match = await stack.create();
  await match.skipTo("round", 1);
  const platform = createHapClient({ url: stack.url, token: stack.apiKey });
  const [draft, race] = [await stack.create(), await stack.create({ game: "gyul-hap" })];
  await draft.skipTo("draft", 1);
  await race.skipTo("round", 1);
  const annIn = (table) => platform.withToken(table.token("ann"));
  const ann = annIn(match);
  const seats = [{ name: "ann" }, { bot: "clever" }];
  const cases = [
    [() => platform.match.getView(), "match.id-missing", "matchId", {}],
    [
      () => platform.lobby.createMatch({ game: "hap-hunt", seats }),
      "bot.unknown",
      "seats[1].bot",
      { text: "clever" },
    ],
    [
      () => platform.directory.listMatches({ state: "shut" }),
      "listing.bad-state",
      "state",
      { text: "shut" },
    ],
    [
      () => platform.ratings.getLeaderboard({ game: "hap-hunt", pageSize: 5000 }),
      "page.too-large",
      "pageSize",
      { count: 5000 },
    ],
    [
      () => ann.hunt.showCards({ matchId: match.id, round: 1, cards: ["XYZ"] }),
      "card.unknown",
      "cards",
      { text: "XYZ" },
    ],
    [
      () => ann.hunt.submitOrder({ matchId: match.id, round: 1, order: { square: "zzz" } }),
      "card.unknown",
      "order.square",
      { text: "zzz" },
    ],
    [
      () => ann.hunt.amendOrder({ matchId: match.id, round: 1, set: { square: "zzz" } }),
      "card.unknown",
      "set.square",
      { text: "zzz" },
    ],
    [
      () => annIn(draft).lobby.pickPowers({ matchId: draft.id, round: 1, picks: ["card-1", "x"] }),
      "hunt.notation.power",
      "picks[1]",
      { text: "x" },
    ],
    [
      () => annIn(race).gyul.submitAnswer({ matchId: race.id, round: 1, text: "113" }),
      "gyul.answer.symbol-twice",
      "text",
      {},
    ],
  ];
  for (const [call, key, field, params] of cases) {
    const error = await failureOf(call());
    assert.deepEqual([error.key, error.field], [key, field]);
    for (const [name, value] of Object.entries(params)) assert.equal(error.params[name], value);
    assert.equal(render(error, null), error.message);
  }
});

test("a detail is unpadded base64 with the same as JSON beside it, on HTTP and the socket", async () => {
  const socket = await Socket.open(stack.url);
  // The three lengths need each amount of padding.
  for (const text of ["a", "ab", "abc"]) {
    const body = { seats: [{}, { name: "ann" }], phaseLengths: { round: text } };
    for (const client of [stack, socket]) {
      const call = client.call("LobbyService/CreateMatch", stack.apiKey, body);
      const [{ type, value, debug }, ...others] = (await refused(call, "invalid_argument")).details;
      assert.deepEqual([type, others], ["hap.v1.Refusal", []]);
      assert.match(value, /^[A-Za-z0-9+/]+$/);
      assert.deepEqual(
        debug,
        toJson(RefusalSchema, fromBinary(RefusalSchema, Buffer.from(value, "base64"))),
      );
      assert.deepEqual(debug, {
        key: "json.expected.uint32",
        params: { cause: { key: "json.found.text", params: { text } } },
        field: "phaseLengths.round",
        prefix: "phaseLengths.round: ",
      });
    }
  }
  socket.close();
});

for (const useBinaryFormat of [false, true]) {
  test(`Connect's own client finds the detail in ${useBinaryFormat ? "binary" : "JSON"}`, async () => {
    const options = { baseUrl: stack.url, httpVersion: "1.1", useBinaryFormat };
    const client = createClient(MatchService, createConnectTransport(options));
    const match = await stack.create();
    const request = { matchId: match.id };
    const headers = { authorization: `Bearer ${match.token("ann")}` };
    await match.send(HOST, "HostService/ReplacePlayer", { player: "ann", bot: "random" });
    for (const call of [
      () => client.getView(request, { headers }),
      () => client.watch(request, { headers })[Symbol.asyncIterator]().next(),
    ]) {
      const details = (await failureOf(call())).findDetails(RefusalSchema);
      assert.deepEqual(
        details.map(({ key }) => key),
        ["token.revoked"],
      );
    }
  });
}

for (const [name, options] of Object.entries({
  "an HTTP stream": {},
  "a WebSocket": { WebSocket },
})) {
  test(`a watch over ${name} ends with its refusal's key`, async () => {
    const [match, other] = [await stack.create(), await stack.create()];
    const ann = createHapClient({ url: stack.url, token: match.token("ann"), ...options });
    const error = await failureOf(ann.watch(other.id)[Symbol.asyncIterator]().next());
    assert.deepEqual([error.key, error.params.value], ["token.other-match", match.id]);
  });
}

test("the example in docs/translating.md prints what the page says", async () => {
  const page = readFileSync(join(ROOT, "docs/translating.md"), "utf8");
  const [, script, printed] = page.match(/^```js\n([^]*?)^```\n+```text\n([^]*?)^```/m);
  const { stdout, stderr } = await run(process.execPath, ["--input-type=module", "-e", script], {
    cwd: ROOT,
    env: { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey },
  });
  assert.equal(stdout, printed, stderr);
});

test("a translation follows its own language's plurals and numbers, and English keeps its own", () => {
  const russian = createRenderer("ru", {
    "duration.days": { one: "{count} день", few: "{count} дня", other: "{count} дней" },
    "hunt.penalty": "{player}: штраф {points}.",
  });
  const days = (count) => russian({ key: "duration.days", params: { count } });
  assert.deepEqual([1, 3, 5, 21].map(days), ["1 день", "3 дня", "5 дней", "21 день"]);
  assert.equal(russian({ key: "duration.hours", params: { count: 21 } }), "21 hours");
  const params = { player: "ann", points: 0.5 };
  assert.equal(russian({ key: "hunt.penalty", params }), "ann: штраф 0,5.");
  assert.equal(russian({ key: "hunt.penalty.note", params }), "You lose 0.5 as a penalty.");
});

test("a renderer can word its parameters, and join lists by the language's own rules", () => {
  const word = (text, parameter, style) => `${parameter}:${style}:${text}`;
  const catalogue = { "event.left": "{player:bold} {values:or} {count}" };
  const params = { player: "ann", values: ["a", "b", "c"], count: 2 };
  assert.equal(
    createRenderer("de", catalogue, { word, intlLists: true })({ key: "event.left", params }),
    "player:bold:ann values:or:a, values:or:b oder values:or:c 2",
  );
});

test("what no catalogue can render is given as the server's text", () => {
  const later = { key: "event.from-a-later-release" };
  assert.equal(render({ ...later, text: "It snows." }), "It snows.");
  assert.equal(render({ ...later, prefix: "at: ", message: "at: it snows" }), "at: it snows");
  assert.equal(render(later, "It snows."), "It snows.");
  assert.equal(render(later), later.key);
  assert.equal(render({ key: "constructor", text: "Built." }), "Built.");
  const closed = { key: "event.host-closed", params: { phase: later }, text: "Closed." };
  assert.equal(render(closed), "Closed.");
  for (const sentence of ["{plaeyr}", "{player:bold}", "{players:bold}", { one: "no other" }]) {
    const mistaken = createRenderer("ko", { "event.left": sentence });
    assert.equal(mistaken({ key: "event.left", text: "ann left." }), "ann left.");
  }
});
