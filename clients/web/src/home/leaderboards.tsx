import { timestampDate, type Rating } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useLoad, useTitle } from "../app/hooks";
import { asUser, user } from "../app/user";
import { GAME_OPTIONS, GAMES } from "../games/list";
import { Dialog, Problem } from "../ui/controls";
import { Segments } from "../ui/fields";
import { points, signed } from "../ui/untranslated";
import { usePages } from "./listings";

function History({ game, playerId }: { game: string; playerId: string }) {
  const { page, problem, pager } = usePages((pageToken) =>
    asUser.ratings.getPlayer({ game, playerId, pageToken }),
  );
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Finished</th>
            <th class="number">Place</th>
            <th class="number">Points</th>
            <th class="number">Rating</th>
          </tr>
        </thead>
        <tbody>
          {page?.history.map((match) => (
            <tr>
              <td>{match.finished && timestampDate(match.finished).toLocaleDateString()}</td>
              <td class="number">
                {match.rank} of {match.players}
              </td>
              <td class="number">{points(match.score)}</td>
              <td class="number">{signed(match.ratingAfter - match.ratingBefore)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      <Problem text={problem} />
    </>
  );
}

const Provisional = () => (
  <span class="tag" role="img" aria-label="Provisional" title="Provisional">
    ?
  </span>
);

function Ranking({ game, around, myId }: { game: string; around: boolean; myId?: string }) {
  const [opened, setOpened] = useState<Rating>();
  const { page, problem, pager } = usePages((pageToken) =>
    asUser.ratings.getLeaderboard({ game, around, pageToken }),
  );
  if (page?.ratings.length === 0 && !pager)
    return <p>Nobody is rated yet. Win a match against people to be the first.</p>;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th class="rank">#</th>
            <th>Player</th>
            <th class="number">Won</th>
            <th class="number">Rating</th>
          </tr>
        </thead>
        <tbody>
          {page?.ratings.map((rating) => (
            <tr class={rating.playerId === myId ? "mine" : undefined}>
              <td class="rank">
                {rating.place}
                {page.ratings.some((other) => other !== rating && other.place === rating.place) && (
                  <span title="A shared place">=</span>
                )}
              </td>
              <th scope="row">
                <button type="button" class="quiet" onClick={() => setOpened(rating)}>
                  {rating.name}
                </button>
              </th>
              <td class="number">
                {rating.wins} of {rating.matches}
              </td>
              <td class="number">
                {rating.provisional && <Provisional />} <b>{points(rating.rating)}</b>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      {page?.ratings.some((rating) => rating.provisional) && (
        <p class="soft">
          A rating marked ? is provisional: it takes more matches to be sure of it.
        </p>
      )}
      <Problem text={problem} />
      {opened && (
        <Dialog title={opened.name} onClose={() => setOpened(undefined)}>
          <History game={game} playerId={opened.playerId} />
        </Dialog>
      )}
    </>
  );
}

function Leaderboard({ game }: { game: string }) {
  const { value: me } = useLoad(user, []);
  const { value: own } = useLoad(() => asUser.ratings.getPlayer({ game, pageSize: 1 }), []);
  const [start, setStart] = useState("top");
  const { place = 0, matches = 0, rating = 0 } = own?.rating ?? {};
  return (
    <>
      {place > 0 && (
        <Segments
          bare
          label="Show"
          value={start}
          onChange={setStart}
          options={[
            ["top", "From the top"],
            ["around", "Around me"],
          ]}
        />
      )}
      {place === 0 && matches > 0 && (
        <p>Your rating is {points(rating)}, but this leaderboard does not list you.</p>
      )}
      <Ranking key={start} game={game} around={start === "around"} myId={me?.playerId} />
    </>
  );
}

export function Leaderboards() {
  const [game, setGame] = useState(GAMES[0].name);
  useTitle("Leaderboards");
  return (
    <div class="page narrow">
      <h1>Leaderboards</h1>
      <div class="panel">
        <Segments bare label="Game" value={game} onChange={setGame} options={GAME_OPTIONS} />
        <Leaderboard key={game} game={game} />
        <p class="soft">A match's Table tab says whether it is rated, and why not.</p>
      </div>
    </div>
  );
}
