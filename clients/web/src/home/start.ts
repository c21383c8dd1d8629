/**
 * The ways to start a match. Each loads the game's screens before any clock can run, stores the
 * tokens that it gets, and opens the match page.
 */
import { HapError } from "@hap-hall/client";
import { server } from "../app/api";
import { isUnanswered, withRequestId } from "../app/request-id";
import { go } from "../app/router";
import { secretOf, storeSecret } from "../app/secrets";
import { asUser, user } from "../app/user";
import type { Game } from "../games/game";
import { findGame } from "../games/list";
import { loadScreens } from "../games/load";
import { t } from "../words/text";
import { botLevelOf, USUAL_LEVEL } from "./bot-level";
import type { MatchRequest } from "./form";

/** The purpose of the request that the form for a new match sends. */
export const FROM_FORM = "form";

/**
 * A try whose reply was lost is repeated, and gives the same match. If the user has found that
 * match in the hall and opened it meanwhile, then they are asking for another.
 */
async function startOnce<Reply extends { matchId: string }>(
  purpose: string,
  call: (requestId: string) => Promise<Reply>,
): Promise<Reply> {
  const isRepeat = isUnanswered(purpose);
  const reply = await withRequestId(purpose, call);
  const wasOpened = secretOf("play", reply.matchId) || secretOf("host", reply.matchId);
  return isRepeat && wasOpened ? withRequestId(purpose, call) : reply;
}

async function create(purpose: string, request: MatchRequest) {
  await loadScreens(findGame(request.game ?? ""));
  const made = await startOnce(purpose, (requestId) =>
    asUser(({ lobby }) => lobby.createMatch({ ...request, requestId })),
  ).catch((error: unknown) => {
    if (!(error instanceof HapError && /request-id/.test(error.key))) throw error;
    throw new Error(
      t("Your last try did make a match, which is in My matches. Try again to make another."),
    );
  });
  const seatToken = made.seats.find((seat) => seat.token)?.token ?? "";
  storeSecret("host", made.matchId, made.hostToken);
  if (seatToken) storeSecret("play", made.matchId, seatToken);
  return { matchId: made.matchId, seatToken };
}

export async function createMatch(request: MatchRequest): Promise<void> {
  const { matchId, seatToken } = await create(FROM_FORM, request);
  go(`${seatToken ? "play" : "host"}/${matchId}`);
}

export async function playBots(game: Game, botMatch = game.botMatch): Promise<void> {
  const { request, skippedPhase } = botMatch;
  const { name } = await user();
  const purpose = botMatch === game.botMatch ? "bots" : "tutorial";
  // A lesson's script depends on how its bots play.
  const level = purpose === "bots" ? botLevelOf(game.name) : USUAL_LEVEL;
  const bots = botMatch.bots.map((bot) => ({
    name: bot.toLowerCase() === name.toLowerCase() ? `${bot} II` : bot,
    bot: level,
  }));
  const seats = [{ me: true }, ...bots];
  const { matchId, seatToken } = await create(`${purpose}.${game.name}`, {
    ...request,
    game: game.name,
    seats,
  } as MatchRequest);
  // The match exists now, so it is opened even if this fails. Its page has a button for the same.
  if (skippedPhase)
    await server
      .withToken(seatToken)
      .table.setReady({ matchId, phase: skippedPhase })
      .catch(() => undefined);
  go(`play/${matchId}`);
}

export async function quickMatch(game: Game, pace = "live"): Promise<void> {
  await loadScreens(game);
  const { matchId, token } = await startOnce(`quick.${game.name}.${pace}`, (requestId) =>
    asUser(({ directory }) => directory.quickMatch({ game: game.name, pace, requestId })),
  );
  storeSecret("play", matchId, token);
  go(`play/${matchId}`);
}
