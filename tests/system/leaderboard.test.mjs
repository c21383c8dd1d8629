// Who is on a leaderboard, at which place, and on which page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readCorpus } from "../chaos/frozen/corpus.mjs";
import { startWithoutTimer } from "../chaos/frozen/server.mjs";
import { startClusterPair } from "../chaos/rig/pair.mjs";
import { randomFor } from "../chaos/rig/random.mjs";
import { admin, backUp, serve } from "./backup-rig.mjs";
import { ROOT, jwt, many, redis, refused, until } from "./harness/index.mjs";
import {
  BOARD,
  HIDE,
  PLAYER,
  game,
  hide,
  linesOf,
  pageOf,
  play,
  ratingOf,
  signIn,
} from "./leaderboard-rig.mjs";
import { startOn, urlOf } from "./redis-rig.mjs";

const KEYS = `hap:{ratings:${game}}`;
const NO_GUESTS = { HAP_LEADERBOARD_GUESTS: "off" };
process.setMaxListeners(0); // Each stack adds one.

const namesOf = ({ ratings = [] }) => ratings.map(({ name }) => name);
const placesOf = ({ ratings = [] }) => ratings.map(({ place }) => place);
const lines = async (stack, body) => linesOf(await pageOf(stack, body));

/** All the pages joined. `between` runs after each page but the last. */
async function walk(stack, body, between = () => {}) {
  const ratings = [];
  for (let { pageToken } = body; ;) {
    const page = await pageOf(stack, { ...body, pageToken });
    ratings.push(...(page.ratings ?? []));
    if (!(pageToken = page.nextPageToken)) return { ratings };
    await between();
  }
}

async function restart(stack, env) {
  await stack.stop();
  Object.assign(stack.env, env);
  await stack.start();
}

test("R5: twelve wins over fresh guests are provisional, and a run of even matches is not", async (t) => {
  const stack = await serve(t);
  const farmer = await signIn(stack, "Farmer");
  for (let i = 0; i < 12; i++) await play(stack, farmer, await signIn(stack, `Fresh ${i}`));
  const [top] = (await pageOf(stack)).ratings;
  assert.deepEqual([top.name, top.wins, top.provisional], ["Farmer", 12, true]);
  assert.deepEqual(await ratingOf(stack, farmer), top);

  const marks = [];
  for (let i = 0; i < 14; i++) {
    await play(stack, ...(i % 2 ? ["ann", "bob"] : ["bob", "ann"]));
    marks.push((await ratingOf(stack, "ann")).provisional ?? false);
  }
  assert.deepEqual([marks[9], marks[13]], [true, false]);
});

test("R5: a hidden player stays off the board, is still rated, and can be put back", async (t) => {
  const stack = await serve(t);
  const gus = await signIn(stack, "Gus");
  await play(stack, gus, "ann");
  const { rating } = await hide(stack, { playerId: gus.playerId });
  assert.deepEqual([rating.name, rating.hidden, rating.place], ["Gus", true, undefined]);
  await hide(stack, { playerId: gus.playerId });
  await hide(stack, { userId: "bob" });
  await hide(stack, { userId: "ann", game: "hap-hunt" });
  await play(stack, gus, "bob");
  assert.deepEqual(await lines(stack), ["1 ann"]);
  assert.equal((await ratingOf(stack, "ann")).place, 1);
  const later = await ratingOf(stack, gus);
  assert.deepEqual([later.matches, later.hidden, later.place], [2, true, undefined]);
  assert.ok(later.rating > rating.rating);
  await refused(stack.call(BOARD, gus.token, { game, around: true }), "not_found", /not on this/);

  const back = await hide(stack, { playerId: gus.playerId, hidden: false });
  assert.deepEqual((await pageOf(stack)).ratings[0], back.rating);
  await hide(stack, { userId: "bob", hidden: false });
  await hide(stack, { userId: "never played" });
  await hide(stack, { userId: "never played", hidden: false });
  assert.deepEqual(await lines(stack), ["1 Gus", "2 bob", "3 ann"]);
  const scores = await redis(stack, "ZREVRANGE", `${KEYS}:board`, 0, 0, "WITHSCORES");
  assert.equal(Number(scores[1]), later.rating);
});

test("R5: guests can be kept off the board, and let on again", async (t) => {
  const stack = await serve(t, NO_GUESTS);
  const [gus, gil] = [await signIn(stack, "Gus"), await signIn(stack, "Gil")];
  await play(stack, "ann", "bob");
  assert.deepEqual(await lines(stack), ["1 ann", "2 bob"]);
  await play(stack, gus, "ann");
  assert.deepEqual(await lines(stack), ["1 ann", "2 bob"]);
  const { matches, place } = await ratingOf(stack, gus);
  assert.deepEqual([matches, place, (await ratingOf(stack, "ann")).place], [1, undefined, 1]);
  await hide(stack, { playerId: gus.playerId });
  await hide(stack, { playerId: gus.playerId, hidden: false });
  await hide(stack, { userId: "ann" });
  assert.deepEqual(await lines(stack), ["1 bob"]);
  await hide(stack, { userId: "ann", hidden: false });

  await restart(stack, { HAP_LEADERBOARD_GUESTS: "on" });
  assert.deepEqual(await lines(stack), ["1 Gus", "2 ann", "3 bob"]);
  for (let i = 0; i < 2; i++) await play(stack, "bob", gil);
  const all = namesOf(await pageOf(stack));
  await restart(stack, NO_GUESTS);
  assert.deepEqual([all.length, await lines(stack)], [4, ["1 bob", "2 ann"]]);
});

test("R5: the guests whom release 0.1.0 rated are found in its logs", async (t) => {
  const { dump, expected } = readCorpus(`${ROOT}/tests/chaos/frozen/format-1`);
  const server = await startWithoutTimer({ dump, webhookPort: expected.webhookPort });
  t.after(() => server.stop());
  const [scoring] = server.of("scoring");
  Object.assign(scoring.env, NO_GUESTS);
  await scoring.restart("SIGTERM");
  const boards = expected.platform.reads.filter(({ method }) => method === BOARD);
  assert.equal(boards.length, 2);
  for (const { body, answer } of boards) {
    const state = `hap:{ratings:${body.game}}:state`;
    await until("the search", () => server.redis.ask("HEXISTS", state, "searched"));
    const users = namesOf(answer).filter((name) => !/^Guest |^손님$/.test(name));
    assert.ok(users.length < answer.ratings.length);
    assert.deepEqual(
      await lines(server, body),
      users.map((name, i) => `${i + 1} ${name}`),
    );
  }
});

test("R5: a backup carries every key to a Cluster's namespace, and erasure empties them", async (t) => {
  const source = await startOn(t);
  const stack = await serve(t, { HAP_REDIS_URL: urlOf(source) });
  const gus = await signIn(stack, "Gus");
  for (const loser of ["ann", "bob", "ann"]) await play(stack, gus, loser);
  await hide(stack, { userId: "ann" });
  const first = await pageOf(stack, { pageSize: 1 });
  for (let i = 0; i < 4; i++) await play(stack, "bob", gus);
  const backup = await backUp({ HAP_REDIS_URL: urlOf(source) });

  const cluster = await startClusterPair();
  t.after(() => cluster.stop());
  const env = { HAP_REDIS_URL: urlOf(cluster.nodes[0]), HAP_NAMESPACE: "copy" };
  await admin(env, "restore", backup);
  const keysIn = async (nodes) =>
    (await Promise.all(nodes.map((node) => node.ask("KEYS", "*{ratings:*"))))
      .flat()
      .map((key) => key.split(":").slice(-1)[0])
      .sort();
  assert.deepEqual(await keysIn(cluster.nodes), await keysIn([source]));
  const copy = await serve(t, env);
  assert.deepEqual(await lines(copy), ["1 bob", "2 Gus"]);
  const second = await pageOf(copy, { pageToken: first.nextPageToken });
  assert.deepEqual([namesOf(first), namesOf(second).includes("Gus")], [["Gus"], false]);
  await restart(copy, NO_GUESTS);
  await play(copy, "ann", gus);
  assert.deepEqual(await lines(copy), ["1 bob"]);

  for (const token of [gus.token, jwt("ann"), jwt("bob")])
    await until("erasure", async () => !(await stack.retry("UserService/EraseUser", token)).more);
  const left = (await source.ask("KEYS", `${KEYS}:*`)).filter((key) => !key.includes(":erased:"));
  assert.deepEqual(left.sort(), [`${KEYS}:counted`, `${KEYS}:state`]);
});

test("R6: equal ratings share a place, on every page and in GetPlayer", async (t) => {
  const stack = await serve(t);
  for (let i = 0; i < 3; i++) await play(stack, `winner${i}`, `loser${i}`);
  await play(stack, "first", ...many(6, (i) => `tied${i}`));
  await play(stack, "first", "last");
  const whole = await pageOf(stack);
  const higher = ({ rating }) => whole.ratings.filter((other) => other.rating > rating + 1e-6);
  assert.deepEqual(
    placesOf(whole),
    whole.ratings.map((line) => higher(line).length + 1),
  );
  assert.deepEqual(placesOf(whole).slice(0, 5), [1, 2, 2, 2, 5]);
  for (const pageSize of [1, 2, 5]) assert.deepEqual(await walk(stack, { pageSize }), whole);
  for (const line of whole.ratings) assert.deepEqual(await ratingOf(stack, line.name), line);

  // The order of a sum can change the last bit of a rating.
  const [key, score] = await redis(stack, "ZREVRANGE", `${KEYS}:board`, 2, 2, "WITHSCORES");
  await redis(stack, "ZADD", `${KEYS}:board`, score * (1 + Number.EPSILON), key);
  assert.deepEqual(placesOf(await walk(stack, { pageSize: 3 })), placesOf(whole));
  assert.equal((await ratingOf(stack, whole.ratings[1].name)).place, 2);
});

test("R6: a result between two pages repeats no line, whichever way it moves a player", async (t) => {
  const stack = await serve(t);
  for (let i = 0; i < 4; i++) await play(stack, `winner${i}`, `loser${i}`);
  const before = namesOf(await pageOf(stack));
  const rest = async ({ nextPageToken }) =>
    namesOf(await walk(stack, { pageSize: 2, pageToken: nextPageToken }));

  const first = await pageOf(stack, { pageSize: 2 });
  await play(stack, "newcomer", before[7]);
  await play(stack, "newcomer", before[1]);
  for (let i = 0; i < 10; i++) await play(stack, "newcomer", before[0]);
  const now = namesOf(await pageOf(stack));
  assert.equal(now[0], "newcomer");
  for (const name of before.slice(0, 2)) assert.ok(now.indexOf(name) > now.indexOf(before[3]));
  assert.deepEqual(await rest(first), before.slice(2));

  // A player who falls from one unread page to another is not lost.
  const again = await pageOf(stack, { pageSize: 1 });
  for (let i = 0; i < 3; i++) await play(stack, before[4 + i], now[1]);
  const fallen = namesOf(await pageOf(stack));
  assert.ok(fallen.indexOf(now[1]) > 2 && fallen[0] === "newcomer");
  assert.deepEqual(await rest(again), fallen.slice(1));
});

test("R6: among random results no line repeats, and nobody who kept still is left out", async (t) => {
  const random = randomFor("leaderboard");
  const stack = await serve(t);
  const names = many(24, (i) => `player${i}`);
  for (let i = 0; i < names.length; i += 2) await play(stack, names[i], names[i + 1]);
  for (const pageSize of [1, 2, 5]) {
    const active = random.shuffled(names).slice(0, 10);
    const { ratings } = await walk(stack, { pageSize }, () =>
      play(stack, ...random.shuffled(active).slice(0, 3)),
    );
    const shown = namesOf({ ratings });
    assert.equal(new Set(shown).size, shown.length, shown.join(" "));
    for (const name of names) assert.ok(active.includes(name) || shown.includes(name), name);
    assert.ok(ratings.every((line, i) => i === 0 || line.rating <= ratings[i - 1].rating));
  }
});

test("R6: a page can be asked for around the caller or a named player", async (t) => {
  const stack = await serve(t);
  for (let i = 0; i < 4; i++) await play(stack, `winner${i}`, `loser${i}`);
  const { ratings } = await pageOf(stack);
  const body = { game, around: true, pageSize: 3 };
  for (const [i, { name, playerId }] of ratings.entries()) {
    const first = Math.min(Math.max(i - 1, 0), 5);
    const page = await stack.call(BOARD, jwt(name), body);
    assert.deepEqual(page.ratings, ratings.slice(first, first + 3));
    assert.deepEqual(await stack.call(BOARD, jwt("other"), { ...body, playerId }), page);
    const onwards = await walk(stack, { ...body, userId: name });
    assert.deepEqual(onwards.ratings, ratings.slice(first));
  }
  assert.deepEqual(await pageOf(stack, { around: true, userId: "loser0" }), { ratings });
  await refused(stack.call(BOARD, jwt("other"), body), "not_found", /not on this leaderboard/);
  await refused(
    stack.call(BOARD, jwt("other"), { ...body, userId: "loser0" }),
    "permission_denied",
  );

  // Release 0.1.0's token is the number of lines before the page.
  assert.deepEqual((await walk(stack, { pageSize: 2, pageToken: "3" })).ratings, ratings.slice(3));
  assert.deepEqual(await pageOf(stack, { pageToken: "2147483647" }), {});
});

test("R6: a result between two pages of a history repeats no match", async (t) => {
  const stack = await serve(t);
  const ids = [];
  for (let i = 0; i < 5; i++) ids.unshift((await play(stack, "ann", "bob")).id);
  const ask = (pageToken) => stack.call(PLAYER, jwt("ann"), { game, pageSize: 2, pageToken });
  const idsOf = ({ history }) => history.map(({ matchId }) => matchId);
  assert.deepEqual(idsOf(await ask("3")), ids.slice(3));
  const shown = [];
  for (let page = {}, i = 0; i < 3; i++) {
    page = await ask(page.nextPageToken);
    shown.push(...idsOf(page));
    assert.equal(Boolean(page.nextPageToken), i < 2);
    await play(stack, "ann", "bob");
  }
  assert.deepEqual(shown, ids);
});

/** 100,000 records as release 0.1.0 stored them, of one match each, in two great ties. */
const CROWD = `
  for i = 1, 100000 do
    local player, rating = redis.sha1hex(i):sub(1, 32), 1 + i % 2
    redis.call('HSET', KEYS[1], player, struct.pack('<BdBB', 0x19, rating, 0x30, 1))
    redis.call('ZADD', KEYS[2], rating, player)
  end`;

/** The first 3,000 have since stood higher. */
const FALL = `
  for _, player in ipairs(redis.call('ZREVRANGE', KEYS[1], 1, 3000)) do
    redis.call('HSET', KEYS[2], player, struct.pack('<dd', 1, 3))
  end
  redis.call('HSET', KEYS[3], 'serial', 1)`;

test("R6: a page among 100,000 tied players takes few Redis commands", async (t) => {
  const stack = await serve(t);
  await redis(stack, "EVAL", CROWD, 2, `${KEYS}:players`, `${KEYS}:board`);
  const counted = async (body, limit) => {
    await redis(stack, "CONFIG", "RESETSTAT");
    const page = await pageOf(stack, body);
    const stats = (await redis(stack, "INFO", "commandstats")).join("\n");
    const calls = [...stats.matchAll(/_(?:zrev\w+|zcount|hget):calls=(\d+)/g)];
    const count = calls.reduce((sum, [, number]) => sum + Number(number), 0);
    assert.ok(count > 20 && count < limit, `${count} commands`);
    return page;
  };
  const deep = await counted({ pageToken: "49970" }, 100);
  const next = await counted({ pageToken: deep.nextPageToken }, 100);
  assert.deepEqual(placesOf(next), [...many(10, () => 1), ...many(10, () => 50001)]);
  assert.deepEqual(next.ratings, (await pageOf(stack, { pageToken: "49990" })).ratings);
  const around = await counted({ around: true, playerId: next.ratings[10].playerId }, 100);
  assert.deepEqual(around.ratings, next.ratings);

  const { nextPageToken: pageToken } = await pageOf(stack, { pageSize: 1 });
  await redis(stack, "EVAL", FALL, 3, `${KEYS}:board`, `${KEYS}:peaks`, `${KEYS}:state`);
  let page = await counted({ pageToken }, 1200);
  assert.equal(page.ratings, undefined);
  while (!page.ratings) page = await counted({ pageToken: page.nextPageToken }, 1200);
  assert.deepEqual(page.ratings, (await pageOf(stack, { pageToken: "3001" })).ratings);
});

test("a bad request is refused with its cause, and a token shows no player's key", async (t) => {
  const stack = await serve(t);
  await play(stack, "ann", "bob");
  const bad = (method, body, reason) =>
    refused(stack.call(method, stack.apiKey, { game, ...body }), "invalid_argument", reason);
  const { nextPageToken: token } = await pageOf(stack, { pageSize: 1 });
  const [key] = await redis(stack, "ZREVRANGE", `${KEYS}:board`, 0, 0);
  assert.ok(!token.includes(key));
  const withRating = (bits) => token.slice(0, 16) + bits.padEnd(16, "0") + token.slice(32);
  const broken = [token.slice(1), `${token}0`, `z${token.slice(1)}`, `f${token.slice(1)}`, "m1"];
  for (const pageToken of [...broken, token.repeat(9), withRating("7ff8"), withRating("7ff0")])
    await bad(BOARD, { pageToken }, /nextPageToken/);
  for (const bits of ["7fef", "0000000000000001", "ffef"])
    assert.ok(await pageOf(stack, { pageToken: withRating(bits).repeat(8) }));
  for (const pageToken of [token, "m", "m0", "m-1", "m4294967296"])
    await bad(PLAYER, { userId: "ann", pageToken }, /nextPageToken/);
  await bad(BOARD, { userId: "ann" }, /set around too/);
  await bad(BOARD, { around: true }, /userId/);
  await bad(HIDE, { hidden: true }, /userId/);
  await bad(HIDE, { game: "chess", userId: "ann" }, /hap-hunt, gyul-hap or gyul-duel/);
  await bad(HIDE, { playerId: "ann" }, /32 hex digits/);
  await bad(HIDE, { playerId: "0".repeat(32), userId: "ann" }, /not both/);
});
