// The proofs. Each takes what clients saw and what the server has kept, and lists what is wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BIN, HOST, run, scratch, until } from "../../system/harness/index.mjs";
import { digestAfter } from "./audience.mjs";
import { HOST_SEAT, commandKey } from "./table.mjs";

const ENTRY_HEAD = new Set(["atMs", "role", "seat"]);
const READYING = new Set(["submitOrder", "pickPowers", "setReady"]);
const OFFER_COMMANDS = { offer: "offerTrade", "offer-withdrawn": "withdrawTrade" };
const GYUL_VOID_MS = 10_000;
const PLAYER_EXTENSION_SECONDS = 12 * 3600;

const kindOf = (entry) => Object.keys(entry).find((name) => !ENTRY_HEAD.has(name));

function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** The key of each player's and host's command that is in the log. */
function loggedKeys({ record, fresh, seats, offers }) {
  // An export stops at the end of the match, and chat does not.
  const afterEnd = fresh.events
    .slice(fresh.events.findLastIndex(({ kind }) => kind === "phase") + 1)
    .filter(({ kind }) => kind === "chat");
  const seatOf = (player) => seats.findIndex(({ name }) => name === player);
  const senderOf = ({ role, seat = 0, joinMatch }) => {
    if (joinMatch) return seatOf(joinMatch.name);
    return role === "ROLE_HOST" ? HOST_SEAT : seat;
  };
  return [
    ...afterEnd.map(({ player, text }) => commandKey(seatOf(player), "sendChat", { text })),
    ...offers.map(({ player, kind, round }) =>
      commandKey(seatOf(player), OFFER_COMMANDS[kind], { round }),
    ),
    ...record.entries
      .filter(({ role, joinMatch }) => role === "ROLE_SEAT" || role === "ROLE_HOST" || joinMatch)
      .map((entry) => commandKey(senderOf(entry), kindOf(entry), entry[kindOf(entry)])),
  ];
}

/** Every acknowledged command is in the log once, and none that was ever refused is there. */
export function* checkCommands(evidence) {
  const keysOf = (isWanted) => tally(evidence.ledger.filter(isWanted).map(({ key }) => key));
  const acknowledged = keysOf(({ state }) => state === "acknowledged");
  const unknown = keysOf(({ state }) => state === "unknown");
  const logged = tally(loggedKeys(evidence));
  const refusals = new Map();
  for (const { key, state, refusal } of evidence.ledger) {
    if (refusal && state === "acknowledged") yield `refused as ${refusal}, yet stored: ${key}`;
    else if (refusal) refusals.set(key, refusal);
  }
  for (const key of new Set([...acknowledged.keys(), ...logged.keys()])) {
    const [least, count] = [acknowledged.get(key) ?? 0, logged.get(key) ?? 0];
    if (count < least) yield `lost: ${key}`;
    if (count <= least + (unknown.get(key) ?? 0)) continue;
    yield refusals.has(key)
      ? `refused as ${refusals.get(key)}, yet stored: ${key}`
      : `doubled or never sent: ${key}`;
  }
}

/**
 * Each phase closed once for each time that it opened: with everybody ready, or at its deadline,
 * with extensions added, with pauses and outages given back once, and moved along with each step of
 * the clock.
 */
export function* checkPhases({ record, fresh, seats }) {
  const phases = fresh.events.filter(({ kind }) => kind === "phase");
  const isLive = fresh.view.settings.pace === "live";
  const closed = new Set();
  let now;
  let outageEndMs = 0;
  let pausedMs;
  const openNext = (atMs) => {
    const { phase, round = 0 } = phases.shift() ?? {};
    const deadlineMs = atMs + 1000 * fresh.view.settings.phaseLengths[phase];
    now = { phase, round, name: `${phase} ${round}`, deadlineMs, ready: new Set() };
  };
  const interrupt = (atMs) => {
    if (fresh.view.game !== "gyul-hap" || now.phase !== "round") return;
    closed.delete(`break ${now.round}`);
    openNext(atMs);
  };
  for (const entry of record.entries) {
    const [kind, atMs] = [kindOf(entry), Number(entry.atMs)];
    if (kind === "created") openNext(atMs);
    if (kind === "joinMatch" && entry.joinMatch.name === seats.at(-1).name) openNext(atMs);
    if (kind === "clockStepped") {
      const byMs = Number(entry.clockStepped.byMs);
      now.deadlineMs += byMs;
      outageEndMs += byMs;
      if (pausedMs) pausedMs += byMs;
    }
    const readies = isLive ? READYING.has(kind) : kind === "setReady";
    if (readies) now.ready[entry[kind].wait ? "delete" : "add"](entry.seat ?? 0);
    if ((READYING.has(kind) || kind === "submitAnswer") && !pausedMs && atMs >= now.deadlineMs) {
      yield `a late ${kind} counted in ${now.name}`;
    }
    if (kind === "extendPhase" || kind === "requestExtension") {
      const { seconds = PLAYER_EXTENSION_SECONDS } = entry[kind];
      now.deadlineMs = Math.max(now.deadlineMs, pausedMs ?? atMs) + 1000 * seconds;
    }
    if (kind === "pauseMatch") {
      pausedMs = atMs;
      interrupt(atMs);
    }
    if (kind === "resumeMatch") {
      now.deadlineMs += atMs - pausedMs;
      pausedMs = undefined;
    }
    if (kind === "outage") {
      const [fromMs, toMs] = [Number(entry.outage.fromMs), Number(entry.outage.toMs)];
      if (fromMs < outageEndMs) yield `an outage was given back twice in ${now.name}`;
      outageEndMs = toMs;
      now.deadlineMs += toMs - fromMs;
      if (toMs - fromMs > GYUL_VOID_MS) interrupt(atMs);
    }
    if (kind === "reopenPhase") {
      openNext(atMs);
      if (!closed.delete(now.name)) yield `${now.name} was reopened without having closed`;
    }
    if (kind !== "closed") continue;
    if (closed.has(now.name)) yield `${now.name} closed twice`;
    closed.add(now.name);
    // Those with no pick to make, and those who are out of a tiebreaker, count as ready.
    const needed = now.phase !== "round" && now.round > 1 ? 1 : seats.length;
    if (atMs < now.deadlineMs && now.ready.size < needed) {
      yield `${now.name} closed ${now.deadlineMs - atMs} ms early`;
    }
    openNext(atMs);
  }
  if (now.phase !== "finished" || phases.length > 0) yield "the closes do not lead to the end";
}

/** The watcher got every event once, in order, and ended equal to a fresh view. */
export function* checkWatcher({ watched, fresh }) {
  if (watched.error) yield `the stream ended with ${watched.error.code}: ${watched.error.message}`;
  if (!isDeepStrictEqual(watched.view, fresh.view)) yield "the watcher's view is not the fresh one";
  if (!isDeepStrictEqual(watched.events, fresh.events))
    yield "the watcher's events are not the stored ones";
}

/** Each spectator got the events that are stored, in order, for as long as they stayed. */
export function* checkAudience({ spectators }) {
  if (!spectators) return;
  const digests = [0];
  for (const event of spectators.events) digests.push(digestAfter(digests.at(-1), event));
  for (const { count, digest, error } of spectators.visits) {
    if (error) yield `a spectator's stream ended with ${error.code}: ${error.message}`;
    if (digest !== digests[count]) yield `a spectator's ${count} events are not the stored ones`;
  }
}

export async function allEvents(match, who) {
  const events = [];
  for (let page = { more: true }; page.more; events.push(...(page.events ?? []))) {
    page = await match.read(who, "MatchService/ListEvents", { after: events.length });
  }
  return events;
}

const MOVES = /^(pickPowers|chooseStart|submitOrder|\w+Trade|submitAnswer|startRound)$/;
const isStoredMove = ({ kind, state }) => state === "acknowledged" && MOVES.test(kind);

let folder;

export async function checkReplay(exported, bin = BIN) {
  const file = join((folder ??= scratch()), `${exported.record.matchId}.json`);
  writeFileSync(file, JSON.stringify(exported));
  const { code, stderr } = await run(join(bin, "hap"), ["replay", file]);
  writeFileSync(file, "");
  return code === 0 ? [] : [`does not replay: ${stderr}`];
}

/** Each seat's own offers and withdrawals, which an export leaves out unless they were accepted. */
async function offersIn(match, seats) {
  const offers = [];
  for (const { name } of seats) {
    const events = await allEvents(match, name);
    offers.push(...events.filter(({ kind, player }) => OFFER_COMMANDS[kind] && player === name));
  }
  return offers;
}

/** What the proofs need of a match that has been played. */
export async function gather({ match, watcher, ledger, seats, withdrawsOffers, audience }) {
  const exported = await match.read(HOST, "MatchService/Export");
  const { view } = await match.read(watcher.who, "MatchService/GetView");
  const fresh = { view, events: await allEvents(match, watcher.who) };
  await until("the watcher", () => watcher.error || watcher.view?.seq >= view.seq);
  watcher.close();
  const watched = { error: watcher.error, view: watcher.view, events: watcher.events };
  const offers = withdrawsOffers ? await offersIn(match, seats) : [];
  const spectators = audience && {
    visits: await audience.close(),
    events: await allEvents(match, match.created.spectatorToken),
  };
  return { exported, record: exported.record, ledger, seats, watched, fresh, offers, spectators };
}

/**
 * All the proofs about one match, and `checkMore(evidence)`, which gives further problems. Adds what
 * they find to `table.problems`.
 */
export async function checkTable(table, checkMore = () => []) {
  try {
    const evidence = await gather(table);
    const checkClock = table.checkClock ?? checkPhases;
    for (const check of [checkCommands, checkClock, checkWatcher, checkAudience])
      table.problems.push(...check(evidence));
    table.problems.push(...(await checkReplay(evidence.exported)));
    table.problems.push(...(await checkMore(evidence)));
    table.problems.push(...((await table.checkMore?.(evidence)) ?? []));
    const { unratedReason, rulesVersion } = evidence.fresh.view.settings;
    // Faults can use up all of a brief match's time, and one in which nobody moved is not rated.
    if (rulesVersion > 1 && !table.ledger.some(isStoredMove)) table.isUnrated = true;
    if (Boolean(unratedReason) !== Boolean(table.isUnrated))
      table.problems.push(unratedReason ? `is unrated: ${unratedReason}` : "is rated");
    table.outages = evidence.record.entries.filter(({ outage }) => outage).length;
    table.clockSteps = evidence.record.entries.filter(({ clockStepped }) => clockStepped).length;
  } catch (error) {
    table.problems.push(`did not finish: ${error.message}`);
  }
  table.watcher.close();
  table.watcher = undefined;
}

/** Each result was counted once: a user's rating rests on exactly their rated matches. */
export async function checkRatings(client, tables) {
  const problems = [];
  const played = tally(
    tables
      .filter(({ isUnrated }) => !isUnrated)
      .flatMap(({ game, seats }) => seats.map(({ userId }) => `${game} ${userId}`)),
  );
  for (const [player, count] of played) {
    const [game, userId] = player.split(" ");
    let counted;
    const probe = async () => {
      const { rating } = await client.retry("RatingService/GetPlayer", client.apiKey, {
        game,
        userId,
      });
      return (counted = rating.matches ?? 0) >= count;
    };
    await until("ratings", probe, { limitMs: problems.length > 0 ? 0 : undefined }).catch(() => {});
    if (counted !== count) problems.push(`${player} played ${count} and was rated for ${counted}`);
  }
  return problems;
}

async function listAll(client, method, body) {
  const all = [];
  for (let page = { nextPageToken: "" }; page.nextPageToken !== undefined;) {
    const request = { ...body, pageSize: 100, pageToken: page.nextPageToken };
    page = await client.retry(`DirectoryService/${method}`, client.apiKey, request);
    all.push(...(page.matches ?? []));
  }
  return all;
}

/** Each user's list shows exactly their matches, as finished, and the public one has none left. */
export async function checkListings(client, tables, waitMs) {
  const problems = [];
  const expect = async (whose, wanted, read) => {
    let shown;
    const probe = async () => isDeepStrictEqual((shown = (await read()).sort()), wanted.sort());
    const limitMs = problems.length > 0 ? 0 : waitMs;
    await until(whose, probe, { limitMs, everyMs: 250 }).catch((error) => {
      const wrong = (list, other) => list.filter((line) => !other.includes(line));
      const difference = shown && `lacks [${wrong(wanted, shown)}], has [${wrong(shown, wanted)}]`;
      problems.push(`${whose}: ${difference ?? error.message}`);
    });
  };
  const lineOf = ({ matchId, phase }) => `${matchId} ${phase}`;
  for (const userId of new Set(tables.flatMap(({ seats }) => seats.map((seat) => seat.userId)))) {
    const own = tables.filter(({ seats }) => seats.some((seat) => seat.userId === userId));
    await expect(
      `the list of ${userId}`,
      own.map(({ match }) => `${match.id} finished`),
      async () => (await listAll(client, "ListMyMatches", { userId })).map((m) => lineOf(m.match)),
    );
  }
  for (const state of ["open", "running"]) {
    const read = async () => (await listAll(client, "ListMatches", { state })).map(lineOf);
    await expect(`the public list of ${state} matches`, [], read);
  }
  return problems;
}

export const problemsOf = (tables) =>
  tables.flatMap(({ match, problems }) => problems.map((problem) => `${match.id}: ${problem}`));

export const acknowledgedIn = (tables) =>
  tables.reduce(
    (sum, { ledger }) => sum + ledger.filter(({ state }) => state === "acknowledged").length,
    0,
  );
