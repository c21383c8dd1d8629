/** Turns a player's taps and keys into calls. Nothing is sent out of turn. */
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useKeys } from "../../app/hooks";
import { usePending } from "../../match/commands";
import { useMatch } from "../../match/state";
import { t } from "../../words/text";
import { spaced } from "../gyul/sheet";
import { useIsBefore } from "./timer";

const HAP_SIZE = 3;
export const GYUL = "GYUL";
export const PASS = "pass";
/** Nobody can judge a board in this time, so a GYUL within it was meant for the last one. */
const NEW_BOARD_MS = 2000;

/** Whether the board has only just taken another's place on this page. */
export function useIsNewBoard(): boolean {
  const { round } = useMatch().view;
  const firstRound = useRef(round).current;
  const endMs = useMemo(
    () => (round === firstRound ? 0 : performance.now() + NEW_BOARD_MS),
    [round],
  );
  return useIsBefore(endMs);
}

/** With a keyboard set to Hangul a key has no Latin letter, and its place stands for one. */
function isLetter(letter: string, { key, code }: KeyboardEvent): boolean {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() === letter : code === `Key${letter}`;
}

/** Picks last from turn to turn, so that a player can begin a hap in the rival's. */
export function useCalling(isNewBoard: boolean) {
  const { view, send } = useMatch();
  const { you, turn, paused, duel } = view;
  const unsent = usePending("gyul.submitAnswer");
  const [picked, setPicked] = useState<number[]>([]);
  // Keys can come faster than the page is drawn, so this is kept up to date between draws.
  const latest = useRef({ picked, unsent: [""] });
  latest.current.unsent = unsent.map(({ request }) => request.text ?? "");
  const show = (numbers: number[]) => setPicked((latest.current.picked = numbers));
  useLayoutEffect(() => show([]), [view.round]);

  // GYUL or a pass may follow three symbols that are still being sent. If those are no hap, the
  // turn is over when it arrives, and it costs nothing.
  const mayCall = (text: string) => {
    const before = latest.current.unsent;
    if (turn !== you?.name || paused || before.includes(GYUL) || before.includes(PASS))
      return false;
    if (text === GYUL) return !isNewBoard;
    return text === PASS || (before.length === 0 && !duel?.afterHap);
  };
  const call = (text: string) => {
    if (!mayCall(text)) return;
    latest.current.unsent.push(text);
    const label = text === PASS ? t("Pass") : spaced(text);
    const tooLate = t("The turn was over before it arrived.");
    void send({ method: "gyul.submitAnswer", request: { text }, label, control: "call", tooLate });
  };
  const pick = (number: number) => {
    const before = latest.current.picked;
    const three = [...before, number].sort().join("");
    if (before.includes(number)) show(before.filter((other) => other !== number));
    else if (before.length < HAP_SIZE - 1) show([...before, number]);
    else if (mayCall(three)) {
      show([]);
      call(three);
    }
  };
  useKeys((key, event) => {
    if (!you) return false;
    if (/^[1-9]$/.test(key)) pick(Number(key));
    else if (isLetter("G", event)) call(GYUL);
    else if (isLetter("P", event)) call(PASS);
    else if (key === "Backspace") show(latest.current.picked.slice(0, -1));
    else if (key === "Escape") show([]);
    else return false;
    return true;
  });
  return { picked, pick, call, mayCall, unsent: unsent[0] };
}
