/** A board that is over: how it ended, its points, and who called each of its haps. */
import type { GyulResult, Settings } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { list, signed } from "../../ui/format";
import { t } from "../../words/text";
import { GyulBoard } from "../gyul/board";
import { tiebreakerOf } from "../gyul/result";
import { Answer, spaced } from "../gyul/sheet";
import { callsOf } from "./calls";

export function boardName(round: number, settings?: Settings): string {
  const number = tiebreakerOf(round, settings);
  if (number > 0) return t("Tiebreak board {number}", { number });
  return t("Board {number}", { number: round });
}

export function endingText({ round, calls, missed }: GyulResult, settings?: Settings): string {
  const board = boardName(round, settings);
  const last = callsOf(calls).at(-1);
  if (last?.result === "gyul")
    return t("{board} ended with {player}'s GYUL, {points}.", {
      board,
      player: last.player,
      points: signed(last.points),
    });
  if (missed.length === 0) return t("{board} ended with no hap left, and no GYUL.", { board });
  // A hap is not broken across lines.
  const haps = list(missed.map((hap) => spaced(hap).replaceAll(" ", "\u00a0")));
  return t("{board} ended. Nobody called {haps}.", { board, haps });
}

export function Review({ result }: { result: GyulResult }) {
  const { symbols, haps, points } = result;
  const [pointedAt, pointAt] = useState("");
  const calls = callsOf(result.calls);
  const callerOf = (hap: string) => calls.find(({ answer }) => answer === hap)?.player;
  return (
    <>
      <p>
        {endingText(result, useMatch().view.settings)}{" "}
        {haps.length === 0 && t("It had no hap at all.")}
      </p>
      <div class="review">
        <GyulBoard symbols={symbols} picked={Array.from(pointedAt, Number)} />
        <ul class="rows sheet duel-calls" onPointerLeave={() => pointAt("")}>
          {haps.map((hap) => (
            <li onPointerEnter={() => pointAt(hap)}>
              <Answer answer={hap} symbols={symbols} />
              {callerOf(hap) ? (
                <bdi class="grow soft">{callerOf(hap)}</bdi>
              ) : (
                <span class="badge">{t("Not called")}</span>
              )}
            </li>
          ))}
        </ul>
      </div>
      <p class="total">
        {points.map(({ name, score }, index) => (
          <>
            {index > 0 && " · "}
            <bdi>{name}</bdi> {signed(score)}
          </>
        ))}
      </p>
    </>
  );
}

export function BoardResult({ result }: { result: GyulResult }) {
  const board = boardName(result.round, useMatch().view.settings);
  return (
    <Panel title={t("Result of {board}", { board })}>
      <Review result={result} />
    </Panel>
  );
}
