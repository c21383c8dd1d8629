/** Shows what happened in the last update, line by line. */
import type { LogLine } from "@hap-hall/client";
import { Prose } from "../../match/prose";
import { useMatch } from "../../match/state";
import { Cards } from "../../ui/card";
import { signed, toneOf } from "../../ui/format";
import { playAgain } from "./motion";
import { SavePicture } from "./show";

export function UpdateLines({ lines }: { lines: readonly LogLine[] }) {
  return (
    <ul class="rows update">
      {lines.map(({ text, points }) => (
        <li>
          {" "}
          <p class="grow">
            <Prose text={text} />
          </p>
          {points !== 0 && <span class={toneOf(points)}>{signed(points)}</span>}
        </li>
      ))}
    </ul>
  );
}

/** Flashes the viewer's points over the board, where they are looking. */
export function Gains() {
  const { yourUpdate, round } = useMatch().view;
  const lines = yourUpdate.filter(({ points }) => points !== 0);
  if (lines.length === 0) return null;
  return (
    <div key={round} class="gains" aria-hidden="true">
      {lines.map(({ cards, points, text }) => (
        <p class="row">
          {cards.length > 0 ? (
            <Cards cards={cards} />
          ) : (
            <span class="grow">
              <Prose text={text} />
            </span>
          )}
          <span class={toneOf(points)}>{signed(points)}</span>
        </p>
      ))}
    </div>
  );
}

export function LastUpdate() {
  const { lastUpdate, yourUpdate } = useMatch().view;
  return (
    <>
      {lastUpdate.length === 0 && (
        <p class="soft">After each round, this says what happened and why.</p>
      )}
      {yourUpdate.length > 0 && (
        <div aria-live="polite">
          <h2 class="label">For your eyes only</h2>
          <UpdateLines lines={yourUpdate} />
        </div>
      )}
      {lastUpdate.length > 0 && (
        <div>
          <h2 class="label">At the table</h2>
          <UpdateLines lines={lastUpdate} />
        </div>
      )}
      <div class="spread">
        {lastUpdate.length > 0 && (
          <button type="button" class="quiet" onClick={playAgain}>
            Play it again
          </button>
        )}
        <SavePicture />
      </div>
    </>
  );
}
