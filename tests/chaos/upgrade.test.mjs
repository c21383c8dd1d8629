// The last release is replaced by this build one copy at a time, while matches are played.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Client,
  HOST,
  JWT_SECRET,
  LONG,
  Match,
  jwt,
  refused,
  until,
} from "../system/harness/index.mjs";
import { acknowledgedIn, allEvents } from "./rig/checker.mjs";
import { FORMAT, RELEASED_FORMAT } from "./rig/formats.mjs";
import { underLoad } from "./rig/load.mjs";
import { SEED, randomFor } from "./rig/random.mjs";
import { upgradeLoad } from "./upgrade/load.mjs";
import { deployRelease } from "./upgrade/mixed.mjs";

const isGateway = ({ service }) => service === "gateway";
const gatewaysIn = (copies) => copies.filter(isGateway);
const workersIn = (copies) => copies.filter((copy) => !isGateway(copy));

const ORDERS = {
  "gateways first": (copies) => [...gatewaysIn(copies), ...workersIn(copies)],
  "gateways last": (copies) => [...workersIn(copies).reverse(), ...gatewaysIn(copies)],
  [`shuffled (HAP_SEED=${SEED})`]: (copies) => randomFor("upgrade").shuffled(copies),
};

/** Halfway through, one copy goes back to the release, and stays there for the next step. */
function stepsFor(name, copies) {
  const steps = copies.map((copy) => ["upgrade", copy]);
  const half = copies.length / 2;
  const unlucky = randomFor(`roll back, ${name}`).pick(copies.slice(0, half));
  steps.splice(half, 1, ["rollBack", unlucky], steps[half], ["upgrade", unlucky]);
  return steps;
}

/** The release's gateways send chat to the lobbies, and the clock's commands to the timers. */
async function forwarded(deployment) {
  if (!deployment.of("gateway").some((copy) => deployment.isOld(copy))) return;
  for (const copy of [...deployment.of("lobby"), ...deployment.of("timer")]) {
    if (deployment.isOld(copy)) continue;
    const count = () => copy.metric("hap_forwards_total");
    const before = await count();
    await until(`${copy.name} to pass a command on`, async () => (await count()) > before);
  }
}

async function assertReleaseReadsAll(deployment) {
  const { code, stdout, stderr } = await deployment.admin(deployment.release.bin, "matches");
  assert.equal(code, 0, `the release cannot read every match: ${stderr}`);
  assert.doesNotMatch(stdout, /damaged/);
}

function assertFormat(tables, format) {
  assert.ok(tables.length > 0, `no match was due to be in format ${format}`);
  const others = tables.filter((table) => table.format !== format).map(({ match }) => match.id);
  assert.deepEqual(others, [], `these are not in format ${format}`);
}

for (const [name, order] of Object.entries(ORDERS)) {
  test(`an upgrade under load loses nothing: ${name}`, { skip: !LONG }, async (t) => {
    const deployment = await deployRelease(t);
    const steps = stepsFor(name, order(deployment.copies));
    t.diagnostic(steps.map(([action, copy]) => `${action} ${copy.name}`).join(", "));
    const { options, playStage } = upgradeLoad(deployment, steps.length + 1);

    let oldUntilMs, newFromMs;
    const tables = await underLoad(deployment, options, async (_, started) => {
      for (const [action, copy] of steps) {
        assert.deepEqual(await playStage(started), []);
        await forwarded(deployment);
        await assertReleaseReadsAll(deployment);
        oldUntilMs = performance.now();
        await deployment[action](copy);
      }
      await deployment.stoppedCopiesForgotten();
      newFromMs = performance.now();
      assert.deepEqual(await playStage(started), []);
      await until("new matches of both games", () => {
        const made = started().filter(({ askedMs }) => askedMs > newFromMs);
        return new Set(made.map(({ game }) => game)).size === 2;
      });
    });

    const during = tables.filter(({ madeMs }) => madeMs < oldUntilMs);
    const after = tables.filter(({ askedMs }) => askedMs > newFromMs);
    assertFormat(during, RELEASED_FORMAT);
    assertFormat(after, FORMAT);
    await deployment.assertNoDamage();

    const commands = tables.flatMap(({ ledger }) => ledger);
    const figures = {
      matches: tables.length,
      madeDuring: during.length,
      madeAfter: after.length,
      acknowledged: acknowledgedIn(tables),
      refused: commands.length - acknowledgedIn(tables),
      resent: commands.filter(({ wasResent }) => wasResent).length,
      longestWaitMs: commands.reduce((most, { waitedMs }) => Math.max(most, waitedMs), 0),
      outagesGivenBack: tables.reduce((sum, { outages }) => sum + outages, 0),
    };
    t.diagnostic(JSON.stringify(figures));
  });
}

test("a gateway keeps new fields from the release's lobby", { skip: !LONG }, async (t) => {
  const deployment = await deployRelease(t, { copies: 1 });
  await deployment.upgrade(deployment.of("gateway")[0]);
  const { id: matchId } = await deployment.create({ seats: ["ann", {}], chat: "on" });
  const call = (method, body) => deployment.call(`LobbyService/${method}`, deployment.apiKey, body);
  for (const setting of [
    { startsAt: new Date(Date.now() + 3_600_000).toISOString() },
    { schedule: { at: "21:00", zone: "UTC" } },
    { earlyClose: false },
    { extensions: 0 },
    { preset: "trading" },
    { unrated: true },
    { minPlayers: 2 },
    { hostSees: "all" },
    { chat: "off" },
    { metadata: [{ key: "cup", value: "winter" }] },
  ]) {
    const body = { game: "hap-hunt", seats: [{}, {}], ...setting };
    await refused(call("CreateMatch", body), "unavailable", /earlier release/);
  }
  for (const method of ["JoinMatch", "EnterMatch"]) {
    await refused(call(method, { matchId, userId: "bob" }), "unavailable", /earlier release/);
  }
});

test("a command that the release's owner does not serve stays here", { skip: !LONG }, async (t) => {
  const env = { HAP_JWT_SECRET: JWT_SECRET };
  const deployment = await deployRelease(t, { copies: 1, env });
  const [[lobby], [resolver]] = [deployment.of("lobby"), deployment.of("resolver")];

  /** `copy` must have tried the owner, and then have stored the command itself. */
  async function assertKept(copy, send) {
    const counts = () =>
      Promise.all(["forwards", "commits"].map((n) => copy.metric(`hap_${n}_total`)));
    const [forwards, commits] = await counts();
    const reply = await send();
    assert.deepEqual(await counts(), [forwards + 1, commits + 1]);
    return reply;
  }

  await t.test("an offer in the pregame, which the release's lobby does not take", async () => {
    await deployment.upgrade(resolver);
    const match = await deployment.create({ seats: [{ name: "ann", tome: true }, "bob"] });
    const { offer } = await assertKept(resolver, () =>
      match.send("ann", "HuntService/OfferTrade", { to: "bob", give: { tome: true } }),
    );
    await deployment.rollBack(resolver);
    await match.send("bob", "HuntService/AcceptTrade", { offerId: offer.id });
    assert.equal((await match.view("bob")).you.tome, true);
  });

  await t.test("a claim during a round, which the release's resolver does not take", async () => {
    await deployment.upgrade(lobby);
    const settings = {
      game: "hap-hunt",
      phaseSeconds: 600,
      seats: [{ name: "ann" }, { name: "bob" }],
    };
    const match = new Match(
      deployment,
      await deployment.command("LobbyService/CreateMatch", jwt("host"), settings),
    );
    await match.skipTo("round", 1);
    const { claimCode } = match.created.seats[0];
    const { token } = await assertKept(lobby, () =>
      match.send(claimCode, "LobbyService/ClaimSeat"),
    );
    assert.equal((await match.view(token)).you.name, "ann");
  });

  await deployment.assertNoDamage();
});

test(
  "the release reads a match from which this build has erased a user",
  { skip: !LONG },
  async (t) => {
    const deployment = await deployRelease(t, { copies: 1 });
    await deployment.upgrade(...deployment.of("lobby"));
    const match = await deployment.create({ seats: [{ name: "ann", userId: "ann" }, "bob"] });
    await match.skipTo("round", 1);
    await match.send("ann", "TableService/SendChat", { text: "my address" });
    const erase = () =>
      deployment.retry("UserService/EraseUser", deployment.apiKey, { userId: "ann" });
    await erase();

    const chat = async () => (await allEvents(match, HOST)).find(({ kind }) => kind === "chat");
    await until("the erasure", async () => (await chat()).text === "(erased)");
    await match.skipTo("round", 2);
    await assertReleaseReadsAll(deployment);
    await deployment.assertNoDamage();
  },
);

test("matches that the release's copies made or ended can be found", { skip: !LONG }, async (t) => {
  const deployment = await deployRelease(t, { copies: 1 });
  const abort = (match) => match.send(HOST, "HostService/AbortMatch");
  const [before, during] = [await deployment.create(), await deployment.create()];
  await abort(before);
  for (const copy of deployment.copies.filter(({ service }) => service !== "resolver")) {
    await deployment.upgrade(copy);
  }
  // This client keeps the fields that the release does not know.
  const client = new Client(deployment.url);
  t.after(() => client.close());
  const ids = async (method, body) => {
    const { matches = [] } = await client.retry(`AdminService/${method}`, deployment.apiKey, body);
    return matches.map(({ matchId }) => matchId);
  };
  await until("both matches", async () => (await ids("SearchMatches")).length === 2);
  assert.deepEqual(await ids("SearchMatches", { state: "running" }), [during.id]);

  // The release's resolver ends this one, and marks no outbox.
  await during.skipTo("finished");
  await until("its end", async () => (await ids("ListEndedMatches")).length > 1);
  assert.deepEqual(await ids("ListEndedMatches"), [before.id, during.id]);
});
