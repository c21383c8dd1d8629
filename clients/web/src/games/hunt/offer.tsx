/** The dialog in which an offer is built. */
import type { Player, View } from "@hap-hall/client";
import { Refusal, usePending } from "../../match/commands";
import { closesEarly, rivalsInPlay, useSeat } from "../../match/state";
import { Card } from "../../ui/card";
import { ActingButton, Dialog, Problem } from "../../ui/controls";
import { CheckField, Picker, SelectField } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { Warnings, wordFor } from "../../words/server";
import { rich, t } from "../../words/text";
import { useKept } from "./kept";
import { CARDINALS, MOVE_CARDS, splitByHeld } from "./notation";
import { Cardinal, MoveCard } from "./pieces";
import { usePreview } from "./preview";
import { isEmpty, ItemList, NOTHING, Terms, type Goods } from "./trade";
import { CoachsTask } from "./tutorial/coach";

const CONTROL = "offer";

interface Deal {
  to: string;
  give: Goods;
  take: Goods;
}

/** Splits `goods` into what `held` has, and the rest. */
function splitGoods(goods: Goods, held: Goods): { kept: Goods; gone: Goods } {
  const part = (which: "kept" | "gone") => ({
    cards: splitByHeld(goods.cards, held.cards)[which],
    moves: splitByHeld(goods.moves, held.moves)[which],
    cardinals: splitByHeld(goods.cardinals, held.cardinals)[which],
    powers: splitByHeld(goods.powers, held.powers)[which],
    tome: goods.tome && held.tome === (which === "kept"),
  });
  return { kept: part("kept"), gone: part("gone") };
}

/** What a rival holds is secret, so anything that they might hold can be asked for. */
function askable(rival: string, powers: string[], view: View, you: Player): Goods {
  const tome = view.seats.some(({ name, tome }) => name === rival && tome);
  if (view.phase === "pregame") return { ...NOTHING, tome };
  const held = powers.filter((id) => !view.pool.includes(id) && !you.powers.includes(id));
  return { cards: ALL_CARDS, moves: MOVE_CARDS, cardinals: CARDINALS, powers: held, tome };
}

interface GoodsProps {
  options: Goods;
  /** The cards that would make a hap. */
  wanted?: readonly string[];
  value: Goods;
  onChange: (goods: Goods) => void;
}

export function GoodsPicker({ options, wanted, value, onChange }: GoodsProps) {
  const bind = <Key extends "cards" | "moves" | "cardinals" | "powers">(key: Key) => ({
    options: options[key],
    value: value[key],
    onChange: (picked: readonly unknown[]) => onChange({ ...value, [key]: picked }),
  });
  return (
    <div class="stack goods">
      <Picker
        label={t("Hap Cards")}
        {...bind("cards")}
        draw={(card) => (
          <>
            <Card card={card} />
            {wanted?.includes(card) && <span class="completes">{t("hap")}</span>}
          </>
        )}
      />
      <Picker
        label={t("Move cards")}
        {...bind("moves")}
        draw={(length) => <MoveCard length={length} />}
      />
      <Picker
        label={t("Cardinal cards")}
        {...bind("cardinals")}
        draw={(side) => <Cardinal side={side} />}
      />
      <Picker
        label={t("Powers")}
        {...bind("powers")}
        draw={(id) => <span class="word">{wordFor(id)}</span>}
      />
      {options.tome && (
        <CheckField
          label={t("The tome")}
          value={value.tome}
          onChange={(tome) => onChange({ ...value, tome })}
        />
      )}
    </div>
  );
}

/** What the offer would do, and the button that sends it. */
function Outlook({ terms, onSend }: { terms: Deal; onSend: () => void }) {
  const { view, client } = useSeat();
  const { matchId, round } = view;
  const isWhole = terms.to !== "" && !isEmpty(terms.give);
  const preview = usePreview(terms, async () =>
    isWhole ? client.hunt.previewTrade({ matchId, round, ...terms }) : { warningPhrases: [] },
  );
  const phrases = preview.reply?.warningPhrases ?? [];
  const warnings = (preview.isUnavailable || phrases.length > 0) && (
    <>
      <Warnings phrases={phrases} />
      {preview.isUnavailable && (
        <p class="warning">
          {t("The server cannot say just now what this trade would do to you.")}
        </p>
      )}
    </>
  );
  return (
    <>
      {warnings}
      <Problem text={preview.refusal} />
      {view.ready && closesEarly(view) && (
        <p class="soft">{t("An offer takes back your “ready”, to leave time for the answer.")}</p>
      )}
      <ActingButton
        kind="primary"
        meaning={JSON.stringify([view.step, terms])}
        busy={isWhole && preview.isLoading}
        disabled={!isWhole || preview.refusal !== undefined}
        confirm={warnings}
        act={onSend}
      >
        {isEmpty(terms.take) ? t("Offer the gift") : t("Offer the trade")}
      </ActingButton>
    </>
  );
}

interface FormProps {
  draft: Deal;
  onChange: (terms: Deal) => void;
  onSend: (terms: Deal) => void;
}

function OfferForm({ draft, onChange, onSend }: FormProps) {
  const { view, you, rules } = useSeat();
  const rivals = rivalsInPlay(view);
  // The dialog may stay open while the round closes, a trade is made or a player is replaced.
  const to = rivals.includes(draft.to) ? draft.to : "";
  const theirs = askable(
    to,
    rules.powers.map(({ id }) => id),
    view,
    you,
  );
  const [give, take] = [splitGoods(draft.give, you), splitGoods(draft.take, theirs)];
  const terms = { to, give: give.kept, take: take.kept };
  const change = (part: Partial<Deal>) => onChange({ ...terms, ...part });
  return (
    <div class="stack offer">
      <SelectField
        label={t("With")}
        value={to}
        onChange={(name) => change({ to: name })}
        options={(to ? rivals : ["", ...rivals]).map((name) => [name, name])}
      />
      <details open class="give">
        <summary>{t("What to give")}</summary>
        <GoodsPicker
          options={you}
          value={terms.give}
          onChange={(goods) => change({ give: goods })}
        />
      </details>
      <details class="take">
        <summary>{t("What to ask for")}</summary>
        <GoodsPicker
          options={theirs}
          wanted={terms.give.cards.length > 0 ? [] : you.completingCards}
          value={terms.take}
          onChange={(goods) => change({ take: goods })}
        />
      </details>
      <div class="dialog-foot stack">
        <CoachsTask />
        {[give.gone, take.gone].map(
          (gone) =>
            !isEmpty(gone) && (
              <p class="warning row" role="status">
                {rich("No longer there to trade, and taken out: {items}", {
                  items: <ItemList items={gone} />,
                })}
              </p>
            ),
        )}
        <Terms give={terms.give} get={terms.take} />
        <Outlook terms={terms} onSend={() => onSend(terms)} />
      </div>
    </div>
  );
}

export function OfferButton() {
  const { view, send } = useSeat();
  const name = view.phase === "pregame" ? "tome-offer" : "offer";
  const [draft, keep] = useKept<Deal & { isOpen: boolean }>(name);
  const readying = usePending("table.setReady", "hunt.submitOrder", "hunt.chooseStart");
  const open = ({ to, give, take }: Deal) => keep({ to, give, take, isOpen: true });
  const offer = async (terms: Deal) => {
    keep();
    // Otherwise the phase could close, and the offer lapse, before anybody has read it.
    if (closesEarly(view) && (view.ready || readying.length > 0)) {
      const request = { wait: true };
      void send({ method: "table.setReady", request, label: t("Wait for me"), control: CONTROL });
    }
    const label = t("My offer to {name}", { name: terms.to });
    const isStored = await send({
      method: "hunt.offerTrade",
      request: terms,
      label,
      control: CONTROL,
    });
    if (!isStored) keep({ ...terms, isOpen: false });
  };
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() =>
          open(draft ?? { to: rivalsInPlay(view)[0] ?? "", give: NOTHING, take: NOTHING })
        }
      >
        {t("Trade or give")}
      </button>
      <Refusal control={CONTROL} />
      {draft?.isOpen && (
        <Dialog title={t("Trade or give")} onClose={() => keep()}>
          <OfferForm draft={draft} onChange={open} onSend={(terms) => void offer(terms)} />
        </Dialog>
      )}
    </>
  );
}
