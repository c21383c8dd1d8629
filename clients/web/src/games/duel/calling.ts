/** Turns a player's taps and keys into calls. Nothing is sent out of turn. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../../app/hooks";
import { usePending } from "../../match/commands";
import { useMatch } from "../../match/state";
import { t } from "../../words/text";
import { spaced } from "../gyul/sheet";

const HAP_SIZE = 3;
export const GYUL = "GYUL";
export const PASS = "pass";

/** With a keyboard set to Hangul a key has no Latin letter, and its place stands for one. */
function isLetter(letter: string, { key, code }: KeyboardEvent): boolean {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() === letter : code === `Key${letter}`;
}

/** Picks last from turn to turn, so that a player can begin a hap in the rival's. */
export function useCalling() {
  const { view, send } = useMatch();
  const { you, turn, paused, duel } = view;
  const [unsent] = usePending("gyul.submitAnswer");
  const [picked, setPicked] = useState<number[]>([]);
  const mayCall = turn === you?.name && !paused && !unsent;
  // Keys can come faster than the page is drawn, so this is kept up to date between draws.
  const latest = useRef({ picked, mayCall });
  latest.current.mayCall = mayCall;
  const show = (numbers: number[]) => setPicked((latest.current.picked = numbers));
  useLayoutEffect(() => show([]), [view.round]);

  const call = (text: string) => {
    if (!latest.current.mayCall) return;
    latest.current.mayCall = false;
    const label = text === PASS ? t("Pass") : spaced(text);
    void send({ method: "gyul.submitAnswer", request: { text }, label, control: "call" });
  };
  const pick = (number: number) => {
    const before = latest.current.picked;
    if (before.includes(number)) show(before.filter((other) => other !== number));
    else if (before.length < HAP_SIZE - 1) show([...before, number]);
    else if (latest.current.mayCall && !duel?.afterHap) {
      show([]);
      call([...before, number].sort().join(""));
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
  return { picked, pick, call, mayCall, unsent };
}
