/** Entering what a player sent to the host by message. */
import type { Phrase } from "@hap-hall/client";
import { useState } from "preact/hooks";
import type { Submission } from "../games/desk";
import { Warnings } from "../words/server";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { usePlayerField } from "./host-player";
import { useMatch } from "./state";

/** The dialog stays open after an entry, since a host often has several to make. */
export function EnterSubmission() {
  const { game, view } = useMatch();
  const [player, playerField] = usePlayerField(({ bot, frozen }) => !bot && !frozen);
  const [last, setLast] = useState<{ subject: string; warnings: Phrase[]; isEntered: boolean }>();
  // Each entry starts the form afresh. One that the rules did not allow stays, to be mended.
  const [entries, setEntries] = useState(0);
  const subject = `${view.step}/${player}`;
  const Form = game.desk.submissionForm(view);
  const footer = (submission?: Submission) => (
    <>
      <p class="soft">
        {t("The player is told, and the record shows who entered it. The match is then unrated.")}
      </p>
      <CommandButton
        submits
        kind="primary"
        method="host.enterSubmission"
        subject={player}
        disabled={!submission}
        request={{ ...submission, player }}
        onStored={({ warningPhrases: warnings = [], unchanged }) => {
          setLast({ subject, warnings, isEntered: !unchanged });
          if (!unchanged) setEntries((count) => count + 1);
        }}
      >
        {t("Enter it for {player}", { player })}
      </CommandButton>
    </>
  );
  const isDone = last?.subject === subject;
  return (
    <form class="stack" onSubmit={(event) => event.preventDefault()}>
      {Form ? playerField : <p>{t("Players submit nothing in this phase.")}</p>}
      {Form && player && <Form key={`${subject}/${entries}`} player={player} footer={footer} />}
      <div role="status" class="stack tight">
        {isDone && last.isEntered && (
          <p class="gain">{t("It is entered, and {player} is told.", { player })}</p>
        )}
        {isDone && <Warnings phrases={last.warnings} />}
      </div>
    </form>
  );
}
