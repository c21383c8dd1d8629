/** What the viewer holds. */
import type { PowerInfo } from "@hap-hall/client";
import { useSeat } from "../../match/state";
import { Cards } from "../../ui/card";
import { Panel } from "../../ui/controls";
import { count } from "../../ui/untranslated";
import { Extra, isUsed } from "./extras";
import type { Orders } from "./orders";
import { Cardinal, MoveCard } from "./pieces";
import { PowerText } from "./powers";
import { ShowButton } from "./show";
import { OfferButton } from "./trade";

export function Hand() {
  const { you } = useSeat();
  const aside = (title: string, cards: readonly string[]) =>
    cards.length > 0 && (
      <div class="stack tight">
        <h3>{title}</h3>
        <Cards small cards={cards} />
      </div>
    );
  return (
    <section class="panel hand" aria-label="My hand">
      <div class="spread">
        <h2>My hand</h2>
        <b class="score">{count(you.score, "point")}</b>
      </div>
      {you.cards.length > 0 ? (
        <Cards cards={you.cards} />
      ) : (
        <p class="soft">No Hap Cards yet. Land on one to take it.</p>
      )}
      {aside("Any of these makes a hap", you.completingCards)}
      {aside("Arriving in the next update", you.arrivingCards)}
      <dl class="movement">
        <div>
          <dt>Move cards</dt>
          <dd>
            {you.moves.length > 0
              ? you.moves.map((length) => <MoveCard length={length} />)
              : "None"}
          </dd>
        </div>
        <div>
          <dt>Ways now</dt>
          <dd>
            {you.cardinals.length > 0
              ? you.cardinals.map((side) => <Cardinal side={side} />)
              : "None"}
          </dd>
        </div>
        <div class="later">
          <dt>Next</dt>
          <dd>
            {you.nextCardinals.map((side) => (
              <Cardinal side={side} />
            ))}
          </dd>
        </div>
      </dl>
      {aside("My secret card", you.chosenCard ? [you.chosenCard] : [])}
      {you.visits.length > 0 && <p class="soft">Spaces landed on: {you.visits.join(", ")}</p>}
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
    off && `off through round ${off.throughRound}`,
    you.spoiled.includes(power.id) && "spoiled",
    used && `used ${used}×`,
  ];
  return (
    <li>
      <PowerText power={{ ...power, warning: "" }} note={notes.filter(Boolean).join(", ")} />
      {orders && choices.length > 0 && (
        <details>
          <summary>
            Use {power.title}{" "}
            {isUsed(choices, orders.stored) && <span class="badge">in my order</span>}
          </summary>
          <Extra choices={choices} orders={orders} />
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
    <Panel title="My powers">
      <ul class="held">
        {held.map((power) => (
          <HeldPower key={`${power.id}/${view.round}`} power={power} orders={orders} />
        ))}
      </ul>
    </Panel>
  );
}
