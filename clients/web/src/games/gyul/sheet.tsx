import type { Verdict } from "@hap-hall/client";
import { Cards } from "../../ui/card";
import { signed, toneOf } from "../../ui/format";

const RESULTS: Record<string, string> = {
  hap: "Hap",
  repeat: "Already found",
  "not-hap": "Not a hap",
  gyul: "All found",
  "first-gyul": "All found, and first",
  "early-gyul": "Too early",
  closed: "Sheet closed",
  received: "Received",
};

export function verdictText({ answer, result, points }: Verdict): string {
  return `${spaced(answer)}: ${RESULTS[result] ?? result}${points ? `, ${signed(points)}` : ""}`;
}

function spaced(answer: string): string {
  return answer.replace(/\d(?=\d)/g, "$& ");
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
