import { useRef } from "preact/hooks";
import { Card } from "../../ui/card";
import { cardName } from "../../ui/notation";
import { t } from "../../words/text";

/** One answer may begin with the symbol that ended the last, so only a very quick repeat is a slip. */
const SLIP_MS = 350;

interface BoardProps {
  symbols: readonly string[];
  picked?: readonly number[];
  /** Left out for a board that is only looked at. */
  onPick?: (number: number) => void;
}

export function GyulBoard({ symbols, picked, onPick }: BoardProps) {
  const lastTapMs = useRef(0);
  const onTap = (number: number, { detail, timeStamp }: MouseEvent) => {
    const isSlip = detail > 1 && timeStamp - lastTapMs.current < SLIP_MS;
    lastTapMs.current = timeStamp;
    if (!isSlip) onPick?.(number);
  };
  return (
    <div class="gyul-board" role="group" aria-label={t("Board")}>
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
            data-repeats
            aria-label={label}
            aria-pressed={picked?.includes(number)}
            onClick={(event) => onTap(number, event)}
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
