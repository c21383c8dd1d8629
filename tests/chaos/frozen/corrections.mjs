// What a release answered wrongly, and this build must therefore answer otherwise.

/**
 * Release 0.1.0's views called a match rated although its own lists did not, or although it had been
 * aborted (R4). This takes the flag out of those views.
 */
export function correctRated({ matches, platform }) {
  const lines = platform.reads.flatMap(({ answer }) => answer.matches ?? []);
  const summaries = lines.map((line) => line.match ?? line);
  const unrated = new Set(summaries.filter(({ rated }) => !rated).map(({ matchId }) => matchId));
  for (const { matchId, reads } of matches) {
    for (const { view } of reads.map(({ answer }) => answer)) {
      if (view && (unrated.has(matchId) || view.phase === "aborted")) delete view.settings.rated;
    }
  }
}

/**
 * Release 0.1.0 captioned a board with the round that was open, and drew it in another style. What
 * a picture shows must stay: this reduces an answer's SVG to who showed the cards, if anybody, the
 * cards row by row, and the players with their squares, which that release wrote at x = 76.
 */
export function pictureContents(answer) {
  if (!answer.svg) return answer;
  const named = /(?<=<g[^>]*><title>|<text x="76" [^>]*>)[^<]+|(?<=<title>)[^<]* held th[^<]*/g;
  return { ...answer, svg: answer.svg.match(named) };
}
