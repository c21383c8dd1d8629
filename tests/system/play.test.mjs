// Both games from start to finish, through the gateway and all five services.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { HOST, firstOrder, hapsOf, refused, startStack, until } from "./harness/index.mjs";

const SIX = ["ann", "bob", "cy", "di", "ed", "flo"];
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

test("six people play Hap Hunt to the end, and each watcher ends equal to a fresh view", async () => {
  const match = await stack.create({ seats: SIX });
  const watchers = SIX.map((name) => match.watch(name));

  for (const name of SIX) await match.send(name, "TableService/SetReady", { phase: "pregame" });
  await match.reach("draft", 1);
  for (const [seat, name] of SIX.entries()) {
    const picks =
      seat < 5 ? [`card-${seat + 1}`, `bonus-${seat + 1}`] : ["movement-4", "interaction-3"];
    await match.send(name, "LobbyService/PickPowers", { round: 1, picks });
  }
  const { board } = await match.reach("placement");
  assert.equal(board.length, 27);
  for (const [seat, name] of SIX.entries()) {
    await match.send(name, "HuntService/ChooseStart", { at: board[seat].at });
  }

  for (let round = 1; round <= 20; round++) {
    const view = await match.view("ann");
    assert.deepEqual([view.phase, view.round], ["round", round]);
    await match.orderAll();
  }

  const { phase, standings } = await match.view();
  assert.equal(phase, "finished");
  assert.deepEqual(standings.map(({ name }) => name).sort(), SIX);
  for (const [seat, watcher] of watchers.entries()) {
    assert.deepEqual(await watcher.done, {});
    const fresh = await match.view(SIX[seat]);
    assert.deepEqual({ round: 0, ...watcher.view }, fresh);
    assert.deepEqual(
      watcher.events.map(({ seq }) => seq),
      Array.from({ length: fresh.seq }, (_, i) => i + 1),
    );
  }
});

test("two people play Gyul! Hap! to the end", async () => {
  const match = await stack.create({ game: "gyul-hap" });
  let haps = 0;
  for (let round = 0; round <= 3; round++) {
    const { symbols } = await match.skipTo("round", round);
    const text = [...hapsOf(symbols), "gyul"].join(" ");
    if (round > 0) haps += hapsOf(symbols).length;
    await match.send("ann", "GyulService/SubmitAnswer", { round, text });
    await match.send("bob", "GyulService/SubmitAnswer", { round, text });
  }
  const { standings } = await match.reach("finished");
  assert.deepEqual(
    standings.map(({ name, score }) => [name, score]),
    [
      ["ann", haps + 3 * 4],
      ["bob", haps + 3 * 3],
    ],
  );
});

test("the timer closes a phase, and not before its deadline", async () => {
  const match = await stack.create({ phaseLengths: { pregame: 2 } });
  const watcher = match.watch();
  const opened = await watcher.until("the draft", ({ events }) =>
    events.find(({ phase }) => phase === "draft"),
  );
  assert.ok(Date.parse(opened.at) - Date.parse(watcher.events[0].at) >= 2000);
  watcher.close();
});

test("a round waits for scoring, while its orders are stored all the same", async () => {
  const match = await stack.create();
  await match.skipTo("round", 1);
  const scoring = stack.pid("scoring");
  process.kill(scoring, "SIGSTOP");
  try {
    await match.orderAll();
    const view = await match.view("ann");
    assert.equal(view.round, 1);
    assert.ok(view.you.order);
  } finally {
    process.kill(scoring, "SIGCONT");
  }
  await match.reach("round", 2);
  await until("every service", () => stack.isReady());
});

test("a watcher that comes late gets just what it missed", async () => {
  const match = await stack.create();
  await match.skipTo("round", 3);
  const { events } = await match.read("ann", "MatchService/ListEvents");
  const watcher = match.watch("ann", { after: 2 });
  await watcher.until("the view", ({ view }) => view);
  assert.deepEqual(watcher.events, events.slice(2));
  watcher.close();
});

test("a change made through the lobby or the timer reaches the resolver's watchers", async () => {
  const match = await stack.create();
  await match.skipTo("round", 1);
  const watcher = match.watch("bob");
  await watcher.until("the view", ({ view }) => view);
  await match.send("ann", "TableService/SendChat", { text: "a deal?" });
  await match.send(HOST, "HostService/PauseMatch");
  await watcher.until("the pause", ({ view }) => view.paused);
  assert.ok(watcher.events.some(({ text }) => text === "a deal?"));
  watcher.close();
});

test("chat and orders that race through two services all count once", async () => {
  const match = await stack.create({ seats: SIX });
  await match.skipTo("round", 1);
  const lines = SIX.flatMap((name) => [1, 2, 3].map((n) => [name, `${name} says ${n}`]));
  await Promise.all([
    match.orderAll(),
    ...lines.map(([name, text]) => match.send(name, "TableService/SendChat", { text })),
  ]);
  await match.reach("round", 2);
  const { events } = await match.read(HOST, "MatchService/ListEvents");
  const said = events.filter(({ kind }) => kind === "chat").map(({ text }) => text);
  assert.deepEqual(said.sort(), lines.map(([, text]) => text).sort());
});

test("a resend gets the first reply, even once the round is over", async () => {
  const match = await stack.create({ game: "gyul-hap", seats: ["ann"] });
  await match.skipTo("round", 1);
  const request = { requestId: "once", round: 1, text: "123" };
  const [first, twin] = await Promise.all(
    [1, 2].map(() => match.send("ann", "GyulService/SubmitAnswer", request)),
  );
  assert.deepEqual(twin, first);
  assert.equal((await match.view("ann")).sheet.verdicts.length, 1);
  await match.close();
  assert.deepEqual(await match.send("ann", "GyulService/SubmitAnswer", request), first);
  await refused(
    match.send("ann", "GyulService/SubmitAnswer", { ...request, text: "124" }),
    "invalid_argument",
    /requestId/,
  );
});

test("a resent CreateMatch gives the same match", async () => {
  const first = await stack.create({ requestId: "one match" });
  assert.deepEqual((await stack.create({ requestId: "one match" })).created, first.created);
  await refused(stack.create({ requestId: "one match", title: "other" }), "invalid_argument");
});

test("a refused order changes nothing", async () => {
  const match = await stack.create();
  await match.skipTo("round", 1);
  const order = firstOrder(await match.view("ann"));
  await match.send("ann", "HuntService/SubmitOrder", { round: 1, order, wait: true });
  const stored = await match.view("ann");
  const send = (body) => match.send("ann", "HuntService/SubmitOrder", body);
  await refused(send({ round: 2, order }), "failed_precondition", /round/);
  await refused(send({ round: 1, order: { direction: "sideways" } }), "invalid_argument");
  assert.deepEqual(await match.view("ann"), stored);
});

test("stopping and starting again resumes a match", async () => {
  const match = await stack.create();
  await match.skipTo("round", 2);
  const order = firstOrder(await match.view("ann"));
  await match.send("ann", "HuntService/SubmitOrder", { round: 2, order });
  const { you } = await match.view("ann");
  await stack.stop();
  await stack.start();
  assert.deepEqual((await match.view("ann")).you, you);
  await match.orderAll();
  await match.reach("round", 3);
});

test("with settingsOnce, only a stream's first view has the settings", async () => {
  const match = await stack.create();
  const watcher = match.watch("ann", { settingsOnce: true });
  await watcher.until("the first view", ({ view }) => view);
  const { settings, ...rest } = await match.skipTo("draft").then(() => match.view("ann"));
  await watcher.until("the draft", ({ view }) => view.phase === "draft");
  assert.deepEqual(watcher.messages[0].view.settings, settings);
  assert.deepEqual(watcher.view, rest);
  watcher.close();
});

test("a listed move is an order as it stands, and its square is checked", async () => {
  const match = await stack.create({ seed: "listed moves" });
  const { board } = await match.skipTo("placement");
  await match.send("ann", "HuntService/ChooseStart", { at: board[5].at, round: 0 });
  await match.skipTo("round");
  const { legalMoves, at } = (await match.view("ann")).you;
  assert.ok(legalMoves.length > 0);
  const submit = (body) => match.send("ann", "HuntService/SubmitOrder", { round: 1, ...body });
  for (const order of legalMoves) await submit({ order });
  const { to, ...stored } = legalMoves.at(-1);
  await refused(submit({ order: { ...stored, to: at } }), "invalid_argument", /do not lead to/);
  await refused(submit({ order: { to } }), "invalid_argument", /do not lead to/);
  await refused(submit({ order: stored, round: 0 }), "failed_precondition", /give round 1/);
  assert.deepEqual((await match.view("ann")).you.order, stored);
});

test("a request id that made a match of one game makes none of the other", async () => {
  const requestId = "one id, two games";
  const { created } = await stack.create({ requestId });
  await refused(stack.create({ requestId, game: "gyul-hap" }), "invalid_argument", /other game/);
  assert.deepEqual((await stack.create({ requestId })).created, created);
});

test("the rules list every power and special space", async () => {
  const { powers, spaces } = await stack.retry("MatchService/GetRules", stack.apiKey);
  assert.ok(powers.length >= 25 && powers.every(({ text }) => text));
  assert.equal(spaces.length, 9);
});
