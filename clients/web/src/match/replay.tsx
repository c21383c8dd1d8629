/** Steps through the played phases of a match that is over, with everything revealed. */
import { useKeys, useLoad } from "../app/hooks";
import type { Played } from "../games/record";
import { Loading, Problem } from "../ui/controls";
import { t } from "../words/text";
import { idOf, useClosedPhases } from "./rounds";
import { useMatch } from "./state";

/** A place that names no phase, and so stands for the first. */
export const FIRST_PHASE = "first";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function Revealed({ played }: { played: Played }) {
  const { game, view, client } = useMatch();
  const { phase, round } = played;
  const { value: history, problem } = useLoad(
    () => client.match.getHistory({ matchId: view.matchId, phase, round }),
    [phase, round],
  );
  if (history) return <game.record.Replay played={played} history={history} />;
  return <div class="replay-gap">{problem ? <Problem text={problem} /> : <Loading />}</div>;
}

interface StepperProps {
  index: number;
  last: number;
  name: string;
  onMove: (index: number) => void;
}

function Stepper({ index, last, name, onMove }: StepperProps) {
  const step = (by: number) => onMove(Math.min(last, Math.max(0, index + by)));
  useKeys((key) => {
    const by = STEPS[key];
    if (by) step(by);
    return by !== undefined;
  });
  return (
    <div class="row">
      <button
        type="button"
        data-repeats
        aria-label={t("Previous round")}
        aria-disabled={index === 0}
        onClick={() => step(-1)}
      >
        ←
      </button>
      <input
        class="grow"
        type="range"
        aria-label={t("Place in the replay")}
        aria-valuetext={name}
        min={0}
        max={last}
        value={index}
        onInput={(event) => onMove(event.currentTarget.valueAsNumber)}
      />
      <button
        type="button"
        data-repeats
        aria-label={t("Next round")}
        aria-disabled={index === last}
        onClick={() => step(1)}
      >
        →
      </button>
    </div>
  );
}

/** `at` names a played phase, or is a round's bare number. Moving to "" leaves the replay. */
export function Replay({ at, onMove }: { at: string; onMove: (at: string) => void }) {
  const { game, view } = useMatch();
  const { value: rounds, problem } = useClosedPhases();
  const ids = rounds?.map(idOf) ?? [];
  const index = Math.max(
    0,
    ids.findLastIndex((id) => id === at || id.endsWith(`/${at}`)),
  );
  const played = rounds?.[index];
  const name = played ? game.record.nameOf(played, view.settings) : t("Replay");
  return (
    <>
      <div class="panel stepper">
        <h2 aria-live="polite">{name}</h2>
        <button type="button" class="quiet" onClick={() => onMove("")}>
          {t("Back to the result")}
        </button>
        {played && (
          <Stepper
            index={index}
            last={ids.length - 1}
            name={name}
            onMove={(next) => onMove(ids[next] ?? at)}
          />
        )}
        {rounds && !played && <p class="row">{t("The match ended before anything was played.")}</p>}
        <Problem text={problem} />
      </div>
      {played && <Revealed played={played} />}
    </>
  );
}
