/** The controls for active powers and for spaces 6 and 7, made from the view's choices. */
import type { Choice } from "@hap-hall/client";
import { CommandButton, Refusal } from "../../match/commands";
import { useMatch, useSeat } from "../../match/state";
import { Cards } from "../../ui/card";
import { Panel } from "../../ui/controls";
import { CardPicker, CheckField, Picker, SelectField } from "../../ui/fields";
import { wordFor } from "../../words/server";
import { t } from "../../words/text";
import { NO_MOVE, withMove, type OrderPart, type Orders } from "./orders";
import { MoveCard } from "./pieces";
import { PowerText } from "./powers";
import { usePreview } from "./preview";
import { spaceText, spaceTitle } from "./spaces";

type Input = "card" | "cards" | "move" | "power" | "word" | "switch";
type Values = readonly string[];

interface Field {
  label: string;
  input: Input;
  /** The field that must be sent together with it. */
  with?: string;
  /** The field that is dropped whenever this one changes. */
  drops?: string;
  /** The field that it goes with, for only some of that field's values. */
  follows?: string;
}

export const FIELDS: Record<string, Field> = {
  square: { label: t("The card to make a square"), input: "card" },
  transformFrom: { label: t("The card to change"), input: "card", with: "transformTo" },
  transformTo: { label: t("What it becomes"), input: "card", with: "transformFrom" },
  shuffle: { label: t("The cards to change at random"), input: "cards" },
  takeMove: { label: t("The move card to receive"), input: "move" },
  bonusMove: { label: t("Take a move card"), input: "move", drops: "bonusCard" },
  bonusCard: { label: t("Or a Hap Card"), input: "card", drops: "bonusMove" },
  disable: { label: t("The power to switch off"), input: "power" },
  attack: { label: t("The player to strike"), input: "word" },
  takePower: { label: t("The power to take"), input: "power", drops: "chosenCard" },
  chosenCard: { label: t("Its secret card"), input: "card", follows: "takePower" },
  keepMoves: { label: t("Keep the move cards that I use"), input: "switch" },
};

export const fieldOf = (name: string): Field => FIELDS[name] ?? { label: name, input: "word" };

export function orderedValues(order: OrderPart, name: string): Values {
  return [order[name as keyof OrderPart]].flat().filter(Boolean).map(String);
}

export function orderValue(name: string, values: Values) {
  const { input } = fieldOf(name);
  if (input === "cards") return values;
  return input === "switch" ? true : input === "move" ? Number(values[0]) : values[0];
}

/** The number of the space that gives a choice, or 0 if a power gives it. */
function spaceOf(source: string): number {
  return Number(/^space-(\d+)$/.exec(source)?.[1] ?? 0);
}

function sourceTitle(source: string): string {
  return spaceOf(source) ? spaceTitle(spaceOf(source)) : wordFor(source);
}

function bySource(choices: readonly Choice[]): [source: string, choices: Choice[]][] {
  const sources = [...new Set(choices.map(({ source }) => source))];
  return sources.map((source) => [source, choices.filter((one) => one.source === source)]);
}

interface ControlProps {
  label: string;
  value: Values;
  options: Values;
  onChange: (values: Values) => void;
}

function PowerSelect({ label, value, options, onChange }: ControlProps) {
  const power = useMatch().rules.powers.find(({ id }) => id === value[0]);
  return (
    <>
      <SelectField
        label={label}
        value={value[0] ?? ""}
        options={[["", t("None")], ...options.map((id) => [id, wordFor(id)] as const)]}
        onChange={(id) => onChange(id ? [id] : [])}
      />
      {power && <PowerText power={power} />}
    </>
  );
}

export function Control({ input, ...props }: ControlProps & { input: Input }) {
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

/** Draws a control only if the server would take `trial`. The view does not say when it applies. */
function IfAllowed({ trial, ...control }: ControlProps & { input: Input; trial: OrderPart }) {
  const { view, client } = useSeat();
  const { matchId, round } = view;
  const order = withMove(trial, { ...NO_MOVE, stay: true });
  const { reply } = usePreview(order, () => client.hunt.previewOrder({ matchId, round, order }));
  return reply || control.value.length > 0 ? <Control {...control} /> : null;
}

/** Says that a choice has only one of its two halves, or gives an empty string. */
export function halfMadeWarning(choices: readonly Choice[], { halves }: Orders): string {
  const half = choices.find(({ field }) => field in halves);
  if (!half) return "";
  return t("{power} is only half chosen, and does nothing until you pick both cards.", {
    power: sourceTitle(half.source),
  });
}

/** Every choice of one power or space. Each change is sent at once. */
export function Extra(props: { source: string; choices: readonly Choice[]; orders: Orders }) {
  const { source, choices, orders } = props;
  const { send } = useSeat();
  const valuesOf = (name: string) => orders.halves[name] ?? orderedValues(orders.order, name);
  const amend = (set: OrderPart, clear: string[]) =>
    void send({
      method: "hunt.amendOrder",
      request: { set, clear },
      label: sourceTitle(source),
      control: source,
    });
  const change = (name: string, values: Values) => {
    const { with: partner, drops } = fieldOf(name);
    const picks = Object.entries({
      [name]: values,
      ...(partner && { [partner]: valuesOf(partner) }),
    });
    const isWhole = picks.every(([, picked]) => picked.length > 0);
    if (partner) orders.setHalves(isWhole ? {} : Object.fromEntries(picks));
    const dropped = drops ? [drops] : [];
    if (isWhole) {
      const set = picks.map(([field, picked]) => [field, orderValue(field, picked)] as const);
      amend(Object.fromEntries(set), dropped);
    } else if (orderedValues(orders.order, name).length > 0)
      amend({}, [...picks.map(([field]) => field), ...dropped]);
  };
  const draw = ({ field, options }: Choice) => {
    const { label, input, follows } = fieldOf(field);
    const onChange = (values: Values) => change(field, values);
    const control = { input, label, options, value: valuesOf(field), onChange };
    if (!follows) return <Control key={field} {...control} />;
    const [leader] = valuesOf(follows);
    const trial = { [follows]: leader, [field]: options[0] };
    return leader && <IfAllowed key={field} trial={trial} {...control} />;
  };
  const unfinished = halfMadeWarning(choices, orders);
  return (
    <div class="stack extra">
      {choices.map(draw)}
      {unfinished && <p class="warning">{unfinished}</p>}
      <Refusal control={source} />
    </div>
  );
}

export function isUsed(choices: readonly Choice[], order: OrderPart): boolean {
  return choices.some(({ field }) => orderedValues(order, field).length > 0);
}

/** The powers and spaces that an order uses, each of which can be taken out on its own. */
export function OrderedExtras({ order }: { order: OrderPart }) {
  const used = bySource(useSeat().you.choices).filter(([, choices]) => isUsed(choices, order));
  return (
    <>
      {used.map(([source, choices]) => (
        <div key={source} class="spread">
          <b>{t("Using {power}", { power: sourceTitle(source) })}</b>
          <CommandButton
            kind="quiet"
            method="hunt.amendOrder"
            subject={source}
            request={{ clear: choices.map(({ field }) => field) }}
            label={t("Leave out {power}", { power: sourceTitle(source) })}
          >
            {t("Leave out")}
          </CommandButton>
        </div>
      ))}
    </>
  );
}

/** What an order asks for besides its move, for somebody who cannot change it. */
export function ExtrasOf({ order }: { order: OrderPart }) {
  return (
    <>
      {Object.entries(FIELDS).map(([name, { label, input }]) => {
        const values = orderedValues(order, name);
        if (values.length === 0) return null;
        return (
          <div class="row">
            <small>{label}</small>
            {(input === "card" || input === "cards") && <Cards small cards={values} />}
            {input === "power" && <b>{values.map(wordFor)}</b>}
            {(input === "word" || input === "move") && <b>{values}</b>}
          </div>
        );
      })}
    </>
  );
}

/** The choices that were earned last round and are gone after this one. */
export function LapsingChoices({ orders }: { orders: Orders }) {
  const lapsing = bySource(useSeat().you.choices).filter(([, choices]) =>
    choices.some(({ expires }) => expires),
  );
  return (
    <>
      {lapsing.map(([source, choices]) => (
        <Panel
          key={source}
          kind="urgent"
          title={t("{title}: this round only", { title: sourceTitle(source) })}
        >
          {spaceOf(source) > 0 && <p class="soft">{spaceText(spaceOf(source))}</p>}
          <Extra source={source} choices={choices} orders={orders} />
        </Panel>
      ))}
    </>
  );
}
