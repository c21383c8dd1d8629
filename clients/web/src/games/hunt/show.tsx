/** Showing cards, and saving pictures to post elsewhere. */
import { useState } from "preact/hooks";
import { Audience } from "../../match/chat";
import { useSeat, useMatch } from "../../match/state";
import { Action, Form, DialogButton } from "../../ui/controls";
import { savePicture } from "../../ui/download";
import { CardPicker } from "../../ui/fields";

/** A button that saves the cards shown in an event or, without `shownSeq`, the board. */
export function SavePicture({ shownSeq }: { shownSeq?: number }) {
  const { view, client } = useMatch();
  const save = async () => {
    const { svg } = await client.match.getPicture({ matchId: view.matchId, shownSeq });
    await savePicture(`${shownSeq ? "cards" : "board"}-round-${view.round}`, svg);
  };
  return (
    <Action kind="quiet" run={save}>
      {shownSeq ? "Save picture" : "Save the board"}
    </Action>
  );
}

function ShowForm({ onDone }: { onDone: () => void }) {
  const { view, client, you } = useSeat();
  const [cards, setCards] = useState<readonly string[]>([]);
  const [to, setTo] = useState("");
  if (you.cards.length === 0) return <p>You have no Hap Cards to show.</p>;
  return (
    <Form
      run={() =>
        client.hunt
          .showCards({ matchId: view.matchId, round: view.round, cards: [...cards], to })
          .then(onDone)
      }
    >
      <CardPicker label="Cards" options={you.cards} value={cards} onChange={setCards} />
      <Audience value={to} onChange={setTo} />
      <p class="soft">They appear in the chat, vouched for by the server.</p>
      <button class="primary" disabled={cards.length === 0}>
        Show
      </button>
    </Form>
  );
}

export function ShowButton() {
  return <DialogButton title="Show cards">{(close) => <ShowForm onDone={close} />}</DialogButton>;
}
