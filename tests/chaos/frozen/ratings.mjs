// Compares each user's ratings, once every match has ended, with those in the dump.
import { differences } from "./difference.mjs";

/**
 * Returns the sorted `matchIds` that have been rated since the dump, one for each of their players,
 * and the `problems` found: a result that was counted twice, or an old one that has changed.
 */
export async function ratedSince(asker, platform) {
  const matchIds = [];
  const problems = [];
  for (const read of platform.reads.filter(({ method }) => method.endsWith("/GetPlayer"))) {
    const what = `the ${read.body.game} rating of ${read.who}`;
    const { history: frozen = [] } = read.answer;
    const { history = [], rating } = await asker.answer(platform, read);
    const ids = history.map(({ matchId }) => matchId);
    const addedCount = Math.max(0, history.length - frozen.length);
    matchIds.push(...ids.slice(0, addedCount));
    problems.push(
      ...differences(`${what}: its earlier history`, history.slice(addedCount), frozen),
      ...differences(`${what}: its count of matches`, rating?.matches ?? 0, new Set(ids).size),
    );
  }
  return { matchIds: matchIds.sort(), problems };
}
