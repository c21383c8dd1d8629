/** The viewer's order: what the server has stored, and the commands that are on their way to it. */
import type { LegalMove, Order, Player, View } from "@hap-hall/client";
import { usePending } from "../../match/commands";
import type { Queued } from "../../match/queue";
import { useSeat } from "../../match/state";
import { t } from "../../words/text";
import { useKeptInStep } from "./kept";
import { directionName } from "./notation";

export type OrderPart = Partial<Omit<Order, "$typeName" | "$unknown">>;
export type Move = Pick<Order, "direction" | "moves" | "distance"> & { stay?: boolean };
/** The values picked for some fields of an order, as text. */
export type Picks = Record<string, readonly string[]>;

export const NO_MOVE: Move = { direction: "", moves: [], distance: 0, stay: false };
/** The control beside which a move's refusal is shown. */
export const MOVE_CONTROL = "move";

/** Any other kind of duty is a choice that is lost if the round closes before it is made. */
const PLAIN_DUTIES = ["order", "ready", "offer"];

export function hasMove(order: Move | undefined): order is Move {
  return order !== undefined && Boolean(order.stay || order.distance || order.moves.length);
}

export function sameMove(one: Move, other: Move): boolean {
  const key = ({ direction, moves, distance }: Move) =>
    [direction, distance, [...moves].sort()].join();
  return key(one) === key(other);
}

export function moveName({ direction, moves, distance, stay }: Move): string {
  if (stay) return t("stay put");
  const length = distance || moves.join(" + ");
  if (!direction)
    return distance ? t("move {length}, free", { length }) : t("move {length}", { length });
  const values = { direction: directionName(direction), length };
  return distance ? t("{direction} {length}, free", values) : t("{direction} {length}", values);
}

export function moveTag({ moves, distance }: LegalMove): string {
  return distance ? t("free") : moves.join("+");
}

/** The order with another move, and the same extras. */
export function withMove(order: OrderPart, { direction, moves, distance, stay = false }: Move) {
  return { ...order, direction, moves, distance, stay };
}

/** The cards that would make a hap. They are for the hand as it is, so not if an order changes it. */
export function hapHints(you: Player, order: OrderPart = {}): readonly string[] {
  return order.square || order.transformFrom || order.shuffle?.length ? [] : you.completingCards;
}

export function lapsingDuty(view: View) {
  return view.owed.find(({ kind }) => !PLAIN_DUTIES.includes(kind));
}

/** Whether an offer of the viewer's awaits its answer. It would lapse if the phase closed. */
export function useHasOpenOffer(): boolean {
  const { view, you } = useSeat();
  const isSending = usePending("hunt.offerTrade").length > 0;
  return isSending || view.offers.some(({ trade }) => trade?.from === you.name);
}

function without(order: OrderPart, fields: readonly string[]): OrderPart {
  return Object.fromEntries(Object.entries(order).filter(([field]) => !fields.includes(field)));
}

/** The view may include the command already, if its reply was lost. The result is the same. */
function applied(order: OrderPart, command: Queued<"hunt.submitOrder" | "hunt.amendOrder">) {
  const request = command.request as { order?: OrderPart; set?: OrderPart; clear?: string[] };
  const { set, clear = [] } = request;
  const rest = without(order, clear.includes("move") ? Object.keys(NO_MOVE) : clear);
  return request.order ?? { ...rest, ...set };
}

export interface Orders {
  /** The order as it will stand once everything that was sent has been counted. */
  order: OrderPart & Move;
  isSending: boolean;
  /** Picks that wait for their other half, and that the server therefore does not have. */
  halves: Picks;
  setHalves: (halves: Picks) => void;
  /** Gives a move, and keeps the extras. With `wait`, it does not make the player ready. */
  move: (move: Move, wait: boolean) => void;
}

export function useOrders(): Orders {
  const { you, send } = useSeat();
  const pending = usePending("hunt.submitOrder", "hunt.amendOrder");
  const [halves = {}, setHalves] = useKeptInStep<Picks>("halves");
  const stored = without(you.order ?? {}, ["$typeName", "$unknown"]);
  const order = { ...NO_MOVE, ...pending.reduce(applied, stored) };
  // A trade may have taken away the card that was picked, or the power.
  const stillOffered = Object.entries(halves).filter(([name, [value = ""]]) =>
    you.choices.some(({ field, options }) => field === name && options.includes(value)),
  );
  return {
    order,
    isSending: pending.length > 0,
    halves: Object.fromEntries(stillOffered),
    setHalves,
    move: (move, wait) =>
      void send({
        method: "hunt.submitOrder",
        request: { order: withMove(order, move), wait },
        label: t("My move: {move}", { move: moveName(move) }),
        control: MOVE_CONTROL,
      }),
  };
}
