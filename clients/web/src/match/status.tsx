/** The status bar, the list of players, and the line that tells the viewer what to do. */
import { isOver } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Countdown, Deadline } from "../ui/clock";
import { list, matchTitle } from "../ui/format";
import { Pawn } from "../ui/pawn";
import { t } from "../words/text";
import { useAttention } from "./attention";
import { CommandButton } from "./commands";
import { playersWho, PROGRESS_WORDS, progressOf } from "./progress";
import type { Queued } from "./queue";
import { closesEarly, phaseKeyOf, useMatch, type MatchState } from "./state";

const ROLES: Record<string, string> = { host: t("hosting"), spectator: t("watching") };
/** How long a command is said to have counted, if the phase has moved on since. */
const COUNTED_SHOWN_MS = 2500;
/** The commands that have had that time. It outlasts the line, which a reopened phase draws anew. */
const shownEnough = new WeakSet<Queued>();

function headingOf({ game, view }: MatchState): string {
  if (view.phase === "open")
    return view.settings?.startsAt ? t("Waiting for the start") : t("Waiting for players");
  if (!isOver(view)) return game.heading(view);
  return view.phase === "finished" ? t("Finished") : t("Aborted");
}

/** Says how the link and the commands fare, and what the match is while there is nothing to say. */
function StatusLine() {
  const { game, view, queue, isOffline } = useMatch();
  const { counted } = queue;
  const [, redraw] = useState({});
  useEffect(() => {
    if (!counted) return;
    const timer = setTimeout(() => {
      shownEnough.add(counted);
      redraw({});
    }, COUNTED_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [counted]);
  const labels = queue.commands
    .filter(({ state }) => state !== "refused")
    .map(({ label }) => label);
  const commands = labels.join(", ");
  const role = view.cohost ? t("co-host {name}", { name: view.cohost }) : ROLES[view.role];
  let tone = "soft";
  let news = "";
  if (isOffline) {
    tone = "soft trouble";
    news = commands
      ? t("Still sending: {commands}. Reconnecting…", { commands })
      : t("Connection lost. Reconnecting…");
  } else if (commands) {
    tone = "soft sending";
    news = t("Sending: {commands}", { commands });
  } else if (counted && (counted.step === view.step || !shownEnough.has(counted))) {
    news = `✓ ${t("Counted: {command}", { command: counted.label })}`;
  }
  return (
    <p class={tone}>
      <span role="status">{news}</span>
      {!news &&
        [
          game.title,
          view.settings?.corrected && t("corrected"),
          matchTitle(view.settings?.title),
          role,
        ]
          .filter(Boolean)
          .join(" · ")}
    </p>
  );
}

export function StatusBar() {
  const match = useMatch();
  const { view, now } = match;
  const heading = headingOf(match);
  useAttention(heading);
  return (
    <div class="status">
      <div class="grow">
        <h1 aria-live="polite">{heading}</h1>
        <StatusLine />
      </div>
      {view.paused && <span class="clock">{t("Paused")}</span>}
      {view.deadline && <Deadline deadline={view.deadline} now={now} pace={view.settings?.pace} />}
    </div>
  );
}

/** The status bar's place in a dialog, which covers the bar. */
export function DialogStatus() {
  const match = useMatch();
  const { view, now } = match;
  const [openedIn] = useState(phaseKeyOf(match));
  const heading = headingOf(match);
  const hasMovedOn = phaseKeyOf(match) !== openedIn;
  if (!view.deadline && !hasMovedOn) return null;
  return (
    <p class={hasMovedOn ? "dialog-status warning" : "dialog-status soft"}>
      <span role="status">
        {hasMovedOn ? t("The match has moved on: {heading}", { heading }) : heading}
      </span>
      {view.deadline && <Countdown deadline={view.deadline} now={now} />}
    </p>
  );
}

/** A name with its pawn. `seat` is for a name from the past, which no seat may have now. */
export function PlayerName(props: { name: string; seat?: number }) {
  const { seats, you } = useMatch().view;
  const { name, seat = seats.findIndex((other) => other.name === name) } = props;
  return (
    <span class="who">
      {seat >= 0 && <Pawn name={name} seat={seat} mine={seats[seat]?.name === you?.name} />}
      <bdi>{name}</bdi>
    </span>
  );
}

export function Players() {
  const match = useMatch();
  return (
    <ul class="players" aria-label={t("Players")}>
      {match.view.seats.map((seat) => {
        const progress = progressOf(match, seat);
        const notes = [
          progress && PROGRESS_WORDS[progress],
          seat.frozen && t("frozen"),
          seat.tome && t("tome"),
        ];
        return (
          <li>
            <PlayerName name={seat.name} />{" "}
            <small class={progress === "ready" ? "gain" : undefined}>
              {notes.filter(Boolean).join("\n")}
            </small>
          </li>
        );
      })}
    </ul>
  );
}

/** Says that the phase may close, or takes that back. */
export function ReadyButton({ confirm }: { confirm?: ComponentChildren }) {
  const { view } = useMatch();
  const { you, ready } = view;
  if (!you || !closesEarly(view)) return null;
  return (
    <CommandButton
      method="table.setReady"
      request={{ wait: ready }}
      kind={ready ? undefined : "primary"}
      confirm={!ready && confirm}
    >
      {ready ? t("Wait for me") : t("I'm ready")}
    </CommandButton>
  );
}

export function waitingText(match: MatchState): string {
  const { paused, you, ready } = match.view;
  if (paused) return t("The host has paused the match.");
  if (!closesEarly(match.view)) return t("This phase runs to its deadline.");
  if (you && !ready) return t("The table waits for you to say that you are ready.");
  const missing = playersWho(match, "missing");
  const unready = playersWho(match, "submitted", "unready");
  const sentences = [
    missing.length > 0 && t("Waiting for {players} to submit.", { players: list(missing) }),
    unready.length > 0 && t("Waiting for {players} to say ready.", { players: list(unready) }),
  ];
  return sentences.filter(Boolean).join(" ") || t("Waiting for the others.");
}

/** One line that says what to do now. It glows while the match waits for the viewer. */
export function Prompt(props: { text: ComponentChildren; children?: ComponentChildren }) {
  const { view } = useMatch();
  return (
    <div class={view.owed.length > 0 ? "prompt owed" : "prompt"}>
      <p class="grow" role="status">
        {props.text}
      </p>
      {props.children}
    </div>
  );
}
