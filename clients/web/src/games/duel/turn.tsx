/** Both scores, whose turn it is, and the time that is left for it. */
import { timestampMs, type Timestamp } from "@hap-hall/client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useMatch, type MatchState } from "../../match/state";
import { Countdown } from "../../ui/clock";
import { wordFor } from "../../words/server";
import { number, t } from "../../words/text";
import { useIsBefore } from "./timer";

/** With so little time left, the banner warns. The time after a hap is short from its start. */
const URGENT_MS = 5000;
const URGENT_AFTER_HAP_MS = 2000;

export function Scores() {
  const { seats, standings, turn, you } = useMatch().view;
  return (
    <ul class="duel-scores" aria-label={t("Scores")}>
      {seats.map(({ name, bot }) => (
        <li aria-current={name === turn}>
          <span>
            <bdi>{name}</bdi> {bot && <small>{t("{level} bot", { level: wordFor(bot) })}</small>}
            {name === you?.name && <small>{t("you")}</small>}
          </span>
          <b>{number(standings.find((line) => line.name === name)?.score ?? 0)}</b>
        </li>
      ))}
    </ul>
  );
}

/** A bar that drains. With reduced motion it steps once a second. */
function TimeBar({ started, deadline }: { started: Timestamp; deadline: Timestamp }) {
  const { now } = useMatch();
  const bar = useRef<HTMLDivElement>(null);
  const [startMs, endMs] = [timestampMs(started), timestampMs(deadline)];
  useLayoutEffect(() => {
    const duration = Math.max(1, endMs - startMs);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const easing = isCalm ? `steps(${Math.ceil(duration / 1000)})` : "linear";
    const timing = { duration, easing, delay: startMs - now(), fill: "both" } as const;
    const draining = bar.current?.animate({ scale: ["1 1", "0 1"] }, timing);
    return () => draining?.cancel();
  }, [startMs, endMs]);
  return <div ref={bar} class="duel-time" />;
}

interface Banner {
  /** Its class. */
  kind: "mine" | "after-hap" | "theirs" | "stopped";
  title: string;
  hint: string;
}

/** Whether the turn that is running began again because the server was away. */
function followsOutage({ events }: MatchState): boolean {
  return events.findLast(({ kind }) => ["outage", "call"].includes(kind))?.kind === "outage";
}

function turnBanner({ view: { turn: player, you, duel } }: MatchState, picks: number): Banner {
  if (player === you?.name)
    return duel?.afterHap
      ? { kind: "after-hap", title: t("Hap! Now GYUL?"), hint: t("Call it if no hap is left.") }
      : { kind: "mine", title: t("Your turn"), hint: t("Pick three, call GYUL or pass.") };
  let hint = "";
  if (you) hint = picks < 2 ? t("You can pick two in advance.") : t("Pick the third in your turn.");
  if (duel?.afterHap) hint = t("They may still call GYUL.");
  return { kind: "theirs", title: t("{player}'s turn", { player }), hint };
}

function bannerOf(match: MatchState, picks: number): Banner {
  const { paused, turn: player } = match.view;
  if (match.isOffline) {
    const hint = t("A call counts only if it arrives in its turn.");
    return { kind: "stopped", title: t("No connection"), hint };
  }
  if (paused) {
    const hint = t("{player}'s turn will start afresh on this board.", { player });
    return { kind: "stopped", title: t("The host has paused"), hint };
  }
  const banner = turnBanner(match, picks);
  if (!followsOutage(match)) return banner;
  return { ...banner, hint: t("The server was away. The turn starts afresh.") };
}

/** `picks` is the number of symbols that the viewer has picked. */
export function Turn({ picks }: { picks: number }) {
  const match = useMatch();
  const { deadline, duel } = match.view;
  const { kind, title, hint } = bannerOf(match, picks);
  const warningMs = duel?.afterHap ? URGENT_AFTER_HAP_MS : URGENT_MS;
  const hasTime = useIsBefore(deadline ? timestampMs(deadline) - warningMs : Infinity, match.now);
  return (
    <div class={`duel-turn ${kind}${hasTime ? "" : " urgent"}`}>
      <p class="grow" role="status">
        <b>{title}</b> <span>{hint}</span>
      </p>
      {deadline && <Countdown deadline={deadline} now={match.now} />}
      {deadline && duel?.started && <TimeBar started={duel.started} deadline={deadline} />}
    </div>
  );
}
