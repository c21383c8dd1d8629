/** What the page of a Gyul! Hap! match needs. */
import { isOver, type Settings, type Standing, type View } from "@hap-hall/client";
import { History } from "../../match/history";
import { useMatch } from "../../match/state";
import { list, lengthText, roundOf } from "../../ui/format";
import { t } from "../../words/text";
import type { GameScreens } from "../game";
import { GyulBreak } from "./break";
import { gyulDesk } from "./desk";
import { phaseName } from "./game";
import { isOnOwnClock, isRunning, ownRound } from "./own-clock";
import { gyulRecord } from "./record";
import { GyulRound } from "./round";
import { GyulWindow } from "./window";
import "./gyul.css";

function heading(view: View): string {
  const { tiebreak, settings } = view;
  // A player's own round is headed as any round is, since the clock beside it is that round's.
  const phase = isRunning(view) ? "round" : view.phase;
  const round = ownRound(view);
  if (tiebreak.length > 0) return phase === "break" ? t("A tiebreaker is next") : t("Tiebreaker");
  if (phase === "round" && round > 0) return roundOf(round, settings?.gyulRules?.rounds);
  return phaseName(phase, round);
}

function Screen() {
  const { phase, step } = useMatch().view;
  if (phase === "window") return <GyulWindow />;
  return phase === "round" ? <GyulRound key={step} /> : <GyulBreak />;
}

/** Adds to a warning who may be in a round. The host is not told who is between two. */
function withRunning({ window }: View, warning: string): string {
  const names =
    window?.progress.filter(({ state }) => state === "playing").map(({ name }) => name) ?? [];
  if (names.length === 0) return warning;
  return `${warning} ${t("Under way, and so perhaps in a round: {players}.", { players: list(names) })}`;
}

function closeWarning(view: View): string | undefined {
  const { phase } = view;
  if (phase === "window")
    return withRunning(
      view,
      t(
        "The window closes now. A round that is running ends, and one that was not started scores nothing.",
      ),
    );
  if (phase !== "round") return undefined;
  return t("The round ends now. Whoever is still looking, bots too, gets no more points in it.");
}

function pauseWarning(view: View): string | undefined {
  const { phase } = view;
  if (phase === "window")
    return withRunning(
      view,
      t(
        "A pause voids every round that is running now. Its player loses those answers, and plays it again on a new board with no part in the bonus. Finished rounds stand.",
      ),
    );
  if (phase !== "round") return undefined;
  return t(
    "A pause voids this round. Everybody loses their answers, and plays it again on a new board.",
  );
}

function facts(settings: Settings) {
  const { windowSeconds = 0, verdictsAtEnd, lockChat } = settings.gyulRules ?? {};
  const lengths = {
    window: lengthText(windowSeconds),
    round: lengthText(settings.phaseLengths?.round ?? 0),
  };
  const isOwnClock = isOnOwnClock(settings);
  return [
    isOwnClock &&
      t(
        "Each plays on their own clock, with {round} for a round, inside a window of {window}.",
        lengths,
      ),
    verdictsAtEnd &&
      (isOwnClock
        ? t("Verdicts come when the window closes.")
        : t("Verdicts come when the round ends.")),
    lockChat &&
      (isOwnClock
        ? t("While the window is open, players can write only to the host.")
        : t("During a round, players can write only to the host.")),
  ];
}

/** The Head of Household wins alone, even if others have the same points. */
function winners(standings: readonly Standing[]): Standing[] {
  const heads = standings.filter(({ headOfHousehold }) => headOfHousehold);
  return heads.length > 0 ? heads : standings.filter(({ rank }) => rank === 1);
}

export const screens: GameScreens = {
  heading,
  Screen,
  isRace: (view) => view.phase === "round" || isRunning(view),
  phaseDeadline: ({ window }) => window?.closes,
  sideTab: (view) =>
    view.lastRound && !isOver(view)
      ? { id: "history", name: t("History"), body: <History />, lazy: true }
      : undefined,
  // During a round, the server does not say who has finished.
  progress: ({ phase }) => (phase === "break" ? "readiness" : "nothing"),
  closeWarning,
  pauseWarning,
  showsLinks: ({ phase, lastRound }) => phase === "break" && !lastRound,
  facts,
  hiddenEvents: ["answer", "round-started", "round-ended", "progress"],
  privateEvents: ["round-started", "round-ended", "round-void", "progress"],
  urgentEvents: ["void"],
  winners,
  record: gyulRecord,
  desk: gyulDesk,
};
