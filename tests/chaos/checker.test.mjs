// A checker that cannot fail proves nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  checkCommands,
  checkPhases,
  checkRatings,
  checkReplay,
  checkTable,
  checkWatcher,
  gather,
  problemsOf,
} from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { randomFor } from "./rig/random.mjs";
import { HOST_SEAT, Table } from "./rig/table.mjs";

const STYLE = { rounds: 2, phaseSeconds: 600, extras: 6, absence: 0 };

/** While the lobby is frozen another writes to its match, so that it wakes with a stale copy. */
async function playWithTwoWriters(deployment) {
  const table = new Table(deployment, 2, "hap-hunt", STYLE);
  await table.create();
  const body = { phase: "pregame", wait: true };
  const write = (seat) => table.send(seat, randomFor("writers"), "TableService/SetReady", body);

  const [lobby] = deployment.of("lobby");
  lobby.freeze();
  const standIn = await (await deployment.add("lobby")).ready();
  await write(0);
  await standIn.kill("SIGTERM");
  lobby.thaw();
  await write(1);

  await checkTable(await table.playSeats());
  return table;
}

test("the checker", async (t) => {
  const deployment = await deploy(t, { copies: 1 });

  await t.test("passes a true history, and fails each kind of false one", async () => {
    const table = await new Table(deployment, 0, "hap-hunt", STYLE).play();
    const evidence = await gather(table);
    const at = (kind) => evidence.record.entries.findLastIndex((entry) => entry[kind]);
    const [order, close] = [at("submitOrder"), at("closed")];
    const outage = { atMs: "9", outage: { fromMs: "1", toMs: "9" } };
    const forgeries = [
      [checkCommands, /lost/, ({ record }) => record.entries.splice(order, 1)],
      [checkCommands, /doubled/, ({ record }) => record.entries.push(record.entries[order])],
      [checkCommands, /never accepted/, ({ ledger }) => (ledger[0].state = "refused")],
      [checkPhases, /early/, ({ record }) => record.entries.splice(order, 1)],
      [checkPhases, /late/, ({ record }) => (record.entries[order].atMs = "9000000000000")],
      [
        checkPhases,
        /given back twice/,
        ({ record }) => record.entries.splice(1, 0, outage, outage),
      ],
      [
        checkPhases,
        /closed twice/,
        ({ fresh }) =>
          (fresh.events.findLast(({ kind, phase }) => kind === "phase" && phase === "round").round =
            1),
      ],
      [checkPhases, /lead to the end/, ({ record }) => record.entries.push(record.entries[close])],
      [checkWatcher, /events/, ({ watched }) => watched.events.splice(3, 1)],
      [checkWatcher, /view/, ({ watched }) => watched.view.seq--],
    ];
    for (const [check, complaint, forge] of forgeries) {
      assert.deepEqual([...check(evidence)], []);
      const forged = structuredClone(evidence);
      forge(forged);
      assert.match([...check(forged)].join("\n"), complaint);
    }

    assert.deepEqual(await checkReplay(evidence.exported), []);
    evidence.record.entries.splice(order, 1);
    assert.equal((await checkReplay(evidence.exported)).length, 1);

    const second = await new Table(deployment, 0, "hap-hunt", STYLE).play();
    assert.deepEqual(await checkRatings(deployment, [table, second]), []);
    assert.match((await checkRatings(deployment, [table])).join(), /played 1 and was rated for 2/);
  });

  await t.test("follows the host's commands, and the deadline that they move", async () => {
    const table = new Table(deployment, 1, "hap-hunt", STYLE);
    await table.create();
    const commands = { ExtendPhase: { seconds: 100 }, PauseMatch: {}, ResumeMatch: {} };
    for (const [name, body] of Object.entries(commands)) {
      await table.send(HOST_SEAT, randomFor("host"), `HostService/${name}`, body);
    }
    await table.playSeats();
    const evidence = await gather(table);
    assert.deepEqual([...checkCommands(evidence), ...checkPhases(evidence)], []);

    const [created, , pause, resume, ready] = evidence.record.entries;
    const deadlineMs = Number(created.atMs) + 1000 * (STYLE.phaseSeconds + 100);
    resume.atMs = Number(pause.atMs) + 5000;
    ready.atMs = deadlineMs + 4999;
    assert.deepEqual([...checkPhases(evidence)], []);
    ready.atMs++;
    assert.match([...checkPhases(evidence)].join(), /late setReady/);
    evidence.record.entries.splice(1, 1);
    assert.match([...checkCommands(evidence)].join(), /lost: .*extendPhase/);
  });

  // The services have no switch for this: the test swaps the function inside its own Redis.
  await t.test("fails once the store's version check is broken", async () => {
    assert.deepEqual(problemsOf([await playWithTwoWriters(deployment)]), []);

    const libraries = await deployment.redis.ask("FUNCTION", "LIST", "WITHCODE");
    const code = libraries.map((fields) => fields.at(-1)).find((text) => text.includes("is_at"));
    const broken = code.replace("local function is_at(log, tag)", "$& do return true end");
    assert.notEqual(broken, code);
    await deployment.redis.ask("FUNCTION", "LOAD", "REPLACE", broken);

    assert.match(problemsOf([await playWithTwoWriters(deployment)]).join("\n"), /lost|damaged/);
  });
});
