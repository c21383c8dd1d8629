/** What the page of a duel needs. */
import { isOver, type View } from "@hap-hall/client";
import { History } from "../../match/history";
import { useMatch } from "../../match/state";
import { timeLeft } from "../../ui/format";
import { t } from "../../words/text";
import type { GameScreens } from "../game";
import { tiebreakerOf } from "../gyul/result";
import { DuelBreak } from "./break";
import { duelDesk } from "./desk";
import { DuelPlay } from "./play";
import { duelRecord } from "./record";
import { boardName } from "./result";
import "./duel.css";

function heading({ phase, round, settings }: View): string {
  if (phase === "break") return t("The first board is next");
  const boards = settings?.gyulRules?.rounds;
  if (!boards || tiebreakerOf(round, settings) > 0) return boardName(round, settings);
  return t("Board {number} of {boards}", { number: round, boards });
}

function Screen() {
  return useMatch().view.phase === "round" ? <DuelPlay /> : <DuelBreak />;
}

export const screens: GameScreens = {
  heading,
  Screen,
  isRace: ({ phase }) => phase === "round",
  hasTurns: true,
  sideTab: (view) =>
    view.lastRound && !isOver(view)
      ? { id: "history", name: t("History"), body: <History />, lazy: true }
      : undefined,
  progress: ({ phase }) => (phase === "break" ? "readiness" : "nothing"),
  closeWarning: ({ phase }) =>
    phase === "round" ? t("The board ends now, and its remaining haps are shown.") : undefined,
  showsLinks: ({ phase }) => phase === "break",
  facts: ({ phaseLengths }) => [
    phaseLengths && t("A turn lasts {time}.", { time: timeLeft(phaseLengths.turn) }),
  ],
  hiddenEvents: ["call", "turn"],
  urgentEvents: [],
  record: duelRecord,
  desk: duelDesk,
};
