import type { StandingsColumn } from "../games/game";
import { points } from "../ui/untranslated";
import { ExitTags } from "./result";
import { useMatch } from "./state";
import { PlayerName } from "./status";

/** `columns` replaces the extra columns that the game usually has. */
export function Standings(props: { columns?: readonly StandingsColumn[] }) {
  const { game, view } = useMatch();
  const columns = props.columns ?? game.standingsColumns ?? [];
  return (
    <table aria-label="Standings">
      <thead>
        <tr>
          <th class="rank">#</th>
          <th>Player</th>
          {columns.map(({ title }) => (
            <th class="number">{title}</th>
          ))}
          <th class="number">Points</th>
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
                  {game.awards(standing).map((award) => (
                    <span class={rank === 1 ? "badge" : "tag"}>{award}</span>
                  ))}
                  <ExitTags {...standing} />
                </span>
              </th>
              {columns.map(({ cell }) => (
                <td class="number">{cell(standing)}</td>
              ))}
              <td class="number">
                <b>{points(score)}</b>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
