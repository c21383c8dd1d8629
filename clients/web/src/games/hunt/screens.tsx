/** What the page of a Hap Hunt match needs. */
import { useMatch } from "../../match/state";
import { roundOf } from "../../ui/format";
import { t } from "../../words/text";
import type { GameScreens } from "../game";
import { huntDesk } from "./desk";
import { Draft } from "./draft";
import { phaseName } from "./game";
import { OfferAlert } from "./offer-alert";
import { Placement } from "./placement";
import { Pregame } from "./pregame";
import { huntRecord } from "./record";
import { HuntRound } from "./round";
import { SavePicture } from "./show";
import { Coach, isTutorial } from "./tutorial/coach";
import { HuntHistory } from "./update";
import "./hunt.css";

/** In the draft, the server does not say who has yet to pick. */
const PROGRESS: Record<string, ReturnType<GameScreens["progress"]>> = {
  pregame: "readiness",
  placement: "submissions",
  round: "submissions",
};

const CLOSE_WARNINGS: Record<string, string> = {
  draft: t("Whoever has not picked yet has their picks drawn at random."),
  placement: t("Whoever has not chosen a square starts on a random one."),
  round: t("Whoever owes a move loses half a point, and moves at random."),
};

function Screen() {
  const { phase, step } = useMatch().view;
  if (phase === "pregame") return <Pregame />;
  if (phase === "draft") return <Draft key={step} />;
  return phase === "placement" ? <Placement /> : <HuntRound />;
}

export const screens: GameScreens = {
  heading: ({ phase, round, settings }) =>
    phase === "round" ? roundOf(round, settings?.houseRules?.rounds) : phaseName(phase, round),
  Screen,
  coachOf: (view) => (isTutorial(view) ? Coach : undefined),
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
  desk: huntDesk,
};
