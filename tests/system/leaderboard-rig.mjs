// Rated matches and leaderboards, for the system and browser tests.
import { jwt, playGyul, shortGyul, until } from "./harness/index.mjs";

export const game = "gyul-hap";
export const BOARD = "RatingService/GetLeaderboard";
export const PLAYER = "RatingService/GetPlayer";
export const HIDE = "RatingService/SetPlayerHidden";

export const signIn = (stack, name) => stack.retry("UserService/SignInGuest", undefined, { name });

/** A player is a guest, as `signIn` gives one, or a user's id, which is also their name. */
export const tokenOf = (player) => player.token ?? jwt(player);

export const ratingOf = async (stack, player) =>
  (await stack.retry(PLAYER, tokenOf(player), { game })).rating;

export const pageOf = (stack, body) => stack.retry(BOARD, stack.apiKey, { game, ...body });

export const hide = (stack, body) =>
  stack.retry(HIDE, stack.apiKey, { game, hidden: true, ...body });

/** Each line of a page as its place and name, such as "1 ann". */
export const linesOf = ({ ratings = [] }) => ratings.map(({ place, name }) => `${place} ${name}`);

/** The first player wins and the others tie. It returns the match once it has been rated. */
export async function play(stack, ...players) {
  const { matches = 0 } = await ratingOf(stack, players[0]);
  const seats = players.map(() => ({}));
  const match = await stack.create(shortGyul(seats, { listed: true }));
  for (const player of players) {
    const { name, token } = await match.send(tokenOf(player), "LobbyService/JoinMatch");
    match.tokens.set(name, token);
  }
  await playGyul(match);
  await until("the rating", async () => (await ratingOf(stack, players[0])).matches > matches);
  return match;
}
