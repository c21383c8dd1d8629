// Copies come and go under load.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOST, LONG, sleep } from "../system/harness/index.mjs";
import { SERVICES, deploy } from "./rig/deployment.mjs";
import { underLoad } from "./rig/load.mjs";

test("a rolling restart of every service fails no call that is retried", async (t) => {
  const deployment = await deploy(t);
  await underLoad(deployment, {}, async (progress) => {
    for (const copy of deployment.copies) {
      await progress();
      assert.equal(await copy.restart("SIGTERM"), 0, copy.name);
    }
  });
  for (const { output } of deployment.copies) assert.doesNotMatch(output, /work unfinished/);
});

test("copies join and leave with no change of settings, and share the work", async (t) => {
  const deployment = await deploy(t, { copies: 1 });
  await underLoad(deployment, { width: 4 }, async (progress) => {
    await progress();
    for (const service of [...SERVICES, ...SERVICES]) await deployment.add(service);
    await deployment.ready();
    await progress();
    for (const copy of deployment.copies.slice(0, SERVICES.length)) await copy.kill("SIGTERM");
    await progress();
  });
  deployment.copies
    .splice(0, SERVICES.length)
    .forEach(({ output }) => assert.doesNotMatch(output, /Sanitizer/));

  const measures = {
    lobby: "hap_commits_total",
    resolver: "hap_commits_total",
    scoring: "hap_commits_total",
    timer: "hap_deadline_lateness_seconds_count",
  };
  const measure = (service) =>
    Promise.all(deployment.of(service).map((copy) => copy.metric(measures[service])));
  const before = {};
  for (const service of Object.keys(measures)) before[service] = await measure(service);
  const settings = {
    phaseSeconds: 1,
    houseRules: { rounds: 1 },
    seats: ["ann", { bot: "random" }],
  };
  const play = async (_, i) => {
    const match = await deployment.create(
      i % 2
        ? settings
        : {
            game: "gyul-hap",
            phaseSeconds: 1,
            seats: ["ann"],
            gyulRules: { rounds: 1, skipTest: true },
          },
    );
    await match.watch().done;
  };
  await Promise.all(Array.from({ length: 300 }, play));
  for (const service of Object.keys(measures)) {
    const [first, second] = (await measure(service)).map((count, i) => count - before[service][i]);
    // Of 150 matches dealt at random, one copy gets under a quarter less than once in a billion runs.
    assert.ok(Math.min(first, second) > (first + second) / 4, `${service}: ${first} and ${second}`);
  }
});

/** The longest that any of many matches waited for an answer, or for its deadline to be acted on. */
async function longestStall(deployment, disturb) {
  const create = (phaseSeconds) => deployment.create({ phaseSeconds, seats: ["ann", "bob"] });
  const ticking = await Promise.all(Array.from({ length: 12 }, () => create(1)));
  const matches = await Promise.all(Array.from({ length: 12 }, () => create(600)));
  await Promise.all([...ticking, ...matches].map((match) => match.skipTo("round")));
  let longestMs = 0;
  const endMs = Date.now() + 7000;
  const play = async (match) => {
    const calls = [
      () => match.send("ann", "TableService/SendChat", { text: "hello" }),
      () => match.send(HOST, "HostService/ExtendPhase", { seconds: 1 }),
      () => match.view(),
    ];
    for (let i = 0; Date.now() < endMs; await sleep(100)) {
      const startMs = Date.now();
      await calls[i++ % calls.length]();
      longestMs = Math.max(longestMs, Date.now() - startMs);
    }
  };
  await Promise.all([...matches.map(play), sleep(500).then(disturb)]);
  for (const match of ticking) {
    await match.send(HOST, "HostService/AbortMatch");
    const { events } = await match.read(HOST, "MatchService/ListEvents");
    const opened = events
      .filter(({ kind, phase }) => kind === "phase" && phase === "round")
      .map(({ at }) => Date.parse(at));
    for (let i = 1; i < opened.length; i++)
      longestMs = Math.max(longestMs, opened[i] - opened[i - 1] - 1000);
  }
  return longestMs;
}

test(
  "with a spare copy, play goes on within 2 s of a kill and 5 s of a freeze",
  { skip: !LONG && "it is timed" },
  async (t) => {
    const deployment = await deploy(t);
    const stalls = {};
    for (const service of SERVICES.filter((name) => name !== "gateway")) {
      const [copy] = deployment.of(service);
      const killMs = await longestStall(deployment, () => copy.kill());
      await copy.start().ready();
      await sleep(1500);
      const freezeMs = await longestStall(deployment, () => copy.freeze());
      copy.thaw();
      stalls[service] = { killMs, freezeMs };
    }
    t.diagnostic(JSON.stringify(stalls));
    for (const { killMs, freezeMs } of Object.values(stalls))
      assert.ok(killMs < 2000 && freezeMs < 5000);
  },
);
