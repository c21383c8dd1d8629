import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { asUser } from "../app/user";
import { Action, Panel } from "../ui/controls";
import { t } from "../words/text";

/** The players whom the user has blocked. Most users have none, and see nothing. */
export function Blocks() {
  const [version, setVersion] = useState({});
  const { value } = useLoad(() => asUser(({ users }) => users.listBlocks()), [], { version });
  const unblock = async (blockId: string) => {
    await asUser(({ users }) => users.unblockUser({ blockId }));
    setVersion({});
  };
  if (!value?.blocks.length) return null;
  return (
    <Panel title={t("Blocked players")}>
      <ul class="rows">
        {value.blocks.map(({ blockId, name }) => (
          <li key={blockId}>
            <bdi class="grow">{name}</bdi>
            <Action
              kind="quiet"
              label={t("Unblock {player}", { player: name })}
              run={() => unblock(blockId)}
            >
              {t("Unblock")}
            </Action>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
