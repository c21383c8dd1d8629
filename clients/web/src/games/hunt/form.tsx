/** Hap Hunt's part of the form for a new match. */
import { FieldError, numberIn, type FormFields } from "../../home/form";
import { entriesOf, rowsOf } from "../../home/pasted";
import { Preview, PreviewCard } from "../../home/preview";
import { CheckField, TextField } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { t } from "../../words/text";
import type { GameForm } from "../game";
import { BOARD_SIDE, SQUARES } from "./notation";

const NO_CARD = "-";

const spaceName = (number: number) => t("Space {number}", { number });

/** A square that is given both a card and a space shows both, so that the clash can be seen. */
function LayoutPreview({ spaces, cards }: { spaces: string; cards: string }) {
  const squares = entriesOf(spaces.toUpperCase());
  const entries = entriesOf(cards);
  if (squares.length + entries.length === 0) return null;
  const cells = SQUARES.map((square, index) => {
    const entry = entries[index] ?? NO_CARD;
    const number = squares.indexOf(square) + 1;
    return (
      <>
        {entry === NO_CARD ? (
          <small>{square}</small>
        ) : (
          <PreviewCard entry={entry} cards={ALL_CARDS} />
        )}
        {number > 0 && (
          <b role="img" aria-label={spaceName(number)}>
            {number}
          </b>
        )}
      </>
    );
  });
  return <Preview caption={t("Your layout")} columns={BOARD_SIDE} cells={cells} />;
}

function Fields({ text, check }: FormFields) {
  return (
    <>
      <CheckField
        label={t("Replace a move hand that cannot be spent")}
        {...check("refillDeadHand")}
      />
      <CheckField label={t("Anybody may take a tome in the pregame")} {...check("openTomes")} />
      <TextField
        label={t("Special spaces")}
        hint={t("Nine squares, for spaces 1 to 9.")}
        placeholder="A1 F6 E2 B5 D1 F3 A4 C3 D4"
        {...text("spaces")}
      />
      <TextField
        type="lines"
        label={t("Cards on the board")}
        hint={t(
          "Six rows of six, with - on each special space. A card is its shape (T, S, C), colour (R, B, G) and background (B, G, W), such as SRB. Shuffled if empty.",
        )}
        {...text("cards")}
      />
      <LayoutPreview spaces={text("spaces").value} cards={text("cards").value} />
    </>
  );
}

/** Cards are written in reading order, with `-` on each special space. */
function boardOf(text = "") {
  const rows = rowsOf(text);
  const entries = rows.flat();
  const uneven = rows.length === BOARD_SIDE && rows.find(({ length }) => length !== BOARD_SIDE);
  if (uneven) {
    const values = { row: rows.indexOf(uneven) + 1, needed: BOARD_SIDE, count: uneven.length };
    throw new FieldError(
      "cards",
      t("Row {row} needs {needed} entries, and has {count}. Write - on a special space.", values),
    );
  }
  if (entries.length > 0 && entries.length !== SQUARES.length) {
    const values = { needed: SQUARES.length, count: entries.length };
    throw new FieldError(
      "cards",
      t("The board needs {needed} entries, and has {count}. Write - on a special space.", values),
    );
  }
  return entries
    .map((card, index) => ({ at: SQUARES[index], card }))
    .filter(({ card }) => card !== NO_CARD);
}

export const huntForm: GameForm = {
  phases: [
    ["pregame", t("Pregame")],
    ["draft", t("Draft round")],
    ["placement", t("Placement")],
    ["round", t("Each round")],
  ],
  seatOption: {
    field: "tome",
    label: t("Tome"),
    hint: t("A tome wins clashes, and sets its holder a challenge."),
  },
  takesSchedule: true,
  takesHostSees: true,
  preset: { name: "trading", label: t("Leave time to trade: 5 minutes a round") },
  Fields,
  request: (form) => {
    const { refillDeadHand, openTomes } = form.checks;
    return {
      houseRules: { rounds: numberIn(form, "rounds"), refillDeadHand, openTomes },
      spaces: entriesOf(form.texts.spaces ?? "").map((at, index) => ({ at, number: index + 1 })),
      board: boardOf(form.texts.cards),
    };
  },
  sourceOf: (field, index, { texts }) => {
    if (field === "spaces")
      return { key: "spaces", place: index === undefined ? undefined : spaceName(index + 1) };
    if (field === "board") return { key: "cards", place: boardOf(texts.cards)[index ?? -1]?.at };
    return undefined;
  },
};
