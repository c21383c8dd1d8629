// A checker that cannot fail proves nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CallError, JWT_SECRET } from "../system/harness/index.mjs";
import {
  checkAudience,
  checkCommands,
  checkListings,
  checkPhases,
  checkRatings,
  checkReplay,
  checkTable,
  checkWatcher,
  gather,
  problemsOf,
} from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { MonthTable } from "./rig/month-table.mjs";
import { randomFor } from "./rig/random.mjs";
import { HOST_SEAT, Table } from "./rig/table.mjs";
import { UserTable } from "./rig/user-table.mjs";
import { checkWebhooks } from "./rig/webhooks.mjs";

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
  const deployment = await deploy(t, { copies: 1, env: { HAP_JWT_SECRET: JWT_SECRET } });

  await t.test("passes a true history, and fails each kind of false one", async () => {
    const table = await new Table(deployment, 0, "hap-hunt", STYLE).play();
    const evidence = await gather(table);
    const at = (kind) => evidence.record.entries.findLastIndex((entry) => entry[kind]);
    const [order, close] = [at("submitOrder"), at("closed")];
    const outage = { atMs: "9", outage: { fromMs: "1", toMs: "9" } };
    const stepBack = { atMs: "9", clockStepped: { byMs: "-3600000" } };
    const forgeries = [
      [checkCommands, /lost/, ({ record }) => record.entries.splice(order, 1)],
      [checkCommands, /doubled/, ({ record }) => record.entries.push(record.entries[order])],
      [checkCommands, /never sent/, ({ ledger }) => ledger.shift()],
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
      [checkPhases, /late/, ({ record }) => record.entries.splice(order, 0, stepBack)],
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

  await t.test("fails a refusal of a stored command, on whichever try it came", async () => {
    // Every try reaches the server, and the answers to the first few are then replaced.
    const cases = [
      [["resource_exhausted"], /refused as resource_exhausted, yet stored/],
      [["failed_precondition"], /refused as failed_precondition, yet stored/],
      [["aborted"], /refused as aborted, yet stored/],
      [["unavailable", "resource_exhausted"], /refused as resource_exhausted, yet stored/],
      [["disconnected", "failed_precondition"], /refused as failed_precondition, yet stored/],
      [["ok", "unavailable", "internal"], /refused as internal, yet stored/],
      [["unavailable", "deadline_exceeded", "disconnected", "ok", "unavailable"], /^$/],
    ];
    const alwaysResends = { chance: () => true };
    const play = async ([answers, complaint]) => {
      const table = new Table(deployment, 3, "hap-hunt", STYLE);
      await table.create();
      table.client = {
        async call(method, ...rest) {
          const reply = await deployment.call(method, ...rest);
          const code = answers.shift() ?? "ok";
          if (code === "ok") return reply;
          throw new CallError(method, { code, message: "forged" });
        },
      };
      const sending = table.send(0, alwaysResends, "TableService/SendChat", { text: "hello" });
      await sending.catch((error) => assert.equal(error.code, "aborted"));
      assert.deepEqual(answers, []);
      table.client = deployment;
      const evidence = await gather(await table.playSeats());
      assert.match([...checkCommands(evidence)].join("\n"), complaint);
    };
    await Promise.all(cases.map(play));
  });

  await t.test("follows offers, spectators and users' lists, and fails false ones", async () => {
    const style = { rounds: 2, messages: 80, changes: 32, spectators: 10 };
    const month = await new MonthTable(deployment, 4, style).play();
    const evidence = await gather(month);
    const forgeries = [
      [checkCommands, /lost: .*offerTrade/, ({ offers }) => offers.shift()],
      [checkCommands, /doubled.*withdrawTrade/, ({ offers }) => offers.push(offers.at(-1))],
      [checkAudience, /not the stored/, ({ spectators }) => (spectators.events[0].text = "other")],
    ];
    for (const [check, complaint, forge] of forgeries) {
      assert.deepEqual([...check(evidence)], []);
      const forged = structuredClone(evidence);
      forge(forged);
      assert.match([...check(forged)].join("\n"), complaint);
    }

    const users = new UserTable(deployment, 5, "hap-hunt", STYLE);
    for (const seat of users.seats) seat.userId = `only-${seat.userId}`;
    await checkTable(await users.play());
    assert.deepEqual(users.problems, []);
    assert.deepEqual(await checkListings(deployment, [users]), []);
    const unlisted = { seats: users.seats, match: month.match };
    assert.match((await checkListings(deployment, [users, unlisted], 0)).join(), /lacks \[h/);
  });

  await t.test("fails webhooks that are lost, changed or about other users", async () => {
    const table = { match: { id: "m" }, seats: [{ userId: "ann" }] };
    const post = (seq, type, userId = "ann") => ({
      headers: { "webhook-id": `msg_${seq}` },
      body: JSON.stringify({ type, data: { matchId: "m", seq, standings: [{ userId }] } }),
    });
    const check = async (...requests) => (await checkWebhooks({ requests }, [table], 0)).join();
    const [first, last] = [post(1, "match.created"), post(2, "match.finished")];
    assert.equal(await check(first, first, last), "");
    assert.match(await check(last, first), /out of order/);
    assert.match(await check(first), /0 results/);
    assert.match(await check(first, post(1, "match.paused"), last), /another body/);
    assert.match(await check(first, post(2, "match.finished", "bob")), /other users/);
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
