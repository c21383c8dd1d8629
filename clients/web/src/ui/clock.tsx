import { timestampDate, timestampMs, type Timestamp } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { t } from "../words/text";
import { dateAndTime, dayAndTime, timeLeft } from "./format";

const SECOND_MS = 1000;
const HURRY_SECONDS = 10;
const HOUR_MS = 3_600_000;

interface ClockProps {
  deadline: Timestamp;
  now: () => number;
}

/** Counts down by `now`, which in a match is the server's clock. */
export function Countdown({ deadline, now }: ClockProps) {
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

/** A countdown over the time at which it ends. A live phase of minutes needs only the countdown. */
export function Deadline({ deadline, now, pace }: ClockProps & { pace?: string }) {
  const showsTime = pace !== "live" || timestampMs(deadline) - now() > HOUR_MS;
  return (
    <span class="deadline">
      <Countdown deadline={deadline} now={now} />
      {showsTime && (
        <time dateTime={timestampDate(deadline).toISOString()}>{dayAndTime(deadline, now())}</time>
      )}
    </span>
  );
}
