/** The duel's part of the Host tab. */
import type { View } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { TextField } from "../../ui/fields";
import { t } from "../../words/text";
import type { GameDesk, Post, SubmissionProps } from "../desk";
import type { Played } from "../record";
import { boardName } from "./result";

function CallForm({ player, footer }: SubmissionProps) {
  const { turn } = useMatch().view;
  const [answer, setAnswer] = useState("");
  if (player !== turn) return <p>{t("It is {player}'s turn.", { player: turn })}</p>;
  return (
    <>
      <TextField
        label={t("Their call")}
        hint={t("Three numbers such as 352, or gyul, or pass. It cannot be taken back.")}
        value={answer}
        onChange={setAnswer}
      />
      {footer(answer.trim() ? { answer } : undefined)}
    </>
  );
}

/** A board can be posted as soon as it opens. */
function posts(view: View, rounds: readonly Played[]): Post[] {
  const postOf = (round: number, report?: Played) => ({
    id: `board-${round}`,
    name: boardName(round, view.settings),
    picture: { phase: "round", round },
    report,
  });
  const closed = rounds.map((played) => postOf(played.round, played));
  const isOpen = view.phase === "round" && !rounds.some(({ round }) => round === view.round);
  return [...closed, ...(isOpen ? [postOf(view.round)] : [])].reverse();
}

export const duelDesk: GameDesk = {
  submissionForm: ({ phase }) => (phase === "round" ? CallForm : undefined),
  posts,
};
