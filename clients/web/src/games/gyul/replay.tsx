/** A round of Gyul! Hap!, with everybody's answers revealed. */
import type { GetHistoryResponse } from "@hap-hall/client";
import { PlayerName } from "../../match/status";
import { Panel } from "../../ui/controls";
import { list, points } from "../../ui/format";
import { t } from "../../words/text";
import type { Played } from "../record";
import { RoundResult } from "./result";
import { Verdicts } from "./sheet";

export function GyulReplay({ played, history }: { played: Played; history: GetHistoryResponse }) {
  const { result, sheets } = history;
  if (!result) return null;
  return (
    <div class="duo">
      <RoundResult result={{ ...result, verdicts: [] }} />
      <Panel title={t("Everybody's sheets")}>
        {sheets.map(({ name, verdicts, missed }) => (
          <div class="stack tight">
            <div class="spread">
              <PlayerName name={name} seat={played.players.indexOf(name)} />
              <b>{points(result.points.find((line) => line.name === name)?.score ?? 0)}</b>
            </div>
            <Verdicts verdicts={verdicts} symbols={result.symbols} />
            {missed.length > 0 && <p class="soft">{t("Missed {haps}.", { haps: list(missed) })}</p>}
          </div>
        ))}
      </Panel>
    </div>
  );
}
