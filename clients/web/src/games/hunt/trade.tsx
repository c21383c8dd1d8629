/** Offers: making them, and answering them. */
import { create, ItemsSchema, type Items, type Offer } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { Prose, Warnings } from "../../match/prose";
import { rivalsOf, useSeat } from "../../match/state";
import { Card, Cards } from "../../ui/card";
import { Action, Form, DialogButton, Panel } from "../../ui/controls";
import { CheckField, Picker, SelectField } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { CARDINALS } from "./notation";
import { Cardinal, MoveCard } from "./pieces";
import { PowerText, usePowerTitle } from "./powers";

type Goods = Pick<Items, "cards" | "moves" | "cardinals" | "powers" | "tome">;

const NOTHING = create(ItemsSchema);
const MOVE_CARDS = [1, 2, 3, 4];

function isEmpty({ cards, moves, cardinals, powers, tome }: Goods): boolean {
  return !tome && cards.length + moves.length + cardinals.length + powers.length === 0;
}

export function ItemList({ items = NOTHING }: { items?: Goods }) {
  const title = usePowerTitle();
  return (
    <span class="row items">
      {isEmpty(items) && "Nothing"}
      {items.cards.length > 0 && <Cards cards={items.cards} />}
      {items.moves.map((length) => (
        <MoveCard length={length} />
      ))}
      {items.cardinals.map((side) => (
        <Cardinal side={side} />
      ))}
      {items.powers.map((id) => (
        <span class="tag">{title(id)}</span>
      ))}
      {items.tome && <span class="tag">The tome</span>}
    </span>
  );
}

function Terms({ give, get }: { give?: Goods; get?: Goods }) {
  return (
    <dl class="terms">
      <dt>I give</dt>
      <dd>
        <ItemList items={give} />
      </dd>
      <dt>I get</dt>
      <dd>
        <ItemList items={get} />
      </dd>
    </dl>
  );
}

interface GoodsProps {
  options: Goods;
  /** The cards that would make a hap. */
  wanted?: readonly string[];
  value: Items;
  onChange: (items: Items) => void;
}

function GoodsPicker({ options, wanted, value, onChange }: GoodsProps) {
  const title = usePowerTitle();
  const bind = <Key extends "cards" | "moves" | "cardinals" | "powers">(key: Key) => ({
    options: options[key],
    value: value[key],
    onChange: (picked: readonly unknown[]) => onChange({ ...value, [key]: picked }),
  });
  return (
    <div class="stack goods">
      <Picker
        label="Hap Cards"
        {...bind("cards")}
        draw={(card) => (
          <>
            <Card card={card} />
            {wanted?.includes(card) && <span class="completes">hap</span>}
          </>
        )}
      />
      <Picker
        label="Move cards"
        {...bind("moves")}
        draw={(length) => <MoveCard length={length} />}
      />
      <Picker
        label="Cardinal cards"
        {...bind("cardinals")}
        draw={(side) => <Cardinal side={side} />}
      />
      <Picker
        label="Powers"
        {...bind("powers")}
        draw={(id) => <span class="word">{title(id)}</span>}
      />
      {options.tome && (
        <CheckField
          label="The tome"
          value={value.tome}
          onChange={(tome) => onChange({ ...value, tome })}
        />
      )}
    </div>
  );
}

function OfferForm({ onDone }: { onDone: () => void }) {
  const { view, client, you, rules } = useSeat();
  const rivals = rivalsOf(view);
  const [to, setTo] = useState(rivals[0] ?? "");
  const [give, setGive] = useState(NOTHING);
  const [take, setTake] = useState(NOTHING);
  // What a rival holds is secret, so anything that they might hold can be asked for.
  const askable = {
    cards: ALL_CARDS,
    moves: MOVE_CARDS,
    cardinals: CARDINALS,
    powers: rules.powers
      .map(({ id }) => id)
      .filter((id) => !view.pool.includes(id) && !you.powers.includes(id)),
    tome: view.seats.some(({ name, tome }) => name === to && tome),
  };
  return (
    <Form
      kind="stack offer"
      run={() =>
        client.hunt
          .offerTrade({ matchId: view.matchId, round: view.round, to, give, take })
          .then(onDone)
      }
    >
      <SelectField
        label="With"
        value={to}
        onChange={setTo}
        options={rivals.map((name) => [name, name])}
      />
      <details open class="give">
        <summary>What to give</summary>
        <GoodsPicker options={you} value={give} onChange={setGive} />
      </details>
      <details class="take">
        <summary>What to ask for</summary>
        <GoodsPicker
          options={askable}
          wanted={you.completingCards}
          value={take}
          onChange={setTake}
        />
      </details>
      <div class="dialog-foot stack">
        <Terms give={give} get={take} />
        <button class="primary" disabled={isEmpty(give)}>
          {isEmpty(take) ? "Offer the gift" : "Offer the trade"}
        </button>
      </div>
    </Form>
  );
}

export function OfferButton() {
  return (
    <DialogButton title="Trade or give">{(close) => <OfferForm onDone={close} />}</DialogButton>
  );
}

function OpenOffer({ offer: { id, trade, warnings } }: { offer: Offer }) {
  const { view, client, you, rules } = useSeat();
  if (!trade) return null;
  const mine = trade.from === you.name;
  const [give, get] = mine ? [trade.give, trade.take] : [trade.take, trade.give];
  const about = { matchId: view.matchId, round: view.round, offerId: id };
  return (
    <Panel
      kind={mine ? "" : "urgent"}
      title={mine ? `My offer to ${trade.to}` : `Offer from ${trade.from}`}
    >
      <Terms give={give} get={get} />
      {rules.powers.map((power) => get?.powers.includes(power.id) && <PowerText power={power} />)}
      <Warnings texts={warnings} />
      <div class="buttons">
        {mine ? (
          <Action run={() => client.hunt.withdrawTrade(about)}>Withdraw the offer</Action>
        ) : (
          <>
            <Action kind="primary" run={() => client.hunt.acceptTrade(about)}>
              Accept
            </Action>
            <Action run={() => client.hunt.declineTrade(about)}>Decline</Action>
          </>
        )}
      </div>
    </Panel>
  );
}

/** The open offers, and how the last one of this round ended. */
export function Offers() {
  const { view, events } = useSeat();
  const last = events.findLast(({ kind }) =>
    ["phase", "offer", "trade", "declined", "offer-withdrawn"].includes(kind),
  );
  return (
    <>
      {view.offers.map((offer) => (
        <OpenOffer key={offer.id} offer={offer} />
      ))}
      {last && !["phase", "offer"].includes(last.kind) && (
        <p class="prompt" role="status">
          <Prose text={last.text} />
        </p>
      )}
    </>
  );
}
