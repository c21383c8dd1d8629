// Running `hap adjudicate`, which needs no server.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, hap, scratch } from "./harness/index.mjs";

export const sample = (name) => join(ROOT, "docs/examples/mail", name);

/** Its haps are 246 and 359. */
export const BOARD =
  "star-red-white moon-green-black moon-red-white moon-red-black moon-blue-white " +
  "moon-blue-black star-blue-black star-blue-white moon-green-white";

export function saved(name, contents) {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  return path;
}

const asInput = (input) =>
  typeof input === "string" || Buffer.isBuffer(input) ? input : JSON.stringify(input);

const PLAYERS_NOTE = /^hap adjudicate: No `players:` line is given, so the players are: (.*)\.\n/;

/** Judges text, bytes or a scenario. The note on who the `players` are is taken out of `stderr`. */
export async function report(input, ...flags) {
  const { code, ...output } = await hap(["adjudicate", "-", ...flags], { input: asInput(input) });
  assert.equal(code, 0, output.stderr);
  const [note = "", players] = PLAYERS_NOTE.exec(output.stderr) ?? [];
  return { stdout: output.stdout, stderr: output.stderr.slice(note.length), players };
}

/** The same with --json: what it printed, and `scores` by name, `winner` and `stderr`. */
export async function judged(input, ...flags) {
  const { stdout, stderr } = await report(input, "--json", ...flags);
  const printed = JSON.parse(stdout);
  const scores = Object.fromEntries(printed.position.players.map((p) => [p.name, p.score ?? 0]));
  const winner = printed.standings?.find((line) => line.headOfHousehold)?.name;
  return { ...printed, printed, scores, winner, stderr };
}

export async function refused(reason, input, ...flags) {
  const result = await hap(["adjudicate", "-", ...flags], { input: asInput(input) });
  assert.equal(result.code, 2, result.stdout + result.stderr);
  assert.equal(result.stdout, "");
  assert.match(result.stderr, reason);
}
