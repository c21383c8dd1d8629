// A platform that decides who plays, and when: seating by the key, quotas, names and start times.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fails, ok } from "./cli-rig.mjs";
import {
  HOST,
  JWT_SECRET,
  Match,
  jwt,
  refused,
  scratch,
  startStack,
  until,
} from "./harness/index.mjs";

const [CREATE, JOIN, ENTER] = ["Create", "Join", "Enter"].map(
  (verb) => `LobbyService/${verb}Match`,
);
const [QUEUE, REMATCH] = ["DirectoryService/QuickMatch", "DirectoryService/Rematch"];
const DENIED = "permission_denied";
const game = "hap-hunt";

let stack;
const create = async (token, body) =>
  new Match(
    stack,
    await stack.command(CREATE, token, { game, seats: [{ me: true }, {}], ...body }),
  );
const signIn = async (name) => (await stack.retry("UserService/SignInGuest", "", { name })).token;
const whoIs = (token) => stack.retry("UserService/WhoAmI", token);
const names = async (match) => (await match.view()).seats.map(({ name }) => name);
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

describe("with a quota and fixed names", () => {
  before(async () => {
    const env = { HAP_USER_MATCHES: "2", HAP_FIXED_NAMES: "on", HAP_REMATCH: "off" };
    stack = await startStack({ env: { ...env, HAP_JWT_SECRET: JWT_SECRET } });
  });
  after(() => stack.stop());

  test("the key seats a user, as often as it likes, and fetches their token", async () => {
    const match = await stack.create({ seats: [{}, {}] });
    const seat = (body) => match.send(stack.apiKey, JOIN, body);
    const tries = await Promise.all([1, 2, 3, 4].map(() => seat({ userId: "id|1", name: "Ann" })));
    const [ann] = tries;
    assert.deepEqual(tries, Array(4).fill({ name: "Ann", token: ann.token }));
    const { matches } = await stack.retry("DirectoryService/ListMyMatches", jwt("id|1"));
    assert.deepEqual(
      matches.map((mine) => mine.match.matchId),
      [match.id],
    );

    await refused(seat({}), "invalid_argument", /userId/);
    await refused(seat({ userId: "a\nb" }), "invalid_argument", /^userId/);
    await refused(seat({ userId: "x".repeat(129) }), "invalid_argument", /^userId/);
    await refused(seat({ userId: "id|2", name: "ANN" }), "invalid_argument", /^name/);
    await refused(match.read(stack.apiKey, ENTER, { userId: "id|2" }), "not_found", /^userId/);
    const { playerId } = await whoIs(jwt("id|2"));
    assert.equal((await seat({ userId: "id|2" })).name, `Player ${playerId.slice(0, 4)}`);

    await match.reach("pregame");
    await refused(seat({ userId: "id|3" }), "failed_precondition", /has started/);
    await match.send(HOST, "HostService/AbortMatch");
    assert.deepEqual(await seat({ userId: "id|1" }), ann);
    const tokens = await match.read(stack.apiKey, ENTER, { userId: "id|1" });
    assert.equal(tokens.seatToken, ann.token);
    assert.deepEqual(await match.read(jwt("id|1"), ENTER), tokens);

    await stack.retry("UserService/EraseUser", stack.apiKey, { userId: "id|1" });
    assert.equal((await names(match))[0], "Erased 1");
  });

  test("a user names nobody else, and the key seats nobody who is banned", async () => {
    const match = await stack.create({ seats: [{}, {}, {}], listed: true });
    await match.send(jwt("own"), JOIN, { userId: "own" });
    await refused(match.send(jwt("eve"), JOIN, { userId: "other" }), DENIED, /userId/);
    await refused(match.read(jwt("eve"), ENTER, { userId: "own" }), DENIED, /userId/);

    await match.send(HOST, "LobbyService/StartMatch", { fillWith: "random" });
    await stack.retry("AdminService/BanUser", stack.apiKey, { userId: "own", seconds: 600 });
    const other = await stack.create({ seats: [{}, {}] });
    for (const [where, method] of [
      [match, JOIN],
      [match, ENTER],
      [other, JOIN],
    ]) {
      const call = where.read(stack.apiKey, method, { userId: "own" });
      await refused(call, "failed_precondition", /banned/);
    }
  });

  test("users and guests host only so many matches at a time", async () => {
    for (const token of [jwt("busy"), await signIn("Gus")]) {
      await refused(create(token, { seats: [] }), "invalid_argument");
      const tries = await Promise.allSettled(
        ["a", "b", "c", "d"].map((requestId) => create(token, { requestId })),
      );
      const codes = tries.map(({ reason }) => reason?.code ?? "ok");
      assert.deepEqual([...codes].sort(), ["ok", "ok", "resource_exhausted", "resource_exhausted"]);
      const made = codes.indexOf("ok");
      const match = await create(token, { requestId: "abcd"[made] });
      assert.equal(match.id, tries[made].value.id);
      await match.send(HOST, "HostService/AbortMatch");
      await until("a free place", () => create(token));
    }
  });

  test("a platform's user plays under the token's name, and a guest under any", async () => {
    const seats = [{ me: true, name: "Fake" }, { name: "Mask" }, {}, {}];
    const match = await create(jwt("1", "Ann"), { seats, listed: true });
    const guest = await signIn("Gus");
    await match.send(jwt("2", "Ann"), JOIN, { name: "Fake" });
    await match.send(guest, JOIN, { name: "Gustav" });
    await match.skipTo("round", 1);
    const { claimCode } = match.created.seats[1];
    const claimed = await match.send(claimCode, "LobbyService/ClaimSeat", {
      userToken: jwt("3", "Cat"),
    });
    assert.equal(claimed.name, "Cat");
    assert.deepEqual(await names(match), ["Ann", "Cat", "Ann 2", "Gustav"]);
    assert.equal((await whoIs(jwt("1"))).nameIsFixed, true);
    assert.equal((await whoIs(guest)).nameIsFixed, undefined);
    assert.match(stack.output, /HAP_GUESTS is on beside HAP_FIXED_NAMES/);

    await match.close();
    await match.send(HOST, "HostService/AbortMatch");
    await refused(match.read(claimed.token, REMATCH), DENIED, /no rematches/);
    assert.deepEqual((await whoIs(claimed.token)).disallowed, ["Rematch"]);
    await stack.retry("UserService/EraseUser", jwt("3"));
    const file = join(scratch(), "export.json");
    const exported = JSON.stringify(await match.read(HOST, "MatchService/Export"));
    assert.doesNotMatch(exported, /\bCat\b/);
    writeFileSync(file, exported);
    await ok(["replay", file]);
  });

  test("a seat in a match that starts later takes nobody out of a queue", async () => {
    const queued = await stack.command(QUEUE, jwt("early"), { game });
    const later = await stack.create({ seats: ["ann", {}], startsAt: inSeconds(3600) });
    await later.send(stack.apiKey, JOIN, { userId: "early" });
    await stack.retry("MatchService/GetView", queued.token, { matchId: queued.matchId });
    assert.equal((await later.view()).phase, "open");
  });

  test("a link's preview and a user's list name the start time", async () => {
    const startsAt = inSeconds(3600);
    const seats = [{ name: "una", userId: "una" }, {}];
    const later = await stack.create({ seats, startsAt, listed: true });
    const preview = await later.read(jwt("vic"), "LobbyService/PreviewLink");
    const mine = await stack.retry("DirectoryService/ListMyMatches", jwt("una"));
    for (const { match } of [preview, mine.matches[0]]) {
      assert.equal(Date.parse(match.startsAt), Date.parse(startsAt));
    }
  });

  test("a match that waits for its start time is listed only while it has a free seat", async () => {
    const later = await stack.create({
      seats: ["ann", {}],
      startsAt: inSeconds(3600),
      listed: true,
    });
    const listedAs = async () => {
      const states = [];
      for (const state of ["open", "running"]) {
        const { matches } = await stack.retry("DirectoryService/ListMatches", jwt("wyn"), {
          state,
        });
        if (matches?.some(({ matchId }) => matchId === later.id)) states.push(state);
      }
      return states;
    };
    const { token } = await later.send(jwt("wyn"), JOIN);
    assert.deepEqual(await listedAs(), []);
    await later.send(token, "LobbyService/LeaveMatch");
    assert.deepEqual(await listedAs(), ["open"]);
    await later.send(jwt("wyn"), JOIN);
    await later.send(HOST, "LobbyService/StartMatch");
    assert.deepEqual(await listedAs(), ["running"]);
  });

  test("hap create takes a start time", async () => {
    const file = join(scratch(), "match.json");
    const options = { env: { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey } };
    const startsAt = inSeconds(3 * 86_400);
    const write = (time) =>
      writeFileSync(file, `{game: "Hap Hunt", seats: ["Ann", {}],\n"starts at": "${time}"}`);
    write(startsAt);
    const said = await ok(["create", file], options);
    assert.ok(said.includes(`starts at ${startsAt.slice(0, 19).replace("T", " ")} UTC`), said);
    assert.match(said, /If seats are still free then, the match expires/);
    write("2020-01-01T18:00:00+09:00");
    await fails(2, /line 2: startsAt.*in the future/, ["create", "--check", file], options);
  });
});

describe("with HAP_USER_MATCHES=0", () => {
  before(async () => {
    const env = { HAP_USER_MATCHES: "0", HAP_REMATCH: "on", HAP_JWT_AUDIENCE: "hap" };
    stack = await startStack({ env: { ...env, HAP_JWT_SECRET: JWT_SECRET } });
  });
  after(() => stack.stop());

  test("nobody but the key makes a match, and users still join", async () => {
    await refused(whoIs(jwt("ann")), "unauthenticated", /"aud" must hold hap/);
    const user = jwt("ann", "ann", { aud: "hap" });
    for (const token of [user, await signIn("Gus")]) {
      await refused(create(token), DENIED, /only the platform/);
      await refused(stack.command(QUEUE, token, { game }), DENIED, /no quick matches/);
      assert.deepEqual((await whoIs(token)).disallowed, ["CreateMatch", "QuickMatch"]);
    }
    const match = await stack.create({ seats: [{}, {}], listed: true });
    assert.equal((await match.send(user, JOIN, { name: "Annie" })).name, "Annie");
  });

  test("a match starts at its time; a resend still finds it, and a rematch has no time", async () => {
    // Until one is made within its second, however busy the machine is.
    const { match, settings } = await until("a match", async () => {
      const startsAt = inSeconds(1);
      const given = { requestId: startsAt, startsAt };
      return { match: await stack.create(given), settings: given };
    });
    const view = await match.reach("pregame");
    const startsMs = Date.parse(settings.startsAt);
    assert.equal(Date.parse(view.settings.startsAt), startsMs);
    assert.ok(Date.parse(view.deadline) >= startsMs + 600_000);
    assert.deepEqual((await stack.create(settings)).created, match.created);

    await match.send(HOST, "HostService/AbortMatch");
    const [{ matchId, token }] = [
      await match.read("ann", REMATCH),
      await match.read("bob", REMATCH),
    ];
    const next = (await stack.retry("MatchService/GetView", token, { matchId })).view;
    assert.deepEqual([next.phase, next.settings.startsAt], ["pregame", undefined]);
  });
});
