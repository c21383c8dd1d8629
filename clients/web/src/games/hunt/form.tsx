/** Hap Hunt's part of the form for a new match. */
import { words, type FormFields } from "../../home/form";
import { CheckField, TextField } from "../../ui/fields";
import type { GameForm } from "../game";
import { BOARD_SIDE, squareAt } from "./notation";

const SQUARES = Array.from({ length: BOARD_SIDE ** 2 }, (_, index) =>
  squareAt(index % BOARD_SIDE, Math.floor(index / BOARD_SIDE)),
);

function Fields({ text, check }: FormFields) {
  return (
    <>
      <CheckField label="Replace a move hand that cannot be spent" {...check("refillDeadHand")} />
      <CheckField label="Anybody may take a tome in the pregame" {...check("openTomes")} />
      <TextField
        label="Special spaces"
        hint="Nine squares, for spaces 1 to 9."
        placeholder="A1 F6 E2 B5 D1 F3 A4 C3 D4"
        {...text("spaces")}
      />
      <TextField
        type="lines"
        label="Cards on the board"
        hint="Six rows of six, such as SRB, with - on each special space. Shuffled if empty."
        {...text("cards")}
      />
    </>
  );
}

/** Cards are written in reading order, with `-` on each special space. */
function boardOf(text: string) {
  const cells = words(text);
  if (cells.length > 0 && cells.length !== SQUARES.length) {
    throw new Error(
      `The cards on the board need ${SQUARES.length} entries, and there are ${cells.length}`,
    );
  }
  return cells
    .map((card, index) => ({ at: SQUARES[index], card }))
    .filter(({ card }) => card !== "-");
}

export const huntForm: GameForm = {
  phases: [
    ["pregame", "Pregame"],
    ["draft", "Draft round"],
    ["placement", "Placement"],
  ],
  seatOption: {
    field: "tome",
    label: "Tome",
    hint: "A tome wins clashes, and sets its holder a challenge.",
  },
  Fields,
  request: ({
    rounds,
    texts: { spaces = "", cards = "" },
    checks: { refillDeadHand, openTomes },
  }) => ({
    houseRules: { rounds: +rounds, refillDeadHand, openTomes },
    spaces: words(spaces).map((at, index) => ({ at, number: index + 1 })),
    board: boardOf(cards),
  }),
};
