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

export function verdictText({ answer, result, points }: Verdict): string {
  return `${spaced(answer)}: ${RESULTS[result] ?? result}${points ? `, ${signed(points)}` : ""}`;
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
      {verdicts.map(({ answer, result, points }) => (
        <li>
          <Answer answer={answer} symbols={symbols} />
          <span class="grow soft">{RESULTS[result] ?? result}</span>
          {result !== "received" && <span class={toneOf(points)}>{signed(points)}</span>}
        </li>
      ))}
    </ol>
  );
}
