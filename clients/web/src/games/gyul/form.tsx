/** Gyul! Hap!'s part of the form for a new match. */
import { words, type FormFields } from "../../home/form";
import { CheckField, TextField } from "../../ui/fields";
import type { GameForm } from "../game";

function Fields({ text, check }: FormFields) {
  return (
    <>
      <CheckField label="Skip the test round" {...check("skipTest")} />
      <CheckField label="Hold back verdicts until the round ends" {...check("verdictsAtEnd")} />
      <TextField
        type="lines"
        label="Boards"
        hint="One a line, the test round first: nine symbols such as star-red-black. Drawn if empty."
        {...text("boards")}
      />
    </>
  );
}

export const gyulForm: GameForm = {
  phases: [["countdown", "Countdown"]],
  Fields,
  request: ({ rounds, texts: { boards = "" }, checks: { skipTest, verdictsAtEnd } }) => ({
    gyulRules: { rounds: +rounds, skipTest, verdictsAtEnd },
    gyulBoards: boards
      .split("\n")
      .map(words)
      .filter((symbols) => symbols.length > 0)
      .map((symbols) => ({ symbols })),
  }),
};
