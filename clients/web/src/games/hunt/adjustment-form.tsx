/** The form in which a host changes a player's score, cards, powers, tome or square. */
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { SelectField, TextField, type Option } from "../../ui/fields";
import { signed } from "../../ui/format";
import { ALL_CARDS } from "../../ui/notation";
import { t } from "../../words/text";
import type { AdjustmentProps } from "../desk";
import { CARDINALS, MOVE_CARDS, SQUARES } from "./notation";
import { GoodsPicker } from "./offer";
import { useHoldings } from "./submission-forms";
import { isEmpty, ItemList, NOTHING, type Goods } from "./trade";

/** Reads `+0.5`, `−2` or `0,5`. It gives 0 for an empty text, and NaN for what is no number. */
function pointsIn(text: string): number {
  const plain = text.normalize("NFKC").replace(/\s/g, "").replace(/[−–]/, "-").replace(",", ".");
  return /^([+-]?(\d{1,6}(\.\d0*)?|\.\d0*))?$/.test(plain) ? Number(plain) : NaN;
}

/** What can be given to the player, and what they hold or, where that is secret, may hold. */
function useOptions(player: string): { addable: Goods; removable: Goods } {
  const { view, rules } = useMatch();
  const held = useHoldings(player);
  const tome = view.seats.some((seat) => seat.name === player && seat.tome);
  if (view.spaces.length === 0)
    return { addable: { ...NOTHING, tome: !tome }, removable: { ...NOTHING, tome } };
  const anything = { cards: ALL_CARDS, moves: MOVE_CARDS, cardinals: CARDINALS };
  const powers = rules.powers.map(({ id }) => id).filter((id) => !view.pool.includes(id));
  return {
    addable: { ...anything, powers: view.pool, tome: !tome },
    removable: held ?? { ...anything, powers, tome },
  };
}

interface ItemsProps {
  title: string;
  options: Goods;
  value: Goods;
  onChange: (goods: Goods) => void;
}

function ItemsField({ title, ...picker }: ItemsProps) {
  if (isEmpty(picker.options) && isEmpty(picker.value)) return null;
  return (
    <details aria-label={title}>
      <summary>{title}</summary>
      <GoodsPicker {...picker} />
    </details>
  );
}

function Summary(props: { points: number; add: Goods; remove: Goods; at: string }) {
  const { points, add, remove, at } = props;
  const rows = [
    [t("Points"), points !== 0 && signed(points)],
    [t("Give to the player"), !isEmpty(add) && <ItemList items={add} />],
    [t("Take from the player"), !isEmpty(remove) && <ItemList items={remove} />],
    [t("Put on the square"), at],
  ] as const;
  return (
    <dl class="progress">
      {rows.map(
        ([title, value]) =>
          value && (
            <>
              <dt>{title}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

export function AdjustmentForm({ player, footer }: AdjustmentProps) {
  const { phase } = useMatch().view;
  const held = useHoldings(player);
  const { addable, removable } = useOptions(player);
  const [typed, setTyped] = useState("");
  const [add, setAdd] = useState(NOTHING);
  const [remove, setRemove] = useState(NOTHING);
  const [at, setAt] = useState("");
  const points = pointsIn(typed);
  const request = { points, add, remove, at };
  const isWrong = Number.isNaN(points);
  const isBlank = points === 0 && isEmpty(add) && isEmpty(remove) && !at;
  // A sign or a point alone is a number that is still being typed.
  const showsProblem = isWrong && !/^[+\-−]?\d*[.,]?$/.test(typed.trim());
  return (
    <>
      <TextField
        label={t("Points to add or take away")}
        placeholder="+0.5, -2"
        hint={held && t("Their score is {score} now.", { score: held.score })}
        problem={showsProblem ? t("Give a number in tenths, such as +0.5 or -2.") : undefined}
        value={typed}
        onChange={setTyped}
      />
      <ItemsField title={t("Give to the player")} options={addable} value={add} onChange={setAdd} />
      <ItemsField
        title={t("Take from the player")}
        options={removable}
        value={remove}
        onChange={setRemove}
      />
      {!held && !isEmpty({ ...remove, tome: false }) && (
        <p class="soft">
          {t("If they do not hold all of it, nothing changes, and they are told what you asked.")}
        </p>
      )}
      {phase === "round" && (
        <SelectField
          label={t("Put on the square")}
          value={at}
          onChange={setAt}
          options={[["", t("Unchanged")], ...[...SQUARES].sort().map((one): Option => [one, one])]}
        />
      )}
      {footer(isWrong || isBlank ? undefined : { request, summary: <Summary {...request} /> })}
    </>
  );
}
