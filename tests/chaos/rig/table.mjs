// Plays one match, and keeps a ledger of what became of every command.
import { randomUUID } from "node:crypto";
import { HOST, Match, firstOrder, hapsOf, sleep } from "../../system/harness/index.mjs";
import { randomFor } from "./random.mjs";
import { Watcher } from "./watcher.mjs";

const NAMES = ["ann", "bob", "cat", "dan"];
const USERS = 40;
/** By seat. They differ, so a draft in which everybody picks is over in one round. */
const PICKS = [
  ["card-1", "bonus-1"],
  ["card-2", "bonus-2"],
  ["card-3", "bonus-4"],
  ["card-4", "bonus-5"],
];
/** The answers that leave a command's outcome open. Any other error is a refusal. */
const UNCERTAIN = new Set(["unavailable", "deadline_exceeded", "disconnected"]);
const GIVE_UP_MS = 180_000;
const POLL_MS = 100;

/** Stands for the host where a seat's number is wanted. */
export const HOST_SEAT = "host";

/** What tells a command from a seat's others, in a request and in the log alike. */
export function commandKey(seat, kind, { phase, round, text, wait }) {
  return JSON.stringify([seat, kind, phase ?? "", round ?? 0, text ?? "", wait ?? false]);
}

export class Table {
  /**
   * `{ kind, key, state }`: `acknowledged`, `refused`, or `unknown` while no try has been answered.
   * A line gets `waitedMs` once its command has been acknowledged or refused, and `refusal` if any
   * try was refused, even one after the acknowledgement.
   */
  ledger = [];
  /** What went wrong that no fault excuses. */
  problems = [];
  #talks = 0;

  /** `style`: Hap Hunt's `rounds`, `phaseSeconds`, the `extras` of a turn, the chance of an
   * `absence`, and the number of `seats` unless that is left to chance. */
  constructor(client, number, game, style) {
    Object.assign(this, { client, number, game, style });
    const random = randomFor(`table ${number}`);
    const users = random.shuffled([...Array(USERS).keys()]);
    this.seats = NAMES.slice(0, style.seats ?? random.between(2, 4)).map((name, i) => ({
      name,
      userId: `user-${users[i]}`,
    }));
    this.watched = random.pick([HOST, ...this.seats.map(({ name }) => name)]);
  }

  /** The request that makes the match. */
  creation() {
    const { rounds, phaseSeconds } = this.style;
    const rules =
      this.game === "hap-hunt"
        ? { houseRules: { rounds } }
        : { gyulRules: { rounds: 1, skipTest: true } };
    return { requestId: randomUUID(), game: this.game, phaseSeconds, seats: this.seats, ...rules };
  }

  async create(token = this.client.apiKey) {
    const created = await this.#untilAnswered(
      {},
      "LobbyService/CreateMatch",
      token,
      this.creation(),
    );
    this.match = new Match(this.client, created);
    await this.fillSeats?.();
    this.watcher = new Watcher(this.match, this.watched);
  }

  async play() {
    await this.create();
    return this.playSeats();
  }

  async playSeats() {
    const seats = await Promise.allSettled(this.seats.map((_, seat) => this.#playSeat(seat)));
    for (const { reason } of seats) if (reason) this.problems.push(reason.message);
    return this;
  }

  /** Gives the first answer that settles a command's outcome, and throws if that is a refusal. */
  async #untilAnswered(line, method, token, request) {
    for (const sentMs = Date.now(); ; await sleep(POLL_MS)) {
      try {
        return await this.client.call(method, token, request);
      } catch (error) {
        if (UNCERTAIN.has(error.code)) line.wasResent = true;
        else line.refusal = error.code;
        if (line.refusal || Date.now() > sentMs + GIVE_UP_MS) throw error;
      }
    }
  }

  /**
   * Sends a command until it is answered, and now and then once more. Returns the reply, or false
   * if it was refused. A request id that was refused is never used again, so that the log can hold
   * it only if the refusal was false.
   */
  async send(seat, random, method, body, token) {
    const [, name] = method.split("/");
    const kind = name[0].toLowerCase() + name.slice(1);
    const line = { kind, key: commandKey(seat, kind, body), state: "unknown" };
    const request = { matchId: this.match.id, requestId: randomUUID(), ...body };
    token ??= this.match.token(seat === HOST_SEAT ? HOST : NAMES[seat]);
    this.ledger.push(line);
    const sentMs = Date.now();
    let reply = false;
    try {
      reply = await this.#untilAnswered(line, method, token, request);
      Object.assign(line, { state: "acknowledged", waitedMs: Date.now() - sentMs });
      if (!random.chance(0.02)) return reply;
      const first = JSON.stringify(reply);
      const again = JSON.stringify(await this.#untilAnswered(line, method, token, request));
      if (again !== first) this.problems.push(`${line.key} was answered ${first}, then ${again}`);
    } catch (error) {
      if (!line.refusal) throw error;
      if (reply) return reply;
      Object.assign(line, { state: "refused", waitedMs: Date.now() - sentMs });
      if (error.code === "failed_precondition") return false; // The phase has closed meanwhile.
      if (error.code !== "resource_exhausted") throw error;
      // No table asks too much. It plays on all the same, so that its log can be checked.
      this.problems.push(`${line.key} was crowded out: ${error.message}`);
      await sleep(POLL_MS);
      return this.send(seat, random, method, body, token);
    }
    return reply;
  }

  async #playSeat(seat) {
    const random = randomFor(`table ${this.number} seat ${seat}`);
    const token = this.match.token(NAMES[seat]);
    let played;
    let playedMs = Date.now();
    for (let pauseMs = 5; ;) {
      const { view } = await this.client.retry(
        "MatchService/GetView",
        token,
        { matchId: this.match.id },
        GIVE_UP_MS,
      );
      if (view.phase === "finished") return;
      const turn = `${view.phase} ${view.round} ${view.symbols} ${view.step}`;
      if (turn === played) {
        if (Date.now() - playedMs > GIVE_UP_MS) throw new Error(`stuck in ${turn}`);
        await sleep((pauseMs = Math.min(3 * pauseMs, 4 * POLL_MS)));
        continue;
      }
      [played, playedMs, pauseMs] = [turn, Date.now(), 5];
      if (!random.chance(this.style.absence)) await this.takeTurn(seat, random, view);
    }
  }

  /** A command that does not end the seat's turn. */
  #extra(random, { round, symbols }) {
    if (random.chance(Math.min(0.3, 5 / this.style.extras))) {
      return ["TableService/SendChat", { text: `message ${this.#talks++}` }];
    }
    if (!symbols) return ["HuntService/SubmitOrder", { round, order: { stay: true }, wait: true }];
    return [
      "GyulService/SubmitAnswer",
      { round, text: random.pick([...hapsOf(symbols), "123", "456"]) },
    ];
  }

  async takeTurn(seat, random, view) {
    const send = (method, body) => this.send(seat, random, method, body);
    const { phase, round = 0 } = view;
    if (phase === "round") {
      for (let i = 0; i < this.style.extras; i++) {
        if (!(await send(...this.#extra(random, view)))) return;
      }
      if (!view.symbols) await send("HuntService/SubmitOrder", { round, order: firstOrder(view) });
    } else if (phase === "draft" && round === 1) {
      await send("LobbyService/PickPowers", { round, picks: PICKS[seat] });
    } else {
      await send("TableService/SetReady", { phase, round });
    }
  }
}

export function usualTable(client, number, { style, gyulShare = 0.5 }, Kind = Table) {
  const random = randomFor(`game ${number}`);
  const game = random.chance(gyulShare) ? "gyul-hap" : "hap-hunt";
  // Some wait for everybody, so that play goes on even where the machine is too slow for the rest.
  const isPatient = game === "hap-hunt" && random.chance(0.5);
  const own = isPatient ? { ...style, phaseSeconds: 600, absence: 0 } : style;
  return new Kind(client, number, game, own);
}

/**
 * Plays matches, `width` at a time, for as long as `goesOn(started)` holds. Returns the tables.
 * They follow `style` and `gyulShare`, unless `newTable(client, number)` makes them.
 */
export async function playTables(client, options) {
  const { width, goesOn, onPlayed, newTable = usualTable } = options;
  const tables = [];
  const lane = async () => {
    while (goesOn(tables)) {
      const table = newTable(client, tables.length, options);
      tables.push(table);
      await table.play();
      await onPlayed?.(table);
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  return tables;
}
