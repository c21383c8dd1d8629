/** The screen of a match that is over: the result, the score sheets, the replay and the rematch. */
import { ExportResponseSchema, toJson } from "@hap-hall/client";
import { useTabState } from "../app/hooks";
import { Action, Panel } from "../ui/controls";
import { saveFile } from "../ui/download";
import { list } from "../ui/format";
import { say } from "../words/server";
import { t } from "../words/text";
import { Rematch } from "./rematch";
import { FIRST_PHASE, Replay } from "./replay";
import { ratingText } from "./result";
import { ScoreSheet } from "./score-sheet";
import { Standings } from "./standings";
import { useMatch, type MatchState } from "./state";

function headline({ game, view: { phase, standings, you } }: MatchState): string {
  if (phase === "aborted") return standings.length > 0 ? t("The host forfeits") : t("No result");
  const best = game.winners?.(standings) ?? standings.filter(({ rank }) => rank === 1);
  const winners = best.map(({ name }) => name);
  if (winners.length === 0) return t("Nobody wins");
  if (you && winners.includes(you.name))
    return winners.length === 1 ? t("You win!") : t("You share the win!");
  const names = list(winners);
  return winners.length === 1
    ? t("{names} wins", { names })
    : t("{names} share the win", { names });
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
  if (replayed) return <Replay at={replayed} onMove={setReplayed} />;
  const isAborted = view.phase === "aborted";
  const lastNews = events.findLast(({ kind }) => kind === "phase");
  const reason = isAborted ? lastNews && say(lastNews) : game.record.decider?.(match);
  return (
    <>
      <Panel title={headline(match)} kind="ending">
        {reason && <p>{reason}</p>}
        {view.standings.length > 0 && <Standings columns={isAborted ? [] : undefined} />}
        <p class="soft">{view.settings && ratingText(view.settings)}</p>
        <div class="buttons">
          <Rematch />
          <button type="button" onClick={() => setReplayed(FIRST_PHASE)}>
            {t("Replay")}
          </button>
          <Action kind="quiet" run={saveRecord}>
            {t("Save the record")}
          </Action>
        </div>
      </Panel>
      <div class="columns after-match">
        <ScoreSheet />
        <game.record.LastRound />
      </div>
    </>
  );
}
