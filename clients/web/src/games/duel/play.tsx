/** A board in play. Its rows keep their heights, so that no symbol moves under a finger. */
import type { View } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { toneOf } from "../../ui/format";
import { useTap } from "../../ui/taps";
import { rich, t } from "../../words/text";
import { GyulBoard } from "../gyul/board";
import { spaced } from "../gyul/sheet";
import { GYUL, PASS, useCalling } from "./calling";
import { Calls, callsOf, callText, latestTurn, type Call } from "./calls";
import { BoardResult, endingText } from "./result";
import { Scores, Turn } from "./turn";

/** How long a call's symbols stay marked. Any longer would get in the way of the search. */
const MARKED_MS = 3000;
/** From this many turns before the board ends, the count is a warning. */
const FEW_TURNS = 2;

/** How the last board ended, after the wrong call that ended it, if one did. */
function lastBoardText({ lastRound, settings }: View): string {
  if (!lastRound) return t("No call yet.");
  const last = callsOf(lastRound.calls).at(-1);
  const ending = endingText(lastRound, settings);
  return last && last.points < 0 ? `${last.player} · ${callText(last)}. ${ending}` : ending;
}

/** The call that is being sent, or else the latest turn, or else how the last board ended. */
function News({ turn, unsent }: { turn: readonly Call[]; unsent?: string }) {
  const { view } = useMatch();
  const last = unsent ? undefined : turn.at(-1);
  let text: ComponentChildren = lastBoardText(view);
  if (unsent) text = t("{answer}: sending…", { answer: unsent });
  if (last)
    text = (
      <>
        <bdi>{last.player}</bdi> · {turn.map(callText).join(" · ")}
      </>
    );
  return (
    <div class={`duel-news ${toneOf(last?.points ?? 0)}`} role="status">
      <p>{text}</p>
    </div>
  );
}

/** Marks a call on the board for a moment. The news says the same in words. */
function Marks({ call: { answer, points } }: { call: Call }) {
  const [isShown, setShown] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setShown(false), MARKED_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isShown || points === 0) return null;
  const sign = points > 0 ? "✓" : "✕";
  // GYUL is about the whole board.
  const areas =
    answer === GYUL
      ? ["1 / 1 / -1 / -1"]
      : Array.from(answer, (digit) => `${Math.ceil(+digit / 3)} / ${((+digit - 1) % 3) + 1}`);
  return (
    <div class={`duel-marks ${toneOf(points)}`} aria-hidden="true">
      {areas.map((gridArea) => (
        <span style={{ gridArea }} data-sign={sign} />
      ))}
    </div>
  );
}

interface CallButtonProps {
  kind: string;
  mayCall: boolean;
  onCall: () => void;
  children: string;
}

/** Out of turn it is not `disabled`, which would take the focus from a player who uses keys. */
function CallButton({ kind, mayCall, onCall, children }: CallButtonProps) {
  const { step, duel } = useMatch().view;
  const tap = useTap(`${step}/${duel?.afterHap}`);
  return (
    <button
      type="button"
      class={mayCall ? `large ${kind}` : "large idle"}
      aria-disabled={!mayCall || !tap.isArmed || undefined}
      onClick={() => mayCall && tap.accept() && onCall()}
    >
      {children}
    </button>
  );
}

/** The haps that have been called, and how near the board is to ending without a GYUL. */
function Progress({ calls }: { calls: readonly Call[] }) {
  const count = useMatch().view.duel?.turnsLeft ?? 0;
  const haps = calls.filter(({ result }) => result === "hap");
  return (
    <>
      <p class="duel-haps">
        <span class="soft">{haps.length > 0 ? t("Haps called:") : t("No hap called yet.")}</span>{" "}
        {haps.map(({ answer }) => (
          <b>{spaced(answer)} </b>
        ))}
      </p>
      <p class={count <= FEW_TURNS ? "duel-turns-left few" : "duel-turns-left"}>
        {t(
          [
            "Board ends after {count} more turn with no correct call",
            "Board ends after {count} more turns with no correct call",
          ],
          { count },
        )}
      </p>
    </>
  );
}

function Table() {
  const { you, turn, step, symbols, duel } = useMatch().view;
  const { picked, pick, call, mayCall, unsent } = useCalling();
  const calls = callsOf(duel?.calls);
  const latest = latestTurn(calls);
  const marked = latest.at(-1);
  // A player's own turn brings the board back into sight, unless they are typing.
  useLayoutEffect(() => {
    if (turn === you?.name && !document.activeElement?.matches("input[type=text]")) scrollTo(0, 0);
  }, [step]);
  const sent = Array.from(unsent?.request.text ?? "", Number);
  return (
    <div class="duel-table">
      <Scores />
      <Turn picks={picked.length} />
      <News turn={latest} unsent={unsent?.label} />
      <div class="duel-board">
        <GyulBoard symbols={symbols} picked={[...picked, ...sent]} onPick={you && pick} />
        {marked && <Marks key={calls.indexOf(marked)} call={marked} />}
      </div>
      {you && (
        <div class="duel-buttons">
          <CallButton kind="primary" mayCall={mayCall} onCall={() => call(GYUL)}>
            {t("GYUL!")}
          </CallButton>
          <CallButton kind="" mayCall={mayCall} onCall={() => call(PASS)}>
            {t("Pass")}
          </CallButton>
        </div>
      )}
      <Progress calls={calls} />
    </div>
  );
}

export function DuelPlay() {
  const { you, symbols, duel, lastRound } = useMatch().view;
  const calls = callsOf(duel?.calls);
  return (
    <div class="duo duel">
      <Table />
      <div class="stack">
        {calls.length > 0 && (
          <Panel title={t("Calls on this board")}>
            <Calls calls={calls.reverse()} symbols={symbols} />
          </Panel>
        )}
        {lastRound && <BoardResult result={lastRound} />}
        {you && (
          <p class="soft keys">
            {rich(
              "Keys: <kbd>1</kbd> to <kbd>9</kbd> pick, <kbd>Esc</kbd> clears, <kbd>G</kbd> calls GYUL, <kbd>P</kbd> passes.",
            )}
          </p>
        )}
      </div>
    </div>
  );
}
