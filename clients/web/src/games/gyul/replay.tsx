import type { GetHistoryResponse } from "@hap-hall/client";
import { PlayerName } from "../../match/status";
import { Panel } from "../../ui/controls";
import { count, list } from "../../ui/untranslated";
import { RoundResult } from "./result";
import { Verdicts } from "./sheet";

export function GyulReplay({ history: { result, sheets } }: { history: GetHistoryResponse }) {
  if (!result) return null;
  return (
    <div class="duo">
      <RoundResult result={{ ...result, verdicts: [] }} />
      <Panel title="Everybody's sheets">
        {sheets.map(({ name, verdicts, missed }) => (
          <div class="stack tight">
            <div class="spread">
              <PlayerName name={name} />
              <b>{count(result.points.find((line) => line.name === name)?.score ?? 0, "point")}</b>
            </div>
            <Verdicts verdicts={verdicts} symbols={result.symbols} />
            {missed.length > 0 && <p class="soft">Missed {list(missed)}.</p>}
          </div>
        ))}
      </Panel>
    </div>
  );
}
