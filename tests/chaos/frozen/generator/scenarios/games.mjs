// Matches of both games with drawn settings and drawn play: the bulk of a corpus.
import { firstOrder, hapsOf } from "../../../../system/harness/index.mjs";
import { giveGift } from "../hunt-trades.mjs";
import { draft, playInto, playOut, playTo, skipTo } from "../play.mjs";
import {
  GAMES,
  HOUR_SECONDS,
  POWERS,
  RICHEST_BOARD,
  gyulSettings,
  huntSettings,
  shortMatch,
} from "../settings.mjs";

const HUNT_STOPS = [
  ["pregame"],
  ["draft", 1],
  ["draft", 2],
  ["placement"],
  ["round", 1],
  ["round", 3],
  ["round", 4],
  ["round", 6],
];
const GYUL_STOPS = [["break"], ["round"], ["break", 1], ["round", 1], ["round", 2]];

const drawSettings = (table, i) => (i % 2 === 0 ? huntSettings(table) : gyulSettings(table));

/** The players prefer a few powers, which go round, so that each is drafted often. */
function createHunt(table, i, more) {
  table.wantedPowers = [0, 7, 13].map((step) => POWERS[(i + step) % POWERS.length]);
  return table.create({ ...huntSettings(table), ...more });
}

/** Powers that act only after luck, or together with another, get long matches of their own. */
async function playRarePowers(table) {
  await table.create(shortMatch("hap-hunt", ["Ann", "Bob", "Cat"], { houseRules: undefined }));
  await draft(table, [
    ["restriction-2", "interaction-1"],
    ["interaction-4", "movement-3"],
    ["interaction-5", "movement-2"],
  ]);
  await playOut(table);
}

/** Ann orders a move and then gives its card away, perhaps while a third power overpowers her. */
async function spoilOrder(table, isOverpowered) {
  await table.create(shortMatch("hap-hunt", ["Ann", "Bob"]));
  await draft(table, [
    ["card-4", "interaction-3"],
    ["bonus-2", "card-5"],
  ]);
  await skipTo(table, "round");
  const [ann, bob] = table.players;
  const order = firstOrder(await table.view(ann));
  await table.send(ann, "HuntService/SubmitOrder", { round: 1, order });
  if (isOverpowered) await giveGift(table, bob, ann, { powers: ["bonus-2"] });
  await giveGift(table, ann, bob, { moves: order.moves });
  return table;
}

/** Both players pick the same power in every round, so that the draft ends by drawing. */
async function clashInDraft(table) {
  await table.create(shortMatch("hap-hunt", ["Ann", "Bob"]));
  for (let view = await skipTo(table, "draft"); view.phase === "draft"; view = await table.view()) {
    const picks = view.round === 1 ? ["card-1", "bonus-1"] : [`movement-${view.round}`];
    for (const who of table.players)
      await table.send(who, "LobbyService/PickPowers", { round: view.round, picks });
    await table.close(view);
  }
  await playOut(table);
}

/** Two of three players tie at the top, and the first tiebreaker's break is open. */
async function tie(table, more) {
  const gyulRules = { rounds: 1, skipTest: true };
  await table.create(
    shortMatch("gyul-hap", ["Ann", "Bob", "Cat"], {
      gyulRules,
      gyulBoards: [RICHEST_BOARD],
      ...more,
    }),
  );
  const view = await skipTo(table, "round");
  const text = hapsOf(view.symbols).join(" ");
  for (const who of table.players.slice(1))
    await table.send(who, "GyulService/SubmitAnswer", { round: 1, text });
  await table.close(view);
}

export async function playEndedGames(world) {
  await world.repeat("hunt", 50, async (table, i) => playOut(await createHunt(table, i)));
  await world.repeat("hunt-rare-powers", 5, playRarePowers);
  await world.repeat("hunt-spoiled", 2, async (table, i) =>
    skipTo(await spoilOrder(table, i === 1), "finished"),
  );
  await world.repeat("hunt-draft-clash", 1, clashInDraft);
  await world.repeat("gyul", 36, async (table) => playOut(await table.create(gyulSettings(table))));
  await world.repeat("gyul-tie", 4, async (table, i) => {
    await tie(table);
    await (i === 0 ? skipTo(table, "finished") : playOut(table));
  });
  await world.repeat("gyul-fifty", 1, async (table) => {
    const names = Array.from({ length: 50 }, (_, i) => `Player ${i + 1}`);
    await playOut(
      await table.create(
        shortMatch("gyul-hap", names, { gyulRules: { rounds: 1, skipTest: true } }),
      ),
    );
  });
  await world.repeat("aborted", 10, async (table, i) => {
    await table.create(drawSettings(table, i));
    await playInto(table, ...table.random.pick(i % 2 === 0 ? HUNT_STOPS : GYUL_STOPS));
    await table.attempt("host", "HostService/AbortMatch", {
      reason: i < 6 ? "Called off · 취소" : "",
    });
  });
}

/** These are left running while the timer runs, so they are paused or have long phases. */
export async function playSlowGames(world) {
  const hour = { phaseSeconds: HOUR_SECONDS, phaseLengths: undefined };
  await world.repeat("hunt-slow", 16, async (table, i) => {
    await playInto(await createHunt(table, i, hour), ...HUNT_STOPS[i % HUNT_STOPS.length]);
  });
  await world.repeat("gyul-slow", 10, async (table, i) => {
    await table.create({
      ...gyulSettings(table),
      ...hour,
      phaseLengths: { countdown: HOUR_SECONDS },
    });
    await playInto(table, ...GYUL_STOPS[i % GYUL_STOPS.length]);
  });
  await world.repeat("paused", 12, async (table, i) => {
    await table.create(drawSettings(table, i));
    const stops = i % 2 === 0 ? HUNT_STOPS : GYUL_STOPS;
    await playInto(table, ...stops[i % stops.length]);
    await table.attempt("host", "HostService/PauseMatch");
    // Hap Hunt's players may go on during a pause.
    if (i % 4 === 0) await playInto(table, (await table.view()).phase);
  });
}

/** These are left running once the timer has stopped, so their phases may be short. */
export async function playRunningGames(world) {
  await world.repeat("hunt-running", 32, async (table, i) => {
    await playInto(await createHunt(table, i), ...HUNT_STOPS[i % HUNT_STOPS.length]);
  });
  await world.repeat("hunt-spoiled-running", 2, (table, i) => spoilOrder(table, i === 1));
  await world.repeat("gyul-running", 15, async (table, i) => {
    await playInto(await table.create(gyulSettings(table)), ...GYUL_STOPS[i % GYUL_STOPS.length]);
  });
  await world.repeat("gyul-tie-running", 3, async (table, i) => {
    await tie(table);
    if (i > 0) await playInto(table, "round");
  });
  const phases = [
    ["pregame", "draft", "placement", "round"],
    ["break", "round"],
  ];
  for (const pace of ["live", "correspondence"]) {
    for (const [index, game] of GAMES.entries()) {
      await world.repeat(`defaults-${game}-${pace}`, phases[index].length, async (table, i) => {
        await table.create({ game, pace, seats: [{ name: "Ann" }, { name: "Bob" }] });
        await playTo(table, phases[index][i]);
      });
    }
  }
}
