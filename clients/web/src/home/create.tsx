import { useState } from "preact/hooks";
import { useTitle } from "../app/hooks";
import { user } from "../app/user";
import { Form, Panel } from "../ui/controls";
import { CheckField, Segments, SelectField, TextField } from "../ui/fields";
import { BOT_OPTIONS, GAME_OPTIONS } from "../ui/format";
import { emptySeat, EMPTY_FORM, requestOf, type MatchForm, type SeatForm } from "./form";
import { createMatch } from "./start";

/** Gives a field of the form as an input's `value` and `onChange`. */
type Bind = <Key extends keyof MatchForm>(
  key: Key,
) => { value: MatchForm[Key]; onChange: (value: MatchForm[Key]) => void };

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
  tomes,
}: {
  value: SeatForm[];
  onChange: (seats: SeatForm[]) => void;
  tomes: boolean;
}) {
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
              {tomes && (
                <CheckField label="Tome" value={seat.tome} onChange={(tome) => change({ tome })} />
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
        {tomes && " A tome wins clashes, and sets its holder a challenge."}
      </p>
    </>
  );
}

function HuntSettings({ bind }: { bind: Bind }) {
  return (
    <>
      <CheckField label="Replace a move hand that cannot be spent" {...bind("refillDeadHand")} />
      <CheckField label="Anybody may take a tome in the pregame" {...bind("openTomes")} />
      <TextField
        label="Special spaces"
        hint="Nine squares, for spaces 1 to 9."
        placeholder="A1 F6 E2 B5 D1 F3 A4 C3 D4"
        {...bind("spaces")}
      />
      <TextField
        type="lines"
        label="Cards on the board"
        hint="Six rows of six, such as SRB, with - on each special space. Shuffled if empty."
        {...bind("cards")}
      />
    </>
  );
}

function GyulSettings({ bind }: { bind: Bind }) {
  return (
    <>
      <CheckField label="Skip the test round" {...bind("skipTest")} />
      <CheckField label="Hold back verdicts until the round ends" {...bind("verdictsAtEnd")} />
      <TextField
        type="lines"
        label="Boards"
        hint="One a line, the test round first: nine symbols such as star-red-black. Drawn if empty."
        {...bind("boards")}
      />
    </>
  );
}

function MoreSettings({ bind, hunt }: { bind: Bind; hunt: boolean }) {
  const phases = hunt
    ? ([
        ["pregame", "Pregame"],
        ["draft", "Draft round"],
        ["placement", "Placement"],
      ] as const)
    : ([["countdown", "Countdown"]] as const);
  return (
    <details class="panel">
      <summary>More settings</summary>
      <div class="stack">
        <fieldset>
          <legend>Lengths in seconds. Empty ones follow the pace.</legend>
          <div class="fields">
            {(
              [
                ["phaseSeconds", "Every phase"],
                ["open", "Filling seats"],
                ...phases,
                ["round", "Each round"],
              ] as const
            ).map(([key, label]) => (
              <TextField key={key} type="number" label={label} {...bind(key)} />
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
        {hunt ? <HuntSettings bind={bind} /> : <GyulSettings bind={bind} />}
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
  const [form, setForm] = useState(EMPTY_FORM);
  const bind: Bind = (key) => ({
    value: form[key],
    onChange: (value) => setForm((old) => ({ ...old, [key]: value })),
  });
  const hunt = form.game === "hap-hunt";
  useTitle("Create a match");
  return (
    <div class="page narrow">
      <h1>Create a match</h1>
      <Form kind="stack loose" run={async () => createMatch(requestOf(form, (await user()).name))}>
        <div class="panel">
          <Segments label="Game" options={GAME_OPTIONS} {...bind("game")} />
          <Segments label="Pace" options={PACES} {...bind("pace")} />
          <TextField label="Title" placeholder="Optional" {...bind("title")} />
          <CheckField label="List it for anybody to join or watch" {...bind("listed")} />
        </div>
        <Panel title="Seats">
          <Seats tomes={hunt} {...bind("seats")} />
        </Panel>
        <MoreSettings bind={bind} hunt={hunt} />
        <button class="primary large">Create the match</button>
      </Form>
    </div>
  );
}
