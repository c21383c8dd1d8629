import { Card } from "../../ui/card";
import { cardName } from "../../ui/notation";

interface BoardProps {
  symbols: readonly string[];
  picked?: readonly number[];
  /** Left out for a board that is only looked at. */
  onPick?: (number: number) => void;
}

export function GyulBoard({ symbols, picked, onPick }: BoardProps) {
  return (
    <div class="gyul-board" role="group" aria-label="Board">
      {symbols.map((symbol, index) => {
        const number = index + 1;
        const label = `${number}: ${cardName(symbol)}`;
        const face = (
          <>
            <Card silent card={symbol} />
            <span class="number-tag" aria-hidden="true">
              {number}
            </span>
          </>
        );
        return onPick ? (
          <button
            type="button"
            aria-label={label}
            aria-pressed={picked?.includes(number)}
            onClick={() => onPick(number)}
          >
            {face}
          </button>
        ) : (
          <div
            class={picked?.includes(number) ? "picked" : undefined}
            role="img"
            aria-label={label}
          >
            {face}
          </div>
        );
      })}
    </div>
  );
}
