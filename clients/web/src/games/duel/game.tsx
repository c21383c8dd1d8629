/** The duel's descriptor. */
import { BOT_NAMES } from "../../ui/format";
import { t } from "../../words/text";
import type { Game } from "../game";
import { asSymbol } from "../gyul/rules";
import { duelForm } from "./form";
import { DuelRules } from "./rules";

export const duel: Game = {
  name: "gyul-duel",
  title: t("Gyul! Hap! duel"),
  tile: {
    cards: ["sun-red-white", "sun-blue-black", "sun-green-grey"],
    blurb: t("One board, one rival, 15 seconds a turn. Call a hap, or call that none is left."),
    size: t("2 players · about 15 minutes"),
  },
  botMatch: { request: {}, bots: BOT_NAMES.slice(0, 1) },
  form: duelForm,
  Rules: DuelRules,
  exampleCard: asSymbol,
  phaseName: (phase, number) =>
    phase === "break" ? t("The first board is next") : t("Board {number}", { number }),
  importScreens: () => import("./screens"),
  isFast: true,
};
