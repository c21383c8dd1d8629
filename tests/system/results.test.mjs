// One answer about a result everywhere: in views, streams, lists, webhooks and the ratings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ordinal, rate, rating } from "openskill";
import {
  HOST,
  JWT_SECRET,
  Match,
  hapsOf,
  jwt,
  playGyul,
  refused,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const game = "gyul-hap";
const [, [LOSER]] = rate([[rating()], [rating()]], { tau: 25 / 300 });

test("results", { concurrency: true }, async (t) => {
  const receiver = await startReceiver(t);
  const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_WEBHOOK_HOSTS: receiver.host };
  const stack = await startStack({ env });
  t.after(() => stack.stop());

  const webhook = { url: receiver.url };
  const ending = (match) =>
    until("the last webhook", () =>
      receiver.requests
        .map(({ body }) => JSON.parse(body).data)
        .find(({ matchId, phase }) => matchId === match.id && phase === "finished"),
    );
  const lineOf = async (user) =>
    (await stack.retry("DirectoryService/ListMyMatches", jwt(user))).matches?.[0];
  const playerOf = (userId) =>
    stack.retry("RatingService/GetPlayer", stack.apiKey, { game, userId });
  const rated = (user) =>
    until(`${user}'s rating`, async () => {
      const { rating: now, history } = await playerOf(user);
      return history && { ...now, rank: history[0].rank };
    });
  const assertLost = async (user) => {
    const { rank, wins, rating: now } = await rated(user);
    assert.deepEqual([rank, wins, now.toFixed(9)], [2, undefined, ordinal(LOSER).toFixed(9)]);
  };
  const answerAll = async (match, name) => {
    const { round, symbols } = await match.view(name);
    const text = [...hapsOf(symbols), "gyul"].join(" ");
    await match.send(name, "GyulService/SubmitAnswer", { round, text });
  };
  /** A match that the first user makes and sits in, and the second joins. */
  const hostedBy = async (host, rival) => {
    const settings = shortGyul([{ me: true }, {}], { listed: true });
    const match = new Match(
      stack,
      await stack.command("LobbyService/CreateMatch", jwt(host), settings),
    );
    match.tokens.set(rival, (await match.send(jwt(rival), "LobbyService/JoinMatch")).token);
    for (const name of [host, rival]) await match.send(name, "TableService/SetReady");
    await match.reach("round", 1);
    return match;
  };

  const cases = {
    async "R1: resigning in the last round is a rated loss, and the webhook says who left"() {
      const match = await stack.create(shortGyul(["quitter", "stayer"], { webhook }));
      await match.skipTo("round", 1);
      await answerAll(match, "quitter");
      await match.send("quitter", "TableService/Resign");
      await match.skipTo("finished");
      const { rated: isRated, standings } = await ending(match);
      assert.equal(isRated, true);
      assert.deepEqual(
        standings.map((line) => [line.name, line.rank, line.headOfHousehold, line.forfeit]),
        [
          ["stayer", 1, true, ""],
          ["quitter", 2, false, "resigned"],
        ],
      );
      await assertLost("quitter");
      assert.equal((await rated("stayer")).wins, 1);
    },

    async "R1: when both resign, both are rated as if they had lost"() {
      const match = await stack.create(shortGyul(["gone1", "gone2"]));
      for (const name of ["gone1", "gone2"]) await match.send(name, "TableService/Resign");
      await match.skipTo("finished");
      for (const name of ["gone1", "gone2"]) await assertLost(name);
    },

    async "R1: a player who is erased loses, and the rival still gets the win"() {
      const match = await stack.create(shortGyul(["vanisher", "witness"]));
      await match.skipTo("round", 1);
      await answerAll(match, "vanisher");
      await stack.retry("UserService/EraseUser", jwt("vanisher"));
      await match.skipTo("finished");
      assert.equal((await rated("witness")).wins, 1);
      assert.equal((await playerOf("vanisher")).history, undefined);
    },

    async "conceding ends the match at once, in the lobby's phases too"() {
      const seats = ["yielder", "victor"].map((name) => ({ name, userId: name }));
      const match = await stack.create({ seats, webhook });
      await match.send("yielder", "TableService/Concede");
      assert.deepEqual(
        (await ending(match)).standings.map(({ name, tol, tod }) => [name, tol, tod]),
        [
          ["victor", 1, 0],
          ["yielder", 0, 1],
        ],
      );
      assert.equal((await lineOf("yielder")).rank, 2);
    },

    async "R2: a host who plays loses by closing, pausing, replacing or aborting"() {
      const controls = {
        ClosePhase: { phase: "round", round: 1 },
        PauseMatch: {},
        ReplacePlayer: { player: "rival-ReplacePlayer", bot: "random" },
        AbortMatch: {},
      };
      for (const [name, body] of Object.entries(controls)) {
        const match = await hostedBy(`host-${name}`, `rival-${name}`);
        assert.match((await match.view()).warnings[0], /you take last place/);
        await answerAll(match, `host-${name}`);
        await match.send(HOST, `HostService/${name}`, body);
        if (name === "PauseMatch") await match.send(HOST, "HostService/ResumeMatch");
        if (name !== "AbortMatch") await match.skipTo("finished");
        await assertLost(`host-${name}`);
        assert.equal((await rated(`rival-${name}`)).wins, 1);
      }
      const thrownOut = await until("the rank", async () => {
        const line = await lineOf("rival-ReplacePlayer");
        return line.rank && line;
      });
      assert.deepEqual([thrownOut.rank, thrownOut.forfeit], [1, "substituted"]);
    },

    async "R2: the rival of a host who has paused claims the win"() {
      const match = await hostedBy("staller", "claimer");
      await match.send(HOST, "HostService/PauseMatch");
      await match.send("claimer", "TableService/ClaimWin");
      await assertLost("staller");
      assert.equal((await rated("claimer")).wins, 1);
    },

    async "R3: two users who queue and never answer are not rated"() {
      const quick = (user) => stack.command("DirectoryService/QuickMatch", jwt(user), { game });
      const seats = [await quick("idle1"), await quick("idle2")];
      const match = new Match(stack, { matchId: seats[0].matchId, hostToken: stack.apiKey, seats });
      assert.equal((await match.skipTo("finished")).settings.unratedReason, "nobody-acted");
      await until(
        "the list",
        async () => (await lineOf("idle1")).match.unratedReason === "nobody-acted",
      );
      // A later match is rated, which shows that the ratings have had their turn.
      await playGyul(await stack.create(shortGyul(["idle1", "idle2"])));
      assert.equal((await rated("idle1")).matches, 1);
    },

    async "R4: the view, the stream, the list and the webhook agree, with the reason"() {
      const match = await stack.create(shortGyul(["regular", "subbed"], { webhook }));
      const stream = match.watch("regular", { settingsOnce: true });
      await stream.until("the first view", ({ view }) => view);
      await match.skipTo("round", 1);
      await stream.until("the round", ({ view }) => view.phase === "round");
      await match.send(stack.apiKey, "HostService/ReplacePlayer", {
        player: "subbed",
        name: "sub",
        userId: "sub",
      });
      const { settings, standings } = await match.skipTo("finished");
      await stream.done;
      const sent = stream.messages.map(({ view }) => view?.settings).filter(Boolean);
      const told = [...sent, settings, (await lineOf("regular")).match, await ending(match)];
      assert.deepEqual(
        told.map((told) => told.rated || told.unratedReason),
        [true, ...Array(4).fill("substitute")],
      );
      assert.equal(standings.find(({ name }) => name === "sub").substituteFor, "subbed");
      assert.equal((await lineOf("subbed")).forfeit, "substituted");
    },

    async "R12: a player whose seat a bot takes is told why, and keeps the match in their list"() {
      const rules = { gyulRules: { rounds: 2, skipTest: true }, replaceAfterMissed: 1 };
      const match = await stack.create(shortGyul(["present", "away"], rules));
      const stream = match.watch("away");
      await stream.until("the first view", ({ view }) => view);
      await match.skipTo("round", 1);
      await answerAll(match, "present");
      await match.close();
      assert.match((await stream.done).error.message, /missed too many rounds/);
      await refused(match.view("away"), "unauthenticated", /missed too many rounds/);
      await match.skipTo("finished");
      const line = await until("the rank", async () => {
        const found = await lineOf("away");
        return found.rank && found;
      });
      assert.deepEqual([line.name, line.forfeit, line.rank], ["away", "absent", 2]);
      assert.match(line.notice, /a bot took your seat/);
      const { spectatorToken, seatToken } = await match.read(
        jwt("away"),
        "LobbyService/EnterMatch",
      );
      assert.deepEqual(
        [(await match.view(spectatorToken)).phase, seatToken],
        ["finished", undefined],
      );
      await assertLost("away");
    },
  };
  await Promise.all(Object.entries(cases).map(([name, run]) => t.test(name, run)));
});
