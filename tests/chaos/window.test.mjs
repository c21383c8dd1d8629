// A Head of Household competition on everybody's own clock, through crashes and an outage.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOST,
  deploymentWebhook,
  hapsOf,
  refused,
  startReceiver,
  until,
} from "../system/harness/index.mjs";
import { allEvents, checkReplay } from "./rig/checker.mjs";
import { StoreClock } from "./rig/clock.mjs";
import { deploy } from "./rig/deployment.mjs";
import { Watcher } from "./rig/watcher.mjs";
import { checkWindows } from "./rig/window-table.mjs";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const NAMES = "ann bob cy dee eve flo gus hal ida jo kit lou max ned".split(" ");

// Rules: Y11, Y12, Y13, Y14, Y15.
test("fourteen players play at different times through a restart and an outage, with a tie", async (t) => {
  const receiver = await startReceiver(t);
  const deployment = await deploy(t, { copies: 1, env: deploymentWebhook(receiver) });
  await deployment.pulsed();
  const clock = await StoreClock.of(deployment);
  const colours = ["red", "blue", "green"];
  const symbols = colours.flatMap((c) => ["black", "grey", "white"].map((b) => `star-${c}-${b}`));
  const match = await deployment.create({
    game: "gyul-hap",
    seats: NAMES.map((name) => ({ name, userId: `user-${name}` })),
    phaseLengths: { round: 1800 },
    gyulRules: { windowSeconds: 86_400, rounds: 2, skipTest: true },
    gyulBoards: [{ symbols }, { symbols }, { symbols }],
  });
  const host = new Watcher(match, HOST);
  t.after(() => host.close());
  const closesMs = async () => Date.parse((await match.view()).window.closes);
  const start = (name, round) => match.send(name, "GyulService/StartRound", { round });
  const answer = (name, round, text) =>
    match.send(name, "GyulService/SubmitAnswer", { round, text });
  /** The twelve haps and GYUL, which make 15 points. */
  const solve = async (name, round) =>
    answer(name, round, [...hapsOf((await match.view(name)).symbols), "gyul"].join(" "));
  /** The players start together, and solve their boards after this long. */
  const play = async (names, round, afterMs) => {
    await Promise.all(names.map((name) => start(name, round)));
    if (afterMs) await clock.stayUpUntil(clock.nowMs() + afterMs);
    await Promise.all(names.map((name) => solve(name, round)));
  };
  const owedBy = async (name) => {
    const userId = `user-${name}`;
    const list = await deployment.retry("DirectoryService/ListMyMatches", deployment.apiKey, {
      userId,
    });
    return list.matches && String(list.matches[0].owed ?? "");
  };

  // Ann is the fastest in round 1, and Bob will be in round 2. Those who are as fast are in replays.
  await play(["ann"], 1);
  await play(["bob", "cy", "dee", "eve", "ida"], 1, 10 * MINUTE_MS);

  // Flo's round goes on while every service is killed, and Gus closes his page for good.
  const { symbols: flos, deadline } = await start("flo", 1);
  await start("gus", 1);
  await answer("gus", 1, "gyul");
  await Promise.all(deployment.copies.map((copy) => copy.restart("SIGKILL")));
  const resumed = await match.view("flo");
  assert.deepEqual([resumed.symbols, resumed.window.replay], [flos, undefined]);
  assert.ok(Date.parse(resumed.deadline) >= Date.parse(deadline));
  await play(["ann", "cy", "dee", "eve"], 2, 10 * MINUTE_MS);
  await solve("flo", 1);
  await clock.stayUpUntil(clock.nowMs() + HOUR_MS);
  await until("gus's time to run out", async () => (await match.view("gus")).window.round === 2);

  // The power is off until after Hal's and Ida's deadlines, which voids their rounds and no other.
  const voided = await start("hal", 1);
  await start("ida", 2);
  await answer("hal", 1, "gyul");
  const closesBeforeMs = await closesMs();
  await Promise.all([deployment.redis, ...deployment.copies].map((program) => program.kill()));
  await clock.stayDownUntil(clock.nowMs() + HOUR_MS);
  for (const program of [deployment.redis, ...deployment.copies]) program.start();
  await deployment.ready();
  await until("the void", async () => (await match.view("hal")).window.replay);
  assert.ok((await closesMs()) >= closesBeforeMs + HOUR_MS);
  const { window: idas } = await match.view("ida");
  assert.deepEqual([idas.round, idas.replay, idas.played[0].sheet.points], [2, true, 15]);
  await refused(answer("hal", 1, "gyul"), "failed_precondition", /not started round 1/);
  const again = await start("hal", 1);
  assert.notDeepEqual(again.symbols.toSorted(), voided.symbols.toSorted());
  assert.equal(hapsOf(again.symbols).length, 12);
  await solve("hal", 1);
  await play(["ida"], 2);
  await play(["bob"], 2);
  await play(["jo", "kit", "lou"], 1, 10 * MINUTE_MS);

  // Max is reminded, and comes. Ned never does.
  await until("max's list", async () => /Start round 1/.test(await owedBy("max")));
  await until("jo's list", async () => /Start round 2/.test(await owedBy("jo")));
  await until("ann's list", async () => (await owedBy("ann")) === "");
  await clock.stayUpUntil((await closesMs()) - 3 * HOUR_MS);
  const sent = (type) =>
    receiver.requests.map(({ body }) => JSON.parse(body)).filter((hook) => hook.type === type);
  await until("the reminder", () =>
    sent("user.waiting").some(({ data }) => data.user.name === "ned"),
  );
  assert.ok(!sent("user.waiting").some(({ data }) => data.user.name === "ann"));
  assert.match((await allEvents(match, "max")).at(-1).text, /closes in .* Start round 1/);
  await start("max", 1);
  await answer("max", 1, "gyul gyul");
  const states = await until("the host's stream", () => {
    const { progress } = host.view.window;
    return progress[NAMES.indexOf("max")].state === "playing" && progress;
  });
  const namesIn = (state) => states.filter((line) => line.state === state).map(({ name }) => name);
  assert.deepEqual(namesIn("finished"), ["ann", "bob", "cy", "dee", "eve", "ida"]);
  assert.deepEqual(namesIn("waiting"), ["ned"]);
  assert.equal((await match.view(match.created.spectatorToken)).standings, undefined);

  await clock.stayUpUntil(await closesMs());
  const tie = await match.reach("window", 3);
  assert.deepEqual(tie.tiebreak, ["ann", "bob"]);
  assert.ok(Date.parse(tie.deadline) - clock.nowMs() > 23 * HOUR_MS);
  await refused(start("cy", 3), "failed_precondition", /tied at the top/);
  await play(["bob"], 3);
  await start("ann", 3);
  await answer("ann", 3, "gyul");
  await solve("ann", 3);

  const view = await match.reach("finished");
  assert.equal(
    view.standings.map(({ rank, name, score = 0 }) => `${rank} ${name} ${score}`).join(", "),
    "1 bob 31, 2 ann 31, 3 cy 30, 3 dee 30, 3 eve 30, 3 ida 30, 7 flo 15, 7 hal 15, 7 jo 15, " +
      "7 kit 15, 7 lou 15, 12 gus -2, 13 max -4, 14 ned 0",
  );
  const exported = await match.read(HOST, "MatchService/Export");
  assert.deepEqual(await checkReplay(exported), []);
  assert.deepEqual(await checkWindows(match, { ...exported, fresh: { view } }), []);
  const [result] = await until(
    "the result",
    () => sent("match.finished")[0] && sent("match.finished"),
  );
  assert.equal(result.data.standings[0].userId, "user-bob");
  const ratingOf = (name) =>
    until(`${name}'s rating`, async () => {
      const body = { game: "gyul-hap", userId: `user-${name}` };
      const { rating } = await deployment.retry("RatingService/GetPlayer", deployment.apiKey, body);
      return rating.matches === 1 && rating.rating;
    });
  assert.ok((await ratingOf("ned")) < (await ratingOf("max")));
});
