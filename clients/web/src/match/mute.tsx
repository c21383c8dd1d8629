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
  const { matchId, role } = useMatch().view;
  const [blocked, setBlocked] = useState("");
  const block = async () => {
    await asUser(({ users }) => users.blockUser({ matchId, player }));
    setBlocked(player);
  };
  if (role === "spectator" || !hasAccount()) return null;
  if (blocked === player)
    return (
      <span class="tag" role="status">
        {t("blocked")}
      </span>
    );
  return (
    <Action
      kind={kind}
      label={t("Block {player}", { player })}
      confirm={t(
        "{player} is kept out of the matches that you make and of your quick matches, and is muted wherever you do meet. They are not told. You can undo this in the hall.",
        { player },
      )}
      run={block}
    >
      {t("Block")}
    </Action>
  );
}
