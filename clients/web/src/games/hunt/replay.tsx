/** A played phase of Hap Hunt, with every hand, order and trade revealed. */
import type { GetHistoryResponse } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { t } from "../../words/text";
import type { Played } from "../record";
import { Board } from "./board";
import { Holdings, submissionText, TradeTerms } from "./holdings";
import { UpdateLines } from "./update";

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
                note={submissionText(orders.find((order) => order.player === player.name))}
              />
            ))}
          </ul>
        </Panel>
      </div>
      {trades.length > 0 && (
        <Panel title={t("Trades")} kind="revealed">
          {trades.map((trade) => (
            <TradeTerms trade={trade} />
          ))}
        </Panel>
      )}
      {!isDraft && lines}
    </>
  );
}
