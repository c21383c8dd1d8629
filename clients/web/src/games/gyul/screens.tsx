/** What the page of a Gyul! Hap! match needs. */
import { isOver, type Standing, type View } from "@hap-hall/client";
import { History } from "../../match/history";
import { useMatch } from "../../match/state";
import { roundOf } from "../../ui/format";
import { t } from "../../words/text";
import type { GameScreens } from "../game";
import { GyulBreak } from "./break";
import { gyulDesk } from "./desk";
import { phaseName } from "./game";
import { gyulRecord } from "./record";
import { GyulRound } from "./round";
import "./gyul.css";

function heading({ phase, round, tiebreak, settings }: View): string {
  if (tiebreak.length > 0) return phase === "break" ? t("A tiebreaker is next") : t("Tiebreaker");
  if (phase === "round" && round > 0) return roundOf(round, settings?.gyulRules?.rounds);
  return phaseName(phase, round);
}

function Screen() {
  const { phase, step } = useMatch().view;
  return phase === "round" ? <GyulRound key={step} /> : <GyulBreak />;
}

/** The Head of Household wins alone, even if others have the same points. */
function winners(standings: readonly Standing[]): Standing[] {
  const heads = standings.filter(({ headOfHousehold }) => headOfHousehold);
  return heads.length > 0 ? heads : standings.filter(({ rank }) => rank === 1);
}

export const screens: GameScreens = {
  heading,
  Screen,
  isRace: ({ phase }) => phase === "round",
  sideTab: (view) =>
    view.lastRound && !isOver(view)
      ? { id: "history", name: t("History"), body: <History />, lazy: true }
      : undefined,
  // During a round, the server does not say who has finished.
  progress: ({ phase }) => (phase === "break" ? "readiness" : "nothing"),
  closeWarning: ({ phase }) =>
    phase === "round"
      ? t("The round ends now. Whoever is still looking, bots too, gets no more points in it.")
      : undefined,
  pauseWarning: ({ phase }) =>
    phase === "round"
      ? t(
          "A pause voids this round. Everybody loses their answers, and plays it again on a new board.",
        )
      : undefined,
  showsLinks: ({ phase, lastRound }) => phase === "break" && !lastRound,
  facts: ({ gyulRules }) => [gyulRules?.verdictsAtEnd && t("Verdicts come when the round ends.")],
  hiddenEvents: ["answer"],
  urgentEvents: ["void"],
  winners,
  record: gyulRecord,
  desk: gyulDesk,
};
