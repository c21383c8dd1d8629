/** The screen of a match that still has free seats. */
import { leaveSeat } from "../app/router";
import { Action, Panel } from "../ui/controls";
import { count } from "../ui/untranslated";
import { Links } from "./host";
import { PlayerName } from "./status";
import { useMatch } from "./state";

export function WaitingRoom() {
  const { view, client, host } = useMatch();
  const { matchId } = view;
  const free = view.seats.filter(({ name }) => !name).length;
  const leave = async () => {
    await client.lobby.leaveMatch({ matchId });
    leaveSeat(matchId, host ? `host/${matchId}` : "");
  };
  return (
    <Panel title={`${count(free, "seat")} to fill`}>
      {host ? (
        <Links />
      ) : (
        <p>The match starts when the table is full, or when the clock runs out.</p>
      )}
      <ul class="rows">
        {view.seats.map(({ name, bot }) => (
          <li>
            {name ? (
              <PlayerName name={name} />
            ) : (
              <span class="who soft">
                <span class="pawn free" />
                Free seat
              </span>
            )}
            {bot && <span class="tag">bot</span>}
            {name && name === view.you?.name && <span class="tag">you</span>}
            {host && name && name !== view.you?.name && (
              <Action
                kind="quiet"
                label={`Remove ${name}`}
                confirm={`${name} loses the seat, and cannot join this match again.`}
                run={() => host.host.removePlayer({ matchId, player: name })}
              >
                Remove
              </Action>
            )}
          </li>
        ))}
      </ul>
      <div class="buttons">
        {host && (
          <>
            <Action
              kind="primary wide"
              run={() => host.lobby.startMatch({ matchId, fillWith: "greedy" })}
            >
              Fill with bots and start
            </Action>
            <Action run={() => host.lobby.startMatch({ matchId })}>Start as we are</Action>
          </>
        )}
        {view.you && <Action run={leave}>Leave</Action>}
      </div>
    </Panel>
  );
}
