/** Hap Hunt's descriptor. */
import { BOT_NAMES, capital, roundOf } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { Game } from "../game";
import { huntForm } from "./form";
import { HuntRules } from "./rules";
import { TUTORIAL_MATCH } from "./tutorial/script";

export function phaseName(phase: string, round: number): string {
  if (phase === "draft") return t("Draft, round {round}", { round });
  if (phase === "pregame") return t("Pregame");
  if (phase === "placement") return t("Placement");
  return phase === "round" ? roundOf(round) : capital(wordFor(phase));
}

export const hunt: Game = {
  name: "hap-hunt",
  title: t("Hap Hunt"),
  tile: {
    cards: ["TGW", "SBG", "CRB"],
    blurb: t("Draft two powers, roam the board for cards, and trade your way to the most haps."),
    size: t("2 to 6 players · 15 minutes, or a month"),
  },
  // Bots move at once, so a long deadline costs nothing and gives a new player time to read.
  botMatch: { request: { phaseSeconds: 600 }, bots: BOT_NAMES, skippedPhase: "pregame" },
  tutorial: TUTORIAL_MATCH,
  correspondenceLabel: t("Queue for a Hap Hunt at a move a day"),
  form: huntForm,
  Rules: HuntRules,
  phaseName,
  importScreens: () => import("./screens"),
};
