/** Hap Hunt's part of the Host tab. */
import { isOver, type View } from "@hap-hall/client";
import { t } from "../../words/text";
import type { GameDesk, Post } from "../desk";
import type { Played } from "../record";
import { AdjustmentForm } from "./adjustment-form";
import { huntRecord } from "./record";
import { OrderForm, PicksForm, StartForm } from "./submission-forms";

const FORMS: Partial<Record<string, typeof OrderForm>> = {
  draft: PicksForm,
  placement: StartForm,
  round: OrderForm,
};

function posts(view: View, rounds: readonly Played[]): Post[] {
  const hasBoard = view.spaces.length > 0;
  // The board is revealed by the last round of the draft.
  const revealing = hasBoard && rounds.findLast(({ phase }) => phase === "draft");
  const closed = rounds.map((report): Post => {
    const { phase, round } = report;
    const name = huntRecord.nameOf(report);
    const picture = { phase, round };
    if (report === revealing)
      return {
        id: "revealed",
        name: t("{name}, and the revealed board", { name }),
        report,
        picture,
      };
    if (phase === "draft") return { id: `draft-${round}`, name, report };
    return { id: phase === "round" ? `round-${round}` : "starts", name, report, picture };
  });
  const present = isOver(view)
    ? { id: "final", name: t("The final board"), picture: {} }
    : { id: "now", name: t("The board as it is now"), picture: {} };
  return [...closed, ...(hasBoard ? [present] : [])].reverse();
}

export const huntDesk: GameDesk = {
  submissionForm: ({ phase }) => FORMS[phase],
  staysReopenable: ({ phase, round, settings }) =>
    phase !== "open" && !(phase === "round" && round === settings?.houseRules?.rounds),
  AdjustmentForm,
  posts,
};
