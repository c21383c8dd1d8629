/** The host's settings for Discord: the match's channel, the seats' channels and the mentions. */
import { isOver, type ListChannelsResponse } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { useLoad, type Loaded } from "../app/hooks";
import { WEBHOOK_HINT } from "../home/form";
import { DialogButton, Loading, Problem } from "../ui/controls";
import { t } from "../words/text";
import { ChannelState, REFRESH_MS, SecretSetting } from "./discord";
import { useMatch } from "./state";

/** Loads again with each phase, and each time that `changes` rises. */
function useChannels(
  changes: number,
  refreshMs?: number,
): Loaded<ListChannelsResponse | undefined> {
  const { view, host } = useMatch();
  return useLoad(async () => host?.discord.listChannels({ matchId: view.matchId }), [host], {
    refreshMs,
    version: `${view.step}/${changes}`,
  });
}

interface PartProps {
  list: ListChannelsResponse;
  /** Empty for the match's own channel. */
  player: string;
  onChanged: () => void;
}

const stateOf = ({ channels }: ListChannelsResponse, player: string) =>
  channels.find((channel) => channel.player === player)?.state;

function Channel({ list, player, onChanged }: PartProps) {
  const { view } = useMatch();
  const state = stateOf(list, player);
  const words = {
    label: t("Webhook URL"),
    hint: WEBHOOK_HINT,
    set: state ? t("Change the channel") : t("Set the channel"),
    remove: t("Remove the channel"),
  };
  return (
    <>
      <ChannelState state={state} />
      {!isOver(view) && (
        <SecretSetting
          method={player ? "discord.setSeatChannel" : "discord.setMatchChannel"}
          {...{ player, words, onChanged }}
          isSet={state !== undefined}
          isAllowed={list.allowed}
        />
      )}
    </>
  );
}

function SeatSettings(props: PartProps) {
  const { list, player, onChanged } = props;
  const { view } = useMatch();
  const state = stateOf(list, player);
  const isMentioned = list.mentioned.includes(player);
  const words = {
    label: t("Discord user ID"),
    hint: t("Reminders then mention them. In Discord's Developer Mode, use Copy User ID."),
    set: t("Set the mention"),
    remove: t("Remove the mention"),
  };
  return (
    <details aria-label={player}>
      <summary>
        <bdi>{player}</bdi> {state === "working" && <span class="tag">{t("has a channel")}</span>}
        {state && state !== "working" && <span class="badge">{t("posts fail")}</span>}{" "}
        {isMentioned && <span class="tag">{t("is mentioned")}</span>}
      </summary>
      <div class="stack">
        {view.settings?.hostSees && <Channel {...props} />}
        {!isOver(view) && (
          <SecretSetting
            method="discord.setMention"
            isSet={isMentioned}
            isAllowed={list.allowed}
            {...{ player, words, onChanged }}
          />
        )}
      </div>
    </details>
  );
}

function DiscordSettings({ list, onChanged }: Omit<PartProps, "player">) {
  const { seats, settings } = useMatch().view;
  const people = seats.filter(({ name, bot }) => name && !bot);
  // The operator's own key can set a channel even then, and an older one may be left over.
  if (!list.allowed && list.channels.length === 0)
    return (
      <p class="warning">
        {t(
          "This server does not post to Discord. Ask whoever runs it to allow that. Until then, you can post by hand from “Reports and pictures”.",
        )}
      </p>
    );
  return (
    <>
      {!list.allowed && (
        <p class="warning">
          {t("Whoever runs this server has not let hosts set Discord channels.")}
        </p>
      )}
      <section class="stack" aria-label={t("The match's channel")}>
        <h3>{t("The match's channel")}</h3>
        <p>
          {t("It gets the public game: each result with its picture, deadlines and reminders.")}
        </p>
        <Channel list={list} player="" onChanged={onChanged} />
      </section>
      <h3>{t("Players")}</h3>
      <p>
        {settings?.hostSees
          ? t("A player's own channel shows their hand, so use one that no other player can read.")
          : t("A player's own channel shows their hand, so only they can set it.")}
      </p>
      <div>
        {people.map(({ name }) => (
          <SeatSettings key={name} list={list} player={name} onChanged={onChanged} />
        ))}
      </div>
    </>
  );
}

function DiscordDialog({ changes, onChanged }: { changes: number; onChanged: () => void }) {
  const { value: list, problem } = useChannels(changes, REFRESH_MS);
  // As it closes, the warning beside the button catches up with what the dialog has shown.
  useEffect(() => onChanged, []);
  return (
    <>
      <Problem text={problem} />
      {list ? <DiscordSettings list={list} onChanged={onChanged} /> : !problem && <Loading />}
    </>
  );
}

/** The button, and a warning beside it while posts do not arrive. */
export function DiscordButton() {
  const [changes, setChanges] = useState(0);
  const channels = useChannels(changes).value?.channels ?? [];
  return (
    <>
      <DialogButton title={t("Discord")}>
        {() => <DiscordDialog changes={changes} onChanged={() => setChanges((old) => old + 1)} />}
      </DialogButton>
      {channels.some(({ state }) => state !== "working") && (
        <p class="warning wide">{t("Some posts are not reaching Discord.")}</p>
      )}
    </>
  );
}
