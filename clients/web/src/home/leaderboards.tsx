import type { Rating } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useLoad, useTitle } from "../app/hooks";
import { asUser, useUser } from "../app/user";
import { lastGame } from "../games/last-game";
import { GAME_OPTIONS } from "../games/list";
import { Dialog, Problem } from "../ui/controls";
import { Segments } from "../ui/fields";
import { date, signed } from "../ui/format";
import { number, t } from "../words/text";
import { usePages } from "./pages";

function History({ game, playerId }: { game: string; playerId: string }) {
  const { page, problem, pager } = usePages((pageToken) =>
    asUser(({ ratings }) => ratings.getPlayer({ game, playerId, pageToken })),
  );
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>{t("Date")}</th>
            <th class="number">{t("Place")}</th>
            <th class="number">{t("Points")}</th>
            <th class="number">{t("Rating")}</th>
          </tr>
        </thead>
        <tbody>
          {page?.history.map((match) => (
            <tr>
              <td>{match.finished && date(match.finished)}</td>
              <td class="number">
                {t("{rank} of {players}", { rank: match.rank, players: match.players })}
              </td>
              <td class="number">{number(match.score)}</td>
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

function Ranking({ game, around, myId }: { game: string; around: boolean; myId?: string }) {
  const [opened, setOpened] = useState<Rating>();
  const { page, problem, pager } = usePages((pageToken) =>
    asUser(({ ratings }) => ratings.getLeaderboard({ game, around, pageToken })),
  );
  if (page?.ratings.length === 0 && !pager)
    return <p>{t("Nobody is rated yet. Win a match against people to be the first.")}</p>;
  return (
    <>
      {page?.ratings.some((rating) => rating.provisional) && (
        <p class="soft">
          {t(
            "Everybody starts at 0, and a loss can take a rating below that. It is provisional until there are enough matches to be sure of it.",
          )}
        </p>
      )}
      <table>
        <thead>
          <tr>
            <th class="rank">#</th>
            <th>{t("Player")}</th>
            <th class="number">{t("Wins")}</th>
            <th class="number">{t("Rating")}</th>
          </tr>
        </thead>
        <tbody>
          {page?.ratings.map((rating) => (
            <tr class={rating.playerId === myId ? "mine" : undefined}>
              <td class="rank">
                {rating.place}
                {page.ratings.some((other) => other !== rating && other.place === rating.place) && (
                  <span title={t("A shared place")}>=</span>
                )}
              </td>
              <th scope="row">
                <button type="button" class="quiet" onClick={() => setOpened(rating)}>
                  {rating.name}
                </button>
              </th>
              <td class="number">
                {t("{wins} of {matches}", { wins: rating.wins, matches: rating.matches })}
              </td>
              <td class="number">
                <b>{number(rating.rating)}</b>
                {rating.provisional && <small class="provisional">{t("provisional")}</small>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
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
  const { value: me } = useUser();
  const { value: own } = useLoad(
    () => asUser(({ ratings }) => ratings.getPlayer({ game, pageSize: 1 })),
    [],
  );
  const [start, setStart] = useState("top");
  const { place = 0, matches = 0, rating = 0 } = own?.rating ?? {};
  return (
    <>
      {place > 0 && (
        <Segments
          bare
          label={t("Which places")}
          value={start}
          onChange={setStart}
          options={[
            ["top", t("From the top")],
            ["around", t("Around me")],
          ]}
        />
      )}
      {place === 0 && matches > 0 && (
        <p>{t("Your rating is {rating}, but this leaderboard does not list you.", { rating })}</p>
      )}
      <Ranking key={start} game={game} around={start === "around"} myId={me?.playerId} />
    </>
  );
}

export function Leaderboards() {
  const [game, setGame] = useState(lastGame);
  useTitle(t("Leaderboards"));
  return (
    <div class="page narrow">
      <h1>{t("Leaderboards")}</h1>
      <div class="panel">
        <Segments bare label={t("Game")} value={game} onChange={setGame} options={GAME_OPTIONS} />
        <Leaderboard key={game} game={game} />
        <p class="soft">{t("A match's Table tab says whether it is rated, and why not.")}</p>
      </div>
    </div>
  );
}
