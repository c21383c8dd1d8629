/** Choosing a start square, and the secret card of the power that has one. */
import { Refusal, usePending } from "../../match/commands";
import { closesEarly, useMatch, useSeat } from "../../match/state";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { ActingButton, Panel } from "../../ui/controls";
import { CardPicker } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { t } from "../../words/text";
import { Board } from "./board";
import { DrawnForYou } from "./drawn";
import { Hand, MyPowers } from "./hand";
import { useHasOpenOffer } from "./orders";
import { Onlooking } from "./oversight";
import { SelectionPanel, useSelection } from "./selection";
import { Offers } from "./trade";

/** The square and the card as they will stand once everything that was sent has been counted. */
function useStart() {
  const { view, you } = useSeat();
  const requests = usePending("hunt.chooseStart").map(({ request }) => request);
  const card = requests.findLast((one) => one?.chosenCard)?.chosenCard ?? you.chosenCard;
  return {
    start: requests.findLast((one) => one?.at)?.at ?? you.start,
    card,
    mustName: !card && view.owed.some(({ kind }) => kind === "chosen-card"),
  };
}

function PlacementPrompt() {
  const match = useMatch();
  const { start: square, mustName } = useStart();
  const mayClose = closesEarly(match.view);
  let text = mayClose
    ? t("You start on {square}. Say when you are ready.", { square })
    : `${t("You start on {square}.", { square })} ${waitingText(match)}`;
  if (mustName) text = t("You start on {square}. Now name a card below.", { square });
  if (!square) text = t("Pick a card to start on. You do not collect it.");
  if (match.view.ready && mayClose) text = waitingText(match);
  const doubt = mustName ? t("You have not named a secret card, so one is drawn for you.") : "";
  return (
    <Prompt text={text}>{(square || match.view.ready) && <ReadyButton confirm={doubt} />}</Prompt>
  );
}

function SecretCard() {
  const { view, send } = useSeat();
  const { card, mustName } = useStart();
  const title = t("Name your secret card");
  const name = ([chosenCard]: readonly string[]) => {
    // A named card can be changed, but not taken back.
    if (!chosenCard) return;
    // It makes nobody ready, so that a slip of the finger can still be put right.
    const request = { chosenCard, wait: !view.ready };
    void send({ method: "hunt.chooseStart", request, label: title, control: "secret-card" });
  };
  if (!card && !mustName) return null;
  return (
    <Panel title={title} kind="urgent">
      <CardPicker
        bare
        single
        label={t("Secret card")}
        options={ALL_CARDS}
        value={[card]}
        onChange={name}
      />
      <Refusal control="secret-card" />
    </Panel>
  );
}

function Placing() {
  const { view, send } = useSeat();
  const { start, mustName } = useStart();
  const hasOpenOffer = useHasOpenOffer();
  const [selected, select] = useSelection<string>();
  const targets = new Map(view.board.map(({ at }) => [at, { label: t("Select as my start") }]));
  const title = t("Start on {square}", { square: selected ?? "" });
  const choose = () => {
    select();
    const request = { at: selected, wait: mustName || hasOpenOffer };
    void send({ method: "hunt.chooseStart", request, label: title, control: "start" });
  };
  return (
    <div class="duo choosing">
      <div class="stack">
        <PlacementPrompt />
        <Players />
        <Board
          cards={view.board}
          spaces={view.spaces}
          players={[]}
          targets={targets}
          chosen={start}
          selected={selected}
          onSelect={(at) => select(targets.has(at) ? at : undefined)}
        />
      </div>
      <div class="stack">
        {selected && (
          <SelectionPanel
            key={selected}
            title={title}
            onCancel={() => select()}
            action={
              <ActingButton kind="primary" act={choose}>
                {t("Start here")}
              </ActingButton>
            }
          />
        )}
        <Refusal control="start" />
        <DrawnForYou />
        <Offers />
        <SecretCard />
        <Hand />
        <MyPowers />
      </div>
    </div>
  );
}

export function Placement() {
  const match = useMatch();
  const { view } = match;
  if (view.you) return <Placing />;
  return (
    <Onlooking>
      <Prompt text={waitingText(match)} />
      <Players />
      <Board cards={view.board} spaces={view.spaces} players={[]} />
    </Onlooking>
  );
}
