// A user's list of matches, which ordinary play leaves alone and ListMyMatches brings up to date.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { randomFor } from "../chaos/rig/random.mjs";
import {
  HOST,
  JWT_SECRET,
  firstOrder,
  hapsOf,
  jwt,
  many,
  readMetric,
  redis,
  shortGyul,
  startStack,
  until,
} from "./harness/index.mjs";

let stack;
before(async () => {
  stack = await startStack({
    env: { HAP_JWT_SECRET: JWT_SECRET, HAP_REDIS_SYNC: "no", HAP_TOKEN_CALLS_PER_SECOND: "100000" },
  });
});
after(() => stack.stop());

const seatsOf = (users) => users.map((name) => ({ name, userId: name }));

const isOutboxEmpty = async () => (await redis(stack, "KEYS", "*:outbox")).length === 0;
const drained = () => until("an empty outbox", isOutboxEmpty);

/** How many changes have gone through the outbox, once it is empty. */
async function countPasses() {
  await drained();
  const timer = (await stack.listCopies()).find(({ service }) => service === "timer");
  return readMetric(timer, "hap_outbox_delay_seconds_count");
}

const lineOf = ({ matchId, phase, round = 0 }, owed = []) => ({ matchId, phase, round, owed });

/** Every page, read once. */
async function listOf(user, pageSize) {
  const lines = [];
  let pageToken;
  do {
    const page = await stack.call("DirectoryService/ListMyMatches", jwt(user), {
      pageSize,
      pageToken,
    });
    lines.push(...(page.matches ?? []).map(({ match, owed }) => lineOf(match, owed)));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return lines;
}

/** What the list must be, from fresh views and the times at which matches were made and ended. */
async function expectedOf(user, matches) {
  const { matches: known } = await stack.call("AdminService/SearchMatches", stack.apiKey, {
    userId: user,
    pageSize: 100,
  });
  const rowOf = async (match) => {
    const view = await match.view(user);
    const { created, ended } = known.find(({ matchId }) => matchId === match.id);
    const owed = (view.owed ?? []).map(({ text }) => text);
    const line = lineOf(view, owed);
    if (ended) return { group: 2, time: -Date.parse(ended), line };
    if (owed.length && view.deadline) return { group: 0, time: Date.parse(view.deadline), line };
    return { group: 1, time: -Date.parse(created), line };
  };
  const rows = await Promise.all(matches.filter(({ tokens }) => tokens.has(user)).map(rowOf));
  const byId = (one, other) => (one.line.matchId < other.line.matchId ? -1 : 1);
  rows.sort((one, other) => one.group - other.group || one.time - other.time || byId(one, other));
  return rows.map(({ line }) => line);
}

async function order(match, user) {
  const view = await match.view(user);
  await match.send(user, "HuntService/SubmitOrder", { round: view.round, order: firstOrder(view) });
}

test("orders and closes mark no outbox, and show in the list at once", async () => {
  const users = ["ann", "bob", "cy"];
  const match = await stack.create({ seats: seatsOf(users), seed: "lists" });
  await match.skipTo("round", 1);
  const isRight = async (user) =>
    assert.deepEqual(await listOf(user), await expectedOf(user, [match]));
  // The outbox may have found somebody in an earlier phase who owed nothing.
  await drained();
  await match.close();
  const passes = await countPasses();

  for (const user of users) await order(match, user);
  await match.reach("round", 3);
  await order(match, "ann");
  await isRight("bob");
  assert.deepEqual(await listOf("ann"), [lineOf(await match.view())]);
  await order(match, "bob");
  assert.equal(await countPasses(), passes);

  // Ann is listed as owing nothing, so whatever may change that marks the outbox.
  await match.send("ann", "HuntService/WithdrawOrder", { round: 3 });
  assert.equal(await countPasses(), passes + 1);
  await isRight("ann");
});

test("a page is right behind several pages of entries that have moved down", async () => {
  const matches = await Promise.all(
    many(9, () => stack.create(shortGyul(["di", "ed"], { gyulRules: { skipTest: true } }))),
  );
  await Promise.all(matches.map((match) => match.skipTo("round", 1)));
  await drained();
  const first = (await listOf("di", 100)).slice(0, 7).map(({ matchId }) => matchId);
  for (const match of matches.filter(({ id }) => first.includes(id))) {
    const text = [...hapsOf((await match.view()).symbols), "gyul"].join(", ");
    await match.send("di", "GyulService/SubmitAnswer", { round: 1, text });
  }
  const lines = await listOf("di", 2);
  assert.deepEqual(lines, await expectedOf("di", matches));
  assert.deepEqual(
    lines.map(({ owed }) => owed.length),
    [1, 1, ...many(7, () => 0)],
  );
});

/** A random move may well be illegal. */
function refused(error) {
  const codes = ["failed_precondition", "invalid_argument", "not_found", "resource_exhausted"];
  if (!codes.includes(error.code)) throw error;
}

/** Each is a method and its body. The likelier ones are there more than once. */
function movesOf(view, random) {
  const { phase, round, you, symbols, window } = view;
  const ready = ["TableService/SetReady", { phase, round, wait: random.chance(0.25) }];
  if (view.game === "hap-hunt") {
    const submit = ["HuntService/SubmitOrder", { round, order: firstOrder(view) }];
    const { name: to } = random.pick(view.seats);
    const offer = { round, to, give: { moves: firstOrder(view).moves } };
    const answers = (view.offers ?? []).flatMap(({ id: offerId }) =>
      ["Accept", "Decline", "Withdraw"].map((verb) => [
        `HuntService/${verb}Trade`,
        { round, offerId },
      ]),
    );
    const others = [
      ["HuntService/WithdrawOrder", { round }],
      ["HuntService/OfferTrade", offer],
    ];
    return [submit, submit, submit, ready, ...others, ...answers];
  }
  const answer = (text) => ["GyulService/SubmitAnswer", { round: window?.round ?? round, text }];
  const haps = symbols ? hapsOf(symbols) : [];
  if (view.game === "gyul-duel") return ["pass", "gyul", ...haps.slice(0, 2)].map(answer);
  if (window && !symbols) return [["GyulService/StartRound", { round: window.round }]];
  return you && symbols ? [answer([...haps, "gyul"].join(", ")), answer("123"), ready] : [ready];
}

function controlsOf({ phase, round, paused }) {
  const close = ["HostService/ClosePhase", { phase, round }];
  if (paused) return [["HostService/ResumeMatch", {}]];
  const extend = ["HostService/ExtendPhase", { phase, round, seconds: 300 }];
  return [close, close, close, extend, ["HostService/PauseMatch", {}]];
}

test("after random play in all three games, every list is what fresh views say", async () => {
  const random = randomFor("users' lists");
  const users = ["fay", "gus", "hal"];
  const gyul = { game: "gyul-hap", gyulRules: { rounds: 5, skipTest: true } };
  const kinds = [
    {},
    { phaseSeconds: 900 },
    { pace: "correspondence", phaseSeconds: 3600 },
    gyul,
    { ...gyul, gyulRules: { ...gyul.gyulRules, windowSeconds: 3600 } },
    { game: "gyul-duel", phaseSeconds: 0, phaseLengths: { turn: 600 } },
  ];
  const matches = [];
  for (const kind of kinds) {
    const players = random.shuffled(users).slice(0, kind.game ? 2 : random.between(2, 3));
    const seed = `lists ${random.between(0, 1e9)}`;
    const match = await stack.create({ seats: seatsOf(players), seed, ...kind });
    if (!kind.game) await match.skipTo("round", 1);
    matches.push(match);
  }

  let accepted = 0;
  for (let look = 0; look < 20; look++) {
    for (let step = 0; step < 14; step++) {
      const match = random.pick(matches);
      const who = random.chance(0.1) ? HOST : random.pick([...match.tokens.keys()]);
      const view = await match.view(who);
      const [method, body] = random.pick(who === HOST ? controlsOf(view) : movesOf(view, random));
      await match.send(who, method, body).then(() => accepted++, refused);
    }
    // Only an entry that moves up needs the outbox. Some looks are left out, so that lists go stale.
    if (random.chance(0.25)) continue;
    await drained();
    for (const user of random.shuffled(users)) {
      const lines = await listOf(user, random.between(1, 3));
      assert.deepEqual(lines, await expectedOf(user, matches), `${user}, at look ${look}`);
    }
  }
  assert.ok(accepted > 120, `only ${accepted} moves were accepted`);
});
