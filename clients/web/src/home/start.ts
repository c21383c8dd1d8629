/** The ways to start a match. Each stores the tokens that it gets, and opens the match page. */
import { server } from "../app/api";
import { go, storeSecret } from "../app/router";
import { asUser, user } from "../app/user";
import type { Game } from "../games/game";
import type { MatchRequest } from "./form";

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

export async function playBots(game: Game): Promise<void> {
  const { request, skippedPhase } = game.botMatch;
  const { name } = await user();
  const bots = game.botMatch.bots.map((bot) => ({
    name: bot.toLowerCase() === name.toLowerCase() ? `${bot} II` : bot,
    bot: "greedy",
  }));
  const seats = [{ me: true }, ...bots];
  const { matchId, seatToken } = await create({
    ...request,
    game: game.name,
    seats,
  } as MatchRequest);
  if (skippedPhase)
    await server.withToken(seatToken).table.setReady({ matchId, phase: skippedPhase });
  go(`play/${matchId}`);
}

export async function quickMatch(game: Game, pace = "live"): Promise<void> {
  const { matchId, token } = await asUser.directory.quickMatch({ game: game.name, pace });
  storeSecret("play", matchId, token);
  go(`play/${matchId}`);
}
