/** Gyul! Hap!'s descriptor. */
import { isOver, type Standing, type View } from "@hap-hall/client";
import { History } from "../../match/history";
import { useMatch } from "../../match/state";
import { BOT_NAMES, capital, roundOf } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { Game } from "../game";
import { GyulBreak } from "./break";
import { gyulForm } from "./form";
import { gyulRecord } from "./record";
import { roundName } from "./result";
import { GyulRound } from "./round";
import { asSymbol, GyulRules } from "./rules";
import "./gyul.css";

function phaseName(phase: string, round: number): string {
  if (phase === "break") return t("{round} is next", { round: roundName(round) });
  return phase === "round" ? roundName(round) : capital(wordFor(phase));
}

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

export const gyul: Game = {
  name: "gyul-hap",
  title: t("Gyul! Hap!"),
  tile: {
    cards: ["star-red-black", "moon-blue-grey", "sun-green-white"],
    blurb: t("Find every hap among nine symbols, then be the first to call GYUL. Start here."),
    size: t("1 to 50 players · about 10 minutes"),
  },
  botMatch: { request: { phaseLengths: { countdown: 20, round: 180 } }, bots: BOT_NAMES },
  form: gyulForm,
  Rules: GyulRules,
  exampleCard: asSymbol,
  phaseName,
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
};
