// Plays a match of either game phase by phase, with talk and the host's controls along the way.
import { isOver } from "../calls.mjs";
import { actInGyul } from "./gyul-player.mjs";
import { actInHunt } from "./hunt-player.mjs";
import { oddly } from "./spelling.mjs";

const MESSAGES = [
  "deal?",
  "결! 합!",
  "two lines,\n\tthe second set in",
  ' <b>"gg"</b> & 🎲 ',
  "Zoe\u0301 has it",
];

async function talk(table, who, { seats }) {
  const { random } = table;
  const somebody = () => oddly(random, random.pick(seats).name);
  const chat = (to) =>
    table.attempt(who, "TableService/SendChat", { text: random.pick(MESSAGES), to });
  if (random.chance(0.03)) await chat();
  if (random.chance(0.03)) await chat(somebody());
  if (!random.chance(0.015)) return;
  const player = somebody();
  await table.attempt(who, "TableService/Mute", { player });
  if (random.chance(0.4)) await table.attempt(who, "TableService/Mute", { player, unmute: true });
}

/** The timer takes these calls, so they are left out while it is stopped. */
async function changeClock(table, { phase, round, settings }) {
  const { random } = table;
  const named = random.chance(0.5) ? { phase: oddly(random, phase), round } : {};
  if (random.chance(0.02)) {
    const seconds = random.pick([1, 90, 3600, 100_000]);
    await table.attempt("host", "HostService/ExtendPhase", { ...named, seconds });
  }
  if (random.chance(0.02)) {
    await table.attempt("host", "HostService/PauseMatch", named);
    await table.attempt("platform", "HostService/ResumeMatch");
  }
  if (settings.pace === "correspondence" && random.chance(0.05)) {
    await table.attempt(random.pick(table.players), "TableService/RequestExtension", named);
  }
}

async function sayReady(table, who, { phase, round, settings }) {
  const submittingIsEnough = settings.pace === "live" && phase !== "pregame" && phase !== "break";
  if (submittingIsEnough || table.random.chance(0.3)) return;
  await table.attempt(who, "TableService/SetReady", { phase, round });
  if (table.random.chance(0.05))
    await table.attempt(who, "TableService/SetReady", { phase, round, wait: true });
}

/** Most of the players act. With `wait` the phase stays open, as one of them is never ready. */
export async function playPhase(table, { game, phase, round }, { wait = false } = {}) {
  const { random } = table;
  for (const [i, who] of random.shuffled(table.players).entries()) {
    if (random.chance(wait ? 0.25 : 0.05)) continue;
    const view = await table.view(who);
    if (view?.phase !== phase || view.round !== round) continue;
    await talk(table, who, view);
    await (game === "hap-hunt" ? actInHunt : actInGyul)(table, who, view, wait);
    if (!wait || (i === 1 && phase === "round")) await sayReady(table, who, view);
  }
}

/** Plays until the given phase is open, or to the end. Returns the host's view. */
export async function playTo(table, phase, round) {
  for (;;) {
    const view = await table.view();
    if (isOver(view) || (view.phase === phase && view.round >= (round ?? 0))) return view;
    if (table.world.hasTimer) await changeClock(table, view);
    if (table.random.chance(0.02))
      await table.attempt("host", "TableService/SendChat", { text: "Play on." });
    await playPhase(table, view);
    await table.close(view);
  }
}

export const playOut = (table) => playTo(table, "finished");

/** Plays until the given phase is open, and leaves it half played. */
export async function playInto(table, phase, round) {
  await playPhase(table, await playTo(table, phase, round), { wait: true });
}

/** The host closes phases, with no player acting, until the given one is open. */
export async function skipTo(table, phase, round) {
  for (;;) {
    const view = await table.view();
    if (isOver(view) || (view.phase === phase && view.round >= (round ?? 0))) return view;
    await table.close(view);
  }
}

/** Each player gets the two powers listed for them, and placement opens. */
export async function draft(table, picksByPlayer) {
  await skipTo(table, "draft");
  for (const [i, picks] of picksByPlayer.entries()) {
    await table.send(table.players[i], "LobbyService/PickPowers", { round: 1, picks });
  }
  await skipTo(table, "placement");
}
