import type { GyulResult, Settings } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { list, roundOf } from "../../ui/format";
import { t } from "../../words/text";
import { GyulBoard } from "./board";
import { Answer, Verdicts } from "./sheet";

/** Which tiebreaker a round is, from 1. Any other round gives 0. */
export function tiebreakerOf(round: number, settings?: Settings): number {
  return Math.max(0, round - (settings?.gyulRules?.rounds ?? round));
}

export function roundName(round: number, settings?: Settings): string {
  const number = tiebreakerOf(round, settings);
  if (number > 0) return t("Tiebreaker {number}", { number });
  return round === 0 ? t("Test round") : roundOf(round);
}

/** A round that is over: its board, every hap on it, and those that the viewer missed. */
export function Review({ result }: { result: GyulResult }) {
  const { symbols, haps, missed, verdicts, fastest } = result;
  const [pointedAt, pointAt] = useState("");
  return (
    <div class="review">
      <GyulBoard symbols={symbols} picked={Array.from(pointedAt, Number)} />
      <ul class="rows sheet" onPointerLeave={() => pointAt("")}>
        {haps.map((hap) => (
          <li onPointerEnter={() => pointAt(hap)}>
            <Answer answer={hap} symbols={symbols} />
            {missed.includes(hap) && <span class="badge">{t("Missed")}</span>}
            {verdicts.some(({ answer }) => answer === hap) && (
              <span class="gain">{t("Found")}</span>
            )}
          </li>
        ))}
      </ul>
      {fastest.length > 0 && (
        <p class="fastest">
          {t("Bonus for the fastest GYUL: {players}", { players: list(fastest) })}
        </p>
      )}
    </div>
  );
}

export function RoundResult({ result }: { result: GyulResult }) {
  const { symbols, haps, verdicts } = result;
  const values = { round: roundName(result.round, useMatch().view.settings), count: haps.length };
  const title =
    haps.length > 0
      ? t(["{round} had {count} hap", "{round} had {count} haps"], values)
      : t("{round} had no hap", values);
  return (
    <Panel title={title}>
      <Review result={result} />
      {verdicts.length > 0 && (
        <details>
          <summary>{t("My answers")}</summary>
          <Verdicts verdicts={verdicts} symbols={symbols} />
        </details>
      )}
    </Panel>
  );
}
