/** Gyul! Hap!'s part of the form for a new match. */
import { lengthIn, numberIn, type FormFields, type MatchForm } from "../../home/form";
import { rowsOf } from "../../home/pasted";
import { Preview, PreviewCard } from "../../home/preview";
import { CheckField, Segments, TextField } from "../../ui/fields";
import { lengthText } from "../../ui/format";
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

const CLOCKS = [
  ["", t("Everybody at once")],
  ["own", t("Each on their own clock")],
] as const;
const USUAL_WINDOW_SECONDS = 86_400;

function MainFields({ text, check }: FormFields) {
  const isOwnClock = text("clock").value === "own";
  return (
    <>
      <Segments label={t("Who plays when")} options={CLOCKS} {...text("clock")} />
      {isOwnClock && (
        <TextField
          label={t("Length of the window")}
          placeholder={lengthText(USUAL_WINDOW_SECONDS)}
          hint={t(
            "Such as 12 h or 2 days. It opens when the match starts, and each player starts their rounds when they like inside it. Nobody can join after that, so name the players under Seats, or set a start time.",
          )}
          {...text("window")}
        />
      )}
      <CheckField
        label={
          isOwnClock
            ? t("Lock the chat while the window is open")
            : t("Lock the chat during rounds")
        }
        {...check("lockChat")}
      />
    </>
  );
}

function windowSecondsOf(form: MatchForm): number {
  return form.texts.clock === "own" ? lengthIn(form, "window") || USUAL_WINDOW_SECONDS : 0;
}

/** Draws the boards that have been typed, one to a line. */
export function BoardPreviews({ typed }: { typed: string }) {
  const boards = rowsOf(typed).slice(0, BOARDS_SHOWN);
  if (boards.length === 0) return null;
  return (
    <div class="layout-previews">
      {boards.map((entries, index) => (
        <BoardPreview entries={entries} index={index} />
      ))}
    </div>
  );
}

function Fields({ text, check }: FormFields) {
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
      <BoardPreviews typed={text("boards").value} />
    </>
  );
}

export const gyulForm: GameForm = {
  MainFields,
  mainKeys: ["clock", "window", "lockChat"],
  phases: [
    ["countdown", t("Countdown")],
    ["round", t("Each round")],
  ],
  Fields,
  request: (form) => {
    const { skipTest, verdictsAtEnd, lockChat } = form.checks;
    const rounds = numberIn(form, "rounds");
    return {
      gyulRules: {
        rounds,
        skipTest,
        verdictsAtEnd,
        lockChat,
        windowSeconds: windowSecondsOf(form),
      },
      gyulBoards: rowsOf(form.texts.boards ?? "").map((symbols) => ({ symbols })),
    };
  },
  sourceOf: (field, index, { texts }) => {
    if (field === "gyulRules" && texts.clock === "own") return { key: "window" };
    if (field !== "gyulBoards") return undefined;
    return { key: "boards", place: index === undefined ? undefined : boardName(index) };
  },
};
