import type { GetHistoryResponse, Order, Player } from "@hap-hall/client";
import { PlayerName } from "../../match/status";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { count } from "../../ui/untranslated";
import { Board } from "./board";
import { hasMove, moveName } from "./orders";
import { ItemList } from "./trade";
import { UpdateLines } from "./update";

function Holdings({ player, order }: { player: Player; order?: Order }) {
  return (
    <li class="stack tight">
      <div class="spread">
        <PlayerName name={player.name} />
        {hasMove(order) && <small class="grow">ordered {moveName(order)}</small>}
        <b>{count(player.score, "point")}</b>
      </div>
      <ItemList items={player} />
    </li>
  );
}

export function HuntReplay({
  history: { position, orders, trades, log },
}: {
  history: GetHistoryResponse;
}) {
  const { spaces } = useMatch().view;
  if (!position) return null;
  return (
    <>
      <div class="duo">
        <Board cards={position.board} spaces={spaces} players={position.players} update={log} />
        <Panel title="Every hand" kind="revealed">
          <ul class="held">
            {position.players.map((player) => (
              <Holdings
                player={player}
                order={orders.find((order) => order.player === player.name)}
              />
            ))}
          </ul>
        </Panel>
      </div>
      {trades.length > 0 && (
        <Panel title="Trades" kind="revealed">
          {trades.map(({ from, to, give, take }) => (
            <dl class="terms">
              <dt>{from} gave</dt>
              <dd>
                <ItemList items={give} />
              </dd>
              <dt>{to} gave</dt>
              <dd>
                <ItemList items={take} />
              </dd>
            </dl>
          ))}
        </Panel>
      )}
      {log.length > 0 && (
        <Panel title="What happened">
          <UpdateLines lines={log} />
        </Panel>
      )}
    </>
  );
}
