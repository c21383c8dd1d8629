/** Sends the viewer's order. The server keeps it, so a reload or a second device sees the same. */
import type { LegalMove, MessageInitShape, Order, OrderSchema, View } from "@hap-hall/client";
import { useRef, useState } from "preact/hooks";
import { useSeat } from "../../match/state";
import { directionName } from "./notation";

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

/** Call these through `useAction`, which sends them one at a time and in order. */
export interface Orders {
  /** The order that the server has stored, even if the stream has not delivered it yet. */
  stored?: Order;
  /** Stores a move, and keeps the extras. */
  move: (move: Move, wait: boolean) => Promise<unknown>;
  /** Sets some extras and removes others. */
  amend: (set: OrderPart, clear: string[]) => Promise<unknown>;
  withdraw: () => Promise<unknown>;
}

function newer(watched: View, fetched: View | undefined): View {
  return fetched?.round === watched.round && fetched.seq > watched.seq ? fetched : watched;
}

export function useOrders(): Orders {
  const { client, view } = useSeat();
  const { matchId, round } = view;
  const [fetched, setFetched] = useState<View>();
  const latest = useRef(view);
  latest.current = newer(view, fetched);
  // The stream may deliver an older view after a command's reply, so this fetches the current one,
  // and `seq` decides which is newer.
  const catchUp = async () => {
    const reply = await client.match.getView({ matchId });
    latest.current = newer(latest.current, reply.view);
    setFetched(reply.view);
  };
  return {
    stored: latest.current.you?.order,
    move: ({ direction, moves, distance, stay = false }, wait) => {
      const extras = latest.current.you?.order;
      const order = { ...extras, $typeName: undefined, direction, moves, distance, stay };
      return client.hunt.submitOrder({ matchId, round, order, wait });
    },
    amend: (set, clear) => client.hunt.amendOrder({ matchId, round, set, clear }).then(catchUp),
    withdraw: () => client.hunt.withdrawOrder({ matchId, round }).then(catchUp),
  };
}
