// SearchMatches and ListEndedMatches, against a model and through faults.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { HOST, JWT_SECRET, jwt, many, playGyul, redis, refused } from "./harness/index.mjs";
import { hap, readMetric, shortGyul, startStack, until } from "./harness/index.mjs";
import { snapshot } from "./harness/snapshot.mjs";

const SEED = Number(process.env.HAP_SEED ?? 1);
const INVALID = "invalid_argument";

let stack;
before(async () => {
  // With less than ten minutes of retention, the timer looks for expired matches every second.
  stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET, HAP_RETENTION_SECONDS: "590" } });
});
after(() => stack.stop());

const admin = (method, body) => stack.retry(`AdminService/${method}`, stack.apiKey, body);
const idsOf = (matches = []) => matches.map(({ matchId }) => matchId);
const label = (key, value) => ({ metadata: [{ key, value }] });
const abort = (match) => match.send(HOST, "HostService/AbortMatch");
const settled = () =>
  until("an empty outbox", async () => (await redis(stack, "KEYS", "*:outbox")).length === 0);

/** The ids on every page of a search. */
async function search(query) {
  const found = [];
  for (let pageToken = ""; pageToken !== undefined;) {
    const page = await admin("SearchMatches", { ...query, pageToken });
    assert.ok(idsOf(page.matches).length <= (query.pageSize ?? 20));
    found.push(...idsOf(page.matches));
    pageToken = page.nextPageToken;
  }
  return found;
}

/** A reader of ended matches, which keeps its cursor. `next` gives the ids that are new to it. */
function follower(pageSize) {
  const reader = { cursor: "", startedOver: false };
  reader.next = async () => {
    const found = [];
    for (let more = true; more;) {
      const page = await admin("ListEndedMatches", { cursor: reader.cursor, pageSize });
      found.push(...idsOf(page.matches));
      reader.startedOver ||= page.startedOver ?? false;
      ({ cursor: reader.cursor, more } = page);
    }
    return found;
  };
  return reader;
}

async function followerFromNow() {
  await settled();
  const reader = follower(100);
  await reader.next();
  return reader;
}

function seeded(state) {
  const below = (limit) => (state = (state * 48271 + 11) % 2147483647) % limit;
  return { below, pick: (list) => list[below(list.length)] };
}

test(`searches and the cursor agree with a model (seed ${SEED})`, async () => {
  const { below, pick } = seeded(SEED);
  const USERS = ["ann", "bob", "a", "a:b", "{search}", "* ~", "한글"];
  // Some would be equal if a key and its value were only joined.
  const LABELS = [
    ["cup", "winter"],
    ["cup", "Winter"],
    ["cup", ""],
    ["cupw", "inter"],
    ["a=b", "c"],
    ["a", "b=c"],
    ["state", "open"],
    ["{x}:*", "(~ 컵"],
  ].map(([key, value]) => ({ key, value }));
  const model = [];

  async function make() {
    const game = pick(["hap-hunt", "gyul-hap"]);
    const [user, isByUser, isOpen] = [below(2) ? pick(USERS) : undefined, !below(4), !below(2)];
    const drawn = isByUser ? [] : many(below(4), () => pick(LABELS));
    const metadata = [...new Map(drawn.map((one) => [one.key, one])).values()];
    const settings = { game, pace: "correspondence", phaseSeconds: 86400, metadata };
    const seats = [{ name: "one", userId: isByUser ? undefined : user }, { name: "two" }];
    if (isOpen) seats.push({}, {});
    const token = isByUser && user ? jwt(user, "Maker") : stack.apiKey;
    const created = await stack.command("LobbyService/CreateMatch", token, { ...settings, seats });
    const send = (who, method, body) =>
      stack.command(method, who, { matchId: created.matchId, ...body });
    const state = isOpen ? "open" : "running";
    model.push({ ...created, game, metadata, state, users: new Set([user]), reports: 0, send });
  }

  const steps = {
    async joinAndLeave(match) {
      const user = pick(USERS);
      if (match.state !== "open" || match.users.has(user)) return;
      const { invitation } = match;
      const { token } = await match.send(jwt(user, "Visitor"), "LobbyService/JoinMatch", {
        invitation,
      });
      await match.send(token, "LobbyService/LeaveMatch");
      match.users.add(user);
    },
    async start(match) {
      if (match.state !== "open") return;
      await match.send(stack.apiKey, "LobbyService/StartMatch", { fillWith: "nobody" });
      match.state = "running";
    },
    async abort(match) {
      if (match.state === "aborted") return;
      await match.send(stack.apiKey, "HostService/AbortMatch");
      match.state = "aborted";
    },
    async reportOrClose(match) {
      const { token } = match.seats[1];
      if (match.isReported) {
        await match.send(stack.apiKey, "AdminService/CloseReport", { reportId: match.reports });
      } else if (token) {
        await match.send(stack.apiKey, "TableService/SendChat", { text: "Boo." });
        const { matchId } = match;
        const { events } = await stack.retry("MatchService/ListEvents", token, { matchId });
        const { messageId } = events.findLast(({ kind }) => kind === "chat");
        await match.send(token, "TableService/ReportMessage", { messageId });
        match.reports++;
      } else {
        return;
      }
      match.isReported = !match.isReported;
    },
  };

  const [reader, given] = [follower(2), []];
  for (let step = 0; step < 130; step++) {
    if (model.length < 5 || !below(3)) await make();
    else await pick(Object.values(steps))(pick(model));
    if (step === 60) await stack.kill("lobby");
    if (step === 90) await stack.kill("timer");
    if (!below(10)) given.push(...(await reader.next()));
  }
  await settled();
  given.push(...(await reader.next()));
  assert.deepEqual(given.toSorted(), idsOf(model.filter((m) => m.state === "aborted")).sort());
  assert.deepEqual(await follower(7).next(), given, "a later reader gets the same order");

  const { matches: all } = await admin("SearchMatches", { pageSize: 100 });
  for (const { matchId, created } of all) {
    model.find((match) => match.matchId === matchId).createdMs = Date.parse(created);
  }
  const times = model.map(({ createdMs }) => createdMs);
  assert.deepEqual(times, times.toSorted(), "they were made in this order");
  model.sort((a, b) => b.createdMs - a.createdMs || (a.matchId < b.matchId ? -1 : 1));
  const time = () => new Date(pick(times) + below(2)).toISOString();
  const conditions = {
    state: [() => pick(["open", "running", "aborted"]), (m, state) => m.state === state],
    game: [() => pick(["hap-hunt", "gyul-hap"]), (m, game) => m.game === game],
    userId: [() => pick(USERS), (m, user) => m.users.has(user)],
    metadata: [
      () => many(1 + below(2), () => pick(LABELS)),
      (m, labels) => labels.every((one) => m.metadata.includes(one)),
    ],
    createdFrom: [time, (m, from) => m.createdMs >= Date.parse(from)],
    createdBefore: [time, (m, end) => m.createdMs < Date.parse(end)],
    reported: [() => true, (m) => m.isReported],
  };
  const fruitful = new Set();
  for (let round = 0; round < 150; round++) {
    const names = Object.keys(conditions).filter(() => !below(4));
    const query = Object.fromEntries(names.map((name) => [name, conditions[name][0]()]));
    const expected = model.filter((m) => names.every((n) => conditions[n][1](m, query[n])));
    const found = await search({ ...query, pageSize: pick([2, 5, 100]) });
    assert.deepEqual(found, idsOf(expected), JSON.stringify(query));
    if (found.length) names.forEach((name) => fruitful.add(name));
  }
  assert.equal(fruitful.size, Object.keys(conditions).length, "each condition found something");
});

test("a new match is found at once, and a result is current while the index lags", async (t) => {
  await settled();
  process.kill(stack.pid("timer"), "SIGSTOP");
  t.after(() => process.kill(stack.pid("timer"), "SIGCONT"));
  const query = label("test", "current");
  const match = await stack.create(query);
  assert.deepEqual(await search(query), [match.id]);

  const view = await match.skipTo("round", 2);
  await match.send("ann", "TableService/SetReady", { phase: "round", round: 2 });
  const [found] = (await admin("SearchMatches", query)).matches;
  assert.deepEqual(
    [found.state, found.phase, found.round, found.deadline, found.waitingFor, found.metadata],
    ["running", "round", 2, view.deadline, [{ name: "bob" }], query.metadata],
  );
  await abort(match);
  assert.deepEqual(await search({ ...query, state: "running" }), []);
});

test("a match that nobody follows reaches the outbox at its end, and not in play", async (t) => {
  const reader = await followerFromNow();
  const resume = () => process.kill(stack.pid("timer"), "SIGCONT");
  t.after(resume);
  process.kill(stack.pid("timer"), "SIGSTOP");
  const match = await stack.create(shortGyul([{ name: "ann" }, { name: "bob" }]));
  // Other matches may be there, as the freeze in the test before can count as an outage.
  const [log] = await redis(stack, "KEYS", `*:log:${match.id}`);
  const isUnmarked = async () =>
    !(await redis(stack, "ZRANGE", log.replace(/log:.*/, "outbox"), 0, -1)).includes(match.id);
  await until("the new match to leave the outbox without a timer", isUnmarked);
  const { round } = await match.skipTo("round", 1);
  await match.send("bob", "GyulService/SubmitAnswer", { round, text: "gyul" });
  await match.send("ann", "TableService/SendChat", { text: "Hello." });
  await match.send(HOST, "HostService/ExtendPhase", { seconds: 60 });
  assert.ok(await isUnmarked());
  resume();

  await playGyul(match);
  await settled();
  const { matches } = await admin("ListEndedMatches", { cursor: reader.cursor });
  assert.deepEqual(idsOf(matches), [match.id]);
  assert.deepEqual([matches[0].state, matches[0].standings[0].name], ["finished", "ann"]);
  assert.deepEqual(await search({ state: "finished" }), [match.id]);
});

test("the lobby does not keep a match that it read only to file it", async () => {
  const lobby = (await stack.listCopies()).find(({ service }) => service === "lobby");
  await settled();
  const before = await readMetric(lobby, "hap_cache_bytes");
  await playGyul(await stack.create(shortGyul([{ name: "ann" }, { name: "bob" }])));
  await settled();
  assert.ok((await readMetric(lobby, "hap_cache_bytes")) <= before);
});

test("erasing a user unfiles them, and gives no match to a cursor again", async () => {
  const query = label("test", "erasure");
  const match = await stack.create({ ...query, seats: [{ name: "eve", userId: "eve" }, "bob"] });
  await abort(match);
  const reader = await followerFromNow();
  const filed = async () => Number(await redis(stack, "ZCARD", "hap:{search}:terms"));
  const countBefore = await filed();
  assert.deepEqual(await search({ userId: "eve" }), [match.id]);
  await stack.retry("UserService/EraseUser", stack.apiKey, { userId: "eve" });
  assert.equal(await filed(), countBefore - 1);
  assert.deepEqual(await search({ userId: "eve" }), []);
  const { matches } = await admin("SearchMatches", query);
  assert.deepEqual(idsOf(matches), [match.id]);
  assert.doesNotMatch(JSON.stringify(matches), /"eve"/);
  await settled();
  assert.deepEqual(await reader.next(), []);
});

/** The names of the index's keys that hold the id. */
async function tracesOf(id) {
  const reads = { terms: ["ZRANGE", 0, -1], ended: ["ZRANGE", 0, -1], items: ["HKEYS"] };
  const found = [];
  for (const [name, [command, ...rest]] of Object.entries(reads)) {
    const lines = await redis(stack, command, `hap:{search}:${name}`, ...rest);
    if (lines.some((line) => line.endsWith(id))) found.push(name);
  }
  return found;
}

test("an expired match leaves no trace, and the cursor that it ended stays good", async () => {
  const match = await stack.create(label("test", "expiry"));
  await abort(match);
  const reader = await followerFromNow();
  assert.deepEqual(await tracesOf(match.id), ["terms", "ended", "items"]);
  const [log] = await redis(stack, "KEYS", `*:log:${match.id}`);
  await redis(stack, "ZADD", log.replace(/log:.*/, "over"), 4, match.id);
  await until("the expiry", async () => (await redis(stack, "EXISTS", log))[0] === "0");
  assert.deepEqual(await tracesOf(match.id), []);

  const later = await stack.create();
  await abort(later);
  await settled();
  assert.deepEqual([await reader.next(), reader.startedOver], [[later.id], false]);
});

test("a damaged match holds no page up, and comes once it is put back", async () => {
  const reader = await followerFromNow();
  const [damaged, sound] = await Promise.all(many(2, () => stack.create(label("test", "damage"))));
  await Promise.all([damaged, sound].map(abort));
  await settled();
  const [log] = await redis(stack, "KEYS", `*:log:${damaged.id}`);
  await redis(stack, "RPUSH", log, "not a record at all");
  assert.deepEqual(await reader.next(), [sound.id]);
  assert.deepEqual(await search(label("test", "damage")), [sound.id]);
  await settled();
  await redis(stack, "RPOP", log);
  assert.equal((await hap(["admin", "put-back", damaged.id, "--data", stack.dir])).code, 0);
  await settled();
  assert.deepEqual(await reader.next(), [damaged.id]);
});

test("a cursor misses nothing after Redis has lost the endings that it had passed", async () => {
  const matches = await Promise.all(many(4, () => stack.create()));
  const reader = await followerFromNow();
  const goBack = snapshot(stack);
  await Promise.all(matches.slice(0, 2).map(abort));
  await settled();
  assert.equal((await reader.next()).length, 2);
  await goBack();
  await Promise.all(matches.slice(1).map(abort));
  await settled();
  assert.deepEqual(
    (await reader.next()).sort(),
    idsOf(matches.slice(1).map((m) => m.created)).sort(),
  );
});

test("a timer fills a lost index again, and mends what was changed behind its back", async () => {
  const [changed, deleted] = await Promise.all(many(2, () => stack.create(label("test", "mend"))));
  const reader = await followerFromNow();
  const [all, ended] = [await search({ pageSize: 100 }), await follower(100).next()];
  await redis(stack, "DEL", ...(await redis(stack, "KEYS", "hap:{search}:*")));
  await stack.kill("timer");
  await until("the index", async () => (await search({ pageSize: 100 })).length === all.length);
  assert.deepEqual(await search({ pageSize: 100 }), all);
  assert.deepEqual([(await reader.next()).sort(), reader.startedOver], [ended.sort(), true]);

  // Copies of release 0.1.0 end and delete matches without a word to the index.
  process.kill(stack.pid("timer"), "SIGSTOP");
  await abort(changed);
  await redis(stack, "DEL", ...(await redis(stack, "KEYS", "*:outbox")));
  await redis(stack, "DEL", ...(await redis(stack, "KEYS", `*:log:${deleted.id}`)));
  assert.deepEqual(await search(label("test", "mend")), [changed.id]);
  assert.deepEqual(await reader.next(), []);
  await stack.kill("timer");
  assert.deepEqual(await until("the ending", async () => (await reader.next())[0]), changed.id);
  await until("the deletion", async () => (await tracesOf(deleted.id)).length === 0);
});

test("a page that grows too large ends early, and the next goes on from there", async () => {
  const reader = await followerFromNow();
  const metadata = many(16, (i) => ({ key: `large-${i}`, value: "🀄".repeat(256) }));
  const matches = await Promise.all(many(70, () => stack.create({ metadata })));
  await Promise.all(matches.map(abort));
  await settled();
  const query = { metadata: [metadata[0]], pageSize: 100 };
  const firstPages = [
    await admin("SearchMatches", query),
    await admin("ListEndedMatches", { cursor: reader.cursor, pageSize: 100 }),
  ];
  for (const page of firstPages) assert.ok(page.matches.length < matches.length);
  const ids = matches.map(({ id }) => id).sort();
  assert.deepEqual([(await search(query)).sort(), (await reader.next()).sort()], [ids, ids]);
});

test("bad conditions, tokens and cursors are refused by name", async () => {
  const bad = (body, reason) => refused(admin("SearchMatches", body), INVALID, reason);
  await bad({ state: "over" }, /state must be open, running, finished or aborted, not "over"/);
  await bad({ game: "chess" }, /game must be/);
  await bad(label("", "x"), /metadata\[0\]\.key: a label needs a key/);
  await bad({ metadata: many(17, (i) => ({ key: `k${i}` })) }, /at most 16 labels/);
  await bad({ pageSize: 101 }, /at most 100/);
  const { nextPageToken } = await admin("SearchMatches", { pageSize: 1 });
  const { cursor } = await admin("ListEndedMatches", {});
  for (const pageToken of ["+", cursor, `${nextPageToken}a`, nextPageToken.slice(1)]) {
    await bad({ pageToken }, /pageToken/);
  }
  for (const wrong of ["-", nextPageToken, `${cursor}0`, cursor.slice(1)]) {
    await refused(admin("ListEndedMatches", { cursor: wrong }), INVALID, /cursor must be/);
  }
  const [first, last] = ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"];
  assert.deepEqual(await search({ createdFrom: first, createdBefore: last }), await search({}));
  assert.deepEqual(await search({ createdFrom: last, createdBefore: first }), []);
});
