/** Gyul! Hap!'s part of the Host tab. */
import type { View } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { TextField } from "../../ui/fields";
import { t } from "../../words/text";
import type { GameDesk, Post, SubmissionProps } from "../desk";
import type { Played } from "../record";
import { roundName } from "./result";
import { Progress } from "./window-progress";

function AnswerForm({ footer }: SubmissionProps) {
  const [answer, setAnswer] = useState("");
  return (
    <>
      <TextField
        label={t("Their answers")}
        hint={t("As the player wrote them, such as 352 147 gyul. They cannot be taken back.")}
        value={answer}
        onChange={setAnswer}
      />
      {footer(answer.trim() ? { answer } : undefined)}
    </>
  );
}

/** A round's board can be posted as soon as the round opens. */
function posts({ phase, round: openRound, settings }: View, rounds: readonly Played[]): Post[] {
  const postOf = (round: number, report?: Played) => ({
    id: `round-${round}`,
    name: roundName(round, settings),
    picture: { phase: "round", round },
    report,
  });
  const closed = rounds.map((played) => postOf(played.round, played));
  const isOpen = phase === "round" && !rounds.some(({ round }) => round === openRound);
  return [...closed, ...(isOpen ? [postOf(openRound)] : [])].reverse();
}

export const gyulDesk: GameDesk = {
  submissionForm: ({ phase }) => (phase === "round" ? AnswerForm : undefined),
  progressList: ({ phase }) => (phase === "window" ? Progress : undefined),
  posts,
};
