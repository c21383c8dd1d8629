// Matches that do not wait: a player concedes, claims the win or hurries the bots.
import { hapsOf } from "../../../../system/harness/index.mjs";
import { playInto, playOut, skipTo } from "../play.mjs";
import { GAMES, slowMatch } from "../settings.mjs";

async function startPair(table, i) {
  await table.create(slowMatch(GAMES[i], ["Ann", "Bob"]));
  await playInto(table, "round", 1);
  return table.players;
}

async function hurryBots(table) {
  await table.create(slowMatch("gyul-hap", ["Ann", { bot: "greedy" }]));
  const [ann] = table.players;
  const { round, symbols } = await skipTo(table, "round", 1);
  const text = [...hapsOf(symbols), "gyul"].join(" ");
  await table.send(ann, "GyulService/SubmitAnswer", { round, text });
  await table.send(ann, "GyulService/HurryBots", { round });
  await playOut(table);
}

export async function playShortcuts(world) {
  await world.repeat("conceded", 2, async (table, i) => {
    const [, bob] = await startPair(table, i);
    await table.send(bob, "TableService/Concede");
  });
  await world.repeat("win-claimed", 2, async (table, i) => {
    const [ann, bob] = await startPair(table, i);
    await table.send(bob, "TableService/Resign");
    await table.send(ann, "TableService/ClaimWin");
  });
  await world.repeat("hurried", 1, hurryBots);
}
