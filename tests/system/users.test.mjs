// Guests, platforms' users and keys, erasure, and what is left once matches have expired.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  Match,
  hap,
  jwt,
  playGyul,
  redis,
  refused,
  scratch,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const CREATE = "LobbyService/CreateMatch";
const SIGN_IN = "UserService/SignInGuest";
const WHO = "UserService/WhoAmI";
const ERASE = "UserService/EraseUser";
let stack;

before(async () => {
  const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_GUEST_MATCHES: "3", HAP_QUEUE_SECONDS: "2" };
  stack = await startStack({ env });
});
after(() => stack.stop());

const mine = async (token) =>
  (await stack.retry("DirectoryService/ListMyMatches", token)).matches ?? [];

/** Every key and value in Redis, as text. */
async function everythingStored() {
  const read = `local all = {}
    local by_type = {string = {'GET'}, list = {'LRANGE', 0, -1}, hash = {'HGETALL'},
                     set = {'SMEMBERS'}, zset = {'ZRANGE', 0, -1}}
    for _, key in ipairs(redis.call('KEYS', '*')) do
      local how = by_type[redis.call('TYPE', key).ok]
      all[#all + 1] = {key, redis.call(how[1], key, unpack(how, 2))}
    end
    return all`;
  return (await redis(stack, "EVAL", read, 0)).join("\n");
}

async function assertReplays(match) {
  const file = join(scratch(), "match.json");
  writeFileSync(file, JSON.stringify(await match.read(HOST, "MatchService/Export")));
  const { code, stderr } = await hap(["replay", file]);
  assert.equal(code, 0, stderr);
}

test("a guest signs in with a name, and stays the same guest under a new one", async () => {
  const guest = await stack.call(SIGN_IN, undefined, { name: " 결합 " });
  const { version, ...who } = await stack.call(WHO, guest.token);
  assert.match(version, /^\d+\.\d+/);
  assert.deepEqual(who, {
    role: "ROLE_USER",
    name: "결합",
    playerId: guest.playerId,
    guest: true,
    guestsAllowed: true,
    chat: "on",
  });
  const renamed = await stack.call(SIGN_IN, undefined, { name: "Hap", token: guest.token });
  assert.deepEqual([renamed.name, renamed.playerId], ["Hap", guest.playerId]);
  assert.notEqual((await stack.call(SIGN_IN, undefined, { name: "Hap" })).playerId, guest.playerId);

  await refused(stack.call(SIGN_IN, undefined, { name: " " }), "invalid_argument", /name/);
  await refused(stack.call(SIGN_IN, undefined, { name: "a", token: "b" }), "unauthenticated");
  const { hostToken: token } = (await stack.create()).created;
  await refused(
    stack.call(SIGN_IN, undefined, { name: "a", token }),
    "invalid_argument",
    /guest's/,
  );
});

test("a guest hosts a limited number of matches at a time", async () => {
  const { token } = await stack.call(SIGN_IN, undefined, { name: "keen" });
  const make = (requestId, game = "hap-hunt", seats = [{ me: true }, {}]) =>
    stack.call(CREATE, token, { requestId, game, seats });
  for (const id of "abcd") await refused(make(id, "hap-hunt", []), "invalid_argument");
  const tries = await Promise.allSettled([..."012345"].map((id) => make(id)));
  const made = tries.filter(({ value }) => value).map(({ value }) => value);
  assert.equal(made.length, 3);
  await until("the list", async () => (await mine(token)).length === 3);
  await refused(make("more"), "resource_exhausted", /3 matches at a time/);
  assert.deepEqual(await make(`${tries.findIndex(({ value }) => value)}`), made[0]);

  await new Match(stack, made[0]).send(HOST, "HostService/AbortMatch");
  await until("room for another", () => make("more"));
});

test("bots join a player who waits alone in the queue", async () => {
  const seat = await stack.command("DirectoryService/QuickMatch", jwt("lonely"), {
    game: "hap-hunt",
  });
  const match = new Match(stack, { matchId: seat.matchId, hostToken: stack.apiKey, seats: [seat] });
  const { seats } = await match.reach("pregame");
  assert.deepEqual(
    seats.map(({ name, bot }) => bot ?? name),
    ["lonely", "greedy", "greedy", "greedy"],
  );
});

test("a platform's JWT gives its user the seat that the platform set", async () => {
  const match = await stack.create({ seats: [{ name: "Ann", userId: "{41}: 결" }, "bob"] });
  const enter = (token) => match.read(token, "LobbyService/EnterMatch");
  const { seatToken } = await enter(jwt("{41}: 결", "Ann"));
  assert.equal((await match.view(seatToken)).you.name, "Ann");
  await refused(enter(jwt("{41}: 결", "Ann", { exp: 1 })), "unauthenticated", /expired/);
  await refused(enter(jwt("{41}: 결", "Ann", {}, `another ${JWT_SECRET}`)), "unauthenticated");
  assert.ok(!(await redis(stack, "KEYS", "*")).some((key) => key.includes("결")));
});

test("erasing a user leaves nothing of them, and their matches go on, replay and export", async () => {
  const zed = jwt("id-of-zed", "Zebediah");
  const seat = { name: "Zebediah", userId: "id-of-zed" };
  const chat = (match, who, text, to) => match.send(who, "TableService/SendChat", { text, to });

  const finished = await stack.create(shortGyul([seat, "bob"]));
  await chat(finished, "Zebediah", "zebra public");
  const { standings } = await playGyul(finished);

  // Under this seed bob draws no power that forbids his gift.
  const running = await stack.create({ seats: ["bob", seat], listed: true, seed: "erasure" });
  await running.skipTo("round", 1);
  await chat(running, "Zebediah", "zebra private", "bob");
  await chat(running, "bob", "bob's own words", " zebediah ");
  await running.send("bob", "TableService/Mute", { player: "ZEBEDIAH" });
  const moves = (await running.view("bob")).you.moves.slice(0, 1);
  await running.send("bob", "HuntService/OfferTrade", {
    round: 1,
    to: "Zebediah",
    give: { moves },
  });
  const [{ id: offerId }] = (await running.view("Zebediah")).offers;
  await running.send("Zebediah", "HuntService/AcceptTrade", { round: 1, offerId });
  const watcher = running.watch("bob");

  const settings = {
    game: "hap-hunt",
    title: "zebra party",
    seats: [{ me: true }, { bot: "random" }],
  };
  const hosted = new Match(stack, await stack.command(CREATE, zed, settings));
  await chat(hosted, HOST, "zebra hosts");
  await hosted.send("Zebediah", "TableService/Resign");
  await hosted.send(HOST, "HostService/AbortMatch", { reason: "zebra is tired" });

  const ratingOf = async (userId) =>
    (await stack.call("RatingService/GetPlayer", stack.apiKey, { game: "gyul-hap", userId }))
      .rating;
  await until("the rating", async () => (await ratingOf("id-of-zed")).matches === 1);
  await until("the list", async () => (await mine(zed)).length === 3);
  assert.match(await everythingStored(), /id-of-zed[^]*zebra|zebra[^]*id-of-zed/);
  const { seq } = await running.view("bob");
  const { mu } = await ratingOf("bob");

  // This one has not reached the user's list when the erasure begins.
  await stack.create({ seats: [seat, "bob"] });
  const { matches } = await stack.call(ERASE, stack.apiKey, { userId: "id-of-zed" });
  assert.ok(matches >= 3);
  await until("a clean store", async () => !/zeb|id-of-zed/i.test(await everythingStored()));
  assert.deepEqual(await mine(zed), []);
  assert.deepEqual(
    [(await ratingOf("id-of-zed")).matches, (await ratingOf("bob")).mu],
    [undefined, mu],
  );
  assert.deepEqual(await stack.call(ERASE, zed), {});

  assert.deepEqual((await finished.view()).standings, [
    { ...standings[0], name: "Erased 1" },
    standings[1],
  ]);
  assert.equal((await running.view("bob")).seq, seq);
  const { events } = await running.read("bob", "MatchService/ListEvents");
  const said = events.filter(({ kind }) => kind === "chat").map(({ text }) => text);
  assert.deepEqual(said, ["(erased)", "bob's own words"]);
  assert.doesNotMatch(JSON.stringify(events), /zeb/i);
  await running.send("Zebediah", "HuntService/SubmitOrder", { round: 1, order: { stay: true } });
  await running.skipTo("finished");
  await watcher.done;
  for (const match of [finished, running]) await assertReplays(match);
});

test("erasure spares a namesake who took the name later", async () => {
  const match = await stack.create({ listed: true, seats: [{}, {}, {}] });
  const first = await match.send(jwt("sam-1", "Sam"), "LobbyService/JoinMatch");
  await match.send(first.token, "LobbyService/LeaveMatch");
  const second = await match.send(jwt("sam-2", "Sam"), "LobbyService/JoinMatch");
  await match.send(second.token, "TableService/SendChat", { text: "hello" });
  await until("the list", async () => (await mine(jwt("sam-2"))).length === 1);
  await stack.call(ERASE, jwt("sam-1"));
  const story = async () =>
    (await match.read(HOST, "MatchService/ListEvents")).events
      .filter(({ player }) => player)
      .map(({ kind, player }) => `${kind} ${player}`);
  await until("the erasure", async () => (await story())[0] === "joined Erased 1");
  assert.deepEqual(await story(), ["joined Erased 1", "left Erased 1", "joined Sam", "chat Sam"]);
});

test("erasing a user who is named like a square leaves the moves to it alone", async () => {
  const match = await stack.create({ seed: "squares" });
  await match.skipTo("round", 1);
  const [order] = (await match.view("ann")).you.legalMoves;
  const substitute = { player: "bob", name: order.to, userId: "square" };
  await match.send(stack.apiKey, "HostService/ReplacePlayer", substitute);
  await match.send("ann", "HuntService/SubmitOrder", { round: 1, order });
  await until("the list", async () => (await mine(jwt("square"))).length === 1);
  await stack.call(ERASE, jwt("square"));
  await until("the erasure", async () => (await match.view()).seats[1].name === "Erased 1");
});

test("an API key is rotated with no match or request id lost, and guests can be shut out", async () => {
  const old = stack.apiKey;
  const body = { requestId: "same", game: "gyul-hap", seats: [{ name: "ann" }], phaseSeconds: 600 };
  const created = await stack.call(CREATE, old, body);
  const restart = async (env) => {
    await stack.stop();
    Object.assign(stack.env, env);
    await stack.start();
  };
  await restart({ HAP_API_KEY: `the-new-key-of-the-platform,${old}` });
  for (const key of [old, stack.apiKey])
    assert.deepEqual(await stack.retry(CREATE, key, body), created);

  const { token } = await stack.retry(SIGN_IN, undefined, { name: "early" });
  await restart({ HAP_API_KEY: stack.apiKey, HAP_GUESTS: "off" });
  await refused(stack.retry(WHO, old), "unauthenticated");
  assert.equal((await new Match(stack, created).view("ann")).you.name, "ann");
  await refused(
    stack.retry(SIGN_IN, undefined, { name: "late" }),
    "permission_denied",
    /no guests/,
  );
  await refused(
    stack.retry(CREATE, token, { ...body, seats: [{ me: true }] }),
    "unauthenticated",
    /no guests/,
  );
});

test("once matches have expired, only ratings are left", async (t) => {
  const receiver = await startReceiver(t);
  const env = {
    HAP_JWT_SECRET: JWT_SECRET,
    HAP_WEBHOOK_HOSTS: "127.0.0.1",
  };
  const brief = await startStack({ env });
  t.after(() => brief.stop());
  const keys = async () =>
    (await redis(brief, "KEYS", "*"))
      .filter((key) => !/pulse|totals|search}:state|outage|copies|registry/.test(key))
      .sort();
  assert.deepEqual(await keys(), []);

  const { token } = await brief.call(SIGN_IN, undefined, { name: "guest" });
  const settings = { game: "hap-hunt", listed: true, seats: [{ me: true }, {}, {}] };
  const open = new Match(brief, await brief.command(CREATE, token, settings));
  const visitor = await open.send(jwt("visitor"), "LobbyService/JoinMatch");
  await open.send(visitor.token, "LobbyService/LeaveMatch");
  await open.send(HOST, "HostService/AbortMatch");
  await playGyul(
    await brief.create(shortGyul(["ann", "bob"], { listed: true, webhook: { url: receiver.url } })),
  );

  await brief.stop();
  brief.env.HAP_RETENTION_SECONDS = "1";
  await brief.start();

  const kinds = async () => (await keys()).map((key) => key.replace(/:[0-9a-f]{32}$/, ""));
  const left = ["board", "history", "history", "players", "state"].map(
    (kind) => `hap:{ratings:gyul-hap}:${kind}`,
  );
  await until("retention", async () => (assert.deepEqual(await kinds(), left), true));
  assert.equal(receiver.requests.length, 4);
});
