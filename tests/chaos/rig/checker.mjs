// The proofs. Each takes what clients saw and what the server has kept, and lists what is wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BIN, HOST, run, scratch, until } from "../../system/harness/index.mjs";
import { HOST_SEAT, commandKey } from "./table.mjs";

const ENTRY_HEAD = new Set(["atMs", "role", "seat"]);
const READYING = new Set(["submitOrder", "pickPowers", "setReady"]);
const GYUL_VOID_MS = 10_000;
const PLAYER_EXTENSION_SECONDS = 12 * 3600;

const kindOf = (entry) => Object.keys(entry).find((name) => !ENTRY_HEAD.has(name));

function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Every acknowledged command is in the log once, and no refused one is. */
export function* checkCommands({ ledger, record, fresh, seats }) {
  const keysIn = (state) =>
    tally(ledger.filter((line) => line.state === state).map(({ key }) => key));
  const [acknowledged, unknown] = [keysIn("acknowledged"), keysIn("unknown")];
  // An export stops at the end of the match, and chat does not.
  const afterEnd = fresh.events.slice(
    fresh.events.findLastIndex(({ kind }) => kind === "phase") + 1,
  );
  const seatOf = (player) => seats.findIndex(({ name }) => name === player);
  const senderOf = ({ role, seat = 0 }) => (role === "ROLE_HOST" ? HOST_SEAT : seat);
  const logged = tally([
    ...afterEnd.map(({ player, text }) => commandKey(seatOf(player), "sendChat", { text })),
    ...record.entries
      .filter(({ role }) => role === "ROLE_SEAT" || role === "ROLE_HOST")
      .map((entry) => commandKey(senderOf(entry), kindOf(entry), entry[kindOf(entry)])),
  ]);
  for (const key of new Set([...acknowledged.keys(), ...logged.keys()])) {
    const [least, count] = [acknowledged.get(key) ?? 0, logged.get(key) ?? 0];
    if (count < least) yield `lost: ${key}`;
    if (count > least + (unknown.get(key) ?? 0)) yield `doubled or never accepted: ${key}`;
  }
}

/**
 * Each phase closed once: with everybody ready, or at its deadline, with extensions added and with
 * pauses and outages given back once.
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

export async function allEvents(match, who) {
  const events = [];
  for (let page = { more: true }; page.more; events.push(...(page.events ?? []))) {
    page = await match.read(who, "MatchService/ListEvents", { after: events.length });
  }
  return events;
}

let folder;

export async function checkReplay(exported, bin = BIN) {
  const file = join((folder ??= scratch()), `${exported.record.matchId}.json`);
  writeFileSync(file, JSON.stringify(exported));
  const { code, stderr } = await run(join(bin, "hap"), ["replay", file]);
  writeFileSync(file, "");
  return code === 0 ? [] : [`does not replay: ${stderr}`];
}

/** What the proofs need of a match that has been played. */
export async function gather({ match, watcher, ledger, seats }) {
  const exported = await match.read(HOST, "MatchService/Export");
  const { view } = await match.read(watcher.who, "MatchService/GetView");
  const fresh = { view, events: await allEvents(match, watcher.who) };
  await until("the watcher", () => watcher.error || watcher.view?.seq >= view.seq);
  watcher.close();
  const watched = { error: watcher.error, view: watcher.view, events: watcher.events };
  return { exported, record: exported.record, ledger, seats, watched, fresh };
}

/**
 * All the proofs about one match, and `checkMore(evidence)`, which gives further problems. Adds what
 * they find to `table.problems`.
 */
export async function checkTable(table, checkMore = () => []) {
  try {
    const evidence = await gather(table);
    for (const check of [checkCommands, checkPhases, checkWatcher])
      table.problems.push(...check(evidence));
    table.problems.push(...(await checkReplay(evidence.exported)));
    table.problems.push(...(await checkMore(evidence)));
    table.outages = evidence.record.entries.filter(({ outage }) => outage).length;
  } catch (error) {
    table.problems.push(`did not finish: ${error.message}`);
  }
  table.watcher.close();
  table.watcher = undefined;
}

/** Each result was counted once: a user's rating rests on exactly the matches that they played. */
export async function checkRatings(client, tables) {
  const problems = [];
  const played = tally(
    tables.flatMap(({ game, seats }) => seats.map(({ userId }) => `${game} ${userId}`)),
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

export const problemsOf = (tables) =>
  tables.flatMap(({ match, problems }) => problems.map((problem) => `${match.id}: ${problem}`));

export const acknowledgedIn = (tables) =>
  tables.reduce(
    (sum, { ledger }) => sum + ledger.filter(({ state }) => state === "acknowledged").length,
    0,
  );
