/** The screen of a match that is over: the result, the replay and the rematch. */
import { ExportResponseSchema, toJson } from "@hap-hall/client";
import { useTabState } from "../app/hooks";
import { go, storeSecret } from "../app/router";
import { Action, Panel } from "../ui/controls";
import { saveFile } from "../ui/download";
import { list } from "../ui/format";
import { Replay } from "./replay";
import { ratingText } from "./result";
import { Standings } from "./standings";
import { useMatch, type MatchState } from "./state";

function headline({ game, view: { standings, you } }: MatchState): string {
  const best = game.winners?.(standings) ?? standings.filter(({ rank }) => rank === 1);
  const winners = best.map(({ name }) => name);
  if (winners.length === 0) return "Nobody wins";
  if (you && winners.includes(you.name))
    return winners.length === 1 ? "You win!" : "You share the win!";
  return `${list(winners)} ${winners.length === 1 ? "wins" : "share the win"}`;
}

function Rematch() {
  const { view, client } = useMatch();
  const rematch = async () => {
    const { matchId, token } = await client.directory.rematch({ matchId: view.matchId });
    storeSecret("play", matchId, token);
    go(`play/${matchId}`);
  };
  if (!view.you) return null;
  return (
    <Action kind="primary" run={rematch}>
      {view.rematchId ? "Join the rematch" : "Rematch"}
    </Action>
  );
}

export function Ending() {
  const match = useMatch();
  const { game, view, client, events } = match;
  const { matchId } = view;
  const [replayed, setReplayed] = useTabState(`replay.${matchId}`);
  const saveRecord = async () => {
    const record = toJson(ExportResponseSchema, await client.match.export({ matchId }));
    saveFile(`${matchId}.json`, new Blob([JSON.stringify(record)], { type: "application/json" }));
  };
  if (view.phase === "aborted") {
    return (
      <Panel title={view.standings.length > 0 ? "The host forfeits" : "No result"}>
        <p>{events.findLast(({ kind }) => kind === "phase")?.text}</p>
        {view.standings.length > 0 && <Standings columns={[]} />}
        <div class="row">
          <Rematch />
        </div>
      </Panel>
    );
  }
  if (replayed)
    return (
      <Replay round={Number(replayed)} onRound={(round) => setReplayed(String(round ?? ""))} />
    );
  const first = String(game.replay.firstRound(view.settings));
  return (
    <>
      <Panel title={headline(match)} kind="ending">
        <Standings />
        <p class="soft">{view.settings && ratingText(view.settings)}</p>
        <div class="buttons">
          <Rematch />
          <button type="button" onClick={() => setReplayed(first)}>
            Replay
          </button>
          <Action kind="quiet" run={saveRecord}>
            Save the record
          </Action>
        </div>
      </Panel>
      <game.LastRound />
    </>
  );
}
