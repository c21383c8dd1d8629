/** A move that is selected, and the order that stands, each with what the server expects of it. */
import type { Phrase, PreviewOrderResponse } from "@hap-hall/client";
import { CommandButton } from "../../match/commands";
import { useSeat } from "../../match/state";
import { ActingButton, Problem } from "../../ui/controls";
import { capital } from "../../ui/format";
import { Prose, say, Warnings } from "../../words/server";
import { t } from "../../words/text";
import { halfMadeWarning, OrderedExtras } from "./extras";
import { hasMove, moveName, sameMove, withMove } from "./orders";
import type { Move, OrderPart, Orders } from "./orders";
import { usePreview, type Preview } from "./preview";
import { SelectionPanel } from "./selection";
import { SpaceText } from "./spaces";

const COSTS: Record<string, string> = {
  points: t("This move costs you points."),
  cards: t("This move costs you Hap Cards."),
  tome: t("This move fails your tome's challenge."),
};

/** Whether a warning says that a trade has made the stored order illegal. */
export function tellsOfSpoiling({ key }: Phrase): boolean {
  return key === "hunt.warning.order-spoiled";
}

function useForecast(order: OrderPart) {
  const { view, client } = useSeat();
  const { matchId, round } = view;
  return usePreview(order, () => client.hunt.previewOrder({ matchId, round, order }));
}

function Forecast({ preview: { reply, refusal } }: { preview: Preview<PreviewOrderResponse> }) {
  const shownElsewhere = useSeat().you.warningPhrases.map(say);
  if (!reply) return <Problem text={refusal} />;
  // A selected move names the loss of the tome among its costs, and a stored one warns of it.
  const isNews = (warning: Phrase) =>
    warning.key !== "hunt.warning.order-fails-tome" && !shownElsewhere.includes(say(warning));
  return (
    <>
      <p>
        {reply.forecast?.notePhrases.map((note) => (
          <>
            <Prose of={note} />{" "}
          </>
        ))}
      </p>
      <Warnings phrases={reply.warningPhrases.filter(isNews)} />
    </>
  );
}

interface MoveButtonsProps {
  moves: readonly Move[];
  picked?: Move;
  onPick: (move: Move) => void;
}

export function MoveButtons({ moves, picked, onPick }: MoveButtonsProps) {
  return (
    <div class="picker">
      {moves
        .filter((move, index) => moves.findIndex((other) => sameMove(move, other)) === index)
        .map((move) => (
          <button
            type="button"
            aria-pressed={picked !== undefined && sameMove(picked, move)}
            onClick={() => onPick(move)}
          >
            <span class="word">{capital(moveName(move))}</span>
          </button>
        ))}
    </div>
  );
}

interface SelectedMoveProps {
  move: Move;
  /** Every move that ends on the same square. */
  routes: readonly Move[];
  /** The special space on that square. */
  space?: number;
  orders: Orders;
  onSelect: (move?: Move) => void;
  onPlay: () => void;
}

export function SelectedMove({ move, routes, space, orders, onSelect, onPlay }: SelectedMoveProps) {
  const { view, you } = useSeat();
  const preview = useForecast(withMove(orders.order, move));
  const forecast = preview.reply?.forecast;
  const unchecked = t("The server cannot say just now what this move will do, or what it costs.");
  const doubts = [
    ...(forecast?.costs.map((cost) => COSTS[cost] ?? t("This move has a cost.")) ?? []),
    preview.isUnavailable && unchecked,
    halfMadeWarning(you.choices, orders),
  ].filter(Boolean);
  const outlook = (
    <>
      {doubts.length > 0 && <p class="warning">{doubts.join(" ")}</p>}
      <Forecast preview={preview} />
      {space && !forecast?.space && (
        <p>
          <SpaceText space={space} />
        </p>
      )}
    </>
  );
  const play = (
    <ActingButton
      kind="primary"
      meaning={`${view.step}/${moveName(move)}`}
      busy={preview.isLoading}
      disabled={preview.refusal !== undefined}
      confirm={doubts.length > 0 && outlook}
      act={onPlay}
    >
      {t("Play this move")}
    </ActingButton>
  );
  return (
    <SelectionPanel
      title={routes.length > 1 ? t("Which way there?") : capital(moveName(move))}
      action={play}
      onCancel={() => onSelect()}
    >
      {routes.length > 1 && <MoveButtons moves={routes} picked={move} onPick={onSelect} />}
      {outlook}
    </SelectionPanel>
  );
}

function OrderForecast({ order }: { order: OrderPart }) {
  return <Forecast preview={useForecast(order)} />;
}

export function StandingOrder({ orders }: { orders: Orders }) {
  const { you } = useSeat();
  const { order, isSending } = orders;
  const spoiled = isSending ? [] : you.warningPhrases.filter(tellsOfSpoiling);
  const move = moveName(order);
  if (!hasMove(order)) return <Warnings phrases={spoiled} />;
  return (
    <section
      class={spoiled.length > 0 ? "panel order urgent" : "panel order"}
      aria-label={t("My order")}
    >
      <div class="spread">
        <h2>
          {spoiled.length > 0 ? t("Spoiled: {move}", { move }) : t("My order: {move}", { move })}
        </h2>
        <CommandButton kind="quiet" method="hunt.amendOrder" request={{ clear: ["move"] }}>
          {t("Withdraw the move")}
        </CommandButton>
      </div>
      {spoiled.length > 0 ? <Warnings phrases={spoiled} /> : <OrderForecast order={order} />}
      <OrderedExtras order={order} />
    </section>
  );
}
