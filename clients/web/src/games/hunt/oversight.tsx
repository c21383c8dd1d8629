/** What a host who sees all has beside the board: every hand, order, offer and trade. */
import type { Event, Player, View } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ScoreSheet } from "../../match/score-sheet";
import { isFrozen, useMatch } from "../../match/state";
import { Cards } from "../../ui/card";
import { Panel } from "../../ui/controls";
import { Warnings } from "../../words/server";
import { t } from "../../words/text";
import { ExtrasOf } from "./extras";
import { Holdings, submissionText, TradeTerms } from "./holdings";
import { tellsOfSpoiling } from "./move";
import { UpdateLines } from "./update";

function noteOn(player: Player, view: View): string {
  if (isFrozen(view, player.name)) return t("frozen");
  if (view.phase === "round") return submissionText(player.order) || t("No move yet");
  if (view.phase === "placement") return submissionText(player) || t("No start square yet");
  return submissionText(player) || (player.picksOwed > 0 ? t("Has not picked yet") : "");
}

function Aside({ title, cards }: { title: string; cards: readonly string[] }) {
  if (cards.length === 0) return null;
  return (
    <div class="row">
      <small>{title}</small>
      <Cards small cards={cards} />
    </div>
  );
}

function OpenHand({ player }: { player: Player }) {
  const { view } = useMatch();
  const lines = view.yourUpdate.filter((line) => line.player === player.name);
  return (
    <Holdings player={player} note={noteOn(player, view)}>
      <Aside title={t("Arriving in the next update")} cards={player.arrivingCards} />
      <Aside title={t("Secret card")} cards={player.chosenCard ? [player.chosenCard] : []} />
      <ExtrasOf order={player.order ?? {}} />
      <Warnings phrases={player.warningPhrases.filter(tellsOfSpoiling)} />
      {lines.length > 0 && (
        <details>
          <summary>{t("The last update for {name}", { name: player.name })}</summary>
          <UpdateLines lines={lines} />
        </details>
      )}
    </Holdings>
  );
}

/** The trades that stand, newest first. Reopening a phase undoes all that were made since it closed. */
function tradesIn(events: readonly Event[]): Event[] {
  let kept: Event[] = [];
  for (const event of events) {
    if (event.kind === "phase" || event.kind === "trade") kept.push(event);
    if (event.kind !== "reopened") continue;
    const isIts = ({ phase, round }: Event) => phase === event.phase && round === event.round;
    kept = kept.slice(0, kept.findLastIndex(isIts) + 1);
  }
  return kept.filter(({ kind }) => kind === "trade").reverse();
}

function Deals() {
  const { game, view, events } = useMatch();
  const trades = tradesIn(events);
  return (
    <>
      {view.offers.length > 0 && (
        <Panel title={t("Open offers")} kind="revealed">
          {view.offers.map(
            ({ id, trade }) => trade && <TradeTerms key={id} trade={trade} isOpen />,
          )}
        </Panel>
      )}
      {trades.length > 0 && (
        <Panel title={t("Trades")} kind="revealed">
          <ul class="held">
            {trades.map(({ seq, phase, round, offer }) => (
              <li key={seq}>
                <small>{game.phaseName(phase, round)}</small>
                {offer?.trade && <TradeTerms trade={offer.trade} />}
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}

/** It draws nothing for any other viewer, whose view has no `players`. */
export function Oversight() {
  const { players, phase } = useMatch().view;
  // The score sheets cost the server a replay, so they are read only if asked for.
  const [showsSheets, showSheets] = useState(false);
  if (players.length === 0) return null;
  return (
    <>
      <Panel title={t("Every hand")} kind="revealed">
        <p class="warning">{t("Secret: only hosts see this. Do not post it.")}</p>
        <ul class="held">
          {players.map((player) => (
            <OpenHand key={player.name} player={player} />
          ))}
        </ul>
        {phase === "round" && (
          <button
            type="button"
            aria-expanded={showsSheets}
            onClick={() => showSheets(!showsSheets)}
          >
            {t("Where each point came from")}
          </button>
        )}
      </Panel>
      {showsSheets && <ScoreSheet />}
      <Deals />
    </>
  );
}

/** Lays out the board of a viewer who does not play, with the hands beside it if they see all. */
export function Onlooking({ children }: { children: ComponentChildren }) {
  if (useMatch().view.players.length === 0) return <div class="stack solo">{children}</div>;
  return (
    <div class="duo">
      <div class="stack">{children}</div>
      <div class="stack">
        <Oversight />
      </div>
    </div>
  );
}
