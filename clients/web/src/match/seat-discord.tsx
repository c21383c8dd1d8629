/** A player's own Discord channel and mention. The server never gives either of them back. */
import { useLoad } from "../app/hooks";
import { Loading, Problem } from "../ui/controls";
import { t } from "../words/text";
import { ChannelState, REFRESH_MS, SecretSetting } from "./discord";
import { useSeat } from "./state";

function OwnChannel({ state, isAllowed }: { state?: string; isAllowed: boolean }) {
  const words = {
    label: t("Your channel's webhook"),
    hint: t(
      "It gets your hand, score, offers and reminders, so use a channel that no other player can read. In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL.",
    ),
    set: state ? t("Change my channel") : t("Set my channel"),
    remove: t("Remove my channel"),
  };
  return (
    <>
      <ChannelState state={state} />
      <SecretSetting
        method="discord.setSeatChannel"
        isSet={state !== undefined}
        {...{ isAllowed, words }}
      />
    </>
  );
}

function OwnMention({ isSet, isAllowed }: { isSet: boolean; isAllowed: boolean }) {
  const words = {
    label: t("Your Discord user ID"),
    hint: t("In Discord, turn on Developer Mode, open your profile, and choose Copy User ID."),
    set: isSet ? t("Change my mention") : t("Mention me"),
    remove: t("Stop mentioning me"),
  };
  return (
    <>
      <p role="status" class={isSet ? "gain" : "soft"}>
        {isSet ? t("Reminders mention you.") : t("Reminders only name you.")}
      </p>
      <SecretSetting method="discord.setMention" {...{ isSet, isAllowed, words }} />
    </>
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
      {(allowed || state) && <OwnChannel state={state} isAllowed={allowed} />}
      {(allowed || isMentioned) && <OwnMention isSet={isMentioned} isAllowed={allowed} />}
    </>
  );
}
