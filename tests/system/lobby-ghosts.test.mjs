// Seeded sequences of joining, leaving, removing, erasing, banning, blocking and running out of time.
// After every step the listing, each user's list and each offer of a rematch must be what the model says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomFor } from "../chaos/rig/random.mjs";
import {
  HOST,
  JWT_SECRET,
  jwt,
  refused,
  shortGyul,
  sleep,
  startStack,
  until,
} from "./harness/index.mjs";
import { LobbyModel } from "./lobby-model.mjs";

const STEPS = process.env.HAP_LONG === "1" ? 2000 : 150;
const WAIT_SECONDS = 4;
const MARGIN_MS = 1500;
const QUEUE_SEATS = { "gyul-hap": 2, "hap-hunt": 4 };

class Run {
  model = new LobbyModel();
  users = ["u0", "u1", "u2", "u3", "u4"];
  lastUser = 4;
  /** Where the queue last sent each user, by the user and the game. */
  queuedAt = new Map();

  constructor(stack, random) {
    Object.assign(this, { stack, random });
  }

  send(method, user, body) {
    return this.stack.command(method, user ? jwt(user) : this.stack.apiKey, body);
  }

  async view(matchId) {
    return (await this.stack.retry("MatchService/GetView", this.stack.apiKey, { matchId })).view;
  }

  async addTable(id, table) {
    return this.model.add(id, { ...table, deadline: Date.parse((await this.view(id)).deadline) });
  }

  get deadline() {
    return Math.min(...this.model.open.map(({ deadline }) => deadline));
  }

  turnedAway(call, table, user, usualReason) {
    const reason = this.model.keepsOutByOwnBlock(table, user) ? /you have blocked/ : usualReason;
    return refused(call, "failed_precondition", reason);
  }

  /* The steps. Each returns false if it has nothing to act on. */

  async queue(user) {
    const game = this.random.pick(Object.keys(QUEUE_SEATS));
    const { matchId } = await this.send("DirectoryService/QuickMatch", user, { game });
    const waiting = this.model.open.find(
      (table) => table.game === game && table.seated.includes(user),
    );
    if (waiting && waiting === this.queuedAt.get(user + game)) assert.equal(matchId, waiting.id);
    const table =
      this.model.tables.get(matchId) ??
      (await this.addTable(matchId, { kind: "queue", game, size: QUEUE_SEATS[game] }));
    assert.ok(table.game === game && !table.barred.includes(user));
    assert.ok(table.seated.includes(user) || !this.model.keepsOut(table, user));
    this.queuedAt.set(user + game, table);
    // A second call this soon is taken for a repeat, even if the match has begun.
    if (!table.seated.includes(user)) this.model.seat(table, user);
  }

  async create(user) {
    const settings = shortGyul([{ me: true }, {}, {}], {
      listed: true,
      phaseLengths: { open: WAIT_SECONDS },
    });
    const { matchId } = await this.send("LobbyService/CreateMatch", user, settings);
    this.model.seat(await this.addTable(matchId, { kind: "hosted", size: 3, host: user }), user);
  }

  async join(user) {
    const table = this.random.pick(
      this.model.listed.filter(({ seated }) => !seated.includes(user)),
    );
    if (!table) return false;
    const joining = this.send("LobbyService/JoinMatch", user, { matchId: table.id });
    if (table.barred.includes(user)) return refused(joining, "permission_denied", /removed/);
    if (this.model.keepsOut(table, user)) return this.turnedAway(joining, table, user, /taken/);
    await joining;
    this.model.seat(table, user);
  }

  async leave(user) {
    const table = this.random.pick(this.model.open.filter(({ seated }) => seated.includes(user)));
    if (!table) return false;
    const body = { matchId: table.id };
    const { seatToken } = await this.stack.retry("LobbyService/EnterMatch", jwt(user), body);
    await this.stack.command("LobbyService/LeaveMatch", seatToken, body);
    this.model.unseat(table, user);
  }

  async remove(user) {
    const table = this.random.pick(this.model.listed.filter(({ seated }) => seated.includes(user)));
    if (!table) return false;
    await this.send("HostService/RemovePlayer", undefined, { matchId: table.id, player: user });
    this.model.unseat(table, user);
    table.barred.push(user);
  }

  async erase(user) {
    while ((await this.stack.retry("UserService/EraseUser", jwt(user))).more);
    this.model.erase(user);
    this.users[this.users.indexOf(user)] = `u${++this.lastUser}`;
  }

  async ban(user) {
    const { stack } = this;
    await stack.retry("AdminService/BanUser", stack.apiKey, { userId: user, seconds: 600 });
    for (const table of this.model.open) this.model.unseat(table, user);
    this.users[this.users.indexOf(user)] = `u${++this.lastUser}`;
  }

  async block(user) {
    const shared = [...this.model.finished.values()].findLast(({ players }) =>
      players.includes(user),
    );
    const player = shared?.players.find((other) => other !== user && this.users.includes(other));
    if (!player) return false;
    await shared.match.read(jwt(user), "UserService/BlockUser", { player });
    this.model.blocks.add(`${user} ${player}`);
  }

  /** Plays a match of two or three to its end, for which a rematch can then be asked. */
  async finish() {
    const players = this.random.shuffled(this.users).slice(0, this.random.between(2, 3));
    const match = await this.stack.create(
      shortGyul(players, { phaseLengths: { open: WAIT_SECONDS } }),
    );
    await match.send(HOST, "HostService/AbortMatch");
    for (const user of players) this.model.leaveQueues(user);
    this.model.finished.set(match.id, { match, players });
  }

  async rematch(user) {
    const recent = [...this.model.finished.values()].slice(-3);
    const old = this.random.pick(recent.filter(({ players }) => players.includes(user)));
    if (!old) return false;
    const asking = old.match.read(user, "DirectoryService/Rematch");
    const table = old.rematch;
    const isClosed = table && (table.state === "started" || this.model.keepsOut(table, user));
    if (isClosed && !table.seated.includes(user)) {
      return this.turnedAway(asking, table, user, /no longer waits/);
    }
    const { matchId } = await asking;
    old.rematch ??= await this.addTable(matchId, {
      kind: "rematch",
      size: old.players.length,
      old,
    });
    assert.equal(matchId, old.rematch.id);
    if (!old.rematch.seated.includes(user)) this.model.seat(old.rematch, user);
  }

  /** Lets every open table run out. They do so in the order of their deadlines. */
  async runOut() {
    for (const table of this.model.open.sort((a, b) => a.deadline - b.deadline)) {
      await sleep(Math.max(0, table.deadline - Date.now()));
      const { phase } = await until("the table to close", async () => {
        const view = await this.view(table.id);
        return view.phase !== "open" && view;
      });
      this.model.runOut(table);
      assert.equal(phase === "aborted", table.state === "over", `the end of a ${table.kind} table`);
    }
    await until("the lobby to catch up", () => this.compare().then(() => true));
  }

  async compare() {
    const { model, stack } = this;
    const described = (lines) =>
      lines.map(([id, players = []]) => `${id} ${[...players].sort()}`).sort();
    const { matches = [] } = await stack.retry("DirectoryService/ListMatches", stack.apiKey, {
      pageSize: 100,
    });
    assert.deepEqual(
      described(matches.map(({ matchId, players }) => [matchId, players])),
      described(model.listed.map(({ id, seated }) => [id, seated])),
    );
    for (const user of this.users) {
      const mine = await stack.retry("DirectoryService/ListMyMatches", jwt(user), {
        pageSize: 100,
      });
      const open = (mine.matches ?? [])
        .map(({ match }) => match)
        .filter(({ phase }) => phase === "open");
      const expected = model.open.filter(
        ({ seated, host }) => seated.includes(user) || host === user,
      );
      assert.deepEqual(
        described(open.map(({ matchId, players }) => [matchId, players])),
        described(expected.map(({ id, seated }) => [id, seated])),
      );
    }
    for (const [id, { rematch }] of [...model.finished].slice(-3)) {
      assert.equal((await this.view(id)).rematchId, rematch?.id);
    }
  }

  /** After a step that a deadline overtook, whose outcome the model cannot know. */
  async startAfresh() {
    await sleep(2 * WAIT_SECONDS * 1000);
    this.model = new LobbyModel();
    this.users = this.users.map(() => `u${++this.lastUser}`);
  }
}

const WEIGHTS = {
  queue: 4,
  create: 1,
  join: 3,
  leave: 4,
  remove: 2,
  erase: 1,
  ban: 1,
  block: 2,
  finish: 1,
  rematch: 5,
};
const DECK = Object.entries(WEIGHTS).flatMap(([step, weight]) => Array(weight).fill(step));

test("the lobby holds no ghost, whatever the order of things", async (t) => {
  const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_QUEUE_SECONDS: `${WAIT_SECONDS}` };
  const stack = await startStack({ env });
  t.after(() => stack.stop());
  const random = randomFor("the lobby");
  const run = new Run(stack, random);
  const done = [];
  for (let overtaken = 0; done.length < STEPS;) {
    const isDue = run.deadline - Date.now() < MARGIN_MS || done.length % 50 === 49;
    const [step, user] = [isDue ? "runOut" : random.pick(DECK), random.pick(run.users)];
    const deadline = run.deadline;
    try {
      if ((await run[step](user)) === false) continue;
      done.push(`${step} ${user}`);
      await run.compare();
    } catch (error) {
      if (step === "runOut" || Date.now() < deadline || ++overtaken > 3) {
        t.diagnostic(`in "${step} ${user}", after: ${done.slice(-30).join(", ")}`);
        throw error;
      }
      await run.startAfresh();
    }
  }
  const kinds = new Set(done.map((step) => step.split(" ")[0]));
  assert.deepEqual([...kinds].sort(), [...Object.keys(WEIGHTS), "runOut"].sort());
});
