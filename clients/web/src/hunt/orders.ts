/** Sends the viewer's order. The server keeps it, so a reload or a second device sees the same. */
import type { LegalMove, MessageInitShape, Order, OrderSchema } from "@hap-hall/client";
import { useMemo, useRef } from "preact/hooks";
import { useSeat } from "../match/table";

import { directionName } from "../ui/notation";

export type OrderPart = MessageInitShape<typeof OrderSchema>;
export type Move = Pick<Order, "direction" | "moves" | "distance"> & { stay?: boolean };

export const NO_MOVE: Move = { direction: "", moves: [], distance: 0, stay: false };

export function hasMove(order: Order | undefined): order is Order {
  return order !== undefined && (order.stay || order.distance > 0 || order.moves.length > 0);
}

export function sameMove(one: Move, other: Move): boolean {
  const key = ({ direction, moves, distance }: Move) =>
    [direction, distance, [...moves].sort()].join();
  return key(one) === key(other);
}

export function moveName({ direction, moves, distance, stay }: Move): string {
  if (stay) return "stay";
  const length = distance ? `${distance}, free` : moves.join(" + ");
  return `${directionName(direction) || "move"} ${length}`;
}

export function moveTag({ moves, distance }: LegalMove): string {
  return distance ? "free" : moves.join("+");
}

export interface Orders {
  /** Stores a move, and keeps the extras. */
  move: (move: Move, wait: boolean) => Promise<unknown>;
  /** Sets some extras and removes others. */
  amend: (set: OrderPart, clear: string[]) => Promise<unknown>;
}

export function useOrders(): Orders {
  const { client, view, you } = useSeat();
  const { matchId, round } = view;
  // A reply can come before its view, and a move that follows at once must not drop that extra.
  const standing = useMemo(() => ({ order: you.order }), [you]);
  const latest = useRef(standing);
  latest.current = standing;
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const inTurn = (call: () => Promise<unknown>) => (queue.current = queue.current.then(call, call));
  return {
    move: ({ direction, moves, distance, stay = false }, wait) =>
      inTurn(() => {
        const order = {
          ...latest.current.order,
          $typeName: undefined,
          direction,
          moves,
          distance,
          stay,
        };
        return client.hunt.submitOrder({ matchId, round, order, wait });
      }),
    amend: (set, clear) =>
      inTurn(async () => {
        const { order } = await client.hunt.amendOrder({ matchId, round, set, clear });
        latest.current.order = order;
      }),
  };
}
