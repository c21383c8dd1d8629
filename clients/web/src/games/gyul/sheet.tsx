import type { Verdict } from "@hap-hall/client";
import { Cards } from "../../ui/card";
import { signed, toneOf } from "../../ui/format";
import { t } from "../../words/text";

const RESULTS: Record<string, string> = {
  hap: t("Hap"),
  repeat: t("Already found"),
  "not-hap": t("Not a hap"),
  gyul: t("All found"),
  "first-gyul": t("All found, and first"),
  "early-gyul": t("Too early"),
  closed: t("Sheet closed"),
  received: t("Received"),
};

/** Only an answer on a player's own clock has a time, and there the bonus is for speed. */
function resultText({ result, afterMs }: Verdict): string {
  if (result === "first-gyul" && afterMs > 0) return t("All found, and fastest");
  return RESULTS[result] ?? result;
}

/** Such as `1:05.250`. A bonus can turn on one millisecond. */
function timeText(ms: number): string {
  const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, "0");
  return `${Math.floor(ms / 60_000)}:${seconds}.${String(ms % 1000).padStart(3, "0")}`;
}

export function verdictText(verdict: Verdict): string {
  const { answer, points } = verdict;
  return `${spaced(answer)}: ${resultText(verdict)}${points ? `, ${signed(points)}` : ""}`;
}

/** Such as `1 4 7`, from `147`. */
export function spaced(answer: string): string {
  return answer === "GYUL" ? t("GYUL") : answer.replace(/\d(?=\d)/g, "$& ");
}

/** An answer as its numbers and their symbols. */
export function Answer({ answer, symbols }: { answer: string; symbols: readonly string[] }) {
  return (
    <>
      <b class="answer">{spaced(answer)}</b>
      <Cards
        small
        cards={Array.from(answer).flatMap((digit) => symbols[Number(digit) - 1] ?? [])}
      />
    </>
  );
}

export function Verdicts({
  verdicts,
  symbols,
}: {
  verdicts: readonly Verdict[];
  symbols: readonly string[];
}) {
  return (
    <ol class="rows sheet">
      {verdicts.map((verdict) => (
        <li>
          <Answer answer={verdict.answer} symbols={symbols} />
          <span class="grow soft">
            {resultText(verdict)}
            {verdict.afterMs > 0 && <small class="after"> {timeText(verdict.afterMs)}</small>}
          </span>
          {verdict.result !== "received" && (
            <span class={toneOf(verdict.points)}>{signed(verdict.points)}</span>
          )}
        </li>
      ))}
    </ol>
  );
}
