/** Gyul! Hap!'s descriptor. */
import type { Standing, View } from "@hap-hall/client";
import { notReady, useMatch } from "../../match/state";
import { capital, roundOf } from "../../ui/format";
import type { Game } from "../game";
import { GyulBreak } from "./break";
import { gyulForm } from "./form";
import { GyulReplay } from "./replay";
import { roundName, RoundResult } from "./result";
import { GyulRound } from "./round";
import { asSymbol, GyulRules } from "./rules";
import "./gyul.css";

function phaseName(phase: string, round: number): string {
  if (phase === "break") return `${roundName(round)} is next`;
  return phase === "round" ? roundName(round) : capital(phase);
}

function heading({ phase, round, tiebreak, settings }: View): string {
  if (tiebreak.length > 0) return phase === "break" ? "A tiebreaker is next" : "Tiebreaker";
  if (phase === "round" && round > 0) return roundOf(round, settings?.gyulRules?.rounds);
  return phaseName(phase, round);
}

function Screen() {
  const { phase, symbols } = useMatch().view;
  return phase === "round" ? <GyulRound key={symbols.join()} /> : <GyulBreak />;
}

/** The Head of Household wins alone, even if others have the same points. */
function winners(standings: readonly Standing[]): Standing[] {
  const heads = standings.filter(({ headOfHousehold }) => headOfHousehold);
  return heads.length > 0 ? heads : standings.filter(({ rank }) => rank === 1);
}

function LastRound() {
  const { lastRound } = useMatch().view;
  return lastRound ? <RoundResult result={lastRound} /> : null;
}

export const gyul: Game = {
  name: "gyul-hap",
  title: "Gyul! Hap!",
  tile: {
    cards: ["star-red-black", "moon-blue-grey", "sun-green-white"],
    blurb: "Find every hap among nine symbols, then be the first to call GYUL. Start here.",
    size: "1 to 50 players · about 10 minutes",
  },
  botMatch: { request: { phaseLengths: { countdown: 20, round: 180 } }, bots: ["Ada", "Bo", "Cy"] },
  form: gyulForm,
  Rules: GyulRules,
  exampleCard: asSymbol,
  phaseName,
  heading,
  Screen,
  // During a round, the server does not say who has finished.
  awaited: (view) => (view.phase === "break" ? notReady(view) : []),
  showsLinks: ({ phase, lastRound }) => phase === "break" && !lastRound,
  facts: ({ gyulRules }) => [gyulRules?.verdictsAtEnd && "Verdicts come when the round ends."],
  hiddenEvents: ["answer"],
  awards: ({ headOfHousehold }) => (headOfHousehold ? ["Head of Household"] : []),
  winners,
  LastRound,
  replay: {
    firstRound: (settings) => (settings?.gyulRules?.skipTest ? 1 : 0),
    roundName,
    Round: GyulReplay,
  },
};
