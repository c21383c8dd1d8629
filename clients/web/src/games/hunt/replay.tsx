/** A played phase of Hap Hunt, with every hand, order and trade revealed. */
import type { GetHistoryResponse, Order, Player, Trade } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { PlayerName } from "../../match/status";
import { Panel } from "../../ui/controls";
import { list, points } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { Played } from "../record";
import { Board } from "./board";
import { hasMove, moveName } from "./orders";
import { ItemList } from "./trade";
import { UpdateLines } from "./update";

function orderText(order?: Order): string {
  if (order?.picks.length) return t("Picked {powers}", { powers: list(order.picks.map(wordFor)) });
  if (order?.start) return t("Chose to start on {square}", { square: order.start });
  return hasMove(order) ? t("Order: {move}", { move: moveName(order) }) : "";
}

function Holdings({ player, seat, order }: { player: Player; seat: number; order?: Order }) {
  return (
    <li class="stack tight">
      <div class="spread">
        <PlayerName name={player.name} seat={seat} />
        <small class="grow">{orderText(order)}</small>
        <b>{points(player.score)}</b>
      </div>
      <ItemList items={player} />
    </li>
  );
}

function Terms({ trade: { from, to, give, take } }: { trade: Trade }) {
  return (
    <dl class="terms">
      <dt>{t("{name} gave", { name: from })}</dt>
      <dd>
        <ItemList items={give} />
      </dd>
      <dt>{t("{name} gave", { name: to })}</dt>
      <dd>
        <ItemList items={take} />
      </dd>
    </dl>
  );
}

export function HuntReplay({ played, history }: { played: Played; history: GetHistoryResponse }) {
  const { spaces } = useMatch().view;
  const { position, orders, trades, log } = history;
  if (!position) return null;
  const isDraft = played.phase === "draft";
  const lines = log.length > 0 && (
    <Panel title={t("What happened")}>
      <UpdateLines lines={log} />
    </Panel>
  );
  return (
    <>
      <div class="duo">
        {isDraft ? (
          lines
        ) : (
          <Board cards={position.board} spaces={spaces} players={position.players} update={log} />
        )}
        <Panel title={t("Every hand")} kind="revealed">
          <ul class="held">
            {position.players.map((player, seat) => (
              <Holdings
                player={player}
                seat={seat}
                order={orders.find((order) => order.player === player.name)}
              />
            ))}
          </ul>
        </Panel>
      </div>
      {trades.length > 0 && (
        <Panel title={t("Trades")} kind="revealed">
          {trades.map((trade) => (
            <Terms trade={trade} />
          ))}
        </Panel>
      )}
      {!isDraft && lines}
    </>
  );
}
