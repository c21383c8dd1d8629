/** The controls for active powers and for spaces 6 and 7, made from the view's choices. */
import type { Choice, Order } from "@hap-hall/client";
import { useLayoutEffect, useState } from "preact/hooks";
import { useAction } from "../../app/hooks";
import { useSeat } from "../../match/state";
import { Panel, Problem } from "../../ui/controls";
import { CardPicker, CheckField, Picker, SelectField } from "../../ui/fields";
import type { Orders } from "./orders";
import { MoveCard } from "./pieces";
import { PowerText, usePowerTitle } from "./powers";

type Input = "card" | "cards" | "move" | "power" | "word" | "switch";
type Values = readonly string[];

interface Field {
  label: string;
  input: Input;
  /** The field that must be sent together with it. */
  with?: string;
  /** The field that it replaces, which the server then drops. */
  instead?: string;
}

const FIELDS: Record<string, Field> = {
  square: { label: "The card to make a square", input: "card" },
  transformFrom: { label: "The card to change", input: "card", with: "transformTo" },
  transformTo: { label: "What it becomes", input: "card", with: "transformFrom" },
  shuffle: { label: "The cards to change at random", input: "cards" },
  takeMove: { label: "The move card to receive", input: "move" },
  bonusMove: { label: "Take a move card", input: "move", instead: "bonusCard" },
  bonusCard: { label: "Or a Hap Card", input: "card", instead: "bonusMove" },
  disable: { label: "The power to switch off", input: "power" },
  attack: { label: "The player to strike", input: "word" },
  takePower: { label: "The power to take", input: "power" },
  chosenCard: { label: "Its secret card, if it needs one", input: "card" },
  keepMoves: { label: "Keep the move cards that I use", input: "switch" },
};

const fieldOf = (name: string): Field => FIELDS[name] ?? { label: name, input: "word" };

function storedValues(order: Order | undefined, name: string): Values {
  return [order?.[name as keyof Order]].flat().filter(Boolean).map(String);
}

function orderValue(name: string, values: Values) {
  const { input } = fieldOf(name);
  if (input === "cards") return values;
  return input === "switch" ? true : input === "move" ? Number(values[0]) : values[0];
}

function PowerSelect({ label, value, options, onChange }: ControlProps) {
  const { rules } = useSeat();
  const title = usePowerTitle();
  const power = rules.powers.find(({ id }) => id === value[0]);
  return (
    <>
      <SelectField
        label={label}
        value={value[0] ?? ""}
        options={[["", "None"], ...options.map((id) => [id, `${title(id)} (${id})`] as const)]}
        onChange={(id) => onChange(id ? [id] : [])}
      />
      {power && <PowerText power={power} />}
    </>
  );
}

interface ControlProps {
  label: string;
  value: Values;
  options: Values;
  onChange: (values: Values) => void;
}

function Control({ input, ...props }: ControlProps & { input: Input }) {
  switch (input) {
    case "card":
    case "cards":
      return <CardPicker {...props} single={input === "card"} />;
    case "move":
      return <Picker {...props} single draw={(length) => <MoveCard length={Number(length)} />} />;
    case "power":
      return <PowerSelect {...props} />;
    case "word":
      return <Picker {...props} single draw={(word) => <span class="word">{word}</span>} />;
    case "switch":
      return (
        <CheckField
          label={props.label}
          value={props.value.length > 0}
          onChange={(on) => props.onChange(on ? ["true"] : [])}
        />
      );
  }
}

type Picks = Record<string, Values>;

/** The pairs of fields that have one half picked, and so cannot be stored yet. */
function halfMade(picks: Picks): Picks {
  const isPicked = (name: string) => Boolean(picks[name]?.length);
  return Object.fromEntries(
    Object.entries(picks).filter(([name]) => {
      const partner = fieldOf(name).with;
      return partner && isPicked(name) !== isPicked(partner);
    }),
  );
}

/** Every choice of one power or space. Each change is stored at once. */
export function Extra({ choices, orders }: { choices: readonly Choice[]; orders: Orders }) {
  const sending = useAction();
  /** Picks that the server does not hold yet: on their way, or waiting for their other half. */
  const [unsent, setUnsent] = useState<Picks>({});
  // This runs before the paint. A plain effect runs later, and would also wipe a pick made
  // meanwhile.
  useLayoutEffect(() => {
    if (!sending.busy) setUnsent(halfMade);
  }, [sending.busy, orders.stored]);
  const valuesOf = (name: string) => unsent[name] ?? storedValues(orders.stored, name);
  const change = (name: string, values: Values) => {
    const { with: partner, instead } = fieldOf(name);
    const picks = { [name]: values, ...(partner && { [partner]: valuesOf(partner) }) };
    const fields = Object.keys(picks);
    const whole = Object.values(picks).every((picked) => picked.length > 0);
    const wasWhole = fields.every((field) => valuesOf(field).length > 0);
    setUnsent((old) => ({ ...old, ...picks, ...(instead && { [instead]: [] }) }));
    if (whole) {
      const set = Object.entries(picks).map(
        ([field, picked]) => [field, orderValue(field, picked)] as const,
      );
      sending.start(() => orders.amend(Object.fromEntries(set), []));
    } else if (wasWhole) sending.start(() => orders.amend({}, fields));
  };
  return (
    <div class="stack extra">
      {choices.map(({ field, options }) => {
        const { label, input } = fieldOf(field);
        return (
          <Control
            key={field}
            input={input}
            label={label}
            options={options}
            value={valuesOf(field)}
            onChange={(values) => change(field, values)}
          />
        );
      })}
      <Problem text={sending.problem} />
    </div>
  );
}

export function isUsed(choices: readonly Choice[], order: Order | undefined): boolean {
  return choices.some(({ field }) => storedValues(order, field).length > 0);
}

/** The choices that were earned last round and are gone after this one. */
export function LapsingChoices({ orders }: { orders: Orders }) {
  const { you, rules } = useSeat();
  const title = usePowerTitle();
  const sources = new Set(you.choices.filter(({ expires }) => expires).map(({ source }) => source));
  return (
    <>
      {[...sources].map((source) => {
        const space = rules.spaces.find(({ number }) => source === `space-${number}`);
        return (
          <Panel
            key={source}
            kind="urgent"
            title={`${space?.title ?? title(source)}: this round only`}
          >
            {space && <p class="soft">{space.text}</p>}
            <Extra
              orders={orders}
              choices={you.choices.filter((choice) => choice.source === source)}
            />
          </Panel>
        );
      })}
    </>
  );
}
