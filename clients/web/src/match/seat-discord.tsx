/** A player's own Discord channel and mention. The server never gives either of them back. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { Loading, Problem } from "../ui/controls";
import { TextField } from "../ui/fields";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { useSeat } from "./state";

const REFRESH_MS = 3000;

const STATES: Record<string, string> = {
  working: t("Your channel is set, and works."),
  retrying: t("A post has failed, and is being tried again."),
  skipping: t("Discord refused the last post, so it was skipped."),
  stopped: t("Discord says that the webhook is gone. Set a new one."),
  blocked: t("This server no longer posts to that address."),
};

function ChannelForm({ state, isAllowed }: { state?: string; isAllowed: boolean }) {
  const [url, setUrl] = useState("");
  return (
    <form class="stack">
      <p role="status" class={state && state !== "working" ? "warning" : undefined}>
        {state ? (STATES[state] ?? state) : t("You have no channel.")}
      </p>
      {isAllowed && (
        <TextField
          label={t("Your channel's webhook")}
          hint={t(
            "It gets your hand, score, offers and reminders, so use a channel that no other player can read. In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL.",
          )}
          value={url}
          onChange={setUrl}
        />
      )}
      <div class="buttons">
        {isAllowed && (
          <CommandButton
            submits
            kind="primary"
            method="discord.setSeatChannel"
            request={{ url: url.trim() }}
            disabled={!url.trim()}
            onStored={() => setUrl("")}
          >
            {state ? t("Change my channel") : t("Set my channel")}
          </CommandButton>
        )}
        {state && (
          <CommandButton method="discord.setSeatChannel" subject="remove">
            {t("Remove my channel")}
          </CommandButton>
        )}
      </div>
    </form>
  );
}

function MentionForm({ isSet }: { isSet: boolean }) {
  const [id, setId] = useState("");
  return (
    <form class="stack">
      <p role="status">{isSet ? t("Reminders mention you.") : t("Reminders only name you.")}</p>
      <TextField
        label={t("Your Discord user ID")}
        hint={t("In Discord, turn on Developer Mode, open your profile, and choose Copy User ID.")}
        inputMode="numeric"
        value={id}
        onChange={setId}
      />
      <div class="buttons">
        <CommandButton
          submits
          method="discord.setMention"
          request={{ discordId: id.trim() }}
          disabled={!id.trim()}
          onStored={() => setId("")}
        >
          {isSet ? t("Change my mention") : t("Mention me")}
        </CommandButton>
        {isSet && (
          <CommandButton method="discord.setMention" subject="remove">
            {t("Stop mentioning me")}
          </CommandButton>
        )}
      </div>
    </form>
  );
}

export function SeatDiscord() {
  const { view, you, client, events } = useSeat();
  const change = events.findLast(({ kind }) => kind === "channel" || kind === "mention");
  const { value, problem } = useLoad(
    () => client.discord.listChannels({ matchId: view.matchId }),
    [],
    { refreshMs: REFRESH_MS, version: change?.seq },
  );
  if (!value) return problem ? <Problem text={problem} /> : <Loading />;
  const { allowed, channels, mentioned } = value;
  const state = channels.find(({ player }) => player === you.name)?.state;
  const isMentioned = mentioned.includes(you.name);
  return (
    <>
      <Problem text={problem} />
      {!allowed && <p>{t("Whoever runs this server has not let players set Discord channels.")}</p>}
      {(allowed || state) && <ChannelForm state={state} isAllowed={allowed} />}
      {(allowed || isMentioned) && <MentionForm isSet={isMentioned} />}
    </>
  );
}
