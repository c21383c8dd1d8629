/** Steps through a finished match, with everything revealed. */
import { useKeys, useLoad } from "../app/hooks";
import { Problem } from "../ui/controls";
import { useMatch } from "./state";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** `onRound` with no round leaves the replay. */
export function Replay({ round, onRound }: { round: number; onRound: (round?: number) => void }) {
  const { game, view, client } = useMatch();
  const { value: history, problem } = useLoad(
    () => client.match.getHistory({ matchId: view.matchId, round }),
    [round],
  );
  const first = game.replay.firstRound(view.settings);
  const last = history?.rounds ?? round;
  const step = (by: number) => onRound(Math.min(last, Math.max(first, round + by)));
  const name = game.replay.roundName(round);
  useKeys((key) => {
    const by = STEPS[key];
    if (by) step(by);
    return by !== undefined;
  });
  return (
    <>
      <div class="panel stepper">
        <h2 aria-live="polite">{name}</h2>
        <button type="button" class="quiet" onClick={() => onRound()}>
          Back to the result
        </button>
        <div class="row">
          <button
            type="button"
            aria-label="Previous round"
            aria-disabled={round <= first}
            onClick={() => step(-1)}
          >
            ←
          </button>
          <input
            class="grow"
            type="range"
            aria-label="Round"
            aria-valuetext={name}
            min={first}
            max={last}
            value={round}
            onInput={(event) => onRound(event.currentTarget.valueAsNumber)}
          />
          <button
            type="button"
            aria-label="Next round"
            aria-disabled={round >= last}
            onClick={() => step(1)}
          >
            →
          </button>
        </div>
        <Problem text={problem} />
      </div>
      {history && <game.replay.Round history={history} />}
    </>
  );
}
