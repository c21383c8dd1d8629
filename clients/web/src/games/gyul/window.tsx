/** A window, in which each player starts their own rounds and plays them on their own clock. */
import { timestampMs, type OwnRound, type Timestamp } from "@hap-hall/client";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { OWN_ZONE } from "../../home/schedule";
import { CommandButton } from "../../match/commands";
import { Standings } from "../../match/standings";
import { closesEarly, useMatch } from "../../match/state";
import { Prompt } from "../../match/status";
import { Panel } from "../../ui/controls";
import { dateAndTime, lengthText, list, points } from "../../ui/format";
import { Primer } from "../../ui/primer";
import { rich, t } from "../../words/text";
import { GyulBoard } from "./board";
import { boardId, isRunning, ownRound } from "./own-clock";
import { roundName, RoundResult } from "./result";
import { GyulRound } from "./round";
import { asSymbol, GyulRules } from "./rules";
import { Verdicts } from "./sheet";

/** A browser fires a timer of more than about 24 days at once. */
const TIMER_MAX_MS = 86_400_000;

/** Whether less than `seconds` is left until `closes`. The page is drawn again when that comes. */
function useIsWithin(seconds: number, closes?: Timestamp): boolean {
  const { now } = useMatch();
  const [, redraw] = useState({});
  const waitMs = closes ? timestampMs(closes) - seconds * 1000 - now() : Infinity;
  useEffect(() => {
    if (waitMs < 0) return;
    const timer = setTimeout(() => redraw({}), Math.min(waitMs + 1, TIMER_MAX_MS));
    return () => clearTimeout(timer);
  });
  return waitMs < 0;
}

function Closing() {
  const { view } = useMatch();
  const closes = view.window?.closes;
  if (!closes)
    return <p>{t("The window's clock stands still until the host resumes the match.")}</p>;
  return (
    <p>
      {rich("The window closes on <b>{time}</b>, in your time zone (<code>{zone}</code>).", {
        time: dateAndTime(closes),
        zone: OWN_ZONE,
      })}{" "}
      {closesEarly(view) && t("It closes sooner if everybody has finished.")}
    </p>
  );
}

/** The test round counts for nothing, so a player may go on to round 1 before it or during it. */
function SkipTest() {
  const { view } = useMatch();
  if (ownRound(view) !== 0) return null;
  return (
    <CommandButton
      kind="quiet"
      method="gyul.startRound"
      request={{ round: 1 }}
      subject="skip"
      disabled={view.paused}
      confirm={t(
        "Round 1 counts, and its clock starts at once. You cannot go back to the test round.",
      )}
    >
      {t("Skip to round 1")}
    </CommandButton>
  );
}

function Start() {
  const { view } = useMatch();
  const { window, settings, paused } = view;
  const round = ownRound(view);
  const seconds = settings?.phaseLengths?.round ?? 0;
  const length = lengthText(seconds);
  const isShort = useIsWithin(seconds, window?.closes);
  return (
    <Panel title={roundName(round, settings)} kind={paused ? "" : "urgent"}>
      {window?.replay && (
        <p class="warning" role="alert">
          {t(
            "A pause or an outage made this round void, so your answers in it do not count. You play it again on a new board, with the full time but no part in the bonus.",
          )}
        </p>
      )}
      <p>
        {t(
          "You have {length} from the moment that you start. The clock keeps running if you close the page, and you cannot start the round over.",
          { length },
        )}{" "}
        {round === 0 && t("The test round does not count.")}
      </p>
      <Closing />
      {isShort && (
        <p class="warning" role="status">
          {t("Less than {length} of the window is left. Your round ends when the window closes.", {
            length,
          })}
        </p>
      )}
      <CommandButton
        kind="primary large"
        method="gyul.startRound"
        request={{ round }}
        subject={String(round)}
        disabled={paused}
      >
        {window?.replay ? t("Play the round again") : t("Start the round")}
      </CommandButton>
      <SkipTest />
      <p class="soft">
        {t("You can take a break between rounds. A round that you never start scores nothing.")}
      </p>
    </Panel>
  );
}

/** For whoever has nothing to play in this window: a player who is done, and any onlooker. */
function Waiting({ isDone }: { isDone: boolean }) {
  return (
    <Panel title={isDone ? t("You have played all your rounds") : t("The window is open")}>
      <p>
        {t("The boards, their haps and everybody's scores stay secret until the window closes.")}{" "}
        {isDone && t("The bonuses are given then. You can close this page and come back.")}
      </p>
      <Closing />
    </Panel>
  );
}

function PlayedSheet({ played: { round, symbols, sheet } }: { played: OwnRound }) {
  const { settings } = useMatch().view;
  const verdicts = sheet?.verdicts ?? [];
  return (
    <Panel title={t("My sheet: {round}", { round: roundName(round, settings) })}>
      <div class="review">
        <GyulBoard symbols={symbols} />
        <Verdicts verdicts={verdicts} symbols={symbols} />
      </div>
      {verdicts.length === 0 && <p class="soft">{t("No answer was given.")}</p>}
      {!settings?.gyulRules?.verdictsAtEnd && (
        <p class="total">
          {round === 0
            ? t("{points} for practice", { points: points(sheet?.points ?? 0) })
            : t("{points}, before any bonus", { points: points(sheet?.points ?? 0) })}
        </p>
      )}
    </Panel>
  );
}

/** The viewer's sheets in this window, the newest first, and in a tiebreaker what led to it. */
function Past({ played }: { played: readonly OwnRound[] }) {
  const { lastRound } = useMatch().view;
  return (
    <div class="stack">
      {played.toReversed().map((one) => (
        <PlayedSheet key={one.round} played={one} />
      ))}
      {lastRound && (
        <>
          <Panel title={t("Standings")}>
            <Standings />
          </Panel>
          <RoundResult result={lastRound} />
        </>
      )}
    </div>
  );
}

/** What has just happened to the viewer, or else who plays in this window. */
function useNews(isPlaying: boolean): string {
  const { paused, window, tiebreak, settings } = useMatch().view;
  const last = window?.played.at(-1);
  if (paused) return t("The host has paused the match.");
  if (isPlaying && window?.replay) return t("Your round was void.");
  if (isPlaying && last) {
    const round = roundName(last.round, settings);
    return last.sheet?.closed
      ? t("GYUL! {round} is done.", { round })
      : t("{round} is over.", { round });
  }
  if (tiebreak.length > 0)
    return t("{players} are tied, and play again.", { players: list(tiebreak) });
  return t("Everybody plays when they like, each on their own clock.");
}

function BetweenRounds() {
  const { you, window, tiebreak, lastRound, settings } = useMatch().view;
  const isPlaying = you !== undefined && (tiebreak.length === 0 || tiebreak.includes(you.name));
  const played = isPlaying ? (window?.played ?? []) : [];
  const next = isPlaying && !window?.finished ? <Start /> : <Waiting isDone={isPlaying} />;
  const hasPast = lastRound !== undefined || played.length > 0;
  return (
    <>
      <Prompt text={useNews(isPlaying)} />
      {hasPast ? (
        <div class="duo">
          {next}
          <Past played={played} />
        </div>
      ) : (
        <>
          {next}
          <Panel title={t("How to play")}>
            <Primer exampleCard={asSymbol} />
            <GyulRules settings={settings} />
          </Panel>
        </>
      )}
    </>
  );
}

export function GyulWindow() {
  const { view } = useMatch();
  const board = boardId(view);
  // A round starts and ends at the top of the page, as a phase does.
  useLayoutEffect(() => scrollTo(0, 0), [board]);
  if (!isRunning(view)) return <BetweenRounds />;
  return (
    <>
      <GyulRound key={board} />
      <SkipTest />
    </>
  );
}
