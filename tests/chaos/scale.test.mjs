// Copies come and go under load.
import assert from "node:assert/strict";
import { test } from "node:test";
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
    for (const copy of deployment.copies.slice(0, SERVICES.length)) {
      assert.equal(await copy.kill("SIGTERM"), 0, copy.output.slice(-3000));
    }
    await progress();
  });

  const measures = {
    lobby: "hap_commits_total",
    resolver: "hap_commits_total",
    scoring: "hap_commits_total",
    timer: "hap_deadline_lateness_seconds_count",
  };
  const measure = (service) =>
    Promise.all(
      deployment
        .of(service)
        .filter((copy) => copy.isRunning)
        .map((copy) => copy.metric(measures[service])),
    );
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
