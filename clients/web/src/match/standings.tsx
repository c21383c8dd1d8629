import type { StandingsColumn } from "../games/game";
import { number, t } from "../words/text";
import { ExitTags } from "./result";
import { useMatch } from "./state";
import { PlayerName } from "./status";

/** `columns` replaces the extra columns that the game usually has. */
export function Standings(props: { columns?: readonly StandingsColumn[] }) {
  const { game, view } = useMatch();
  const columns = props.columns ?? game.standingsColumns ?? [];
  const awards = view.standings.flatMap(game.record.awards);
  const meanings = new Map(awards.map(({ name, meaning }) => [name, meaning]));
  return (
    <>
      <table aria-label={t("Standings")}>
        <thead>
          <tr>
            <th class="rank">#</th>
            <th>{t("Player")}</th>
            {columns.map(({ title }) => (
              <th class="number">{title}</th>
            ))}
            <th class="number">{t("Points")}</th>
          </tr>
        </thead>
        <tbody>
          {view.standings.map((standing) => {
            const { name, rank, score } = standing;
            return (
              <tr class={name === view.you?.name ? "mine" : undefined}>
                <td class="rank">{rank}</td>
                <th scope="row">
                  <span class="row">
                    <PlayerName name={name} />
                    {game.record.awards(standing).map((award) => (
                      <span class={rank === 1 ? "badge" : "tag"}>
                        {award.count > 1 ? `${award.name} ×${award.count}` : award.name}
                      </span>
                    ))}
                    {standing.didNotPlay && <span class="tag">{t("did not play")}</span>}
                    <ExitTags {...standing} />
                  </span>
                </th>
                {columns.map(({ cell }) => (
                  <td class="number">{cell(standing)}</td>
                ))}
                <td class="number">
                  <b>{number(score)}</b>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {[...meanings.values()].map((meaning) => (
        <p class="soft meaning">{meaning}</p>
      ))}
    </>
  );
}
