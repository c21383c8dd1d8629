import { useEffect, useState } from "preact/hooks";
import { useAction } from "../../app/hooks";
import { useMatch } from "../../match/state";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { Panel, Problem } from "../../ui/controls";
import { CardPicker } from "../../ui/fields";
import { ALL_CARDS } from "../../ui/notation";
import { Board } from "./board";
import { Hand, MyPowers } from "./hand";
import { Offers } from "./trade";

export function Placement() {
  const match = useMatch();
  const { view, client } = match;
  const { you, matchId } = view;
  const sending = useAction();
  const [chosenCard, setChosenCard] = useState(you?.chosenCard ?? "");
  const mustName = view.owed.some(({ kind }) => kind === "chosen-card");
  const send = (at: string, card: string) =>
    // A player who still has to name a card waits, so that the phase does not close first.
    sending.start(() =>
      client.hunt.chooseStart({ matchId, at, chosenCard: card, wait: mustName && !card }),
    );
  const name = ([card]: readonly string[]) => {
    // A named card can be changed, but not taken back.
    if (!card) return;
    setChosenCard(card);
    // No square is sent, so the server keeps the one that was chosen before.
    send("", card);
  };
  useEffect(() => scrollTo(0, 0), []);
  let text = you?.start
    ? `You start on ${you.start}.`
    : "Pick a card to start on. You do not collect it.";
  if (you?.start && mustName) text += " Now name a card below.";
  if (!you || view.ready) text = waitingText(match);
  return (
    <div class="duo">
      <div class="stack">
        <Prompt text={text}>{you?.start && <ReadyButton />}</Prompt>
        <Players />
        <Problem text={sending.problem} />
        <Board
          cards={view.board}
          spaces={view.spaces}
          players={[]}
          targets={you && new Map(view.board.map(({ at }) => [at, { label: "Start here" }]))}
          chosen={you?.start}
          onChoose={(at) => send(at, mustName ? chosenCard : "")}
        />
      </div>
      {you && (
        <div class="stack">
          <Offers />
          {(mustName || you.chosenCard) && (
            <Panel title="Name your secret card" kind="urgent">
              <CardPicker
                bare
                single
                label="Secret card"
                options={ALL_CARDS}
                value={[chosenCard]}
                onChange={name}
              />
            </Panel>
          )}
          <Hand />
          <MyPowers />
        </div>
      )}
    </div>
  );
}
