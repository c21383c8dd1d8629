/** What the viewer holds. */
import type { PowerInfo } from "@hap-hall/client";
import { useSeat } from "../../match/state";
import { Cards } from "../../ui/card";
import { Panel } from "../../ui/controls";
import { list, points } from "../../ui/format";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import { Extra, isUsed } from "./extras";
import { OfferButton } from "./offer";
import { hapHints, type OrderPart, type Orders } from "./orders";
import { Cardinal, MoveCard } from "./pieces";
import { PowerText } from "./powers";
import { ShowButton } from "./show";
import { spaceTitle } from "./spaces";
import { TomeHolders } from "./terms";

export function Hand({ order }: { order?: OrderPart }) {
  const { you } = useSeat();
  const aside = (title: string, cards: readonly string[]) =>
    cards.length > 0 && (
      <div class="stack tight">
        <h3>{title}</h3>
        <Cards small cards={cards} />
      </div>
    );
  return (
    <section class="panel hand" aria-label={t("My hand")}>
      <div class="spread">
        <h2>{t("My hand")}</h2>
        <b class="score">{points(you.score)}</b>
      </div>
      {you.cards.length > 0 ? (
        <Cards cards={you.cards} />
      ) : (
        <p class="soft">{t("No Hap Cards yet. Land on one to take it.")}</p>
      )}
      {aside(t("Any of these makes a hap"), hapHints(you, order))}
      {aside(t("Arriving in the next update"), you.arrivingCards)}
      <dl class="movement">
        <div>
          <dt>{t("Move cards")}</dt>
          <dd>
            {you.moves.length > 0
              ? you.moves.map((length) => <MoveCard length={length} />)
              : t("None")}
          </dd>
        </div>
        <div>
          <dt>{t("Ways now")}</dt>
          <dd>
            {you.cardinals.length > 0
              ? you.cardinals.map((side) => <Cardinal side={side} />)
              : t("None")}
          </dd>
        </div>
        <div class="later">
          <dt>{t("Flipped")}</dt>
          <dd>
            {you.nextCardinals.map((side) => (
              <Cardinal side={side} />
            ))}
          </dd>
        </div>
      </dl>
      <p class="soft">
        {t("A move uses up its move card, and you get new ones when the last is gone.")}{" "}
        {t("Your cardinal card shows the ways that are open, and flips after every round.")}
      </p>
      {aside(t("My secret card"), you.chosenCard ? [you.chosenCard] : [])}
      {you.visits.length > 0 && (
        <p class="soft">
          {t("Spaces landed on: {spaces}", { spaces: list(you.visits.map(spaceTitle)) })}
        </p>
      )}
      <TomeHolders />
      <div class="buttons">
        <OfferButton />
        <ShowButton />
      </div>
    </section>
  );
}

function HeldPower({ power, orders }: { power: PowerInfo; orders?: Orders }) {
  const { you } = useSeat();
  const mine = (item: { power: string }) => item.power === power.id;
  const off = you.disabled.find(mine);
  const used = you.uses.find(mine)?.used;
  const choices = you.choices.filter(({ source, expires }) => source === power.id && !expires);
  const notes = [
    off ? t("off through round {round}", { round: off.throughRound }) : "",
    you.spoiled.includes(power.id) ? t("spoiled") : "",
    used ? t("used {count}×", { count: used }) : "",
  ];
  return (
    <li>
      <PowerText power={{ ...power, warning: "" }} notes={notes} />
      {orders && choices.length > 0 && (
        <details>
          <summary>
            {t("Use {power}", { power: wordFor(power.id) })}{" "}
            {isUsed(choices, orders.order) && <span class="badge">{t("in my order")}</span>}
            {choices.some(({ field }) => field in orders.halves) && (
              <span class="badge">{t("half chosen")}</span>
            )}
          </summary>
          <Extra source={power.id} choices={choices} orders={orders} />
        </details>
      )}
    </li>
  );
}

/** With `orders`, active powers get their controls. */
export function MyPowers({ orders }: { orders?: Orders }) {
  const { you, rules, view } = useSeat();
  const held = rules.powers.filter(({ id }) => you.powers.includes(id));
  if (held.length === 0) return null;
  return (
    <Panel title={t("My powers")}>
      <ul class="held">
        {held.map((power) => (
          <HeldPower key={`${power.id}/${view.step}`} power={power} orders={orders} />
        ))}
      </ul>
    </Panel>
  );
}
