/** A player's secrets laid open: in the replay, and for a host who sees all. */
import type { Order, Player, Trade } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { PlayerName } from "../../match/status";
import { list, points } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import { hasMove, moveName } from "./orders";
import { ItemList } from "./trade";

type Submission = Order | Pick<Order, "picks" | "start">;

/** It is empty if nothing was submitted. */
export function submissionText(order?: Submission): string {
  if (order?.picks.length) return t("Picked {powers}", { powers: list(order.picks.map(wordFor)) });
  if (order?.start) return t("Chose to start on {square}", { square: order.start });
  return order && "moves" in order && hasMove(order)
    ? t("Order: {move}", { move: moveName(order) })
    : "";
}

interface HoldingsProps {
  player: Player;
  seat?: number;
  /** What the player has submitted. */
  note: string;
  children?: ComponentChildren;
}

export function Holdings({ player, seat, note, children }: HoldingsProps) {
  return (
    <li class="stack tight">
      <div class="spread">
        <PlayerName name={player.name} seat={seat} />
        <small class="grow">{note}</small>
        <b>{points(player.score)}</b>
      </div>
      <ItemList items={player} />
      {children}
    </li>
  );
}

/** `isOpen` is for an offer that has not been answered. */
export function TradeTerms({ trade, isOpen }: { trade: Trade; isOpen?: boolean }) {
  const { from, to, give, take } = trade;
  return (
    <dl class="terms">
      <dt>{isOpen ? t("{name} offers", { name: from }) : t("{name} gave", { name: from })}</dt>
      <dd>
        <ItemList items={give} />
      </dd>
      <dt>{isOpen ? t("{name} would give", { name: to }) : t("{name} gave", { name: to })}</dt>
      <dd>
        <ItemList items={take} />
      </dd>
    </dl>
  );
}
