/** Labelled inputs. */
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { Card } from "./card";
import { Problem } from "./controls";

export type Option = readonly [value: string, label: string];

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  /** Keep the label for screen readers only, where the layout already explains the field. */
  bare?: boolean;
}

interface TextProps extends FieldProps<string> {
  placeholder?: string;
  hint?: string;
  /** Why the value was refused. */
  problem?: string;
  inputMode?: "numeric";
  /** Takes the focus on appearing. */
  focused?: boolean;
  type?: "lines" | "datetime-local" | "date" | "time";
  /** Values that the browser offers while one is typed. */
  suggestions?: readonly string[];
}

export function TextField({
  label,
  value,
  onChange,
  bare,
  hint,
  problem,
  type,
  focused,
  suggestions,
  ...rest
}: TextProps) {
  const id = useId();
  useEffect(() => {
    if (focused) document.getElementById(id)?.focus({ preventScroll: true });
  }, []);
  const common = {
    ...rest,
    id,
    value,
    autocomplete: "off",
    "aria-invalid": problem ? true : undefined,
    "aria-describedby": hint ? `${id}-hint` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => {
      onChange(event.currentTarget.value);
    },
  };
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : undefined}>
        {label}
      </label>
      {type === "lines" && <textarea {...common} rows={3} spellcheck={false} />}
      {type !== "lines" && (
        <input {...common} type={(type ?? "text") as "text"} list={suggestions && `${id}-list`} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option value={suggestion} />
          ))}
        </datalist>
      )}
      <Problem text={problem} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function SelectField(props: FieldProps<string> & { options: readonly Option[] }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      <select
        id={id}
        value={props.value}
        onChange={(event) => {
          props.onChange(event.currentTarget.value);
        }}
      >
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}

export function CheckField({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => {
          onChange(event.currentTarget.checked);
        }}
      />
      {label}
    </label>
  );
}

/** Radio buttons, drawn as a segmented control. */
export function Segments(props: FieldProps<string> & { options: readonly Option[] }) {
  const name = useId();
  return (
    <fieldset>
      <legend class={props.bare ? "unseen" : undefined}>{props.label}</legend>
      <div class="segments">
        {props.options.map(([value, label]) => (
          <label>
            <input
              type="radio"
              name={name}
              checked={value === props.value}
              onChange={() => {
                props.onChange(value);
              }}
            />
            <span>{label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface PickerProps<Item> extends FieldProps<readonly Item[]> {
  options: readonly Item[];
  /** A new pick replaces the old one. */
  single?: boolean;
}

/** A toggle button for each option. Options may repeat, as the cards in a hand do. */
export function Picker<Item>(
  props: PickerProps<Item> & { draw: (item: Item) => ComponentChildren },
) {
  const { options, value } = props;
  const copies = (items: readonly Item[], item: Item) =>
    items.filter((other) => other === item).length;
  const toggle = (item: Item, picked: boolean) => {
    if (picked) props.onChange(value.filter((_, index) => index !== value.indexOf(item)));
    else props.onChange(props.single ? [item] : [...value, item]);
  };
  if (options.length === 0) return null;
  return (
    <fieldset>
      <legend class={props.bare ? "unseen" : undefined}>{props.label}</legend>
      <div class="picker">
        {options.map((item, index) => {
          const picked = copies(options.slice(0, index), item) < copies(value, item);
          return (
            <button
              type="button"
              aria-pressed={picked}
              onClick={() => {
                toggle(item, picked);
              }}
            >
              {props.draw(item)}
            </button>
          );
        })}
      </div>
    </fieldset>
  );
}

export function CardPicker(props: PickerProps<string>) {
  return <Picker {...props} draw={(card) => <Card card={card} />} />;
}
