// One match as the generator plays it. It keeps every caller, and some commands to send again.
import { CallError } from "../../../system/harness/index.mjs";
import { randomFor } from "../../rig/random.mjs";
import { PLATFORM } from "../callers.mjs";

/** Players act at random, so some of what they try is against the rules or comes too late. */
const REFUSALS = new Set([
  "invalid_argument",
  "failed_precondition",
  "not_found",
  "unauthenticated",
]);
const SILENCED = /a moderator has stopped you from writing/;
/** Of each kind of command, a match keeps the first with this chance, until it has one. */
const RESEND_CHANCE = 0.15;

export class Table {
  /** By label. Revoked tokens stay, as they must stay revoked. */
  callers = { platform: PLATFORM };
  /** The labels of the seats' tokens. */
  players = [];
  resends = [];
  #requestCount = 0;

  constructor(world, name) {
    Object.assign(this, { world, name, random: randomFor(name) });
    world.tables.push(this);
  }

  /** A user who plays nowhere else. */
  newUser(name) {
    const user = { userId: `${this.name} ${name}`, name };
    this.world.visitors.push(user);
    return user;
  }

  /** Gives a caller a new token. The old one stays, with its resends, under another label. */
  replaceToken(who, token) {
    const former = `${who}, revoked`;
    this.callers[former] = this.callers[who];
    for (const resend of this.resends) if (resend.who === who) resend.who = former;
    this.callers[who] = { token };
  }

  /** Adds a user or a guest to the callers, and returns their label. */
  addUser(user) {
    const who = `user ${user.name}`;
    this.callers[who] = user;
    return who;
  }

  /** Adds the token of a seat to the callers, and returns its label. */
  addPlayer({ name, token }) {
    const who = `player ${this.players.length + 1} (${name})`;
    this.callers[who] = { token };
    this.players.push(who);
    return who;
  }

  /** The seed is the table's name, unless the settings give `seed: ""` to have one drawn. */
  async create(settings, creator) {
    const who = creator ? this.addUser(creator) : "platform";
    const created = await this.send(who, "LobbyService/CreateMatch", {
      seed: this.name,
      ...settings,
    });
    Object.assign(this, { settings, created, matchId: created.matchId });
    this.callers.host = { token: created.hostToken };
    this.callers.spectator = { token: created.spectatorToken };
    for (const seat of created.seats) if (seat.token) this.addPlayer(seat);
    return this;
  }

  /** Takes over a match that the server made for a queue or a rematch, and that has no host. */
  async adopt(matchId) {
    this.matchId = matchId;
    this.callers.host = PLATFORM;
    const { spectatorToken } = await this.read("host", "HostService/GetLinks");
    this.callers.spectator = { token: spectatorToken };
  }

  read(who, method, body) {
    return this.world.asker.reply(this.callers[who], method, { matchId: this.matchId, ...body });
  }

  /** Sends a command that must be accepted. */
  async send(who, method, fields) {
    const body = { requestId: `${this.name}/${++this.#requestCount}`, ...fields };
    const answer = await this.read(who, method, body);
    const isKept = method === "LobbyService/CreateMatch" || this.random.chance(RESEND_CHANCE);
    // A user's token in the body would have expired by the time of the resend.
    if (isKept && !body.userToken && !this.resends.some((kept) => kept.method === method)) {
      this.resends.push({ who, method, body, answer });
    }
    return answer;
  }

  /** Sends a command that may be refused, in which case this returns nothing. */
  attempt(who, method, fields) {
    return this.send(who, method, fields).catch(ignoreRefusal);
  }

  /** A caller's view, or nothing if their token has been revoked. */
  async view(who = "host") {
    const reply = await this.read(who, "MatchService/GetView").catch(ignoreRefusal);
    return reply && { round: 0, ...reply.view };
  }

  /** The host closes the phase of this view, unless it has closed already. */
  close({ phase, round }) {
    return this.attempt("host", "HostService/ClosePhase", { phase, round });
  }

  async join(user, name) {
    const invitation = this.created.invitation;
    return this.addPlayer(
      await this.send(this.addUser(user), "LobbyService/JoinMatch", { invitation, name }),
    );
  }

  async claim({ name, claimCode }, userToken) {
    const who = `link of ${name} ${this.players.length + 1}`;
    this.callers[who] = { token: claimCode };
    return this.addPlayer(await this.send(who, "LobbyService/ClaimSeat", { userToken }));
  }
}

function ignoreRefusal(error) {
  if (!(error instanceof CallError)) throw error;
  if (!REFUSALS.has(error.code) && !SILENCED.test(error.reason)) throw error;
}
