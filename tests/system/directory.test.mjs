// Listings, a user's matches, the queue and rematches, through two lobbies.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  Match,
  jwt,
  playGyul,
  redis,
  refused,
  shortGyul,
  startStack,
  until,
} from "./harness/index.mjs";

const LIST = "DirectoryService/ListMatches";
const MINE = "DirectoryService/ListMyMatches";
const QUICK = "DirectoryService/QuickMatch";
const REMATCH = "DirectoryService/Rematch";
let stack;

before(
  async () => (stack = await startStack({ replicas: 2, env: { HAP_JWT_SECRET: JWT_SECRET } })),
);
after(() => stack.stop());

const range = (count) => [...Array(count).keys()];
const viewOf = async ({ matchId }) =>
  (await stack.retry("MatchService/GetView", stack.apiKey, { matchId })).view;

/** By the times that the server gave them: two lobbies may read its clock a moment apart. */
function newestFirst(summaries, matches) {
  const created = ({ id }) => Date.parse(summaries.find(({ matchId }) => matchId === id).created);
  return [...matches].sort((a, b) => created(b) - created(a) || (a.id < b.id ? -1 : 1));
}

async function pages(method, token, body) {
  const found = [];
  let pageToken;
  do {
    const page = await stack.retry(method, token, { ...body, pageToken });
    found.push(page.matches ?? []);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return found;
}

/** Waits until a whole list passes `check`, which may assert. */
function listed(method, token, body, check) {
  return until(method, async () => {
    const lines = (await pages(method, token, body)).flat();
    check(lines);
    return lines;
  });
}

const listingIs = (body, matches) =>
  listed(LIST, stack.apiKey, body, (lines) =>
    assert.deepEqual(
      lines.map(({ matchId }) => matchId),
      newestFirst(lines, matches).map(({ id }) => id),
    ),
  );

const mineAre = (user, matches) =>
  listed(MINE, jwt(user), { pageSize: 2 }, (lines) =>
    assert.deepEqual(
      lines.map(({ match }) => match.matchId),
      matches.map(({ id }) => id),
    ),
  );

test("listed matches are paged, the newest first, and leave the list as they start and end", async () => {
  const made = [];
  for (const index of range(5)) {
    const game = index === 2 ? "gyul-hap" : "hap-hunt";
    made.unshift(
      await stack.create({ game, title: `결 ${index}`, listed: true, seats: ["ann", {}] }),
    );
  }
  await stack.create({ title: "private", seats: ["ann", {}] });
  const lines = await listingIs({}, made);
  const { deadline, created, ...rest } = lines.find(({ matchId }) => matchId === made[0].id);
  assert.ok(deadline > created);
  assert.deepEqual(rest, {
    matchId: made[0].id,
    game: "hap-hunt",
    pace: "live",
    title: "결 4",
    phase: "open",
    players: ["ann"],
    freeSeats: 1,
    unratedReason: "no-user",
  });
  const paged = await pages(LIST, jwt("reader"), { pageSize: 2 });
  assert.deepEqual(
    paged.map((page) => page.length),
    [2, 2, 1],
  );
  await listingIs({ game: " Gyul-Hap " }, [made[2]]);

  await made[0].send(jwt("bob"), "LobbyService/JoinMatch");
  await listingIs({ state: "running" }, [made[0]]);
  await listingIs({ state: "open" }, made.slice(1));
  for (const match of made) await match.send(HOST, "HostService/AbortMatch");
  await listingIs({ state: "running" }, []);
  await listingIs({}, []);
});

test("a damaged match leaves the listing", async () => {
  const match = await stack.create({ listed: true, seats: ["ann", {}] });
  await listingIs({}, [match]);
  const [log] = await redis(stack, "KEYS", `*:log:${match.id}`);
  await redis(stack, "LSET", log, 0, "not a record at all");
  await refused(match.view(), "data_loss");
  await listingIs({}, []);
});

test("a bad query is refused with what would be accepted", async () => {
  const bad = (method, body, reason) =>
    refused(stack.call(method, jwt("ann"), body), "invalid_argument", reason);
  await bad(LIST, { game: "chess" }, /hap-hunt, gyul-hap or gyul-duel/);
  await bad(LIST, { state: "over" }, /open or running/);
  await bad(LIST, { pageSize: 101 }, /at most 100/);
  await bad(LIST, { pageToken: "+" }, /nextPageToken/);
  await bad(MINE, { pageToken: "abc" }, /nextPageToken/);
  await bad(QUICK, {}, /hap-hunt, gyul-hap or gyul-duel/);
  await bad(QUICK, { game: "hap-hunt", pace: "blitz" }, /live or correspondence/);
  await refused(stack.call(MINE, jwt("ann"), { userId: "bob" }), "permission_denied", /API key/);
  await refused(stack.call(MINE, stack.apiKey), "invalid_argument", /userId/);
});

test("my matches: those that wait for me come first, by deadline, with what is owed", async () => {
  const seats = [{ name: "Mia", userId: "mia" }, "bob"];
  const over = await stack.create(shortGyul(["mia", "bob"]));
  await playGyul(over);
  const soon = await stack.create({ seats, phaseSeconds: 500 });
  const later = await stack.create({ seats, phaseSeconds: 900 });
  const open = await stack.create({ seats: [seats[0], {}] });
  for (const match of [soon, later]) await match.skipTo("round", 1);

  await listed(MINE, jwt("mia"), {}, ([first, second]) =>
    assert.equal(first.match.round + second.match.round, 2),
  );
  const lines = await mineAre("mia", [soon, later, open, over]);
  const owed = (await soon.view("Mia")).owed.map(({ text }) => text);
  assert.deepEqual([lines[0].name, lines[0].owed], ["Mia", owed]);
  assert.deepEqual([lines[3].match.phase, lines[3].rank], ["finished", 1]);
  assert.deepEqual((await pages(MINE, stack.apiKey, { userId: "mia" })).flat(), lines);

  await soon.send("Mia", "HuntService/SubmitOrder", { round: 1, order: { stay: true } });
  await mineAre("mia", [
    later,
    ...newestFirst(
      lines.map(({ match }) => match),
      [open, soon],
    ),
    over,
  ]);
  await open.send("Mia", "LobbyService/LeaveMatch");
  await later.send(stack.apiKey, "HostService/ReplacePlayer", { player: "Mia", userId: "sub" });
  await mineAre("mia", [
    ...newestFirst(
      lines.map(({ match }) => match),
      [later, soon],
    ),
    over,
  ]);
  await mineAre("sub", [later]);
});

test("a host with no seat has the match in their list too", async () => {
  const body = { game: "hap-hunt", seats: [{ name: "a" }, { name: "b" }] };
  const { matchId } = await stack.command("LobbyService/CreateMatch", jwt("host"), body);
  const [line] = await mineAre("host", [{ id: matchId }]);
  assert.deepEqual([line.host, line.name], [true, undefined]);
});

test("joins that race fill a match exactly, and seat nobody twice", async () => {
  const match = await stack.create({ seats: [{}, {}, {}, {}] });
  const { invitation } = match.created;
  const users = range(16).map((index) => `racer${index % 8}`);
  const tries = await Promise.allSettled(
    users.map((user) => match.send(jwt(user), "LobbyService/JoinMatch", { invitation })),
  );
  const winners = tries.filter(({ value }) => value).map(({ value }) => value.name);
  assert.equal(new Set(winners).size, 4);
  assert.deepEqual((await match.view()).seats.map(({ name }) => name).sort(), winners.sort());
});

test("a crowd in the queue gets one seat each, though every call is doubled and a lobby dies", async () => {
  const users = range(40).map((index) => `crowd${index}`);
  const ask = (user) =>
    stack.retry(QUICK, jwt(user), {
      requestId: "one wish",
      game: "hap-hunt",
      pace: "correspondence",
    });
  const asking = users.map((user) => Promise.all([ask(user), ask(user)]));
  await Promise.race(asking);
  await stack.kill("lobby", 1);
  const seats = await Promise.all(asking);
  for (const [first, second] of seats) assert.deepEqual(first, second);

  const ids = new Set(seats.map(([{ matchId }]) => matchId));
  const views = await Promise.all([...ids].map((matchId) => viewOf({ matchId })));
  const seated = views.flatMap((view) => view.seats.map(({ name }) => name).filter(Boolean));
  assert.deepEqual(seated.sort(), [...users].sort());
  assert.ok(views.every((view) => view.seats.length === 4));
  assert.ok(views.length <= 20, `${views.length} tables for 40 players`);
  assert.deepEqual(await ask(users[0]), seats[0][0]);
});

test("the queue is by game and pace, keeps a waiting user's seat, and tells namesakes apart", async () => {
  const ask = (token, pace) => stack.command(QUICK, token, { game: "gyul-hap", pace });
  const name = "결".repeat(30);
  const first = await ask(jwt("sam1", name));
  assert.deepEqual(await ask(jwt("sam1", name)), first);
  assert.notEqual((await ask(jwt("slow"), "correspondence")).matchId, first.matchId);
  const second = await ask(jwt("sam2", name));
  assert.deepEqual(
    [second.matchId, first.name, second.name],
    [first.matchId, "결".repeat(21), `${"결".repeat(20)} 2`],
  );
  const match = new Match(stack, {
    matchId: first.matchId,
    hostToken: stack.apiKey,
    seats: [first, second],
  });
  assert.equal((await match.view(second.name)).phase, "break");

  await match.send(HOST, "HostService/AbortMatch");
  const again = await ask(jwt("sam1"));
  assert.notEqual(again.matchId, first.matchId);
  await stack.command("LobbyService/LeaveMatch", again.token, { matchId: again.matchId });
  assert.equal((await ask(jwt("sam2"))).matchId, again.matchId);
});

test("a rematch gathers the same players and bots at a new table, with a new seed", async () => {
  const old = await stack.create(
    shortGyul(["ria", { name: "noUser" }, { bot: "random" }], { seed: "known" }),
  );
  await refused(old.read("ria", REMATCH), "failed_precondition", /once it is over/);
  await playGyul(old);
  const watcher = old.watch("noUser", { stayOpen: true });

  const [first, repeat] = await Promise.all([old.read("ria", REMATCH), old.read("ria", REMATCH)]);
  assert.deepEqual(repeat, first);
  await watcher.until("the offer", ({ view }) => view.rematchId === first.matchId);
  watcher.close();
  assert.equal(watcher.events.filter(({ kind }) => kind === "rematch").length, 1);
  assert.equal((await viewOf(first)).phase, "open");

  const second = await old.read("noUser", REMATCH);
  assert.deepEqual([second.matchId, second.name], [first.matchId, "noUser"]);
  assert.deepEqual(await old.read("noUser", REMATCH), second);
  const { phase, seats, settings } = await viewOf(first);
  assert.equal(phase, "break");
  assert.deepEqual(
    seats.map(({ name, bot }) => bot ?? name),
    ["ria", "noUser", "random"],
  );
  assert.deepEqual([settings.seedChosen, settings.gyulRules.rounds], [undefined, 1]);
  await listed(MINE, jwt("ria"), {}, ([line]) => assert.equal(line.match.matchId, first.matchId));
});
