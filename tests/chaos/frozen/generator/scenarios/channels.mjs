// Matches in which the host and the players set, change and remove Discord channels and mentions.
import { discordId } from "../../../../system/harness/index.mjs";
import { playInto, playOut, playTo } from "../play.mjs";
import { GAMES, slowMatch } from "../settings.mjs";

/** The first match of each game is played out, and the second is left running. */
async function setChannels(table, i) {
  const game = GAMES[i % 2];
  const hostSees = game === "hap-hunt" ? "all" : undefined;
  await table.create(slowMatch(game, ["Ann", "Bob"], { hostSees }));
  const [ann, bob] = table.players;
  const url = () => `http://127.0.0.1:${table.world.webhookPort}/api/webhooks/${discordId()}/token`;
  const set = (who, what, fields) => table.send(who, `DiscordService/Set${what}`, fields);

  await set("host", "MatchChannel", { url: url() });
  await set(ann, "SeatChannel", { url: url() });
  await set(ann, "Mention", { discordId: discordId() });
  await set(hostSees ? "host" : bob, "SeatChannel", { player: "bob", url: url() });
  await set("host", "Mention", { player: "bob", discordId: discordId() });
  await playTo(table, "round", 1);
  await set("host", "MatchChannel", { url: `${url()}?thread_id=${discordId()}` });
  await set(bob, "SeatChannel");
  await set(bob, "Mention");
  await (i < GAMES.length ? playOut(table) : playInto(table, "round", 2));
}

export const playChannels = (world) => world.repeat("channels", 4, setChannels);
