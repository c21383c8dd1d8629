/** The host's corrections: reopening a phase, adjusting a player and freezing a seat. */
import type { Event, Phrase } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { AdjustmentProps } from "../games/desk";
import { TextField } from "../ui/fields";
import { Warnings } from "../words/server";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { usePlayerField } from "./host-player";
import { useMatch } from "./state";

/** The phase before the open one. A phase that opens again takes the place of all since. */
function lastClosed(events: readonly Event[]): Event | undefined {
  let opened: Event[] = [];
  for (const event of events.filter(({ kind, phase }) => kind === "phase" && phase !== "open")) {
    const index = opened.findIndex((old) => old.phase === event.phase && old.round === event.round);
    opened = [...(index < 0 ? opened : opened.slice(0, index)), event];
  }
  return opened.at(-2);
}

/** Gives the reason that every correction needs, and its field. */
function useReason() {
  const [reason, setReason] = useState("");
  const field = (
    <TextField
      label={t("Reason, shown to all")}
      hint={t("It is required. Keep secrets out of it.")}
      value={reason}
      onChange={setReason}
    />
  );
  return [reason.trim(), field] as const;
}

/** What a correction costs the match. In a rated match, the server's warning names the price. */
function Price({ marksMatch }: { marksMatch?: boolean }) {
  const { warningPhrases } = useMatch().view;
  if (warningPhrases.length === 0)
    return marksMatch ? <p>{t("The match is marked as corrected, and is unrated.")}</p> : null;
  return (
    <>
      {marksMatch && <p>{t("The match is marked as corrected.")}</p>}
      <Warnings phrases={warningPhrases} />
    </>
  );
}

function Form({ children }: { children: ComponentChildren }) {
  return (
    <form class="stack" onSubmit={(event) => event.preventDefault()}>
      {children}
    </form>
  );
}

export function Reopen({ onDone }: { onDone: () => void }) {
  const { game, events } = useMatch();
  const [reason, reasonField] = useReason();
  const closed = lastClosed(events);
  if (!closed) return <p>{t("No phase has closed yet.")}</p>;
  const { phase, round } = closed;
  const name = game.phaseName(phase, round);
  const question = (
    <>
      <p>
        {t(
          "Its result is undone, and so are all orders, offers, trades and adjustments made since. Players cannot unsee what they have seen.",
        )}
      </p>
      <Price marksMatch />
    </>
  );
  return (
    <Form>
      <p>
        {t(
          "{phase} opens again, with what was submitted for it and a fresh deadline. Nobody counts as ready.",
          { phase: name },
        )}
      </p>
      {reasonField}
      <CommandButton
        submits
        kind="primary"
        method="host.reopenPhase"
        disabled={!reason}
        request={{ phase, round, reason }}
        confirm={question}
        onStored={onDone}
      >
        {t("Reopen: {phase}", { phase: name })}
      </CommandButton>
    </Form>
  );
}

export function Adjust({ onDone }: { onDone: () => void }) {
  const { AdjustmentForm } = useMatch().game.desk;
  const [player, playerField] = usePlayerField();
  const [reason, reasonField] = useReason();
  const [unchanged, setUnchanged] = useState<{ player: string; warnings: Phrase[] }>();
  const footer: AdjustmentProps["footer"] = (change) => (
    <>
      {reasonField}
      <CommandButton
        submits
        kind="primary"
        method="host.adjustPlayer"
        subject={player}
        disabled={!change || !reason}
        request={{ ...change?.request, player, reason }}
        confirm={
          <>
            {change?.summary}
            <p>
              {t(
                "Everybody is told whom you adjusted and why. The other players do not learn the points or the cards.",
              )}
            </p>
            <Price marksMatch />
          </>
        }
        onStored={({ warningPhrases: warnings = [] }) =>
          warnings.length > 0 ? setUnchanged({ player, warnings }) : onDone()
        }
      >
        {t("Adjust {player}", { player })}
      </CommandButton>
    </>
  );
  return (
    <Form>
      {playerField}
      {player && AdjustmentForm && <AdjustmentForm key={player} player={player} footer={footer} />}
      <div role="status">
        {unchanged?.player === player && <Warnings phrases={unchanged.warnings} />}
      </div>
    </Form>
  );
}

export function Freeze({ onDone }: { onDone: () => void }) {
  const [player, playerField] = usePlayerField(({ frozen }) => !frozen);
  const [reason, reasonField] = useReason();
  const question = (
    <>
      <p>
        {t(
          "{player} makes no more moves, takes no award and comes last. What they have submitted or offered is dropped.",
          { player },
        )}
      </p>
      <Price />
    </>
  );
  return (
    <Form>
      <p>
        {t(
          "For a player who has dropped out: the seat holds up nothing, and no bot plays on in it. “Replace a player” puts it back in play.",
        )}
      </p>
      {playerField}
      {reasonField}
      <CommandButton
        submits
        kind="primary"
        method="host.freezeSeat"
        subject={player}
        disabled={!player || !reason}
        request={{ player, reason }}
        confirm={question}
        onStored={onDone}
      >
        {t("Freeze the seat")}
      </CommandButton>
    </Form>
  );
}
