/** Gyul! Hap!'s descriptor. */
import { BOT_NAMES, capital } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { Game } from "../game";
import { gyulForm } from "./form";
import { roundName } from "./result";
import { asSymbol, GyulRules } from "./rules";

const OWN_CLOCK = t("Each on their own clock");

export function phaseName(phase: string, round: number): string {
  if (phase === "window") return OWN_CLOCK;
  if (phase === "break") return t("{round} is next", { round: roundName(round) });
  return phase === "round" ? roundName(round) : capital(wordFor(phase));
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
  variantNames: { "own-clock": OWN_CLOCK },
  phaseName,
  importScreens: () => import("./screens"),
  isFast: true,
};
