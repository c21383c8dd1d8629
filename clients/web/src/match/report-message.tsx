/**
 * Reporting a message to the moderators. The message is picked in a dialog, so the chat's lines
 * carry no controls that a scrolling finger could hit.
 */
import { isMessage, type Event } from "@hap-hall/client";
import { useId, useState } from "preact/hooks";
import { Dialog } from "../ui/controls";
import { TextField } from "../ui/fields";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { conversationOf } from "./conversations";
import { Message } from "./message";
import { BlockButton, MuteButton } from "./mute";
import { useMatch } from "./state";

function Sent({ player }: { player: string }) {
  const { you } = useMatch().view;
  return (
    <>
      <p role="status">{t("Your report has gone to the moderators. No other player is told.")}</p>
      {player && you && (
        <>
          <p>{t("You can also stop hearing from {player}.", { player })}</p>
          <div class="row">
            <MuteButton player={player} />
            <BlockButton player={player} />
          </div>
        </>
      )}
    </>
  );
}

function ReportForm({ messages }: { messages: readonly Event[] }) {
  const group = useId();
  const [messageId, pick] = useState("");
  const [reason, setReason] = useState("");
  const [reported, setReported] = useState<Event>();
  const picked = messages.find((message) => message.messageId === messageId);
  if (reported) return <Sent player={reported.player} />;
  return (
    <form class="stack">
      <fieldset>
        <legend>{t("Which message? The newest is first.")}</legend>
        <div class="message-choice">
          {messages.toReversed().map((message) => (
            <label key={message.messageId} class="check">
              <input
                type="radio"
                name={group}
                checked={message === picked}
                onChange={() => pick(message.messageId)}
              />
              <span>
                <Message event={message} />
              </span>
            </label>
          ))}
        </div>
      </fieldset>
      <TextField
        label={t("What is wrong with it?")}
        placeholder={t("Optional")}
        hint={t("A moderator can read this message, and ten on each side of it.")}
        value={reason}
        onChange={setReason}
      />
      <CommandButton
        submits
        kind="primary"
        method="table.reportMessage"
        request={{ messageId, reason: reason.trim() }}
        name={t("Report a message")}
        disabled={!picked}
        onStored={() => setReported(picked)}
      >
        {t("Send the report")}
      </CommandButton>
    </form>
  );
}

export function ReportMessage({ conversation }: { conversation: string }) {
  const match = useMatch();
  const { you, role } = match.view;
  const [isOpen, setOpen] = useState(false);
  // A muted player's earlier messages are offered too, since people mute first and report later.
  const messages = match.events.filter(
    (event) =>
      isMessage(event) &&
      event.player !== (you?.name ?? "") &&
      conversationOf(match, event) === conversation,
  );
  if (!you && role !== "host") return null;
  return (
    <>
      {messages.length > 0 && (
        <button
          type="button"
          class="quiet report-message"
          aria-haspopup="dialog"
          onClick={() => setOpen(true)}
        >
          {t("Report a message")}
        </button>
      )}
      {isOpen && (
        <Dialog title={t("Report a message")} onClose={() => setOpen(false)}>
          <ReportForm messages={messages} />
        </Dialog>
      )}
    </>
  );
}
