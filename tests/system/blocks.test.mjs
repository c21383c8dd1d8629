// One user blocks another, across matches, queues and rematches.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  Match,
  hap,
  jwt,
  many,
  redis,
  refused,
  shortGyul,
  startStack,
  until,
} from "./harness/index.mjs";

let stack;

before(async () => {
  const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_TOKEN_CALLS_PER_SECOND: "10000" };
  stack = await startStack({ replicas: 2, env: { ...env, HAP_LOG_LEVEL: "info" } });
});

after(() => stack.stop());

const blockIn = async (match, user, player) =>
  (await match.read(jwt(user), "UserService/BlockUser", { player })).block;
const unblock = (user, { blockId }) =>
  stack.retry("UserService/UnblockUser", jwt(user), { blockId });
const unblockIn = (match, user, player) =>
  match.read(jwt(user), "UserService/UnblockUser", { player });
const blocksOf = async (user) => (await stack.retry("UserService/ListBlocks", jwt(user))).blocks;
const say = (match, who, text, to) => match.send(who, "TableService/SendChat", { text, to });
const join = (match, user) => match.send(jwt(user), "LobbyService/JoinMatch");
const quick = (user) =>
  stack.command("DirectoryService/QuickMatch", jwt(user), { game: "gyul-hap" });
const isTooLate = (call) => refused(call, "failed_precondition", /seats are all taken/);
const eventsOf = async (match, who) => (await match.read(who, "MatchService/ListEvents")).events;
const heard = async (match, who) =>
  (await eventsOf(match, who))
    .filter(({ kind }) => kind === "chat")
    .map(({ params }) => params.text);

async function hostedBy(user, seats, settings = { listed: true }) {
  const request = shortGyul(seats, settings);
  return new Match(stack, await stack.command("LobbyService/CreateMatch", jwt(user), request));
}

async function ended(users) {
  const match = await stack.create(shortGyul(users));
  await match.send(HOST, "HostService/AbortMatch");
  return match;
}

const block = async (user, other) => blockIn(await ended([user, other]), user, other);

test("the blocker stops hearing the other in every match, and the other is not told", async () => {
  const [past, running] = [
    await ended(["ann", "bob"]),
    await stack.create(shortGyul(["ann", "bob"])),
  ];
  await say(running, "bob", "before");
  const bobs = await running.view("bob");
  const made = await blockIn(past, "ann", "bob");
  assert.deepEqual(await blockIn(running, "ann", "bob"), made);
  assert.deepEqual(await blocksOf("ann"), [{ blockId: made.blockId, name: "bob" }]);
  assert.equal(await blocksOf("bob"), undefined);
  assert.deepEqual(await running.view("bob"), bobs);

  const later = await stack.create(shortGyul(["ann", "bob", "cy"]));
  for (const match of [past, running, later]) {
    await say(match, "bob", "to all");
    await say(match, "bob", "to ann", "ann");
    await say(match, "ann", "from ann");
    assert.deepEqual((await heard(match, "bob")).slice(-3), ["to all", "to ann", "from ann"]);
    const { muted, blocked } = await match.view("ann");
    assert.deepEqual([muted, blocked], [["bob"], ["bob"]]);
    for (const other of ["bob", HOST]) assert.equal((await match.view(other)).blocked, undefined);
  }
  assert.deepEqual(await heard(later, "cy"), ["to all", "from ann"]);
  await unblockIn(later, "ann", "bob");
  await unblockIn(later, "ann", "bob");
  await unblock("ann", made);
  assert.equal(await blocksOf("ann"), undefined);
  for (const match of [past, running, later]) {
    await say(match, "bob", "after");
    const earlier = match === running ? ["before"] : [];
    assert.deepEqual(await heard(match, "ann"), [...earlier, "from ann", "after"]);
  }

  await later.skipTo("finished");
  const input = JSON.stringify(await later.read("bob", "MatchService/Export"));
  assert.doesNotMatch(input, /block/i);
  const { code, stderr } = await hap(["replay", "-"], { input });
  assert.equal(code, 0, stderr);
});

test("the entry that seats either of them holds the mute, however they come to sit", async () => {
  await block("dee", "ed");
  const isMuted = async (match, token, at) => {
    const events = await eventsOf(match, token);
    const timeOf = (kind) => events.findLast((event) => event.kind === kind).at;
    assert.equal(timeOf("muted"), timeOf(at));
    assert.deepEqual((await match.view(token)).muted, ["ed"]);
  };
  const open = (user) => stack.create(shortGyul([user, {}, {}], { listed: true }));
  const [dees, eds] = [await open("dee"), await open("ed")];
  const { token } = await join(dees, "ed");
  await isMuted(dees, "dee", "joined");
  await isMuted(eds, (await join(eds, "dee")).token, "joined");

  // Whoever takes the seat next is heard.
  await dees.send(token, "LobbyService/LeaveMatch");
  await say(dees, (await join(dees, "flo")).token, "hello");
  assert.deepEqual(await heard(dees, "dee"), ["hello"]);

  const byKey = await open("dee");
  await byKey.send(stack.apiKey, "LobbyService/JoinMatch", { userId: "ed", name: "ed" });
  await isMuted(byKey, "dee", "joined");

  const replaced = await stack.create(shortGyul(["dee", "flo"]));
  const substitute = { player: "flo", name: "ed", userId: "ed" };
  await replaced.send(stack.apiKey, "HostService/ReplacePlayer", substitute);
  await isMuted(replaced, "dee", "replaced");

  const linked = await stack.create(shortGyul(["dee", { name: "ed" }], { links: true }));
  const code = linked.created.seats[1].claimCode;
  await linked.send(code, "LobbyService/ClaimSeat", { userToken: jwt("ed") });
  const { seatToken } = await linked.read(jwt("dee"), "LobbyService/EnterMatch");
  await isMuted(linked, seatToken, "claimed");

  const hosted = await hostedBy("ed", [{}, {}]);
  const guest = await join(hosted, "dee");
  await say(hosted, HOST, "from the host");
  await say(hosted, stack.apiKey, "from the platform");
  assert.deepEqual(await heard(hosted, guest.token), ["from the platform"]);
});

test("a block and a mute are lifted apart, and a block costs no talk", async () => {
  const match = await stack.create(shortGyul(["gus", "hal", "ivy"]));
  const muted = async () => (await match.view("gus")).muted;
  await match.send("gus", "TableService/Mute", { player: "hal" });
  await unblock("gus", await blockIn(match, "gus", "hal"));
  assert.deepEqual(await muted(), ["hal"]);
  await blockIn(match, "gus", "ivy");
  await match.send("gus", "TableService/Mute", { player: "ivy", unmute: true });
  assert.deepEqual(await muted(), ["hal"]);
  await Promise.all(many(198, () => say(match, "gus", "hm")));
  await refused(say(match, "gus", "hm"), "resource_exhausted");
  await blockIn(match, "gus", "ivy");
  assert.deepEqual(await muted(), ["hal", "ivy"]);
});

test("a view shows each block, with an event, whether or not the seat is muted", async () => {
  const match = await stack.create(shortGyul(["ida", "jon"]));
  const mute = (unmute) => match.send("ida", "TableService/Mute", { player: "jon", unmute });
  let { seq } = await match.view("ida");
  for (const [act, muted, blocked] of [
    [() => mute(false), ["jon"], undefined],
    [() => blockIn(match, "ida", "jon"), ["jon"], ["jon"]],
    [() => mute(true), undefined, ["jon"]],
    [() => unblockIn(match, "ida", "jon"), undefined, undefined],
  ]) {
    await act();
    const view = await match.view("ida");
    assert.deepEqual([view.muted, view.blocked, view.seq], [muted, blocked, ++seq]);
  }
});

test("an unmute of a blocked player outlasts a block of another, and a join", async () => {
  const match = await stack.create(shortGyul(["odo", "pia", "quy", {}]));
  await blockIn(match, "odo", "pia");
  await match.send("odo", "TableService/Mute", { player: "pia", unmute: true });
  await blockIn(match, "odo", "quy");
  await match.send(stack.apiKey, "LobbyService/JoinMatch", { userId: "rho" });
  const { muted, blocked } = await match.view("odo");
  assert.deepEqual([muted, blocked], [["quy"], ["pia", "quy"]]);
});

test("blocking and unblocking cannot make a log grow without end", async () => {
  const match = await stack.create(shortGyul(["jay", "kit"]));
  for (let i = 0; i < 53; i++) await unblock("jay", await blockIn(match, "jay", "kit"));
  const changes = (await eventsOf(match, "jay")).filter(({ kind }) => /muted/.test(kind));
  assert.equal(changes.length, 101);
});

test("the blocked user cannot get into the blocker's match, unless the key seats them", async () => {
  const made = await block("lou", "mo");
  const table = await hostedBy("lou", [{ name: "link" }, {}, {}, {}]);
  await isTooLate(join(table, "mo"));
  await isTooLate(table.read(jwt("mo"), "LobbyService/PreviewLink"));
  const claim = table.send(table.created.seats[0].claimCode, "LobbyService/ClaimSeat", {
    userToken: jwt("mo"),
  });
  await refused(claim, "failed_precondition", /claimed already/);
  await join(table, "nia");
  await table.send(stack.apiKey, "LobbyService/JoinMatch", { userId: "mo" });
  await unblock("lou", made);
  await join(await hostedBy("lou", [{}, {}]), "mo");
});

test("they get no rematch together, whichever asks first", async () => {
  await block("oli", "pam");
  for (const [first, second, reason] of [
    ["oli", "pam", /no longer waits/],
    ["pam", "oli", /whom you have blocked has joined the rematch/],
  ]) {
    const old = await ended(["oli", "pam", "rex"]);
    const ask = (user) => old.read(user, "DirectoryService/Rematch");
    const { matchId } = await ask(first);
    await refused(ask(second), "failed_precondition", reason);
    assert.equal((await ask("rex")).matchId, matchId);
  }
});

test("a queue keeps them apart, in any order and in a race, and fills both tables", async () => {
  for (let round = 0; round < 6; round++) {
    const pair = [`sam ${round}`, `tia ${round}`];
    await block(...pair);
    if (round % 2) pair.reverse();
    const seats =
      round < 2 ? [await quick(pair[0]), await quick(pair[1])] : await Promise.all(pair.map(quick));
    const tables = seats.map(({ matchId }) => matchId).sort();
    assert.notEqual(...tables);
    const reason = round % 2 ? /whom you have blocked sits/ : /seats are all taken/;
    const table = new Match(stack, { ...seats[0], seats: [] });
    await refused(join(table, pair[1]), "failed_precondition", reason);
    const others = [await quick(`uma ${round}`), await quick(`val ${round}`)];
    assert.deepEqual(others.map(({ matchId }) => matchId).sort(), tables);
  }
});

test("a user may block 200, and be blocked by any number", async () => {
  const crowd = many(201, (i) => `fan ${i}`);
  let last;
  for (let i = 0; i < crowd.length; i += 40) {
    const some = crowd.slice(i, i + 40);
    last = await ended(["wes", ...some]);
    if (i < 120) await Promise.all(some.map((fan) => blockIn(last, fan, "wes")));
    if (i < 200) await Promise.all(some.map((fan) => blockIn(last, "wes", fan)));
  }
  await refused(blockIn(last, "wes", "fan 200"), "resource_exhausted", /200 users/);
  const blocks = await blocksOf("wes");
  assert.equal(blocks.length, 200);
  assert.match(blocks[0].name, /^fan 1[6-9]\d$/);

  await isTooLate(join(await hostedBy("fan 7", [{}, {}]), "wes"));
  const table = await stack.create(
    shortGyul(
      many(12, () => ({})),
      { listed: true },
    ),
  );
  const joined = await Promise.all([...crowd.slice(0, 10), "wes"].map((user) => join(table, user)));
  for (const { token } of joined.slice(0, 10)) {
    assert.deepEqual((await table.view(token)).muted, ["wes"]);
  }
});

test("only another user of a shared match can be blocked", async () => {
  const match = await stack.create(
    shortGyul(["xia", "yan", { name: "anon" }, { name: "robot", bot: "random" }]),
  );
  await refused(blockIn(match, "xia", "xia"), "invalid_argument", /that is you/);
  await refused(blockIn(match, "xia", "zed"), "invalid_argument", /nobody here/);
  await refused(blockIn(match, "xia", "robot"), "failed_precondition", /is a bot/);
  await refused(blockIn(match, "xia", "anon"), "failed_precondition", /without a user/);
  await refused(blockIn(match, "zed", "nobody"), "permission_denied", /not been in this match/);
  await refused(unblock("xia", { blockId: "yan" }), "invalid_argument", /blockId/);
  await refused(unblock("xia", {}), "invalid_argument", /either blockId, or matchId/);
  await refused(unblockIn(match, "xia", "zed"), "invalid_argument", /nobody here/);
  await refused(unblockIn(match, "zed", "yan"), "permission_denied", /not been in this match/);
  for (const player of ["robot", "anon"]) await unblockIn(match, "xia", player);
  await match.send("yan", "TableService/Resign");
  assert.equal((await blockIn(match, "xia", "yan")).name, "yan");

  const guest = await stack.retry("UserService/SignInGuest", undefined, { name: "Guest" });
  const table = await stack.create(shortGyul(["xia", {}], { listed: true }));
  const { token } = await table.send(guest.token, "LobbyService/JoinMatch");
  await table.read(guest.token, "UserService/BlockUser", { player: "xia" });
  assert.deepEqual((await table.view(token)).muted, ["xia"]);
});

test("a match that reaches the blocker's list after the block is caught there", async () => {
  const [past, late] = [await ended(["abe", "bea"]), await stack.create(shortGyul(["abe", "bea"]))];
  const forget =
    "for _, k in ipairs(redis.call('KEYS', '*}:items')) do redis.call('HDEL', k, ARGV[1]) end";
  await redis(stack, "EVAL", forget, 0, late.id);
  await blockIn(past, "abe", "bea");
  await late.send(HOST, "HostService/PauseMatch");
  await until("the mute", async () => (await late.view("abe")).muted);
});

test("erasing either user drops the block from both sides, and changes no event's number", async () => {
  const stored = async () => (await redis(stack, "KEYS", "*:block*s")).sort();
  const earlier = await stored();
  const match = await ended(["cal", "dot", "eli"]);
  await blockIn(match, "cal", "dot");
  await blockIn(match, "dot", "eli");
  await say(match, "dot", "unheard");
  const { seq } = await match.view("cal");
  assert.equal((await stored()).length, earlier.length + 4);
  await stack.retry("UserService/EraseUser", jwt("dot"));
  assert.deepEqual(await stored(), earlier);
  assert.equal((await match.view("cal")).seq, seq);
  assert.deepEqual(await heard(match, "cal"), []);
});

test("nothing that a copy of the first release would ignore is stored while one is live", async () => {
  const match = await ended(["fox", "gia", "hob"]);
  await blockIn(match, "fox", "gia");
  const entry = "gateway\t0123456789ab\t\t\t";
  const beat = () => redis(stack, "ZADD", "hap:{registry}:copies", Date.now(), entry);
  await until("both lobbies to know", async () => {
    await beat();
    return stack.output.match(/"lobby".*made in format 1/g).length >= 2;
  });
  for (const [method, token, body] of [
    ["UserService/BlockUser", jwt("fox"), { matchId: match.id, player: "hob" }],
    ["AdminService/BanUser", stack.apiKey, { userId: "hob", seconds: 60 }],
    ["LobbyService/CreateMatch", stack.apiKey, { ...shortGyul(["fox", "gia"]), requestId: "a" }],
  ]) {
    await beat();
    await refused(stack.call(method, token, body), "unavailable", /earlier release/);
  }
  await stack.create(shortGyul(["fox", "hob"]));
});
