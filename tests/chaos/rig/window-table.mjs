// A Gyul! Hap! on everybody's own clock, and the proofs about its players' times.
import { isDeepStrictEqual } from "node:util";
import { HOST, hapsOf, sleep } from "../../system/harness/index.mjs";
import { Table } from "./table.mjs";

const VOID_MS = 10_000;
const POLL_MS = 200;
const GIVE_UP_MS = 180_000;

/**
 * Works out from the log alone, by `seat round`, the time of each answer in the last try at that
 * round, and whether there was an earlier one. It adds what breaks Y11 or Y15 to `problems`.
 */
function timesIn({ entries }, roundMs, problems) {
  const tries = new Map();
  const latest = new Map();
  for (const { seat = 0, ...entry } of entries) {
    const atMs = Number(entry.atMs);
    if (entry.startRound) {
      const key = `${seat} ${entry.startRound.round ?? 0}`;
      if (tries.get(key)?.mayBeVoid === false) problems.push(`${key} was started twice`);
      const own = { startMs: atMs, endMs: atMs + roundMs, times: [], mayBeVoid: false };
      tries.set(key, Object.assign(own, { isReplay: tries.has(key) }));
      latest.set(seat, own);
    }
    if (entry.submitAnswer) {
      const own = tries.get(`${seat} ${entry.submitAnswer.round ?? 0}`);
      if (!own || atMs >= own.endMs) problems.push(`an answer of seat ${seat} was out of its time`);
      else own.times.push(...entry.decided.answers.map(() => Math.max(0, atMs - own.startMs)));
    }
    if (entry.timedOut && atMs < latest.get(entry.timedOut.seat ?? 0).endMs)
      problems.push(`the time of seat ${entry.timedOut.seat ?? 0} ran out early`);
    for (const own of latest.values()) {
      const byMs = Number(entry.clockStepped?.byMs ?? 0);
      own.startMs += byMs;
      own.endMs += byMs;
      if (!entry.outage || own.endMs <= Number(entry.outage.fromMs)) continue;
      const lostMs = Number(entry.outage.toMs) - Number(entry.outage.fromMs);
      own.endMs += lostMs;
      own.mayBeVoid ||= lostMs > VOID_MS;
    }
  }
  return tries;
}

/** Each sheet has the times that the log gives, and each bonus went to the shortest (Y13). */
export async function checkWindows(match, { record, fresh }) {
  const problems = [];
  const { settings, seats, round: last } = fresh.view;
  const tries = timesIn(record, 1000 * settings.phaseLengths.round, problems);
  for (let round = settings.gyulRules.skipTest ? 1 : 0; round <= last; round++) {
    const { sheets, result } = await match.read(HOST, "MatchService/GetHistory", { round });
    const gyulMs = new Map();
    for (const { name, started, replay = false, verdicts = [] } of sheets) {
      if (!started) continue;
      const own = tries.get(`${seats.findIndex((seat) => seat.name === name)} ${round}`);
      const times = verdicts.map(({ afterMs = 0 }) => afterMs);
      if (!isDeepStrictEqual([times, replay], [own?.times, own?.isReplay]))
        problems.push(`the sheet of ${name} in round ${round} is not the log's`);
      const closing = verdicts.findIndex((verdict) => /^(first-)?gyul$/.test(verdict.result));
      if (closing >= 0 && !replay) gyulMs.set(name, times[closing]);
    }
    const bestMs = Math.min(...gyulMs.values());
    const fastest = [...gyulMs.keys()].filter((name) => gyulMs.get(name) === bestMs);
    if (!isDeepStrictEqual(result.fastest ?? [], fastest))
      problems.push(`the bonus of round ${round} went to [${result.fastest}], not [${fastest}]`);
  }
  return problems;
}

/** Its window waits for everybody, and its rounds are so short that some run out. */
export class WindowTable extends Table {
  constructor(client, number, style) {
    super(client, number, "gyul-hap", { ...style, absence: 0 });
  }

  creation() {
    return { ...super.creation(), gyulRules: { rounds: 2, skipTest: true, windowSeconds: 3600 } };
  }

  checkMore(evidence) {
    return checkWindows(this.match, evidence);
  }

  /** Plays all of the seat's rounds in one window. */
  async takeTurn(seat, random, { step }) {
    const send = (method, body) => this.send(seat, random, `GyulService/${method}`, body);
    const token = this.match.token(this.seats[seat].name);
    for (let answered; ;) {
      const request = { matchId: this.match.id };
      const { view } = await this.client.retry("MatchService/GetView", token, request, GIVE_UP_MS);
      if (view.step !== step || view.window.finished) return;
      const { round, started } = view.window;
      if (!started) {
        await send("StartRound", { round, step });
      } else if (answered === String(view.symbols)) {
        await sleep(POLL_MS);
      } else {
        answered = String(view.symbols);
        // Each seat makes another number of mistakes, so that few matches need a tiebreaker.
        const haps = hapsOf(view.symbols);
        const slips = haps.length > 0 ? Array(seat).fill("gyul") : [];
        if (haps.length > 0)
          await send("SubmitAnswer", { round, text: [...slips, ...haps].join(" ") });
        if (random.chance(0.8)) await send("SubmitAnswer", { round, text: "gyul" });
      }
    }
  }
}
