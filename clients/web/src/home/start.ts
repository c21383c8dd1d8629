/** The ways into a new match. Each keeps the tokens that it gets, and goes to the table. */
import type { CreateMatchRequestSchema, MessageInitShape } from "@hap-hall/client";
import { server } from "../app/api";
import { go, storeSecret } from "../app/router";
import { asUser, user } from "../app/user";

export type MatchRequest = MessageInitShape<typeof CreateMatchRequestSchema>;

const BOT_NAMES = ["Ada", "Bo", "Cy"];

/** Bots answer at once, so a long clock costs a quick player nothing and lets a new one read. */
const BOT_MATCHES: Record<string, MatchRequest> = {
  "hap-hunt": { phaseSeconds: 600 },
  "gyul-hap": { phaseLengths: { countdown: 20, round: 180 } },
};

async function create(request: MatchRequest) {
  const made = await asUser.lobby.createMatch(request);
  const seatToken = made.seats.find((seat) => seat.token)?.token ?? "";
  storeSecret("host", made.matchId, made.hostToken);
  storeSecret("play", made.matchId, seatToken);
  return { matchId: made.matchId, seatToken };
}

export async function createMatch(request: MatchRequest): Promise<void> {
  const { matchId, seatToken } = await create(request);
  go(`${seatToken ? "play" : "host"}/${matchId}`);
}

export async function playBots(game: string): Promise<void> {
  const { name } = await user();
  const bots = BOT_NAMES.map((bot) => ({
    name: bot.toLowerCase() === name.toLowerCase() ? `${bot} II` : bot,
    bot: "greedy",
  }));
  const seats = [{ name, me: true }, ...bots];
  const { matchId, seatToken } = await create({
    ...BOT_MATCHES[game],
    game,
    seats,
  } as MatchRequest);
  // There is nobody to talk to in the pregame.
  if (game === "hap-hunt")
    await server.withToken(seatToken).table.setReady({ matchId, phase: "pregame" });
  go(`play/${matchId}`);
}

export async function quickMatch(game: string, pace = "live"): Promise<void> {
  const { matchId, token } = await asUser.directory.quickMatch({ game, pace });
  storeSecret("play", matchId, token);
  go(`play/${matchId}`);
}
