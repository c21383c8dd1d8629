/** A board in play. Its rows keep their heights, so that no symbol moves under a finger. */
import type { View } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { signed, toneOf } from "../../ui/format";
import { rich, t } from "../../words/text";
import { GyulBoard } from "../gyul/board";
import { spaced } from "../gyul/sheet";
import { GYUL, PASS, useCalling, useIsNewBoard } from "./calling";
import { Calls, callsOf, callText, latestTurn, type Call } from "./calls";
import { boardName, BoardResult, endingText } from "./result";
import { useIsBefore } from "./timer";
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

/** The GYUL that won the last board, if one did. */
function winningCall({ lastRound }: View): Call | undefined {
  return callsOf(lastRound?.calls).find(({ result }) => result === "gyul");
}

/** The call that is being sent, or else the latest turn, or else how the last board ended. */
function News({ turn, unsent }: { turn: readonly Call[]; unsent?: string }) {
  const { view } = useMatch();
  const [first, second] = turn;
  let text: ComponentChildren = lastBoardText(view);
  let tone = winningCall(view) && "gain";
  if (unsent) {
    text = t("{answer}: sending…", { answer: unsent });
    tone = undefined;
  } else if (first) {
    // A hap and a wrong GYUL each have a line and a colour of their own.
    tone = second ? undefined : toneOf(first.points);
    text = (
      <>
        <bdi>{first.player}</bdi> ·{" "}
        {turn.map((call) => (
          <span class={toneOf(call.points)}>{callText(call)} </span>
        ))}
      </>
    );
  }
  return (
    <div class={`duel-news ${tone ?? ""}`} role="status">
      <p>{text}</p>
    </div>
  );
}

/** Lies over the banner and the news, and leaves the new board in sight. The news says the same. */
function BoardEnded() {
  const { view } = useMatch();
  if (!view.lastRound) return null;
  const board = boardName(view.lastRound.round, view.settings);
  const won = winningCall(view);
  return (
    <p class={won ? "duel-ended won" : "duel-ended"} aria-hidden="true">
      <b>{won ? `✓ ${t("GYUL!")} ${signed(won.points)}` : t("New board")}</b>{" "}
      {won
        ? t("{player} ended {board}.", { player: won.player, board })
        : t("{board} ended without a GYUL.", { board })}
    </p>
  );
}

/** Marks a call on the board for a moment. The news says the same in words. */
function Marks({ call: { answer, points } }: { call: Call }) {
  const [endMs] = useState(() => performance.now() + MARKED_MS);
  const isShown = useIsBefore(endMs);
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

/**
 * It takes a tap from the moment that it is lit, since it neither moves nor changes its meaning.
 * While it is idle it is not `disabled`, which would take the focus from a player who uses keys,
 * and a tap on it does not make the next one a double tap.
 */
function CallButton({ kind, mayCall, onCall, children }: CallButtonProps) {
  return (
    <button
      type="button"
      class={mayCall ? `large ${kind}` : "large idle"}
      aria-disabled={!mayCall || undefined}
      data-repeats={!mayCall || undefined}
      onClick={onCall}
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
  const isNewBoard = useIsNewBoard();
  const { picked, pick, call, mayCall, unsent } = useCalling(isNewBoard);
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
      <div class="duel-head">
        <Turn picks={picked.length} />
        <News turn={latest} unsent={unsent?.label} />
        {isNewBoard && <BoardEnded />}
      </div>
      <div class="duel-board">
        <GyulBoard symbols={symbols} picked={[...picked, ...sent]} onPick={you && pick} />
        {marked && <Marks key={calls.indexOf(marked)} call={marked} />}
      </div>
      {you && (
        <div class="duel-buttons">
          <CallButton kind="primary" mayCall={mayCall(GYUL)} onCall={() => call(GYUL)}>
            {t("GYUL!")}
          </CallButton>
          <CallButton kind="" mayCall={mayCall(PASS)} onCall={() => call(PASS)}>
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
