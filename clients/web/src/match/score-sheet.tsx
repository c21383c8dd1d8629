/** Where each of a player's points came from, in a match that is over. */
import { useState } from "preact/hooks";
import type { Played } from "../games/record";
import { Loading, Panel, Problem } from "../ui/controls";
import { SelectField } from "../ui/fields";
import { signed, toneOf } from "../ui/format";
import { number, t } from "../words/text";
import { entriesOf, ownSeat, totalOf, useRounds } from "./rounds";
import { useMatch } from "./state";

function Sheet({ rounds, seat }: { rounds: readonly Played[]; seat: number }) {
  const entries = entriesOf(useMatch(), rounds, seat);
  return (
    <>
      {entries.length === 0 && <p class="soft">{t("No point was gained or lost.")}</p>}
      <ol class="score-sheet">
        {entries.map(({ title, points, isUnscored, reasons }, index) => (
          <li key={index}>
            <div class="entry">
              <h3 class="grow">{title}</h3>
              {isUnscored ? (
                <span class="tag">{t("{points}, not counted", { points: signed(points) })}</span>
              ) : (
                <>
                  <b class={toneOf(points)}>{signed(points)}</b>
                  <small>
                    {t("Score {score}", { score: totalOf(entries.slice(0, index + 1)) })}
                  </small>
                </>
              )}
            </div>
            {reasons}
          </li>
        ))}
      </ol>
      <p class="spread total">
        <span>{t("Total")}</span> <span>{number(totalOf(entries))}</span>
      </p>
    </>
  );
}

export function ScoreSheet() {
  const { view } = useMatch();
  const { value: rounds, problem } = useRounds();
  const first = view.seats.findIndex(({ name }) => name === view.standings[0]?.name);
  const [seat, setSeat] = useState(view.you ? ownSeat(view) : Math.max(0, first));
  if (rounds?.length === 0) return null;
  return (
    <Panel title={t("Score sheet")}>
      <SelectField
        bare
        label={t("Whose score sheet")}
        value={String(seat)}
        options={view.seats.map(({ name }, index) => [String(index), name])}
        onChange={(value) => setSeat(Number(value))}
      />
      <Problem text={problem} />
      {rounds ? <Sheet key={seat} rounds={rounds} seat={seat} /> : !problem && <Loading />}
    </Panel>
  );
}
