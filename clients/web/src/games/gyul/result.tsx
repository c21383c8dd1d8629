import type { GyulResult } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { Panel } from "../../ui/controls";
import { count } from "../../ui/untranslated";
import { GyulBoard } from "./board";
import { Answer, Verdicts } from "./sheet";

export function roundName(round: number): string {
  return round === 0 ? "Test round" : `Round ${round}`;
}

/** A round that is over: its board, every hap on it, and those that the viewer missed. */
export function RoundResult({ result }: { result: GyulResult }) {
  const { round, symbols, haps, missed, verdicts } = result;
  const [pointedAt, pointAt] = useState("");
  return (
    <Panel
      title={`${roundName(round)} had ${haps.length > 0 ? count(haps.length, "hap") : "no hap"}`}
    >
      <div class="review">
        <GyulBoard symbols={symbols} picked={Array.from(pointedAt, Number)} />
        <ul class="rows sheet" onPointerLeave={() => pointAt("")}>
          {haps.map((hap) => (
            <li onPointerEnter={() => pointAt(hap)}>
              <Answer answer={hap} symbols={symbols} />
              {missed.includes(hap) && <span class="badge">Missed</span>}
              {verdicts.some(({ answer }) => answer === hap) && <span class="gain">Found</span>}
            </li>
          ))}
        </ul>
      </div>
      {verdicts.length > 0 && (
        <details>
          <summary>My answers</summary>
          <Verdicts verdicts={verdicts} symbols={symbols} />
        </details>
      )}
    </Panel>
  );
}
