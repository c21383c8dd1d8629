/**
 * The forms in which a host enters a player's picks, start or order. A host who sees all is offered
 * what is legal. Any other is offered everything, and the server judges it.
 */
import type { Player } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { CardPicker, CheckField, Picker, SelectField, type Option } from "../../ui/fields";
import { capital } from "../../ui/format";
import { ALL_CARDS } from "../../ui/notation";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import type { SubmissionProps } from "../desk";
import { Control, fieldOf, FIELDS, orderedValues, orderValue } from "./extras";
import { directionName, MOVE_CARDS } from "./notation";
import { hasMove, moveName, NO_MOVE, sameMove, withMove, type Move, type Picks } from "./orders";
import { MoveCard } from "./pieces";

const DIRECTIONS = ["N", "E", "S", "W", "NE", "SE", "SW", "NW"];
const STAY = "stay";
/** The host cannot see a hand, which may hold copies of a card. */
const COPIES_OFFERED = 3;

/** The player's holdings, if the host sees all. */
export function useHoldings(player: string): Player | undefined {
  return useMatch().view.players.find(({ name }) => name === player);
}

/** Gives the form's last checkbox, and the request's `wait`. */
function useWait() {
  const [wait, setWait] = useState(false);
  const label = t("Do not count the player as ready yet");
  return [<CheckField label={label} value={wait} onChange={setWait} />, wait] as const;
}

export function PicksForm({ player, footer }: SubmissionProps) {
  const { pool } = useMatch().view;
  const held = useHoldings(player);
  const [picks, setPicks] = useState<readonly string[]>(held?.picks ?? []);
  const [waitField, wait] = useWait();
  if (held?.picksOwed === 0) return <p>{t("{player} has nothing to pick.", { player })}</p>;
  // Players write a power's id in their messages as often as its title.
  const draw = (id: string) => (
    <span class="word">
      {wordFor(id)} <code>{id}</code>
    </span>
  );
  return (
    <>
      <Picker
        label={t("Their picks")}
        options={held?.legalPicks ?? pool}
        value={picks}
        onChange={setPicks}
        draw={draw}
      />
      {waitField}
      {footer(picks.length > 0 ? { picks: [...picks], wait } : undefined)}
    </>
  );
}

export function StartForm({ player, footer }: SubmissionProps) {
  const squares = useMatch().view.board.map(({ at }) => at);
  const [start, setStart] = useState(useHoldings(player)?.start ?? "");
  const [card, setCard] = useState<readonly string[]>([]);
  const [waitField, wait] = useWait();
  const [chosenCard] = card;
  return (
    <>
      <SelectField
        label={t("Start square")}
        value={start}
        onChange={setStart}
        options={[["", t("Choose a square")], ...squares.sort().map((at): Option => [at, at])]}
      />
      <details>
        <summary>{t("A secret card, if their power needs one")}</summary>
        <CardPicker
          bare
          single
          label={t("Secret card")}
          options={ALL_CARDS}
          value={card}
          onChange={setCard}
        />
      </details>
      {waitField}
      {footer(start || chosenCard ? { start, chosenCard, wait } : undefined)}
    </>
  );
}

interface MoveProps {
  move: Move;
  onChange: (move: Move) => void;
}

function LegalMoveField({ held, move, onChange }: MoveProps & { held: Player }) {
  const { legalMoves } = held;
  const options = legalMoves.map((legal, index): Option => {
    const name = capital(moveName(legal));
    return [String(index), legal.to ? `${name} → ${legal.to}` : name];
  });
  const chosen = move.stay ? STAY : String(legalMoves.findIndex((one) => sameMove(one, move)));
  return (
    <SelectField
      label={t("Their move")}
      value={chosen}
      options={[["-1", t("No move")], ...options, [STAY, capital(t("stay put"))]]}
      onChange={(key) => onChange(legalMoves[Number(key)] ?? { ...NO_MOVE, stay: key === STAY })}
    />
  );
}

function AnyMoveFields({ move, onChange }: MoveProps) {
  const [isFree, setFree] = useState(false);
  const [spendsSeveral, setSeveral] = useState(false);
  const lengths = move.distance ? [move.distance] : move.moves;
  const setLengths = (picked: readonly number[], free = isFree) =>
    onChange({ ...move, moves: free ? [] : [...picked], distance: free ? (picked[0] ?? 0) : 0 });
  const isSingle = isFree || !spendsSeveral;
  return (
    <>
      <SelectField
        label={t("Direction")}
        value={move.stay ? STAY : move.direction}
        options={[
          ["", t("None")],
          ...DIRECTIONS.map((way): Option => [way, capital(directionName(way))]),
          [STAY, capital(t("stay put"))],
        ]}
        onChange={(way) =>
          onChange(
            way === STAY ? { ...NO_MOVE, stay: true } : { ...move, direction: way, stay: false },
          )
        }
      />
      {!move.stay && (
        <>
          <Picker
            label={t("Move cards")}
            single={isSingle}
            options={MOVE_CARDS.flatMap((one) => Array(isSingle ? 1 : COPIES_OFFERED).fill(one))}
            value={lengths}
            onChange={setLengths}
            draw={(length) => <MoveCard length={length} />}
          />
          <CheckField
            label={t("A power lets them spend several cards")}
            value={spendsSeveral}
            onChange={(several) => {
              setSeveral(several);
              setLengths(lengths.slice(0, 1));
            }}
          />
          <CheckField
            label={t("A power makes this move free")}
            value={isFree}
            onChange={(free) => {
              setFree(free);
              setLengths(lengths, free);
            }}
          />
        </>
      )}
    </>
  );
}

/** The fields that the player's order may have, each with its options. */
function useChoices(player: string): { field: string; options: readonly string[] }[] {
  const { view, rules } = useMatch();
  const held = useHoldings(player);
  const options = {
    card: ALL_CARDS,
    cards: ALL_CARDS.flatMap((card) => [card, card]),
    move: MOVE_CARDS.map(String),
    power: rules.powers.map(({ id }) => id),
    word: view.seats.map(({ name }) => name).filter((name) => name !== player),
    switch: [],
  };
  return (
    held?.choices ??
    Object.entries(FIELDS).map(([field, { input }]) => ({ field, options: options[input] }))
  );
}

export function OrderForm({ player, footer }: SubmissionProps) {
  const held = useHoldings(player);
  const choices = useChoices(player);
  const standing = held?.order ?? NO_MOVE;
  const [move, setMove] = useState<Move>(standing);
  // An extra is on the form once it has an entry here, even an empty one.
  const [extras, setExtras] = useState<Picks>(() =>
    Object.fromEntries(
      choices
        .map(({ field }) => [field, orderedValues(standing, field)] as const)
        .filter(([, values]) => values.length > 0),
    ),
  );
  const [waitField, wait] = useWait();
  const shown = choices.filter(({ field }) => field in extras);
  const others = choices.filter((choice) => !shown.includes(choice));
  const addExtra = (field: string) => {
    const partner = fieldOf(field).with;
    setExtras({ [field]: [], ...(partner && { [partner]: [] }), ...extras });
  };
  const parts = shown.flatMap(({ field }) => {
    const values = extras[field] ?? [];
    return values.length > 0 ? [[field, orderValue(field, values)] as const] : [];
  });
  const order = withMove(Object.fromEntries(parts), move);
  const isComplete = hasMove(order) || (parts.length > 0 && !move.direction);
  return (
    <>
      {held ? (
        <LegalMoveField held={held} move={move} onChange={setMove} />
      ) : (
        <AnyMoveFields move={move} onChange={setMove} />
      )}
      {shown.map(({ field, options }) => (
        <Control
          key={field}
          input={fieldOf(field).input}
          label={fieldOf(field).label}
          options={options}
          value={extras[field] ?? []}
          onChange={(values) => setExtras({ ...extras, [field]: values })}
        />
      ))}
      {others.length > 0 && (
        <SelectField
          label={t("Add the use of a power or a space")}
          value=""
          options={[
            ["", t("None")],
            ...others.map(({ field }): Option => [field, fieldOf(field).label]),
          ]}
          onChange={addExtra}
        />
      )}
      {waitField}
      {footer(isComplete ? { order, wait } : undefined)}
    </>
  );
}
