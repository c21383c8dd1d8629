/** Shows what happened in an update, line by line. */
import type { LogLine } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { History } from "../../match/history";
import { useMatch } from "../../match/state";
import { Cards } from "../../ui/card";
import { signed, toneOf } from "../../ui/format";
import { Segments } from "../../ui/fields";
import { Prose } from "../../words/server";
import { t } from "../../words/text";
import { playAgain } from "./motion";
import { withLossesPaid } from "./points";
import { SavePicture } from "./show";

export function UpdateLines({ lines }: { lines: readonly LogLine[] }) {
  return (
    <ul class="rows update">
      {withLossesPaid(lines).map((line) => (
        <li>
          <p class="grow">
            <Prose of={line} />
          </p>
          {line.points !== 0 && <span class={toneOf(line.points)}>{signed(line.points)}</span>}
        </li>
      ))}
    </ul>
  );
}

/** Flashes the viewer's points over the board, where they are looking. */
export function Gains() {
  const { yourUpdate, round } = useMatch().view;
  const lines = withLossesPaid(yourUpdate).filter(({ points }) => points !== 0);
  if (lines.length === 0) return null;
  return (
    <div key={round} class="gains" aria-hidden="true">
      {lines.map((line) => (
        <p class="row">
          {line.cards.length > 0 ? (
            <Cards cards={line.cards} />
          ) : (
            <span class="grow">
              <Prose of={line} />
            </span>
          )}
          <span class={toneOf(line.points)}>{signed(line.points)}</span>
        </p>
      ))}
    </div>
  );
}

/** An update's lines, with the viewer's secret ones apart from those that everybody sees. */
export function Update({ lines }: { lines: readonly LogLine[] }) {
  const own = lines.filter(({ secret }) => secret);
  const table = lines.filter(({ secret }) => !secret);
  return (
    <>
      {own.length > 0 && (
        <div aria-live="polite">
          <h2 class="label">{t("For your eyes only")}</h2>
          <UpdateLines lines={own} />
        </div>
      )}
      {table.length > 0 && (
        <div>
          <h2 class="label">{t("At the table")}</h2>
          <UpdateLines lines={table} />
        </div>
      )}
    </>
  );
}

function LastUpdate() {
  const { lastUpdate, yourUpdate } = useMatch().view;
  return (
    <>
      {lastUpdate.length === 0 && (
        <p class="soft">{t("After each round, this says what happened and why.")}</p>
      )}
      <Update lines={[...yourUpdate, ...lastUpdate]} />
      <div class="spread">
        {lastUpdate.length > 0 && (
          <button type="button" class="quiet" onClick={playAgain}>
            {t("Play it again")}
          </button>
        )}
        <SavePicture />
      </div>
    </>
  );
}

/** It opens on the last round, which is in the view. The earlier ones are read only if asked for. */
export function HuntHistory() {
  const [shown, show] = useState("last");
  const options = [
    ["last", t("Last round")],
    ["all", t("Every round")],
  ] as const;
  return (
    <>
      <Segments bare label={t("Rounds shown")} value={shown} options={options} onChange={show} />
      {shown === "all" ? <History /> : <LastUpdate />}
    </>
  );
}
