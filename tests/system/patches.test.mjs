// Random play in every game, after each step of which the SDK's patched views must equal fresh ones.
import {
  ServerFrameSchema,
  ViewPatchSchema,
  ViewSchema,
  WatchResponseSchema,
  applyPatch,
  create,
  createHapClient,
  fromJson,
  isOver,
  toJson,
} from "@hap-hall/client";
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { WebSocket } from "ws";
import { decodeServerFrame, decodeWatchResponse } from "../../clients/js/dist/gen/decoders.js";
import { SEED, randomFor } from "../chaos/rig/random.mjs";
import { HOST, firstOrder, hapsOf, startStack, until } from "./harness/index.mjs";

const PHASES_MAX = 100;
/** How many random steps a phase gets before the host closes it, if more than one. */
const STEPS_IN = { draft: 3, round: 7, window: 25 };
const ENVELOPE_HEAD_BYTES = 5;

let stack;
before(async () => (stack = await startStack({ env: { HAP_TOKEN_CALLS_PER_SECOND: "10000" } })));
after(() => stack.stop());

/** Options for a client whose watch takes a WebSocket, and gives each message's bytes to `note`. */
function overSocket(note) {
  class Socket extends WebSocket {
    emit(name, data, ...rest) {
      if (name === "message") {
        const frame = fromBinary(ServerFrameSchema, new Uint8Array(data));
        assert.deepEqual(decodeServerFrame(new Uint8Array(data)), frame);
        for (const { body, more } of frame.replies) if (more) note(body);
      }
      return super.emit(name, data, ...rest);
    }
  }
  return { WebSocket: Socket };
}

/** The same for an HTTP stream. */
function overHttp(note) {
  const tapped = async (url, request) => {
    const response = await fetch(url, request);
    let rest = Buffer.alloc(0);
    const transform = (chunk, controller) => {
      rest = Buffer.concat([rest, chunk]);
      while (rest.length >= ENVELOPE_HEAD_BYTES) {
        const end = ENVELOPE_HEAD_BYTES + rest.readUInt32BE(1);
        if (rest.length < end) break;
        if (rest[0] === 0) note(new Uint8Array(rest.subarray(ENVELOPE_HEAD_BYTES, end)));
        rest = rest.subarray(end);
      }
      controller.enqueue(chunk);
    };
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
  };
  return { fetch: tapped };
}

const jsonOf = (view) => toJson(ViewSchema, view);

/** The patch that the two views alone call for, in JSON, with `cleared` in order. */
function differenceOf(before, after) {
  const cleared = [];
  const compare = (old, now, prefix) => {
    for (const name of Object.keys(old)) if (!(name in now)) cleared.push(prefix + name);
    const differs = ([name, value]) => !isDeepStrictEqual(old[name], value);
    return Object.fromEntries(Object.entries(now).filter(differs));
  };
  const changed = compare(before, after, "");
  if (changed.you && before.you) {
    changed.you = compare(before.you, after.you, "you.");
    if (Object.keys(changed.you).length === 0) delete changed.you;
  }
  const seatIndexes = [...after.seats.keys()].filter(
    (index) => !isDeepStrictEqual(before.seats[index], after.seats[index]),
  );
  if (changed.seats) changed.seats = seatIndexes.map((index) => after.seats[index]);
  return { changed, seatIndexes, cleared: cleared.sort() };
}

/** One token's watch through the SDK, beside a plain stream that does not ask for patches. */
class Viewer {
  /** The bytes of every message that the SDK received. */
  wire = [];
  /** Each view that the SDK gave, and its JSON at that time. */
  given = [];

  constructor(match, who, transport) {
    Object.assign(this, { match, who, plain: match.watch(who, { stayOpen: true }) });
    const options = transport((bytes) => this.wire.push(bytes));
    const client = createHapClient({ url: stack.url, token: match.token(who), ...options });
    const onUpdate = ({ view }) => this.given.push([view, jsonOf(view)]);
    this.watch = client.watch(match.id, { stayOpen: true, onUpdate });
  }

  get messages() {
    return this.wire.map((bytes) => fromBinary(WatchResponseSchema, bytes));
  }

  async compareWithFresh() {
    const bothAtOneSeq = async () => {
      const fresh = (await this.match.read(this.who, "MatchService/GetView")).view;
      return this.watch.view?.seq === fresh.seq && [this.watch.view, fromJson(ViewSchema, fresh)];
    };
    assert.deepEqual(...(await until("the watch to catch up", bothAtOneSeq, { everyMs: 5 })));
  }

  /** Checks all that was received, and gives the numbers of whole views and of patches. */
  review() {
    const { messages } = this;
    assert.deepEqual(this.wire.map(decodeWatchResponse), messages);
    for (const [view, json] of this.given) assert.deepEqual(jsonOf(view), json);
    assert.equal(new Set(this.given.map(([view]) => view)).size, this.given.length);

    const updates = messages.filter(({ view, patch }) => view || patch);
    assert.equal(updates.length, this.given.length);
    for (const [i, { view, patch, now: clock }] of updates.entries()) {
      if (view) assert.ok(clock);
      if (view) continue;
      const [[old, before], [now, after]] = this.given.slice(i - 1);
      assert.deepEqual(applyPatch(old, patch), now);
      assert.deepEqual(jsonOf(old), before);
      // A patch that held anything else, even a field that is as it was, could tell a secret.
      const { changed, seatIndexes, cleared } = patch;
      const sent = { changed: jsonOf(changed), seatIndexes, cleared: [...cleared].sort() };
      assert.deepEqual(sent, differenceOf(before, after));
      const names = [...Object.keys(sent.changed), ...cleared];
      const isMajor = names.some((name) => !/^(seq$|seats$|you\b)/.test(name));
      assert.equal(Boolean(clock), isMajor);
    }

    const bySeq = new Map(this.given.map(([view]) => [view.seq, view]));
    for (const { view, patch } of this.plain.messages) {
      assert.equal(patch, undefined);
      if (bySeq.has(view?.seq)) assert.deepEqual(fromJson(ViewSchema, view), bySeq.get(view.seq));
    }
    const patches = updates.filter(({ patch }) => patch).length;
    return { wholes: updates.length - patches, patches };
  }

  close() {
    this.watch.close();
    this.plain.close();
  }
}

/** A match with a viewer of every kind, by either transport in turn. */
class Table {
  /** The kinds of the events that anybody has seen. */
  get kinds() {
    const events = this.viewers.flatMap(({ messages }) => messages.flatMap((one) => one.events));
    return new Set(events.map(({ kind }) => kind));
  }

  static async open(t, name, settings) {
    const match = await stack.create({ seed: `${name} ${SEED}`, ...settings });
    const table = Object.assign(new Table(), { match, random: randomFor(name), viewers: [] });
    for (const who of [...match.tokens.keys(), HOST, match.created.spectatorToken]) table.add(who);
    t.after(() => table.viewers.forEach((viewer) => viewer.close()));
    await table.compare();
    return table;
  }

  add(who) {
    const transport = this.viewers.length % 2 ? overHttp : overSocket;
    this.viewers.push(new Viewer(this.match, who, transport));
  }

  compare() {
    return Promise.all(this.viewers.map((viewer) => viewer.compareWithFresh()));
  }

  viewOf(who) {
    return this.viewers.find((viewer) => viewer.who === who).watch.view;
  }

  /** A command, after which every view is checked. The rules may refuse a random one. */
  async send(who, method, body) {
    try {
      await this.match.send(who, method, body);
    } catch (error) {
      if (error.code !== "failed_precondition") throw error;
    }
    await this.compare();
  }

  /** A command about the phase that is open. */
  sendInPhase(who, method, body) {
    const { phase, round } = this.viewOf(who);
    return this.send(who, method, { phase, round, ...body });
  }

  async pause() {
    await this.sendInPhase(HOST, "HostService/PauseMatch");
    await this.sendInPhase(HOST, "HostService/ResumeMatch");
  }

  /** The seat's watch ends with its token, and the substitute's takes its place. */
  async substitute(player) {
    const [old] = this.viewers.splice(
      this.viewers.findIndex(({ who }) => who === player),
      1,
    );
    old.close();
    old.review();
    const body = { player, name: "sub" };
    const { seat } = await this.match.send(stack.apiKey, "HostService/ReplacePlayer", body);
    this.match.tokens.delete(player);
    this.match.tokens.set("sub", seat.token);
    this.add("sub");
    await this.compare();
  }

  /** Somebody talks, mutes or plays. */
  async step(play) {
    const { random } = this;
    const [name, other] = random.shuffled([...this.match.tokens.keys()]);
    if (random.chance(0.8)) return play(this, name, other);
    const [method, body] = random.pick([
      ["TableService/SendChat", { text: "To all." }],
      ["TableService/SendChat", { text: "To one.", to: other }],
      ["TableService/Mute", { player: other, unmute: this.viewOf(name).muted.includes(other) }],
    ]);
    return this.send(name, method, body);
  }
}

async function playHunt(table, name, other) {
  const { random } = table;
  const { phase, round, you } = table.viewOf(name);
  const send = (who, method, body) => table.send(who, `HuntService/${method}`, { round, ...body });
  if (phase === "draft" && you.picksOwed > 0) {
    const picks = random.shuffled(you.legalPicks).slice(0, you.picksOwed);
    return table.send(name, "LobbyService/PickPowers", { round, picks });
  }
  if (phase !== "round") return table.sendInPhase(name, "TableService/SetReady");
  if (you.moves.length > 0 && random.chance(0.3)) {
    await send(name, "OfferTrade", { to: other, give: { moves: [random.pick(you.moves)] } });
    const offer = table.viewOf(other).offers.at(-1);
    const answer = random.chance(0.7) ? "AcceptTrade" : "DeclineTrade";
    return offer && send(other, answer, { offerId: offer.id });
  }
  if (you.order) return send(name, "WithdrawOrder");
  if (you.legalMoves.length === 0) return;
  const { direction, moves, distance } = random.pick(you.legalMoves);
  return send(name, "SubmitOrder", { order: { direction, moves, distance } });
}

function playGyul(table, name) {
  const view = table.viewOf(name);
  if (view.turn && view.turn !== name) return playGyul(table, view.turn);
  const round = view.window?.round ?? view.round;
  if (view.window && !view.window.started) {
    return table.send(name, "GyulService/StartRound", { round });
  }
  if (view.symbols.length === 0) return table.sendInPhase(name, "TableService/SetReady");
  const text = table.random.pick([...hapsOf(view.symbols), "123", "gyul"]);
  return table.send(name, "GyulService/SubmitAnswer", { round, text });
}

const THREE = ["ann", "bob", "cy"];
const SHORT_HUNT = { seats: THREE, houseRules: { rounds: 5 } };
const HUNT = { play: playHunt, kinds: ["picks", "submitted", "offer", "trade"] };
const GYUL = { play: playGyul, kinds: ["answer"] };
const GAMES = {
  "Hap Hunt": { ...HUNT, settings: SHORT_HUNT },
  "Hap Hunt under a host who sees all": { ...HUNT, settings: { ...SHORT_HUNT, hostSees: "all" } },
  "Gyul! Hap!": { ...GYUL, settings: { game: "gyul-hap", seats: THREE } },
  "Gyul! Hap! on own clocks": {
    ...GYUL,
    kinds: ["round-started", "answer", "progress"],
    settings: { game: "gyul-hap", seats: THREE, gyulRules: { windowSeconds: 3600 } },
  },
  "the duel": {
    ...GYUL,
    kinds: ["call"],
    settings: { game: "gyul-duel", gyulRules: { rounds: 3 } },
  },
};

describe(`patched views equal fresh ones (seed ${SEED})`, { concurrency: true }, () => {
  for (const [name, { play, kinds, settings }] of Object.entries(GAMES)) {
    test(name, async (t) => {
      const table = await Table.open(t, name, settings);
      for (let phase = 0; !isOver(table.viewOf(HOST)); phase++) {
        assert.ok(phase < PHASES_MAX);
        if (phase % 4 === 0) await table.pause();
        const steps = STEPS_IN[table.viewOf(HOST).phase] ?? 1;
        for (let step = 0; step < steps; step++) {
          if (step === 4 && table.match.tokens.has("bob")) await table.substitute("bob");
          await table.step(play);
        }
        await table.sendInPhase(HOST, "HostService/ClosePhase");
      }
      await table.send("ann", "TableService/SendChat", { text: "Good game." });

      const seen = table.kinds;
      const missing = [...kinds, "chat", "paused", "replaced"].filter((kind) => !seen.has(kind));
      assert.deepEqual(missing, []);
      for (const viewer of table.viewers) {
        await viewer.plain.until("the last view", ({ view }) => view.seq === viewer.watch.view.seq);
        const { wholes, patches } = viewer.review();
        assert.ok(patches > wholes, `${patches} patches, and ${wholes} whole views`);
      }
    });
  }
});

test("views stay right, and patches go on, after the resolver or the gateway is killed", async (t) => {
  const table = await Table.open(t, "restarts", { seats: THREE, hostSees: "all" });
  await table.match.skipTo("round", 1);
  for (const service of ["resolver", "gateway"]) {
    await table.compare();
    await table.step(playHunt);
    await stack.kill(service);
    await table.match.orderAll({ wait: true });
    await table.compare();
    await table.sendInPhase(HOST, "HostService/ClosePhase");
    for (const { messages } of table.viewers) assert.ok(messages.at(-1).patch, service);
  }
  for (const viewer of table.viewers) assert.ok(viewer.review().wholes >= 3);
});

test("a program that changes the view that it was given does not spoil the next", async (t) => {
  const match = await stack.create({ seats: THREE });
  await match.skipTo("round", 1);
  const ann = createHapClient({ url: stack.url, token: match.token("ann") });
  const watch = ann.watch(match.id);
  t.after(() => watch.close());
  for (const name of THREE) {
    const view = await until("a view", () => watch.view);
    view.seats.reverse();
    view.board.length = 0;
    view.you.moves.push(9);
    view.you.name = view.phase = "changed";
    await match.send(name, "HuntService/SubmitOrder", {
      round: 1,
      order: firstOrder(await match.view(name)),
      wait: true,
    });
    const fresh = (await ann.match.getView({ matchId: match.id })).view;
    await until("the order", () => watch.view.seq === fresh.seq);
    assert.deepEqual(watch.view, fresh);
  }
});

test("the manual's example of a patch is right", () => {
  const section = readFileSync(new URL("../../docs/protocol.md", import.meta.url), "utf8").split(
    "### Patches",
  )[1];
  const [before, { patch }, after] = [...section.matchAll(/```json\n(.*?)```/gs)].map(([, text]) =>
    JSON.parse(text),
  );
  const patched = applyPatch(fromJson(ViewSchema, before), fromJson(ViewPatchSchema, patch));
  assert.deepEqual(jsonOf(patched), after);
});

test("a patch may clear a field that the SDK does not know, but may not invent a seat", () => {
  const view = create(ViewSchema, { seq: 1, seats: [{ name: "ann" }], you: { name: "ann" } });
  const patched = (patch) => applyPatch(view, create(ViewPatchSchema, patch));
  assert.deepEqual(patched({ cleared: ["later", "you.later", "$typeName"] }), view);
  for (const seatIndexes of [[], [1]]) {
    assert.throws(
      () => patched({ changed: { seats: [{}] }, seatIndexes }),
      /seat that the view lacks/,
    );
  }
});
