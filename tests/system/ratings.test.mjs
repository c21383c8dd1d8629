// Ratings, checked against the openskill package.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { ordinal, rate, rating } from "openskill";
import {
  HOST,
  JWT_SECRET,
  jwt,
  playGyul,
  redis,
  refused,
  shortGyul,
  startStack,
  until,
} from "./harness/index.mjs";

const BOARD = "RatingService/GetLeaderboard";
const PLAYER = "RatingService/GetPlayer";
const game = "gyul-hap";
let stack;

before(
  async () => (stack = await startStack({ replicas: 2, env: { HAP_JWT_SECRET: JWT_SECRET } })),
);
after(() => stack.stop());

const near = (actual, expected) =>
  assert.ok(Math.abs((actual ?? 0) - expected) < 1e-9, `${actual} is not ${expected}`);
const playerOf = (userId, body) => stack.retry(PLAYER, stack.apiKey, { game, userId, ...body });
const afterMatches = (userId, count, body) =>
  until(`${userId}'s match ${count}`, async () => {
    const player = await playerOf(userId, body);
    return player.rating.matches >= count && player;
  });

async function outboxIsEmpty() {
  await until(
    "an empty outbox",
    async () => (await redis(stack, "KEYS", "hap:*:outbox")).length === 0,
  );
}

test("a series of matches, with ties, gives openskill's numbers", async () => {
  const series = [
    { a: 0, b: 1 },
    { c: 0, a: 1, b: 2, d: 3 },
    { b: 0, c: 1, d: 1, e: 2, a: 2, f: 2 },
    { f: 0, c: 2, b: 1 },
    { d: 0, e: 1, a: 1 },
  ];
  const expected = {};
  const counts = {};
  let ties = 0;
  for (const mistakes of series) {
    const match = await stack.create(shortGyul(Object.keys(mistakes)));
    const { standings } = await playGyul(match, mistakes);
    const rank = standings.map((standing) => standing.rank);
    ties += rank.length - new Set(rank).size;
    const earlier = standings.map(({ name }) => expected[name] ?? rating());
    const later = rate(
      earlier.map((skill) => [skill]),
      { rank, tau: 25 / 300 },
    );
    for (const [index, { name, score }] of standings.entries()) {
      [expected[name]] = later[index];
      const player = await afterMatches(name, (counts[name] = (counts[name] ?? 0) + 1));
      near(player.rating.mu, expected[name].mu);
      near(player.rating.sigma, expected[name].sigma);
      const [line] = player.history;
      assert.deepEqual(
        [line.matchId, line.rank, line.players, line.score],
        [match.id, rank[index], rank.length, score],
      );
      near(line.ratingBefore, ordinal(earlier[index]));
      near(line.ratingAfter, ordinal(expected[name]));
    }
  }
  assert.ok(ties >= 3);

  const first = await stack.call(BOARD, jwt("a"), { game, pageSize: 4 });
  const second = await stack.call(BOARD, jwt("a"), { game, pageToken: first.nextPageToken });
  assert.equal(second.nextPageToken, undefined);
  const board = [...first.ratings, ...second.ratings];
  const best = Object.keys(expected).sort((x, y) => ordinal(expected[y]) - ordinal(expected[x]));
  assert.deepEqual(
    board.map(({ name, place }) => [name, place]),
    best.map((name, i) => [name, i + 1]),
  );

  const { playerId } = await stack.call("UserService/WhoAmI", jwt("a"));
  const own = await stack.call(PLAYER, jwt("a"), { game, pageSize: 3 });
  assert.deepEqual(own, await stack.call(PLAYER, jwt("b"), { game, playerId, pageSize: 3 }));
  assert.deepEqual(
    own.rating,
    board.find((line) => line.playerId === playerId),
  );
  assert.deepEqual([own.rating.matches, own.rating.wins], [4, 1]);
  assert.equal((await playerOf("a", { pageToken: own.nextPageToken })).history.length, 1);
  assert.deepEqual(await stack.call(BOARD, jwt("a"), { game: "hap-hunt" }), {});
});

test("Hap Hunt has ratings of its own", async () => {
  const seats = ["a", "b"].map((name) => ({ name, userId: name }));
  const match = await stack.create({ seats });
  await match.skipTo("round", 1);
  await match.orderAll();
  const { standings } = await match.skipTo("finished");
  const [[winner]] = rate([[rating()], [rating()]], {
    rank: standings.map(({ rank }) => rank),
    tau: 25 / 300,
  });
  const player = await afterMatches(standings[0].name, 1, { game: "hap-hunt" });
  near(player.rating.mu, winner.mu);
  assert.equal(player.history.length, 1);
});

test("matches that end together count once each, though the outbox repeats and services die", async () => {
  const rivals = [...Array(12).keys()].map((index) => `rival${index}`);
  const matches = await Promise.all(
    rivals.map((rival) => stack.create(shortGyul(["busy", rival]))),
  );
  const playing = matches.map((match) => playGyul(match));
  await Promise.race(playing);
  await Promise.all([stack.kill("scoring", 1), stack.kill("timer", 1)]);
  await Promise.all(playing);
  await afterMatches("busy", rivals.length);

  const logs = await redis(stack, "KEYS", "hap:*:log:*");
  for (const { id } of matches) {
    const outbox = logs.find((key) => key.endsWith(id)).replace(/log:.*/, "outbox");
    await redis(stack, "ZADD", outbox, Date.now() * 4, id);
  }
  await outboxIsEmpty();
  const { rating: busy, history } = await playerOf("busy");
  assert.equal(busy.matches, rivals.length);
  assert.deepEqual(
    history.map(({ matchId }) => matchId).sort(),
    matches.map(({ id }) => id).sort(),
  );
  let expected = rating();
  for (const rival of rivals) {
    [[expected]] = rate([[expected], [rating()]], { tau: 25 / 300 });
    assert.equal((await playerOf(rival)).rating.matches, 1);
  }
  near(busy.mu, expected.mu);
});

test("a bot, a chosen seed, a stranger, solitude or an abort means unrated", async () => {
  const unrated = [
    shortGyul(["plain", "other", { bot: "random" }]),
    shortGyul(["plain", "other"], { seed: "chosen" }),
    shortGyul(["plain", { name: "stranger" }]),
    shortGyul(["plain"]),
  ];
  await Promise.all(unrated.map(async (settings) => playGyul(await stack.create(settings))));
  await (await stack.create(shortGyul(["plain", "other"]))).send(HOST, "HostService/AbortMatch");
  await outboxIsEmpty();
  const { rating: plain, history } = await playerOf("plain");
  assert.deepEqual(
    [plain.mu, plain.matches, plain.place, history],
    [25, undefined, undefined, undefined],
  );
});

test("a history keeps the last 100 matches, and erasing its player takes more than one call", async () => {
  const play = async () => playGyul(await stack.create(shortGyul(["veteran", "sparring"])));
  await Promise.all(Array.from({ length: 105 }, play));
  const player = await afterMatches("veteran", 105, { pageSize: 100 });
  assert.deepEqual([player.history.length, player.nextPageToken], [100, undefined]);

  const erase = () => stack.retry("UserService/EraseUser", stack.apiKey, { userId: "veteran" });
  assert.deepEqual([await erase(), await erase()], [{ matches: 100, more: true }, { matches: 5 }]);
  await outboxIsEmpty();
  assert.equal((await playerOf("veteran")).rating.matches, undefined);
  assert.equal((await playerOf("sparring")).rating.matches, 105);
});

test("a bad query is refused", async () => {
  const bad = (method, body, reason) =>
    refused(stack.call(method, stack.apiKey, body), "invalid_argument", reason);
  await bad(BOARD, {}, /hap-hunt, gyul-hap or gyul-duel/);
  await bad(BOARD, { game, pageToken: "-1" }, /nextPageToken/);
  await bad(PLAYER, { game }, /userId/);
  await bad(PLAYER, { game, playerId: "z".repeat(32) }, /32 hex digits/);
  await bad(PLAYER, { game, playerId: "0".repeat(32), userId: "a" }, /not both/);
});
