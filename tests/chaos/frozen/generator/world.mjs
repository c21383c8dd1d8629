// What the generator's scenarios share: the server, the users, the receiver and the tables.
import { sleep, until } from "../../../system/harness/index.mjs";
import { Asker, mapConcurrently } from "../calls.mjs";
import { inOutbox, startTimer, stopTimer } from "../server.mjs";
import { Table } from "./table.mjs";

const USER_NAMES = ["Ada", "Ben", "Chloé", "Dmitri", "은지", "Farid", "Gus", "Hana"];
const GUEST_NAMES = ["Guest One", "손님", "Guest Three"];

export class World {
  tables = [];
  /** The platform's users, and the guests, who play in many matches. */
  users = USER_NAMES.map((name, i) => ({ userId: `user-${i + 1}`, name }));
  guests = [];
  /** Users and guests who are to be erased once their matches have been played. */
  leavers = [];
  /** Users of one scenario alone, whose bans and blocks must not reach any other. */
  visitors = [];
  hasTimer = false;

  constructor({ server, schema, receiver, webhookPort, clock }) {
    Object.assign(this, { server, receiver, webhookPort, clock, asker: new Asker(server, schema) });
  }

  async start() {
    await this.startTimer();
    await this.server.pulsed();
    for (const name of GUEST_NAMES) this.guests.push(await this.signInGuest(name));
  }

  async signInGuest(name) {
    const { token } = await this.server.retry("UserService/SignInGuest", undefined, { name });
    return { token, name };
  }

  /** Plays `count` matches, named `name-1` and so on. `play` gets each one's table and index. */
  repeat(name, count, play) {
    const tables = Array.from({ length: count }, (_, i) => this.table(`${name}-${i + 1}`));
    return mapConcurrently([...tables.entries()], ([i, table]) =>
      play(table, i).catch((cause) => {
        throw new Error(`${table.name}: ${cause.message}`, { cause });
      }),
    );
  }

  table(name) {
    return new Table(this, name);
  }

  async startTimer() {
    await startTimer(this.server);
    this.hasTimer = true;
  }

  async stopTimer() {
    this.hasTimer = false;
    await stopTimer(this.server);
  }

  /** Restarts every copy with these settings, plays, and restarts them as they were. */
  async withSettings(settings, play) {
    const { copies } = this.server;
    const usual = copies.map(({ env }) => env);
    const restart = async (changes) => {
      for (const [i, copy] of copies.entries()) {
        copy.env = { ...usual[i], ...changes };
        await copy.restart("SIGTERM");
      }
    };
    await restart(settings);
    await play();
    await restart({});
  }

  /** While no timer runs, the time counts as an outage. */
  async outage(durationMs) {
    await this.stopTimer();
    await sleep(durationMs);
    await this.startTimer();
  }

  /** Waits until lists, ratings and webhooks are up to date, but for webhooks that are refused. */
  settled() {
    const isRefused = (matchId) => {
      const { name } = this.tables.find((table) => table.matchId === matchId);
      return this.receiver.requestsOf(name).at(-1)?.status === 503;
    };
    return until("the outbox to empty", async () => (await inOutbox(this.server)).every(isRefused));
  }
}
