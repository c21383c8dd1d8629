import { useState } from "preact/hooks";
import { useTitle } from "../app/hooks";
import type { GameForm } from "../games/game";
import { DEFAULT_GAME, findGame, GAME_OPTIONS } from "../games/list";
import { Form, Panel } from "../ui/controls";
import { CheckField, Segments, SelectField, TextField } from "../ui/fields";
import { BOT_OPTIONS } from "../ui/format";
import {
  EMPTY_FORM,
  emptySeat,
  phasesOf,
  requestOf,
  type Binding,
  type FormFields,
  type MatchForm,
  type SeatForm,
} from "./form";
import { createMatch } from "./start";

/** Gives a field of the form as an input's `value` and `onChange`. */
type Bind = <Key extends keyof MatchForm>(key: Key) => Binding<MatchForm[Key]>;

const SEAT_KINDS = [
  ["me", "Me"],
  ["open", "Anybody invited"],
  ["link", "A named player"],
  ...BOT_OPTIONS,
] as const;
const FILLINGS = [
  ["nobody", "Start without them"],
  ["greedy", "Seat clever bots"],
  ["random", "Seat random bots"],
  ["", "Call the match off"],
] as const;
const PACES = [
  ["live", "Live"],
  ["correspondence", "A move a day"],
] as const;

function Seats({
  value: seats,
  onChange,
  option,
}: Binding<SeatForm[]> & { option: GameForm["seatOption"] }) {
  return (
    <>
      <ol class="rows">
        {seats.map((seat, index) => {
          const label = `Seat ${index + 1}`;
          const change = (part: Partial<SeatForm>) =>
            onChange(seats.map((other) => (other === seat ? { ...seat, ...part } : other)));
          return (
            <li class="seat-draft">
              <SelectField
                bare
                label={label}
                value={seat.kind}
                options={SEAT_KINDS}
                onChange={(kind) => change({ kind })}
              />
              {!["me", "open"].includes(seat.kind) && (
                <TextField
                  bare
                  label={`${label}: name`}
                  placeholder="Name"
                  value={seat.name}
                  onChange={(name) => change({ name })}
                />
              )}
              {option && (
                <CheckField
                  label={option.label}
                  value={seat.option}
                  onChange={(on) => change({ option: on })}
                />
              )}
              <button
                type="button"
                class="quiet"
                aria-label={`Remove seat ${index + 1}`}
                onClick={() => onChange(seats.filter((other) => other !== seat))}
              >
                ✕
              </button>
            </li>
          );
        })}
      </ol>
      <button type="button" onClick={() => onChange([...seats, emptySeat("open")])}>
        Add a seat
      </button>
      <p class="soft">
        Free seats share one invitation, and a named player gets a link of their own.
        {option && ` ${option.hint}`}
      </p>
    </>
  );
}

function MoreSettings({ game, bind, text, check }: FormFields & { game: GameForm; bind: Bind }) {
  return (
    <details class="panel">
      <summary>More settings</summary>
      <div class="stack">
        <fieldset>
          <legend>Lengths in seconds. Empty ones follow the pace.</legend>
          <div class="fields">
            <TextField type="number" label="Every phase" {...bind("phaseSeconds")} />
            {phasesOf(game).map(([key, label]) => (
              <TextField key={key} type="number" label={label} {...text(key)} />
            ))}
          </div>
        </fieldset>
        <SelectField
          label="If seats are still free when the time is up"
          options={FILLINGS}
          {...bind("fillWith")}
        />
        <TextField type="number" label="Number of rounds" {...bind("rounds")} />
        <TextField
          type="number"
          label="Missed rounds before a bot takes the seat"
          placeholder="Never"
          {...bind("replaceAfterMissed")}
        />
        <game.Fields text={text} check={check} />
        <TextField
          label="Seed"
          placeholder="Random"
          hint="A chosen seed is flagged to all, and the match is unrated."
          {...bind("seed")}
        />
      </div>
    </details>
  );
}

export function Create() {
  const [game, setGame] = useState(DEFAULT_GAME);
  const [form, setForm] = useState(EMPTY_FORM);
  const bind: Bind = (key) => ({
    value: form[key],
    onChange: (value) => setForm((old) => ({ ...old, [key]: value })),
  });
  const text: FormFields["text"] = (key) => ({
    value: form.texts[key] ?? "",
    onChange: (value) => setForm((old) => ({ ...old, texts: { ...old.texts, [key]: value } })),
  });
  const check: FormFields["check"] = (key) => ({
    value: form.checks[key] ?? false,
    onChange: (value) => setForm((old) => ({ ...old, checks: { ...old.checks, [key]: value } })),
  });
  const chooseGame = (name: string) => {
    const chosen = findGame(name);
    setGame(chosen);
    setForm((old) => ({ ...old, seats: old.seats.slice(0, chosen.form.seatsMax) }));
  };
  useTitle("Create a match");
  return (
    <div class="page narrow">
      <h1>Create a match</h1>
      <Form kind="stack loose" run={() => createMatch(requestOf(game, form))}>
        <div class="panel">
          <Segments label="Game" options={GAME_OPTIONS} value={game.name} onChange={chooseGame} />
          <Segments label="Pace" options={PACES} {...bind("pace")} />
          <TextField label="Title" placeholder="Optional" {...bind("title")} />
          <CheckField label="List it for anybody to join or watch" {...bind("listed")} />
          <CheckField
            label="Unrated, so that the host's controls cost nothing"
            {...bind("unrated")}
          />
        </div>
        <Panel title="Seats">
          <Seats option={game.form.seatOption} {...bind("seats")} />
        </Panel>
        <MoreSettings game={game.form} bind={bind} text={text} check={check} />
        <button class="primary large">Create the match</button>
      </Form>
    </div>
  );
}
