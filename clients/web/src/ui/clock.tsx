import { timestampMs, type Timestamp } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { t } from "../words/text";
import { dateAndTime, timeLeft } from "./format";

const SECOND_MS = 1000;
const HURRY_SECONDS = 10;

/** Counts down by `now`, which in a match is the server's clock. */
export function Countdown({ deadline, now }: { deadline: Timestamp; now: () => number }) {
  const [, setTicks] = useState(0);
  const leftMs = Math.max(0, timestampMs(deadline) - now());
  useEffect(() => {
    if (leftMs === 0) return;
    const timer = setTimeout(() => setTicks((ticks) => ticks + 1), leftMs % SECOND_MS || SECOND_MS);
    return () => clearTimeout(timer);
  });
  const seconds = Math.ceil(leftMs / SECOND_MS);
  return (
    <span
      class={seconds <= HURRY_SECONDS ? "clock hurry" : "clock"}
      role="timer"
      title={dateAndTime(deadline)}
    >
      {timeLeft(seconds)}
      <span class="unseen"> {t("left")}</span>
    </span>
  );
}
