/** The two ways to be rid of a player: a mute in this match, and a block in all of them. */
import { useState } from "preact/hooks";
import { asUser, hasAccount } from "../app/user";
import { Action } from "../ui/controls";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { useMatch } from "./state";

interface Props {
  player: string;
  kind?: string;
}

export function MuteButton({ player, kind }: Props) {
  const { view } = useMatch();
  const unmute = view.muted.includes(player);
  // The mute that comes with a block goes with it too.
  if (unmute && view.blocked.includes(player)) return null;
  if (!view.you || !view.seats.some(({ name, bot }) => name === player && !bot)) return null;
  return (
    <CommandButton
      kind={kind}
      method="table.mute"
      request={{ player, unmute }}
      subject={player}
      label={unmute ? t("Unmute {player}", { player }) : t("Mute {player}", { player })}
    >
      {unmute ? t("Unmute") : t("Mute")}
    </CommandButton>
  );
}

/** A block belongs to the user and not to the seat, so it does not go through the match's queue. */
export function BlockButton({ player, kind }: Props) {
  const { matchId, role, you, blocked } = useMatch().view;
  // Only a seat's view lists blocks, so a host without a seat sees just the one that she has made here.
  const [lastBlocked, setLastBlocked] = useState("");
  const isBlocked = you ? blocked.includes(player) : lastBlocked === player;
  const toggle = async () => {
    const request = { matchId, player };
    await asUser<unknown>(({ users }) =>
      isBlocked ? users.unblockUser(request) : users.blockUser(request),
    );
    setLastBlocked(isBlocked ? "" : player);
  };
  const mayChange = role !== "spectator" && hasAccount();
  if (isBlocked)
    return (
      <>
        <span class="tag" role="status">
          {t("blocked")}
        </span>
        {mayChange && (
          <Action kind={kind} label={t("Unblock {player}", { player })} run={toggle}>
            {t("Unblock")}
          </Action>
        )}
      </>
    );
  if (!mayChange) return null;
  return (
    <Action
      kind={kind}
      label={t("Block {player}", { player })}
      confirm={t(
        "{player} is kept out of the matches that you make and of your quick matches, and is muted wherever you do meet. They get no notice, but may work it out. You can undo this at any time.",
        { player },
      )}
      run={toggle}
    >
      {t("Block")}
    </Action>
  );
}
