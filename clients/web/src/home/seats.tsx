/** The seats in the form for a new match. */
import type { GameForm } from "../games/game";
import { Problem } from "../ui/controls";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { BOT_OPTIONS } from "../ui/format";
import { t } from "../words/text";
import { emptySeat, type Binding, type SeatForm } from "./form";

const SEAT_KINDS = [
  ["me", t("Me")],
  ["open", t("Anybody invited")],
  ["link", t("A named player")],
  ...BOT_OPTIONS,
] as const;

interface SeatProps extends Binding<SeatForm> {
  number: number;
  offersMe: boolean;
  option: GameForm["seatOption"];
  onRemove?: () => void;
}

function Seat({ value: seat, onChange, problem, number, offersMe, option, onRemove }: SeatProps) {
  const hasName = !["me", "open"].includes(seat.kind);
  return (
    <li class="seat-draft">
      <SelectField
        bare
        label={t("Seat {number}", { number })}
        value={seat.kind}
        options={SEAT_KINDS.filter(([kind]) => offersMe || kind !== "me")}
        onChange={(kind) => onChange({ ...seat, kind })}
      />
      {hasName && (
        <TextField
          bare
          label={t("Seat {number}: name", { number })}
          placeholder={t("Name")}
          value={seat.name}
          problem={problem}
          onChange={(name) => onChange({ ...seat, name })}
        />
      )}
      {option && (
        <CheckField
          label={option.label}
          value={seat.option}
          onChange={(on) => onChange({ ...seat, option: on })}
        />
      )}
      {onRemove && (
        <button
          type="button"
          class="quiet"
          aria-label={t("Remove seat {number}", { number })}
          onClick={onRemove}
        >
          ✕
        </button>
      )}
      {!hasName && <Problem text={problem} />}
    </li>
  );
}

interface SeatsProps extends Binding<SeatForm[]> {
  /** Whether the match's maker may take a seat. */
  offersMe: boolean;
  /** No seat can be added or removed. */
  isFixed: boolean;
  option: GameForm["seatOption"];
  problemOf: (key: string) => string | undefined;
}

export function Seats({
  value: seats,
  onChange,
  problem,
  offersMe,
  isFixed,
  option,
  problemOf,
}: SeatsProps) {
  return (
    <>
      <ol class="rows">
        {seats.map((seat, index) => (
          <Seat
            value={seat}
            number={index + 1}
            offersMe={offersMe}
            option={option}
            problem={problemOf(`seats.${index}`)}
            onChange={(changed) => onChange(seats.map((old) => (old === seat ? changed : old)))}
            onRemove={isFixed ? undefined : () => onChange(seats.filter((other) => other !== seat))}
          />
        ))}
      </ol>
      <Problem text={problem} />
      {!isFixed && (
        <button type="button" onClick={() => onChange([...seats, emptySeat("open")])}>
          {t("Add a seat")}
        </button>
      )}
      <p class="soft">
        {t("Free seats share one invitation, and a named player gets a link of their own.")}{" "}
        {option?.hint}
      </p>
    </>
  );
}
