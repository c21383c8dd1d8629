/** Draws the pawns over the board, and animates the last update. */
import type { LogLine } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { useMatch } from "../../match/state";
import { Card } from "../../ui/card";
import { Pawn } from "../../ui/pawn";
import { BOARD_SIDE, placeOf } from "./notation";

export interface Located {
  name: string;
  at: string;
}

const AGAIN = "hap-play-again";

/** Plays the animation of the last update again. */
export function playAgain(): void {
  dispatchEvent(new Event(AGAIN));
}

/** A square's place, as the style sheet's variables `--NAME-x` and `--NAME-y`. */
function place(name: string, square: string) {
  const { column, row } = placeOf(square);
  return { [`--${name}-x`]: column, [`--${name}-y`]: row };
}

function Trail({ line, colour }: { line: LogLine; colour: string }) {
  const [from, to] = [placeOf(line.from), placeOf(line.to)];
  return (
    <path
      class={`${colour} ${line.kind}`}
      d={`M${from.column} ${from.row}L${to.column} ${to.row}`}
    />
  );
}

interface MotionProps {
  players: readonly Located[];
  update: readonly LogLine[];
  /** Whether a square holds something that a pawn should leave in sight. */
  isFilled: (square: string) => boolean;
}

export function Motion({ players, update, isFilled }: MotionProps) {
  const me = useMatch().view.you?.name;
  const [showings, setShowings] = useState(0);
  useEffect(() => {
    const again = () => setShowings((count) => count + 1);
    addEventListener(AGAIN, again);
    return () => removeEventListener(AGAIN, again);
  }, []);
  const journeys = update.filter(({ from, to }) => from && to);
  return (
    // A new key starts every animation inside afresh.
    <div key={`${update[0]?.round}/${showings}`} class="motion" aria-hidden="true">
      <svg viewBox={`-.5 -.5 ${BOARD_SIDE} ${BOARD_SIDE}`}>
        {journeys.map((line) => (
          <Trail
            line={line}
            colour={
              line.player === me
                ? "own"
                : `seat-${players.findIndex(({ name }) => name === line.player)}`
            }
          />
        ))}
      </svg>
      {update.map(({ kind, to, cards: [card] }) =>
        kind === "collect" && to && card ? (
          <div class="taken" style={place("to", to)}>
            <Card silent card={card} />
          </div>
        ) : null,
      )}
      {players.map(({ name, at }, seat) => {
        if (!at) return null;
        const mine = journeys.filter(({ player }) => player === name);
        const crowd = players.filter((other) => other.at === at);
        const slot = crowd.findIndex((other) => other.name === name);
        // Pawns that share a square stand side by side, in up to two rows.
        const columns = crowd.length > 4 ? 3 : 2;
        const style = {
          ...place("from", mine[0]?.from ?? at),
          ...place("via", mine.at(-1)?.from ?? at),
          ...place("to", at),
          "--column": slot % columns,
          "--row": Math.floor(slot / columns),
          "--columns": columns,
        };
        return (
          <div
            key={name}
            class={isFilled(at) || crowd.length > 1 ? "walker" : "walker alone"}
            style={style}
          >
            <Pawn name={name} seat={seat} mine={name === me} />
          </div>
        );
      })}
    </div>
  );
}
