import type { Standing } from "@hap-hall/client";
import { points, signed } from "../ui/format";
import { PlayerName } from "./status";
import { useMatch } from "./state";

function awardsOf({ tol, tod, moe, headOfHousehold }: Standing): string[] {
  const awards = [
    [tol, "Token of Life"],
    [tod, "Token of Death"],
    [moe, "MoE: tome failed"],
    [Number(headOfHousehold), "Head of Household"],
  ] as const;
  return awards
    .filter(([held]) => held > 0)
    .map(([held, name]) => (held > 1 ? `${name} ×${held}` : name));
}

/** `gains` adds a column for the round just played. */
export function Standings({ gains }: { gains?: readonly Standing[] }) {
  const { view } = useMatch();
  return (
    <table aria-label="Standings">
      <thead>
        <tr>
          <th class="rank">#</th>
          <th>Player</th>
          {gains && <th class="number">Round</th>}
          <th class="number">Points</th>
        </tr>
      </thead>
      <tbody>
        {view.standings.map((standing) => {
          const { name, rank, score } = standing;
          const gain = gains?.find((other) => other.name === name);
          return (
            <tr class={name === view.you?.name ? "mine" : undefined}>
              <td class="rank">{rank}</td>
              <th scope="row">
                <span class="row">
                  <PlayerName name={name} />
                  {awardsOf(standing).map((award) => (
                    <span class={rank === 1 ? "badge" : "tag"}>{award}</span>
                  ))}
                </span>
              </th>
              {gains && <td class="number">{gain && signed(gain.score)}</td>}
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
