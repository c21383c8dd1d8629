/** Gyul! Hap!'s part of the form for a new match. */
import { numberIn, type FormFields } from "../../home/form";
import { rowsOf } from "../../home/pasted";
import { Preview, PreviewCard } from "../../home/preview";
import { CheckField, TextField } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { t } from "../../words/text";
import type { GameForm } from "../game";
import { asSymbol } from "./rules";

const SYMBOLS = ALL_CARDS.map(asSymbol);
const SIDE = 3;
/** These keep a stray paste from drawing thousands of cards. */
const BOARDS_SHOWN = 30;
const SYMBOLS_SHOWN = 12;

const boardName = (index: number) => t("Board {number}", { number: index + 1 });

function BoardPreview({ entries, index }: { entries: string[]; index: number }) {
  const shown = entries.slice(0, SYMBOLS_SHOWN);
  const cells = Array.from({ length: Math.max(shown.length, SIDE ** 2) }, (_, place) => {
    const entry = shown[place];
    return entry && <PreviewCard entry={entry} cards={SYMBOLS} />;
  });
  return <Preview caption={boardName(index)} columns={SIDE} cells={cells} />;
}

function Fields({ text, check }: FormFields) {
  const boards = rowsOf(text("boards").value).slice(0, BOARDS_SHOWN);
  return (
    <>
      <CheckField label={t("Skip the test round")} {...check("skipTest")} />
      <CheckField
        label={t("Hold back verdicts until the round ends")}
        {...check("verdictsAtEnd")}
      />
      <TextField
        type="lines"
        label={t("Boards")}
        hint={t(
          "One a line, the test round first: nine symbols such as star-red-black. Drawn if empty.",
        )}
        {...text("boards")}
      />
      {boards.length > 0 && (
        <div class="layout-previews">
          {boards.map((entries, index) => (
            <BoardPreview entries={entries} index={index} />
          ))}
        </div>
      )}
    </>
  );
}

export const gyulForm: GameForm = {
  phases: [["countdown", t("Countdown")]],
  Fields,
  request: (form) => {
    const { skipTest, verdictsAtEnd } = form.checks;
    return {
      gyulRules: { rounds: numberIn(form, "rounds"), skipTest, verdictsAtEnd },
      gyulBoards: rowsOf(form.texts.boards ?? "").map((symbols) => ({ symbols })),
    };
  },
  sourceOf: (field, index) =>
    field === "gyulBoards"
      ? { key: "boards", place: index === undefined ? undefined : boardName(index) }
      : undefined,
};
