// Bans, on two copies of every service. Calls and streams go to each gateway in turn.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Deployment, deploy } from "../chaos/rig/deployment.mjs";
import { Cluster, Redis } from "../chaos/rig/redis.mjs";
import { admin, backUp } from "./backup-rig.mjs";
import {
  HOST,
  JWT_SECRET,
  LONG,
  Match,
  hap,
  jwt,
  many,
  playGyul,
  refused,
  shortGyul,
  until,
} from "./harness/index.mjs";

const BANNED = /banned until \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/;
const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_GUESTS: "on", HAP_TOKEN_CALLS_PER_SECOND: 10000 };

let stack;

before(async () => {
  stack = await Deployment.start({ env });
});

after(() => stack.stop());

const moderate = (method, body) => stack.retry(`AdminService/${method}`, stack.apiKey, body);
const ban = (userId, seconds = 3600) => moderate("BanUser", { userId, seconds });
const enter = (match, user) => match.read(jwt(user), "LobbyService/EnterMatch");
const isVoid = (match, who) => refused(match.view(who), "unauthenticated", BANNED);
const isShutOut = (call) => refused(call, "permission_denied", BANNED);
const eventsOf = async (match, who) => (await match.read(who, "MatchService/ListEvents")).events;

async function hostedBy(user, settings) {
  return new Match(stack, await stack.command("LobbyService/CreateMatch", jwt(user), settings));
}

async function verify(match) {
  const input = JSON.stringify(await match.read(stack.apiKey, "MatchService/Export"));
  assert.doesNotMatch(input, /noteBan/);
  const { code, stderr } = await hap(["replay", "-"], { input });
  assert.equal(code, 0, stderr);
}

test("a ban revokes every token for good and ends the streams, and nobody else is told", async () => {
  const finished = await stack.create(shortGyul(["ann", "bob"]));
  await playGyul(finished);
  const running = await stack.create({ seats: shortGyul(["ann", "bob"]).seats });
  await running.skipTo("round", 1);
  const hosted = await hostedBy("bob", shortGyul([{ name: "x" }, { name: "y" }]));
  const linked = await stack.create(shortGyul(["ann", "bob"], { links: true }));
  const streams = many(2, () => [
    running.watch("bob"),
    finished.watch("bob", { stayOpen: true }),
    hosted.watch(HOST),
  ]).flat();
  const bystander = running.watch("ann");
  for (const stream of [...streams, bystander]) await stream.until("a view", ({ view }) => view);
  const seen = () => Promise.all(["ann", HOST].map((who) => running.view(who)));
  const earlier = await seen();

  const { until: end } = await ban("bob");
  for (const stream of streams) {
    const { error } = await stream.done;
    assert.equal(error.code, "unauthenticated");
    assert.ok(error.message.includes(`banned until ${end}`), error.message);
  }
  const claim = (code) => linked.send(code, "LobbyService/ClaimSeat");
  const areAllVoid = async () => {
    await Promise.all([isVoid(running, "bob"), isVoid(finished, "bob"), isVoid(hosted, HOST)]);
    await refused(running.send("bob", "TableService/Resign"), "unauthenticated", BANNED);
    await refused(finished.read("bob", "DirectoryService/Rematch"), "unauthenticated", BANNED);
    await refused(claim(linked.created.seats[1].claimCode), "unauthenticated", BANNED);
  };
  await areAllVoid();
  await isShutOut(claim((await linked.read(HOST, "HostService/GetLinks")).seats[1].claimCode));
  assert.deepEqual(await seen(), earlier);
  await running.skipTo("round", 2);
  await bystander.until("the next round", ({ view }) => view.round === 2);
  bystander.close();

  await moderate("UnbanUser", { userId: "bob" });
  await areAllVoid();
  assert.equal((await running.view((await enter(running, "bob")).seatToken)).you.name, "bob");
  assert.equal((await hosted.view((await enter(hosted, "bob")).hostToken)).role, "host");
  await running.skipTo("finished");
  await Promise.all([verify(running), verify(finished)]);
});

test("a banned user gets into nothing, by their own token, a resend or the API key", async () => {
  const open = await stack.create(shortGyul(["dan", {}], { listed: true }));
  const made = { ...shortGyul([{ me: true }, { bot: "random" }]), requestId: "made" };
  const own = await hostedBy("cy", made);
  const join = () => open.send(jwt("cy"), "LobbyService/JoinMatch", { requestId: "joined" });
  await join();
  const linked = await stack.create(shortGyul([{ name: "x" }, { name: "y" }], { links: true }));
  const claim = (seat) =>
    linked.send(linked.created.seats[seat].claimCode, "LobbyService/ClaimSeat", {
      requestId: "claimed",
      userToken: jwt("cy"),
    });
  // The second seat does not become the user's, but its token is theirs all the same.
  await claim(0);
  await claim(1);
  const byKey = { ...shortGyul(["dan", "cy"]), requestId: "by the key" };
  const seated = await stack.create(byKey);
  await ban("cy");

  const resent = await hostedBy("cy", made);
  assert.equal(resent.id, own.id);
  await Promise.all([isVoid(resent, HOST), isVoid(resent, "cy")]);
  await isVoid(open, (await join()).token);
  for (const seat of [0, 1]) await isVoid(linked, (await claim(seat)).token);
  assert.deepEqual((await stack.create(byKey)).created, seated.created);

  const fresh = await stack.create(shortGyul([{ name: "x" }, {}], { listed: true, links: true }));
  await isShutOut(hostedBy("cy", shortGyul([{ me: true }, {}])));
  await isShutOut(fresh.send(jwt("cy"), "LobbyService/JoinMatch"));
  await isShutOut(fresh.read(jwt("cy"), "LobbyService/PreviewLink"));
  const code = fresh.created.seats[0].claimCode;
  await isShutOut(fresh.send(code, "LobbyService/ClaimSeat", { userToken: jwt("cy") }));
  await isShutOut(enter(own, "cy"));
  await isShutOut(stack.command("DirectoryService/QuickMatch", jwt("cy"), { game: "gyul-hap" }));

  const isNamed = (call, field) =>
    refused(call, "failed_precondition", new RegExp(`^${field}: this user is ${BANNED.source}`));
  await isNamed(stack.create(shortGyul(["dan", "cy"])), "seats\\[1\\]\\.userId");
  const asKey = (match, method, body) =>
    match.send(stack.apiKey, method, { userId: "cy", ...body });
  await isNamed(asKey(seated, "HostService/ReplacePlayer", { player: "cy" }), "userId");
});

test("a host's last secret does not fetch the token that follows a ban", async () => {
  const match = await hostedBy("eve", shortGyul([{ name: "x" }, { name: "y" }]));
  const secret = "sixteen characters or more";
  await match.send(HOST, "HostService/ReissueLinks", { host: true, secret });
  const { hostToken } = await match.read(HOST, "HostService/GetLinks", { secret });
  await ban("eve");
  const fetched = match.read(hostToken, "HostService/GetLinks", { secret });
  await refused(fetched, "unauthenticated", BANNED);
});

test("a banned user leaves tables and queues, but keeps a running seat and its loss", async () => {
  const rated = await stack.create(shortGyul(["gil", "fay"]));
  const table = await stack.create(shortGyul(["fay", {}, {}], { listed: true }));
  const queue = await stack.command("DirectoryService/QuickMatch", jwt("fay"), {
    game: "hap-hunt",
  });
  const queued = new Match(stack, { ...queue, seats: [] });
  const startsAt = new Date(Date.now() + 3600_000).toISOString();
  const scheduled = await stack.create(shortGyul(["fay", "gil"], { startsAt }));
  const waiting = await scheduled.view();
  await ban("fay");
  await isVoid(scheduled, "fay");
  assert.deepEqual(await scheduled.view(), waiting);
  await Promise.all([isVoid(table, "fay"), isVoid(queued, queue.token)]);
  for (const match of [table, queued]) {
    assert.equal((await eventsOf(match, stack.apiKey)).at(-1).text, "fay left.");
  }
  const { standings } = await playGyul(rated);
  assert.deepEqual(
    standings.map(({ name, rank }) => `${rank} ${name}`),
    ["1 gil", "2 fay"],
  );
  const body = { game: "gyul-hap", userId: "fay" };
  await until("the loss to be rated", async () => {
    const { rating } = await stack.retry("RatingService/GetPlayer", stack.apiKey, body);
    return rating.matches === 1;
  });

  await moderate("UnbanUser", { userId: "fay" });
  await table.send(jwt("fay"), "LobbyService/JoinMatch");
  await table.send(HOST, "LobbyService/StartMatch", { fillWith: "random" });
  await table.skipTo("finished");
  await verify(table);
});

test("a ban runs out, and a second one revokes the tokens given out in between", async () => {
  const match = await stack.create(shortGyul(["hal", "ida"]));
  await ban("hal", 1);
  const { seatToken } = await until("the ban to end", () => enter(match, "hal"));
  await isVoid(match, "hal");
  await match.view(seatToken);
  assert.ok(!(await moderate("ListBans")).bans?.some(({ userId }) => userId === "hal"));
  await ban("hal");
  await isVoid(match, seatToken);
});

test("bans are listed, take a guest or a stranger, and outlast an erasure", async () => {
  const guest = await stack.retry("UserService/SignInGuest", undefined, { name: "Gus" });
  const quick = (token) =>
    stack.command("DirectoryService/QuickMatch", token, { game: "hap-hunt" });
  const { matchId, token } = await quick(guest.token);
  await moderate("BanUser", { playerId: guest.playerId, seconds: 300 });
  await isVoid(new Match(stack, { matchId, seats: [] }), token);
  await ban("never seen", 9000);
  const { until: end } = await ban("never seen", 200);
  await ban("jo", 100);
  await stack.retry("UserService/EraseUser", jwt("jo"));
  for (const user of [guest.token, jwt("never seen"), jwt("jo")]) await isShutOut(quick(user));

  const first = await moderate("ListBans", { pageSize: 2 });
  const second = await moderate("ListBans", { pageSize: 1, pageToken: first.nextPageToken });
  const idOf = async (user) => (await stack.retry("UserService/WhoAmI", jwt(user))).playerId;
  assert.deepEqual(
    [...first.bans, ...second.bans].map(({ userId, playerId }) => [userId, playerId]),
    [
      [undefined, await idOf("jo")],
      ["never seen", await idOf("never seen")],
      [undefined, guest.playerId],
    ],
  );
  assert.equal(first.bans[1].until, end);
  await moderate("UnbanUser", { playerId: guest.playerId });
  await quick(guest.token);
});

test("bad requests are refused by name", async () => {
  for (const [body, reason] of [
    [{ seconds: 1 }, /userId.*playerId/],
    [{ userId: "a", playerId: "b", seconds: 1 }, /not both/],
    [{ playerId: "b", seconds: 1 }, /playerId must be 32/],
    [{ userId: "a".repeat(129), seconds: 1 }, /userId/],
    [{ userId: "a" }, /seconds/],
    [{ userId: "a", seconds: 315360001 }, /seconds.*315360000/],
  ]) {
    await refused(moderate("BanUser", body), "invalid_argument", reason);
  }
  await refused(moderate("ListBans", { pageToken: "abc" }), "invalid_argument", /pageToken/);
});

test("no token survives a race with the ban", async () => {
  for (let round = 0; round < (LONG ? 200 : 8); round++) {
    const user = `racer ${round}`;
    const old = await stack.create(shortGyul([user, "kim"]));
    const table = await stack.create(shortGyul(["kim", {}], { listed: true }));
    const tries = [
      async () => [old, (await enter(old, user)).seatToken],
      async () => [table, (await table.send(jwt(user), "LobbyService/JoinMatch")).token],
      async () => [await hostedBy(user, shortGyul([{ me: true }, { name: "x" }])), user],
      async () => [await stack.create(shortGyul([user, "kim"])), user],
    ].flatMap((get) => [get, get]);
    tries.splice(round % tries.length, 0, () => ban(user).then(() => undefined));
    const results = await Promise.allSettled(tries.map((get) => get()));
    for (const { value, reason } of results) {
      if (value) await isVoid(...value);
      if (reason) assert.match(reason.message, /banned until|have a seat/);
    }
  }
});

test("a match that reaches the user's list after the ban is caught there", async () => {
  const match = await stack.create(shortGyul(["lee", "max"]));
  const lists = await stack.redis.ask("KEYS", "hap:{user:*}:items");
  const forget = "for _, key in ipairs(KEYS) do redis.call('HDEL', key, ARGV[1]) end";
  await stack.redis.ask("EVAL", forget, lists.length, ...lists, match.id);
  await ban("lee");
  await match.send(HOST, "HostService/PauseMatch");
  await until("the token to be revoked", () => isVoid(match, "lee"));
  await match.view("max");
});

test("a ban of many matches that a crash cuts short is finished by a repeat", async () => {
  const matches = [];
  while (matches.length < (LONG ? 5000 : 250)) {
    const settings = shortGyul(["ned", { name: "x" }], { pace: "correspondence" });
    matches.push(...(await Promise.all(many(50, () => stack.create(settings)))));
  }
  const left = async () => {
    const [key] = await stack.redis.ask("KEYS", "*:unrevoked");
    return key ? stack.redis.ask("SCARD", key) : 0;
  };
  // The lobby waits for the service that has the streams, so this holds the ban up.
  for (const copy of stack.of("scoring")) copy.freeze();
  stack.call("AdminService/BanUser", stack.apiKey, { userId: "ned", seconds: 600 }).catch(() => {});
  await until("the ban to begin", left);
  await Promise.all(stack.of("lobby").map((copy) => copy.kill("SIGKILL")));
  for (const copy of stack.of("scoring")) copy.thaw();
  assert.ok((await left()) > 0);
  await Promise.all(stack.of("lobby").map((copy) => copy.start().ready()));

  await ban("ned");
  assert.equal(await left(), 0);
  for (let i = 0; i < matches.length; i += 50) {
    await Promise.all(matches.slice(i, i + 50).map((match) => isVoid(match, "ned")));
  }
});

test("bans and blocks survive a backup, into another namespace", async (t) => {
  const match = await stack.create(shortGyul(["oz", "pia", "quin"]));
  await ban("oz", 500);
  const { block } = await match.read(jwt("pia"), "UserService/BlockUser", { player: "quin" });
  const url = ({ port }) => ({ HAP_REDIS_URL: `redis://127.0.0.1:${port}` });
  const folder = await backUp(url(stack.redis));
  const redis = await (LONG ? Cluster : Redis).start();
  const namespace = { HAP_NAMESPACE: "restored" };
  await admin({ ...url(redis), ...namespace }, "restore", folder);
  const restored = await deploy(t, { copies: 1, redis, env: { ...stack.env, ...namespace } });

  const same = new Match(restored, match.created);
  await isVoid(same, "oz");
  await isShutOut(enter(same, "oz"));
  const call = (method, body) => restored.retry(method, stack.apiKey, body);
  assert.ok((await call("AdminService/ListBans")).bans.some(({ userId }) => userId === "oz"));
  assert.deepEqual(await restored.retry("UserService/ListBlocks", jwt("pia")), { blocks: [block] });
  const next = await restored.create(shortGyul(["pia", "quin"]));
  assert.deepEqual((await next.view("pia")).muted, ["quin"]);
  await restored.retry("UserService/UnblockUser", jwt("pia"), { blockId: block.blockId });
  assert.equal((await next.view("pia")).muted, undefined);
  await call("AdminService/BanUser", { userId: "quin", seconds: 60 });
  await isVoid(next, "quin");
});
