/** The terms of a trade, and the offers that are open. */
import type { Items, Offer } from "@hap-hall/client";
import { CommandButton, usePending } from "../../match/commands";
import { useSeat } from "../../match/state";
import { Cards } from "../../ui/card";
import { Panel } from "../../ui/controls";
import { Prose, Warnings, wordFor } from "../../words/server";
import { t } from "../../words/text";
import { Cardinal, MoveCard } from "./pieces";
import { PowerText } from "./powers";
import { TomeText } from "./terms";

export type Goods = Pick<Items, "cards" | "moves" | "cardinals" | "powers" | "tome">;

export const NOTHING: Goods = { cards: [], moves: [], cardinals: [], powers: [], tome: false };

export function isEmpty({ cards, moves, cardinals, powers, tome }: Goods): boolean {
  return !tome && cards.length + moves.length + cardinals.length + powers.length === 0;
}

export function ItemList({ items = NOTHING }: { items?: Goods }) {
  return (
    <span class="row items">
      {isEmpty(items) && t("Nothing")}
      {items.cards.length > 0 && <Cards cards={items.cards} />}
      {items.moves.map((length) => (
        <MoveCard length={length} />
      ))}
      {items.cardinals.map((side) => (
        <Cardinal side={side} />
      ))}
      {items.powers.map((id) => (
        <span class="tag">{wordFor(id)}</span>
      ))}
      {items.tome && <span class="tag">{t("The tome")}</span>}
    </span>
  );
}

export function Terms({ give, get }: { give?: Goods; get?: Goods }) {
  return (
    <dl class="terms">
      <dt>{t("I give")}</dt>
      <dd>
        <ItemList items={give} />
      </dd>
      <dt>{t("I get")}</dt>
      <dd>
        <ItemList items={get} />
      </dd>
    </dl>
  );
}

function OpenOffer({ offer: { id, trade, warningPhrases } }: { offer: Offer }) {
  const { you, rules } = useSeat();
  const answers = usePending("hunt.acceptTrade", "hunt.declineTrade");
  if (!trade) return null;
  const mine = trade.from === you.name;
  const [give, get] = mine ? [trade.give, trade.take] : [trade.take, trade.give];
  const name = mine ? trade.to : trade.from;
  const isAnswered = answers.some(({ request }) => request?.offerId === id);
  const about = { request: { offerId: id }, subject: id, disabled: isAnswered };
  const warnings = warningPhrases.length > 0 && <Warnings phrases={warningPhrases} />;
  return (
    <Panel
      kind={mine ? "" : "urgent"}
      title={mine ? t("My offer to {name}", { name }) : t("Offer from {name}", { name })}
    >
      <Terms give={give} get={get} />
      {rules.powers.map((power) => get?.powers.includes(power.id) && <PowerText power={power} />)}
      {get?.tome && <TomeText />}
      {warnings}
      <div class="buttons" data-offer={id}>
        {mine ? (
          <CommandButton method="hunt.withdrawTrade" {...about}>
            {t("Withdraw the offer")}
          </CommandButton>
        ) : (
          <>
            <CommandButton kind="primary" method="hunt.acceptTrade" confirm={warnings} {...about}>
              {t("Accept")}
            </CommandButton>
            <CommandButton method="hunt.declineTrade" {...about}>
              {t("Decline")}
            </CommandButton>
          </>
        )}
      </div>
    </Panel>
  );
}

/** The offers that are open or on their way, and how the last one of this round ended. */
export function Offers() {
  const { view, events } = useSeat();
  const sending = usePending("hunt.offerTrade");
  const last = events.findLast(({ kind }) =>
    ["phase", "offer", "trade", "declined", "offer-withdrawn"].includes(kind),
  );
  return (
    <>
      {view.offers.map((offer) => (
        <OpenOffer key={offer.id} offer={offer} />
      ))}
      {sending.map(({ id, request }) => (
        <p key={id} class="prompt" role="status">
          {t("Your offer to {name} is on its way.", { name: request?.to ?? "" })}
        </p>
      ))}
      {last && !["phase", "offer"].includes(last.kind) && (
        <p class="prompt" role="status">
          <Prose of={last} />
        </p>
      )}
    </>
  );
}
