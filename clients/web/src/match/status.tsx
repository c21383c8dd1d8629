/** The status bar, the list of players, and the line that tells the viewer what to do. */
import { isOver } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useTitle } from "../app/hooks";
import { Countdown } from "../ui/clock";
import { capital, list } from "../ui/format";
import { Pawn } from "../ui/pawn";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { useMatch, type MatchState } from "./state";

const ROLES: Record<string, string> = { host: "hosting", spectator: "watching" };

function headingOf({ game, view }: MatchState): string {
  if (view.phase === "open") return "Waiting for players";
  return isOver(view) ? capital(view.phase) : game.heading(view);
}

export function StatusBar({ isOffline }: { isOffline?: boolean }) {
  const match = useMatch();
  const { game, view, now } = match;
  const heading = headingOf(match);
  const about = [game.title, view.settings?.title, ROLES[view.role]];
  useTitle(`${view.owed.length > 0 ? "● " : ""}${heading}`);
  return (
    <div class="status">
      <div class="grow">
        <h1 aria-live="polite">{heading}</h1>
        <p class="soft">{about.filter(Boolean).join(" · ")}</p>
      </div>
      {isOffline && <span class="offline">Connection lost. Reconnecting…</span>}
      {view.paused && <span class="clock">Paused</span>}
      {view.deadline && <Countdown deadline={view.deadline} now={now} />}
    </div>
  );
}

/** A name with its pawn. `seat` finds the pawn for a name that its seat may since have lost. */
export function PlayerName({ name, seat: given }: { name: string; seat?: number }) {
  const { view } = useMatch();
  const seat = given ?? view.seats.findIndex((other) => other.name === name);
  return (
    <span class="who">
      {seat >= 0 && <Pawn name={name} seat={seat} mine={name === view.you?.name} />}
      <bdi>{name}</bdi>
    </span>
  );
}

export function Players() {
  const { view } = useMatch();
  return (
    <ul class="players" aria-label="Players">
      {view.seats.map(({ name, tome, ready, submitted }) => (
        <li>
          <PlayerName name={name} />
          {tome && <span class="tag">tome</span>}
          <span class={ready ? "tick gain" : "tick"}>
            {(ready || submitted) && (
              <span role="img" aria-label={ready ? "ready" : "has submitted"}>
                {ready ? "✓" : "…"}
              </span>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** Says that the phase may close, or takes that back. */
export function ReadyButton({ confirm }: { confirm?: string }) {
  const { view } = useMatch();
  if (!view.you) return null;
  return (
    <CommandButton
      method="table.setReady"
      request={{ wait: view.ready }}
      kind={view.ready ? undefined : "primary"}
      confirm={!view.ready && confirm}
    >
      {view.ready ? t("Wait for me") : t("I'm ready")}
    </CommandButton>
  );
}

export function waitingText({ game, view }: MatchState): string {
  const names = game.awaited(view).map((name) => (name === view.you?.name ? "you" : name));
  if (view.paused) return "The host has paused the match.";
  return names.length > 0 ? `Waiting for ${list(names)}.` : "Waiting for the others.";
}

/** One line that says what to do now. It glows while the match waits for the viewer. */
export function Prompt({
  text,
  children,
}: {
  text: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { view } = useMatch();
  return (
    <div class={view.owed.length > 0 ? "prompt owed" : "prompt"}>
      <p class="grow" role="status">
        {text}
      </p>
      {children}
    </div>
  );
}
