/** A round of Hap Hunt: one tap on a lit square is an order. */
import type { LegalMove, Player } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { useAction, useLoad } from "../../app/hooks";
import { Prose, Warnings } from "../../match/prose";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { useMatch, useSeat, type MatchState } from "../../match/state";
import { Action, Dialog, Panel, Problem } from "../../ui/controls";
import { CheckField } from "../../ui/fields";
import { capital } from "../../ui/format";
import { Board, type Target } from "./board";
import { LapsingChoices } from "./extras";
import { Hand, MyPowers } from "./hand";
import {
  hasMove,
  moveName,
  moveTag,
  NO_MOVE,
  sameMove,
  useOrders,
  type Move,
  type Orders,
} from "./orders";
import { Offers } from "./trade";
import { Gains } from "./update";

/** Any other kind of duty is a choice that is lost if the round closes before it is made. */
const PLAIN_DUTIES = ["order", "ready", "offer"];

const CONTROL_PROMPTS: Record<string, string> = {
  full: "Your move: pick a lit square.",
  distance: "You are overpowered: pick how far, and chance picks the way.",
  random: "You are overpowered: chance picks your move.",
  none: "You cannot move this round.",
};

function promptText(match: MatchState, you: Player): string {
  const { view } = match;
  const lapsing = view.owed.find(({ kind }) => !PLAIN_DUTIES.includes(kind));
  const offer = view.offers.find(({ trade }) => trade?.to === you.name)?.trade;
  if (offer)
    return `${offer.from} has made you an offer${hasMove(you.order) ? "" : ". Answer it, or move"}.`;
  if (view.ready || view.paused) return waitingText(match);
  if (lapsing) return lapsing.text;
  if (hasMove(you.order) && !view.owed.some(({ kind }) => kind === "order"))
    return "Your order is in. Say when you are ready.";
  return (
    (you.teleportTo ? `You teleport to ${you.teleportTo} first. ` : "") +
    (CONTROL_PROMPTS[you.control] ?? "")
  );
}

function targetsOf(moves: readonly LegalMove[]): Map<string, Target> {
  const targets = new Map<string, Target>();
  for (const move of moves) {
    const several = targets.has(move.to);
    targets.set(
      move.to,
      several
        ? { tag: "…", label: "Several moves end here" }
        : { tag: moveTag(move), label: `Order ${moveName(move)}` },
    );
  }
  return targets;
}

function MoveButtons({ moves, onMove }: { moves: readonly Move[]; onMove: (move: Move) => void }) {
  const { order } = useSeat().you;
  return (
    <div class="picker">
      {moves
        .filter((move, index) => moves.findIndex((other) => sameMove(move, other)) === index)
        .map((move) => (
          <button
            type="button"
            aria-pressed={order && sameMove(order, move)}
            onClick={() => onMove(move)}
          >
            <span class="word">{capital(moveName(move))}</span>
          </button>
        ))}
    </div>
  );
}

/** The stored order, with the server's preview of what it will do. */
function StandingOrder({ orders }: { orders: Orders }) {
  const { view, client, you } = useSeat();
  const { matchId, round } = view;
  const { order } = you;
  const { value: preview } = useLoad(
    async () => order && client.hunt.previewOrder({ matchId, round, order }),
    [view.seq],
  );
  if (!hasMove(order)) return null;
  return (
    <section class="panel order" aria-label="My order">
      <div class="spread">
        <h2>My order: {moveName(order)}</h2>
        <Action kind="quiet" run={orders.withdraw}>
          Withdraw
        </Action>
      </div>
      <Prose text={preview?.outcomes.join(" ") ?? ""} />
      <Warnings texts={preview?.warnings.filter((text) => !you.warnings.includes(text)) ?? []} />
    </section>
  );
}

interface HoldingsProps {
  orders: Orders;
  onMove: (move: Move) => void;
  /** Whether "Wait after I move" is on, so that a move does not make the player ready. */
  waits: boolean;
  onWaits: (waits: boolean) => void;
}

/** The column beside the board, with whatever needs an answer at its top. */
function Holdings({ orders, onMove, waits, onWaits }: HoldingsProps) {
  const { view, you } = useSeat();
  return (
    <div class="stack">
      {you.control === "distance" && (
        <Panel title="How far?" kind="urgent">
          <MoveButtons
            moves={you.legalMoves.map((move) => ({ ...move, direction: "" }))}
            onMove={onMove}
          />
        </Panel>
      )}
      <Offers />
      <LapsingChoices key={view.round} orders={orders} />
      <Warnings texts={you.warnings} />
      <Hand />
      <StandingOrder key={`order/${view.round}`} orders={orders} />
      <MyPowers orders={orders} />
      <div class="spread soft">
        {view.settings?.pace === "live" && (
          <CheckField label="Wait after I move" value={waits} onChange={onWaits} />
        )}
        {you.control === "full" && (
          <Action
            kind="quiet"
            confirm="Staying put carries a penalty."
            run={() => orders.move({ ...NO_MOVE, stay: true }, waits)}
          >
            Stay put
          </Action>
        )}
      </div>
    </div>
  );
}

function Playing() {
  const match = useSeat();
  const { view, you } = match;
  const orders = useOrders();
  const sending = useAction();
  const [waits, setWaits] = useState(false);
  const [routes, setRoutes] = useState<readonly Move[]>([]);
  const [sent, setSent] = useState<Move>();
  useEffect(() => {
    setRoutes([]);
    setSent(undefined);
  }, [view.round]);
  // The tapped move is shown at once, without waiting for the server's reply.
  const shown = sending.busy ? sent : you.order;
  const legal = you.control === "full" ? you.legalMoves : [];
  const send = (move: Move) => {
    setRoutes([]);
    setSent(move);
    sending.start(() =>
      orders.move(move, waits || view.owed.some(({ kind }) => !PLAIN_DUTIES.includes(kind))),
    );
  };
  const choose = (square: string) => {
    const [only, ...others] = legal.filter(({ to }) => to === square);
    if (only && others.length === 0) send(only);
    else if (only) setRoutes([only, ...others]);
  };
  return (
    <div class="duo">
      <div class="stack">
        <Prompt text={promptText(match, you)}>
          {(hasMove(you.order) ||
            view.ready ||
            you.control === "random" ||
            you.control === "none") && <ReadyButton />}
        </Prompt>
        <Players />
        <Board
          cards={view.board}
          spaces={view.spaces}
          players={view.seats}
          update={view.lastUpdate}
          targets={targetsOf(legal)}
          chosen={legal.find((move) => shown && sameMove(move, shown))?.to}
          wanted={you.completingCards}
          onChoose={choose}
        >
          <Gains />
        </Board>
        <Problem text={sending.problem} />
        {routes.length > 0 && (
          <Dialog title="Which way there?" onClose={() => setRoutes([])}>
            <MoveButtons moves={routes} onMove={send} />
          </Dialog>
        )}
      </div>
      <Holdings orders={orders} onMove={send} waits={waits} onWaits={setWaits} />
    </div>
  );
}

export function HuntRound() {
  const match = useMatch();
  const { view } = match;
  if (view.you) return <Playing />;
  return (
    <div class="stack solo">
      <Prompt text={waitingText(match)} />
      <Players />
      <Board
        cards={view.board}
        spaces={view.spaces}
        players={view.seats}
        update={view.lastUpdate}
      />
    </div>
  );
}
