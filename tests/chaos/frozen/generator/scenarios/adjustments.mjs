// Matches in which the host adjusts a player, or freezes a seat and puts it back in play.
import { playInto, playOut } from "../play.mjs";
import { GAMES, slowMatch } from "../settings.mjs";

async function adjust(table) {
  await table.create(slowMatch("hap-hunt", ["Ann", "Bob"]));
  await playInto(table, "round", 1);
  const change = { player: "Bob", reason: "A slip.", points: 0.5, add: { cards: ["SRB"] } };
  await table.send("host", "HostService/AdjustPlayer", change);
  await playOut(table);
}

async function freeze(table, i) {
  const bots = ["Cy", "Dee"].map((name) => ({ name, bot: "greedy" }));
  await table.create(slowMatch(GAMES[i], ["Ann", ...bots]));
  await playInto(table, "round", 1);
  for (const { name } of bots) {
    await table.send("host", "HostService/FreezeSeat", { player: name, reason: "Gone." });
  }
  await table.send("host", "HostService/ReplacePlayer", { player: "Dee", bot: "random" });
  await playOut(table);
}

export async function playAdjustments(world) {
  await world.repeat("adjusted", 1, adjust);
  await world.repeat("frozen", 2, freeze);
}
