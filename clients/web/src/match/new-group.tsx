/** Choosing who is in a conversation of three or more. */
import { useState } from "preact/hooks";
import { DialogButton } from "../ui/controls";
import { CheckField } from "../ui/fields";
import { t } from "../words/text";
import { conversationWith, partyName, receiversOf } from "./conversations";
import { useMatch } from "./state";

const OTHERS_MIN = 2;

interface Props {
  onChoose: (conversation: string) => void;
}

function GroupForm({ onChoose }: Props) {
  const receivers = receiversOf(useMatch());
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const parties = receivers.filter((party) => ticked.includes(party));
  const tick = (party: string, isOn: boolean) =>
    setTicked(isOn ? [...ticked, party] : ticked.filter((other) => other !== party));
  return (
    <div class="stack">
      <fieldset>
        <legend>{t("Who is in it, besides you? Choose two or more.")}</legend>
        {receivers.map((party) => (
          <CheckField
            key={party}
            label={partyName(party)}
            value={ticked.includes(party)}
            onChange={(isOn) => tick(party, isOn)}
          />
        ))}
      </fieldset>
      <button
        type="button"
        class="primary"
        disabled={parties.length < OTHERS_MIN}
        onClick={() => onChoose(conversationWith(parties))}
      >
        {t("Open the conversation")}
      </button>
    </div>
  );
}

export function NewGroup({ onChoose }: Props) {
  const match = useMatch();
  if (match.view.settings?.chat || receiversOf(match).length < OTHERS_MIN) return null;
  return (
    <div>
      <DialogButton kind="quiet" title={t("Start a group")}>
        {(close) => (
          <GroupForm
            onChoose={(conversation) => {
              onChoose(conversation);
              close();
            }}
          />
        )}
      </DialogButton>
    </div>
  );
}
