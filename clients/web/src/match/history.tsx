/** The viewer's history: every played phase, with its points and the score after it. */
import { useState } from "preact/hooks";
import type { Played } from "../games/record";
import { Loading, Problem } from "../ui/controls";
import { signed, toneOf } from "../ui/format";
import { t } from "../words/text";
import { entriesOf, idOf, isAdjustment, ownSeat, totalOf, useRounds } from "./rounds";
import { useMatch } from "./state";

interface RowProps {
  played: Played;
  /** The phases up to and including `played`. */
  soFar: readonly Played[];
  startsOpen: boolean;
}

function Row({ played, soFar, startsOpen }: RowProps) {
  const match = useMatch();
  const { game, view } = match;
  const [isOpen, setOpen] = useState(startsOpen);
  const seat = ownSeat(view);
  const change = totalOf(entriesOf(match, [played], seat));
  const score = totalOf(entriesOf(match, soFar, seat));
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="grow">
          {game.record.nameOf(played, view.settings)}{" "}
          {game.record.wasMissed(played, seat) && <span class="badge">{t("Not played")}</span>}
        </span>{" "}
        {change !== 0 && <span class={toneOf(change)}>{signed(change)}</span>}{" "}
        {view.you && (played.phase === "round" || isAdjustment(played)) && (
          <small>{t("Score {score}", { score })}</small>
        )}
      </summary>
      {isOpen && <game.record.Details played={played} />}
    </details>
  );
}

/** The newest comes first. With `only`, it shows just those phases, and shows them open. */
export function History({ only }: { only?: readonly Played[] }) {
  const { value: rounds, problem } = useRounds();
  if (!rounds) return problem ? <Problem text={problem} /> : <Loading />;
  const rows = rounds.flatMap((played, index) =>
    only && !only.some((other) => idOf(other) === idOf(played)) ? (
      []
    ) : (
      <Row
        key={index}
        played={played}
        soFar={rounds.slice(0, index + 1)}
        startsOpen={only !== undefined}
      />
    ),
  );
  return (
    <div class="history" role="group" aria-label={t("Every round so far")}>
      <Problem text={problem} />
      {rows.length > 0 ? rows.reverse() : <p class="soft">{t("Nothing has been played yet.")}</p>}
    </div>
  );
}
