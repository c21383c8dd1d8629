/** The result, and the way to a replay or another match. */
import { ExportResponseSchema, toJson, type View } from "@hap-hall/client";
import { useTabState } from "../app/hooks";
import { go, storeSecret } from "../app/router";
import { RoundResult } from "../games/gyul/result";
import { UpdateLines } from "../games/hunt/update";
import { Action, Panel } from "../ui/controls";
import { saveFile } from "../ui/download";
import { list } from "../ui/format";
import { Replay } from "./replay";
import { Standings } from "./standings";
import { useMatch } from "./state";

function headline({ standings, you }: View): string {
  const crowned = standings.filter(({ headOfHousehold }) => headOfHousehold);
  const winners = (crowned.length > 0 ? crowned : standings.filter(({ rank }) => rank === 1)).map(
    ({ name }) => name,
  );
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
  const { view, client, events } = useMatch();
  const { matchId, lastRound, yourUpdate } = view;
  const [replayed, setReplayed] = useTabState(`replay.${matchId}`);
  const saveRecord = async () => {
    const record = toJson(ExportResponseSchema, await client.match.export({ matchId }));
    saveFile(`${matchId}.json`, new Blob([JSON.stringify(record)], { type: "application/json" }));
  };
  if (view.phase === "aborted") {
    return (
      <Panel title="No result">
        <p>{events.findLast(({ kind }) => kind === "phase")?.text}</p>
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
  const first = view.settings?.gyulRules?.skipTest ? "1" : "0";
  return (
    <>
      <Panel title={headline(view)} kind="ending">
        <Standings />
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
      {lastRound && <RoundResult result={lastRound} />}
      {yourUpdate.length > 0 && (
        <Panel title="Your last round">
          <UpdateLines lines={yourUpdate} />
        </Panel>
      )}
    </>
  );
}
