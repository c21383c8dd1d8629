/** The calls on a board, in words and as a list. */
import type { DuelCall, Verdict } from "@hap-hall/client";
import { signed, toneOf } from "../../ui/format";
import { t } from "../../words/text";
import { Answer, spaced } from "../gyul/sheet";

const RESULTS: Record<string, string> = {
  hap: t("Hap"),
  repeat: t("Already called"),
  "not-hap": t("Not a hap"),
  gyul: t("No hap left"),
  "early-gyul": t("Too early"),
  pass: t("Passed"),
  timeout: t("Out of time"),
};

export interface Call extends Pick<Verdict, "answer" | "result" | "points"> {
  player: string;
}

export function callsOf(calls: readonly DuelCall[] = []): Call[] {
  return calls.flatMap(({ player, verdict }) => (verdict ? { ...verdict, player } : []));
}

export const isPass = ({ answer }: Call) => answer === "pass";

const resultOf = ({ result }: Call) => RESULTS[result] ?? result;

/** Such as `1 4 7: Hap, +1`. */
export function callText(call: Call): string {
  if (isPass(call)) return resultOf(call);
  return `${spaced(call.answer)}: ${resultOf(call)}, ${signed(call.points)}`;
}

/** The calls of the latest turn that has any. A pass after a hap is no news, and is left out. */
export function latestTurn(calls: readonly Call[]): Call[] {
  const [before, last] = [calls.at(-2), calls.at(-1)];
  if (!last) return [];
  if (before?.result !== "hap" || before.player !== last.player) return [last];
  return isPass(last) ? [before] : [before, last];
}

interface CallsProps {
  calls: readonly Call[];
  symbols: readonly string[];
}

export function Calls({ calls, symbols }: CallsProps) {
  if (calls.length === 0) return <p class="soft">{t("No call was made.")}</p>;
  return (
    <ol class="rows sheet duel-calls">
      {calls.map((call) => (
        <li>
          <span class="grow">
            <bdi>{call.player}</bdi> <small>{resultOf(call)}</small>
          </span>
          {!isPass(call) && (
            <>
              <Answer answer={call.answer} symbols={symbols} />
              <span class={toneOf(call.points)}>{signed(call.points)}</span>
            </>
          )}
        </li>
      ))}
    </ol>
  );
}
