/** A round of Hap Hunt. A tap on a lit square selects a move, and a button then plays it. */
import type { LegalMove, Player } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { Refusal } from "../../match/commands";
import { closesEarly, useMatch, useSeat } from "../../match/state";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { Panel } from "../../ui/controls";
import { CheckField } from "../../ui/fields";
import { say, Warnings } from "../../words/server";
import { t } from "../../words/text";
import { Board, type Target } from "./board";
import { DrawnForYou } from "./drawn";
import { halfMadeWarning, LapsingChoices } from "./extras";
import { Hand, MyPowers } from "./hand";
import { MoveButtons, SelectedMove, StandingOrder, tellsOfSpoiling } from "./move";
import { hasMove, lapsingDuty, MOVE_CONTROL, moveName, moveTag, NO_MOVE } from "./orders";
import { hapHints, sameMove, useHasOpenOffer, useOrders, type Move, type Orders } from "./orders";
import { Onlooking } from "./oversight";
import { useSelection } from "./selection";
import { Offers } from "./trade";
import { Gains } from "./update";

const STAY: Move = { ...NO_MOVE, stay: true };

const CONTROL_PROMPTS: Record<string, string> = {
  full: t("Your move: pick a lit square."),
  distance: t("You are overpowered: pick how far, and chance picks the way."),
  random: t("You are overpowered: chance picks your move."),
  none: t("You cannot move this round."),
};

function usePromptText(orders: Orders): string {
  const match = useSeat();
  const { view, you } = match;
  const hasOpenOffer = useHasOpenOffer();
  const isOrdered = hasMove(orders.order);
  const lapsing = lapsingDuty(view);
  const name = view.offers.find(({ trade }) => trade?.to === you.name)?.trade?.from;
  if (orders.isSending && isOrdered) return t("Your order is on its way.");
  // The server gives this duty where the host, and not a trade, may have spoiled the order.
  const illegal = view.owed.find(({ key }) => key === "hunt.duty.order-now-illegal");
  if (illegal) return say(illegal);
  if (isOrdered && you.warningPhrases.some(tellsOfSpoiling))
    return t("A trade has spoiled your order. Choose your move again.");
  if (name && isOrdered) return t("{name} has made you an offer.", { name });
  if (name) return t("{name} has made you an offer. Answer it, or move.", { name });
  const mayClose = closesEarly(view);
  if ((view.ready && mayClose) || view.paused) return waitingText(match);
  if (lapsing) return say(lapsing);
  if (isOrdered && !mayClose) return `${t("Your order is in.")} ${waitingText(match)}`;
  if (hasOpenOffer && mayClose) return t("Your offer is open, so a move does not make you ready.");
  if (isOrdered) return t("Your order is in. Say when you are ready.");
  const teleport =
    you.teleportTo && t("You teleport to {square} first.", { square: you.teleportTo });
  return `${teleport} ${CONTROL_PROMPTS[you.control] ?? ""}`;
}

function RoundPrompt({ orders, selected }: { orders: Orders; selected?: Move }) {
  const { view, you } = useSeat();
  const mustMove = ["full", "distance"].includes(you.control) && !hasMove(orders.order);
  const isUnplayed = selected && !(hasMove(orders.order) && sameMove(selected, orders.order));
  const doubts = [
    isUnplayed && t("The move that you selected has not been played."),
    halfMadeWarning(you.choices, orders),
    ...(orders.isSending ? [] : you.warningPhrases.filter(tellsOfSpoiling).map(say)),
  ];
  return (
    <Prompt text={usePromptText(orders)}>
      {(view.ready || !mustMove) && <ReadyButton confirm={doubts.filter(Boolean).join(" ")} />}
    </Prompt>
  );
}

function targetsOf(moves: readonly LegalMove[]): Map<string, Target> {
  const targets = new Map<string, Target>();
  for (const move of moves) {
    targets.set(
      move.to,
      targets.has(move.to)
        ? { tag: "…", label: t("Several moves end here") }
        : { tag: moveTag(move), label: t("Select {move}", { move: moveName(move) }) },
    );
  }
  return targets;
}

/** The moves that a player may order: squares on the board, or else only distances. */
function movesOf({ control, legalMoves }: Player) {
  return {
    onBoard: control === "full" ? legalMoves : [],
    distances: control === "distance" ? legalMoves.map((move) => ({ ...move, direction: "" })) : [],
  };
}

function Playing() {
  const { view, you } = useSeat();
  const orders = useOrders();
  const hasOpenOffer = useHasOpenOffer();
  const [waits, setWaits] = useState(false);
  const [selection, select] = useSelection<Move>();
  const { onBoard, distances } = movesOf(you);
  // A trade can take the selected move away.
  const selected = [STAY, ...onBoard, ...distances].find(
    (one) => selection && sameMove(one, selection),
  );
  const squareOf = (move?: Move) => onBoard.find((one) => move && sameMove(one, move))?.to;
  const square = squareOf(selected);
  const play = (move: Move) => {
    select();
    // The prompt may now ask the player to say ready.
    scrollTo(0, 0);
    orders.move(move, waits || hasOpenOffer || lapsingDuty(view) !== undefined);
  };
  return (
    <div class="duo choosing">
      <div class="stack">
        <RoundPrompt orders={orders} selected={selected} />
        <Players />
        <Board
          cards={view.board}
          spaces={view.spaces}
          players={view.seats}
          update={view.lastUpdate}
          targets={targetsOf(onBoard)}
          chosen={squareOf(orders.order)}
          selected={square}
          wanted={you.cannotCollect ? [] : hapHints(you, orders.order)}
          onSelect={(at) => select(onBoard.find(({ to }) => to === at))}
        >
          <Gains />
        </Board>
      </div>
      <div class="stack">
        {distances.length > 0 && (
          <Panel title={t("How far?")} kind="urgent">
            <MoveButtons moves={distances} picked={selected ?? orders.order} onPick={select} />
          </Panel>
        )}
        {selected && (
          <SelectedMove
            key={square ?? moveName(selected)}
            move={selected}
            routes={onBoard.filter(({ to }) => to === square)}
            space={view.spaces.find(({ at }) => at === square)?.number}
            orders={orders}
            onSelect={select}
            onPlay={() => play(selected)}
          />
        )}
        <Refusal control={MOVE_CONTROL} />
        <DrawnForYou />
        <Offers />
        <LapsingChoices orders={orders} />
        <StandingOrder orders={orders} />
        <Warnings phrases={you.warningPhrases.filter((phrase) => !tellsOfSpoiling(phrase))} />
        <Hand order={orders.order} />
        <MyPowers orders={orders} />
        <div class="spread soft">
          {view.settings?.pace === "live" && closesEarly(view) && (
            <CheckField label={t("Wait after I move")} value={waits} onChange={setWaits} />
          )}
          {you.control === "full" && (
            <button type="button" class="quiet" onClick={() => select(STAY)}>
              {t("Stay put")}
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

export function HuntRound() {
  const match = useMatch();
  const { view } = match;
  if (view.you) return <Playing />;
  return (
    <Onlooking>
      <Prompt text={waitingText(match)} />
      <Players />
      <Board
        cards={view.board}
        spaces={view.spaces}
        players={view.seats}
        update={view.lastUpdate}
      />
    </Onlooking>
  );
}
