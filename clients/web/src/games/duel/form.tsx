/** The duel's part of the form for a new match. */
import { numberIn, type FormFields } from "../../home/form";
import { rowsOf } from "../../home/pasted";
import { TextField } from "../../ui/fields";
import { t } from "../../words/text";
import type { GameForm } from "../game";
import { BoardPreviews, gyulForm } from "../gyul/form";

function Fields({ text }: FormFields) {
  return (
    <>
      <TextField
        type="lines"
        label={t("Boards")}
        hint={t("One a line: nine symbols such as star-red-black. Drawn if empty.")}
        {...text("boards")}
      />
      <BoardPreviews typed={text("boards").value} />
    </>
  );
}

export const duelForm: GameForm = {
  phases: [["turn", t("Each turn")]],
  roundsLabel: t("Number of boards"),
  seatCount: 2,
  Fields,
  request: (form) => ({
    gyulRules: { rounds: numberIn(form, "rounds") },
    gyulBoards: rowsOf(form.texts.boards ?? "").map((symbols) => ({ symbols })),
  }),
  sourceOf: gyulForm.sourceOf,
};
