/** Showing cards, and saving pictures to post elsewhere. */
import { useState } from "preact/hooks";
import { Refusal } from "../../match/commands";
import { rivalsInPlay, useMatch, useSeat } from "../../match/state";
import { ActingButton, Action, DialogButton } from "../../ui/controls";
import { savePicture } from "../../ui/download";
import { CardPicker, SelectField, type Option } from "../../ui/fields";
import { t } from "../../words/text";
import { splitByHeld } from "./notation";

const CONTROL = "show";

/** A button that saves the cards shown in an event or, without `shownSeq`, the board. */
export function SavePicture({ shownSeq }: { shownSeq?: number }) {
  const { view, client } = useMatch();
  const save = async () => {
    const { svg } = await client.match.getPicture({ matchId: view.matchId, shownSeq });
    await savePicture(`${shownSeq ? "cards" : "board"}-round-${view.round}`, svg);
  };
  return (
    <Action kind="quiet" run={save}>
      {shownSeq ? t("Save picture") : t("Save the board")}
    </Action>
  );
}

function ShowForm({ onDone }: { onDone: () => void }) {
  const { view, you, send } = useSeat();
  const [picked, setPicked] = useState<readonly string[]>([]);
  const [choice, setChoice] = useState("");
  const cards = splitByHeld(picked, you.cards).kept;
  // Nobody is chosen at first, and so a private choice that is lost never becomes a public one.
  const audiences = [
    ...rivalsInPlay(view).map((name) => ({
      to: name,
      value: `to:${name}`,
      text: t("Only to {name}", { name }),
    })),
    { to: "", value: "all", text: t("To everybody") },
  ];
  const audience = audiences.find(({ value }) => value === choice);
  const show = () => {
    if (!audience) return;
    const request = { cards, to: audience.to };
    void send({ method: "hunt.showCards", request, label: t("Show cards"), control: CONTROL });
    onDone();
  };
  if (you.cards.length === 0) return <p>{t("You have no Hap Cards to show.")}</p>;
  return (
    <div class="stack">
      <CardPicker label={t("Hap Cards")} options={you.cards} value={cards} onChange={setPicked} />
      <SelectField
        label={t("Who sees them")}
        value={audience?.value ?? ""}
        onChange={setChoice}
        options={[["", t("Choose…")], ...audiences.map(({ value, text }): Option => [value, text])]}
      />
      <p class="soft">{t("They appear in the chat, vouched for by the server.")}</p>
      <ActingButton kind="primary" disabled={cards.length === 0 || !audience} act={show}>
        {t("Show")}
      </ActingButton>
    </div>
  );
}

export function ShowButton() {
  return (
    <>
      <DialogButton title={t("Show cards")}>{(close) => <ShowForm onDone={close} />}</DialogButton>
      <Refusal control={CONTROL} />
    </>
  );
}
