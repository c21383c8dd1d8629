// A duel whose turns are short enough for the faults to cut into them, and the proof of its clock.
import { hapsOf } from "../../system/harness/index.mjs";
import { randomFor } from "./random.mjs";
import { Table } from "./table.mjs";

const AFTER_HAP_MS = 5000;
const BOARDS = 2;

export class DuelTable extends Table {
  constructor(client, number, style) {
    // Some wait for every call, so that play goes on even where the machine is too slow for the rest.
    const isPatient = randomFor(`duel ${number}`).chance(0.3);
    const pace = isPatient ? { phaseSeconds: 600, absence: 0 } : { phaseSeconds: 2, absence: 0.1 };
    super(client, number, "gyul-duel", { ...style, ...pace, seats: 2 });
  }

  creation() {
    return { ...super.creation(), gyulRules: { rounds: BOARDS } };
  }

  async takeTurn(seat, random, { round, step, turn, you, symbols, duel }) {
    const call = (text) =>
      this.send(seat, random, "GyulService/SubmitAnswer", { round, step, text });
    if (turn !== you.name) {
      if (random.chance(0.1) && (await call("gyul")))
        this.problems.push("a call out of turn counted");
      return;
    }
    const called = duel.calls?.map(({ verdict }) => verdict.answer) ?? [];
    const [next = "gyul", ...rest] = hapsOf(symbols).filter((hap) => !called.includes(hap));
    const text = random.chance(0.8) ? next : random.pick(["123", "gyul", "pass"]);
    const reply = await call(text);
    if (reply && reply.verdicts[0].result === "hap") await call(rest.length > 0 ? "pass" : "gyul");
  }

  /**
   * Takes the place of `checkPhases`. Each turn had its whole time, afresh after an outage, and one
   * outcome: a call of its own player in time, or a timeout after that. The verdicts make the scores.
   */
  *checkClock({ record, fresh, seats }) {
    const turnMs = 1000 * fresh.view.settings.phaseLengths.turn;
    const calls = fresh.events.filter(({ kind }) => kind === "call");
    const scores = [0, 0];
    let [starter, turn, lengthMs, deadlineMs] = [];
    const begin = (seat, atMs, durationMs = turnMs) =>
      ([turn, lengthMs, deadlineMs] = [seat, durationMs, atMs + durationMs]);
    for (const entry of record.entries) {
      const atMs = Number(entry.atMs);
      if (entry.created) starter = seats.findIndex(({ name }) => name === calls[0].player);
      if (entry.closed) starter = 1 - starter;
      if (entry.created || entry.closed) begin(starter, atMs);
      if (entry.outage) begin(turn, atMs, lengthMs);
      if (entry.clockStepped) deadlineMs += Number(entry.clockStepped.byMs);
      if (!entry.submitAnswer && !entry.timedOut) continue;

      const seat = (entry.timedOut ?? entry).seat ?? 0;
      if (seat !== turn) yield `seat ${seat} had a turn of its rival's`;
      if (entry.submitAnswer && atMs >= deadlineMs) yield "a late call counted";
      if (entry.timedOut && atMs < deadlineMs) yield `a turn ended ${deadlineMs - atMs} ms early`;
      const [{ result, points = 0 }] = calls.shift()?.verdicts ?? [{}];
      if (Boolean(entry.timedOut) !== (result === "timeout")) yield "a call has another's event";
      scores[seat] += points;
      if (result === "hap") begin(seat, atMs, AFTER_HAP_MS);
      else begin(1 - seat, atMs);
    }
    if (calls.length > 0) yield "there are more calls than entries";
    for (const { name, score = 0 } of fresh.view.standings) {
      const sum = scores[seats.findIndex((seat) => seat.name === name)];
      if (score !== sum) yield `${name} has ${score} points, and verdicts for ${sum}`;
    }
  }
}
