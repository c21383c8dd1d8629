/** Hap Hunt's descriptor. */
import { useMatch } from "../../match/state";
import { BOT_NAMES, capital, roundOf } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { Game } from "../game";
import { Draft } from "./draft";
import { huntForm } from "./form";
import { OfferAlert } from "./offer-alert";
import { Placement } from "./placement";
import { Pregame } from "./pregame";
import { huntRecord } from "./record";
import { HuntRound } from "./round";
import { HuntRules } from "./rules";
import { SavePicture } from "./show";
import { Coach, isTutorial } from "./tutorial/coach";
import { TUTORIAL_MATCH } from "./tutorial/script";
import { HuntHistory } from "./update";
import "./hunt.css";

/** In the draft, the server does not say who has yet to pick. */
const PROGRESS: Record<string, ReturnType<Game["progress"]>> = {
  pregame: "readiness",
  placement: "submissions",
  round: "submissions",
};

const CLOSE_WARNINGS: Record<string, string> = {
  draft: t("Whoever has not picked yet has their picks drawn at random."),
  placement: t("Whoever has not chosen a square starts on a random one."),
  round: t("Whoever owes a move loses half a point, and moves at random."),
};

function phaseName(phase: string, round: number): string {
  if (phase === "draft") return t("Draft, round {round}", { round });
  if (phase === "pregame") return t("Pregame");
  if (phase === "placement") return t("Placement");
  return phase === "round" ? roundOf(round) : capital(wordFor(phase));
}

function Screen() {
  const { phase, step } = useMatch().view;
  if (phase === "pregame") return <Pregame />;
  if (phase === "draft") return <Draft key={step} />;
  return phase === "placement" ? <Placement /> : <HuntRound />;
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
  tutorial: { match: TUTORIAL_MATCH, recognises: isTutorial, Coach },
  correspondenceLabel: t("Queue for a Hap Hunt at a move a day"),
  form: huntForm,
  Rules: HuntRules,
  phaseName,
  heading: ({ phase, round, settings }) =>
    phase === "round" ? roundOf(round, settings?.houseRules?.rounds) : phaseName(phase, round),
  Screen,
  sideTab: ({ phase }) =>
    phase === "round" ? { id: "update", name: t("History"), body: <HuntHistory /> } : undefined,
  progress: ({ phase }) => PROGRESS[phase] ?? "nothing",
  closeWarning: ({ phase }) => CLOSE_WARNINGS[phase],
  showsLinks: ({ phase }) => phase === "pregame",
  facts: ({ houseRules }) => [
    houseRules?.refillDeadHand && t("A move hand that cannot be spent is replaced."),
    houseRules?.openTomes && t("Anybody may take a tome in the pregame."),
  ],
  hiddenEvents: ["order", "picks", "start"],
  Alerts: OfferAlert,
  urgentEvents: ["spoiled", "offer-spoiled"],
  privateEvents: ["spoiled", "offer-spoiled"],
  messageEvents: ["shown"],
  EventActions: ({ event }) =>
    event.kind === "shown" ? <SavePicture shownSeq={event.seq} /> : null,
  record: huntRecord,
};
