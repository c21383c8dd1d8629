/** Gyul! Hap!'s part of the Host tab. */
import type { View } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { SelectField, TextField } from "../../ui/fields";
import { t } from "../../words/text";
import type { GameDesk, Post, SubmissionProps } from "../desk";
import type { Played } from "../record";
import { isOnOwnClock } from "./own-clock";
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

/** Each player is at a round of their own, which the host is not told. */
function WindowAnswerForm({ player, footer }: SubmissionProps) {
  const { round: first, settings } = useMatch().view;
  const [round, setRound] = useState(first);
  const count = Math.max(first, settings?.gyulRules?.rounds ?? 0) - first + 1;
  const rounds = Array.from({ length: count }, (_, index) => first + index);
  return (
    <>
      <SelectField
        label={t("The round that they are playing")}
        value={String(round)}
        options={rounds.map((one) => [String(one), roundName(one, settings)])}
        onChange={(chosen) => setRound(Number(chosen))}
      />
      <p class="soft">{t("Answers count only while the player's own clock is running.")}</p>
      <AnswerForm player={player} footer={(answers) => footer(answers && { ...answers, round })} />
    </>
  );
}

const FORMS: Record<string, typeof AnswerForm> = { round: AnswerForm, window: WindowAnswerForm };

/** A round's board can be posted as soon as the round opens. */
function posts({ phase, round: openRound, settings }: View, rounds: readonly Played[]): Post[] {
  const postOf = (round: number, report?: Played) => ({
    id: `round-${round}`,
    name: roundName(round, settings),
    picture: { phase: "round", round },
    report,
  });
  // A window has one report for all of its rounds, which goes with the last of them.
  const windowPostOf = (played: Played) => {
    const round = roundName(played.round, settings);
    return played.round < (settings?.gyulRules?.rounds ?? 0)
      ? { ...postOf(played.round), name: t("{round}: the board", { round }) }
      : { ...postOf(played.round, played), name: t("The result after {round}", { round }) };
  };
  const closed = rounds.map((played) =>
    isOnOwnClock(settings) ? windowPostOf(played) : postOf(played.round, played),
  );
  const isOpen = phase === "round" && !rounds.some(({ round }) => round === openRound);
  return [...closed, ...(isOpen ? [postOf(openRound)] : [])].reverse();
}

export const gyulDesk: GameDesk = {
  submissionForm: ({ phase }) => FORMS[phase],
  progressList: ({ phase }) => (phase === "window" ? Progress : undefined),
  posts,
};
