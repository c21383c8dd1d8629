// Names, claims, rematches, the queue and erasure, as users meet them.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  Match,
  jwt,
  playGyul,
  refused,
  shortGyul,
  sleep,
  startStack,
  until,
} from "./harness/index.mjs";

const JOIN = "LobbyService/JoinMatch";
const REMATCH = "DirectoryService/Rematch";
let stack;

before(async () => (stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET } })));
after(() => stack.stop());

const matchOf = ({ matchId }, seats = []) =>
  new Match(stack, { matchId, hostToken: stack.apiKey, seats });
const namesAt = async (match) => (await match.view()).seats.map(({ name }) => name);
const quick = (user, game = "gyul-hap") =>
  stack.command("DirectoryService/QuickMatch", jwt(user), { game });
const leave = ({ matchId, token }) => stack.command("LobbyService/LeaveMatch", token, { matchId });
const isListed = async ({ matchId }) =>
  JSON.stringify(await stack.retry("DirectoryService/ListMatches", stack.apiKey)).includes(matchId);

test("R7: a guest's name is normalised, and refused if it hides something", async () => {
  const signIn = (name) => stack.retry("UserService/SignInGuest", undefined, { name });
  assert.equal((await signIn("Zoe\u0301")).name, "Zoé");
  await refused(signIn("\u3164"), "invalid_argument", /U\+3164/);
  await refused(signIn("Ann\u200b"), "invalid_argument", /U\+200B/);
});

test("R8: a name that a user cannot change is shortened, cleaned or numbered", async () => {
  const long = "Alexandria Ocasio-Montgomery-Smithson!";
  const seats = [{ me: true }, { name: "Alex" }, {}, {}, {}, {}, {}];
  const settings = { game: "gyul-hap", listed: true, seats };
  const match = matchOf(
    await stack.command("LobbyService/CreateMatch", jwt("n0", "Alex"), settings),
  );
  for (const [i, name] of [long, long, "\u0410lex\u200b", "Host", "\u3164"].entries()) {
    await match.send(jwt(`n${i + 1}`, name), JOIN);
  }
  assert.deepEqual(await namesAt(match), [
    "Alex 2",
    "Alex",
    long.slice(0, 32),
    `${long.slice(0, 30)} 2`,
    "\u0410lex 3",
    "Host 2",
    "Player",
  ]);
});

test("R9: a name or a title stays text in a report", async () => {
  const match = await stack.create({ title: "**@here**", seats: ["```@everyone", "bob"] });
  await match.skipTo("round", 2);
  const { text } = await match.read(HOST, "MatchService/GetReport");
  assert.deepEqual(text.match(/.*`.*/g), ["```", "```"]);
  assert.doesNotMatch(text, /@|\*\*/);
  assert.match(text, /everyone/);
});

test("R10: a rematch that is withdrawn or runs out is cleared, and asking again makes a new one", async () => {
  const seats = ["ria", "sol", { bot: "greedy", name: "Marvin" }];
  const old = await stack.create(shortGyul(seats, { phaseLengths: { open: 3 } }));
  await playGyul(old);
  const stream = old.watch("sol", { stayOpen: true });
  const withdrawn = await old.read("ria", REMATCH);
  await leave(withdrawn);
  assert.equal((await old.view("sol")).rematchId, undefined);

  const expired = await old.read("sol", REMATCH);
  assert.notEqual(expired.matchId, withdrawn.matchId);
  assert.equal((await old.view("ria")).rematchId, expired.matchId);
  await matchOf(expired).reach("aborted");
  await stream.until(
    "both to end",
    ({ events }) => events.filter(({ kind }) => kind === "rematch-ended").length === 2,
  );
  stream.close();
  assert.equal(stream.view.rematchId, undefined);

  const [third] = await Promise.all([old.read("sol", REMATCH), old.read("ria", REMATCH)]);
  assert.deepEqual((await namesAt(matchOf(third))).sort(), ["Marvin", "ria", "sol"]);
  assert.equal((await old.view("ria")).rematchId, third.matchId);
});

test("R10: a rematch of a quick match waits two minutes, and there can be only so many", async () => {
  const seats = [await quick("fast1"), await quick("fast2")];
  const old = matchOf(seats[0], seats);
  await old.send("fast2", "TableService/Concede");
  const first = await old.read("fast1", REMATCH);
  assert.equal((await matchOf(first).view()).settings.phaseLengths.open, 120);
  for (let i = 0; i < 20; i++) await leave(await old.read("fast1", REMATCH));
  await refused(old.read("fast1", REMATCH), "resource_exhausted", /20 rematches/);
});

test("R10: a user who goes to another live match no longer offers a rematch", async () => {
  const old = await stack.create(shortGyul(["restless", "slow"]));
  await old.send("slow", "TableService/Concede");
  const offered = await old.read("restless", REMATCH);
  const table = await quick("restless");
  assert.equal((await old.view("slow")).rematchId, undefined);
  await refused(leave(offered), "unauthenticated", /another live match/);
  await leave(table);
});

test("R11: every way into another live match leaves the queue, and an empty table is not listed", async () => {
  const ways = {
    join: async (user) =>
      (await stack.create({ listed: true, seats: [{}, {}] })).send(jwt(user), JOIN),
    create: (user) =>
      stack.command("LobbyService/CreateMatch", jwt(user), shortGyul([{ me: true }, {}])),
    seated: (user) => stack.create(shortGyul([user, "another"])),
    claim: async (user) => {
      const match = await stack.create({ links: true });
      await match.send(match.created.seats[0].claimCode, "LobbyService/ClaimSeat", {
        userToken: jwt(user),
      });
    },
    queue: async (user) => leave(await quick(user, "hap-hunt")),
    erased: (user) => stack.retry("UserService/EraseUser", jwt(user)),
  };
  for (const [way, go] of Object.entries(ways)) {
    const table = await quick(way);
    assert.ok(await isListed(table), way);
    await go(way);
    assert.deepEqual(await namesAt(matchOf(table)), [undefined, undefined], way);
    assert.ok(!(await isListed(table)), way);
  }
});

test("R11: a correspondence match, or a match that came first, leaves the queue alone", async () => {
  const running = await stack.create(shortGyul(["patient", "other"]));
  await sleep(5);
  const table = await quick("patient", "hap-hunt");
  await stack.create(shortGyul(["patient", "other"], { pace: "correspondence" }));
  await running.send(HOST, "HostService/ReplacePlayer", { player: "other", bot: "random" });
  assert.ok((await namesAt(matchOf(table))).includes("patient"));
  await leave(table);
});

test("R15: once an erasure says that it is done, nothing of the user can be read", async () => {
  const ways = {
    seated: (user) => stack.create({ listed: true, seats: [{ name: user, userId: user }, "bob"] }),
    joined: async (user) => {
      const match = await stack.create({ listed: true, seats: ["bob", {}] });
      match.tokens.set(user, (await match.send(jwt(user), JOIN)).token);
      return match;
    },
    substitute: async (user) => {
      const match = await stack.create({ listed: true });
      await match.skipTo("round", 1);
      const body = { player: "ann", name: user, userId: user };
      match.tokens.set(
        user,
        (await match.send(stack.apiKey, "HostService/ReplacePlayer", body)).seat.token,
      );
      return match;
    },
  };
  for (const [way, sit] of Object.entries(ways)) {
    const user = `zebra-${way}`;
    const match = await sit(user);
    await match.send(user, "TableService/SendChat", { text: "zebra crossing" });
    assert.deepEqual(await stack.retry("UserService/EraseUser", jwt(user)), { matches: 1 });
    const readable = await Promise.all([
      match.view(),
      match.read("bob", "MatchService/ListEvents"),
      stack.retry("DirectoryService/ListMatches", stack.apiKey, { state: "running" }),
    ]);
    assert.doesNotMatch(JSON.stringify(readable), /zebra/, way);
  }
});

test("P8: a claim that is sent again under a renewed guest token gets the seat", async () => {
  const match = await stack.create({ links: true });
  const signIn = (token) =>
    stack.retry("UserService/SignInGuest", undefined, { name: "Gus", token });
  const claim = ({ token }) =>
    match.send(match.created.seats[0].claimCode, "LobbyService/ClaimSeat", {
      requestId: "one claim",
      userToken: token,
    });
  const guest = await signIn();
  const seat = await claim(guest);
  const renewed = await until("another token", async () => {
    const again = await signIn(guest.token);
    return again.token !== guest.token && again;
  });
  assert.deepEqual(await claim(renewed), seat);
  await refused(claim(await signIn()), "failed_precondition", /claimed already/);
});
