/** The parts that the host's and a player's settings for Discord share. */
import { useState } from "preact/hooks";
import { TextField } from "../ui/fields";
import { t } from "../words/text";
import { CommandButton } from "./commands";

/** No event tells of a delivery, so the open dialog asks this often. */
export const REFRESH_MS = 3000;

const STATES: Partial<Record<string, string>> = {
  working: t("The channel is set, and works."),
  retrying: t("A post has failed, and is being tried again."),
  skipping: t("Discord refused the last post, so it was skipped."),
  stopped: t("Discord says that the webhook is gone. Set a new one."),
  blocked: t("This server no longer posts to that address."),
};

export function ChannelState({ state }: { state?: string }) {
  return (
    <p role="status" class={state ? (state === "working" ? "gain" : "warning") : "soft"}>
      {state ? (STATES[state] ?? state) : t("No channel is set.")}
    </p>
  );
}

interface SettingProps {
  method: "discord.setMatchChannel" | "discord.setSeatChannel" | "discord.setMention";
  /** Only the host names a player, or with an empty string the match. */
  player?: string;
  isSet: boolean;
  /** If not, it can only be removed. */
  isAllowed: boolean;
  words: { label: string; hint: string; set: string; remove: string };
  onChanged?: () => void;
}

/** A value that can be set and removed, and never read back, because it is a secret. */
export function SecretSetting({
  method,
  player,
  isSet,
  isAllowed,
  words,
  onChanged,
}: SettingProps) {
  const [typed, setTyped] = useState("");
  const field = method === "discord.setMention" ? "discordId" : "url";
  const whose = player === undefined ? {} : { player };
  const onStored = () => {
    setTyped("");
    onChanged?.();
  };
  return (
    <form class="stack tight" onSubmit={(event) => event.preventDefault()}>
      {isAllowed && (
        <TextField label={words.label} hint={words.hint} value={typed} onChange={setTyped} />
      )}
      <div class="buttons">
        {isAllowed && (
          <CommandButton
            submits
            method={method}
            subject={`set/${player}`}
            disabled={!typed.trim()}
            request={{ ...whose, [field]: typed.trim() }}
            onStored={onStored}
          >
            {words.set}
          </CommandButton>
        )}
        {isSet && (
          <CommandButton
            kind="danger"
            method={method}
            subject={`remove/${player}`}
            request={whose}
            confirm={t("To bring it back, you will have to paste it again.")}
            onStored={onChanged}
          >
            {words.remove}
          </CommandButton>
        )}
      </div>
    </form>
  );
}
