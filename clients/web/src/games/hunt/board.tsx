/** The 6×6 board. It draws what it is given, and knows nothing of what is legal. */
import type { BoardCard, LogLine, Space } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../../ui/card";
import { cardName } from "../../ui/notation";
import { t } from "../../words/text";
import { Motion, type Located } from "./motion";
import { BOARD_SIDE, placeOf, squareAt } from "./notation";
import { SpaceText, spaceTitle } from "./spaces";

/** A square that can be chosen. */
export interface Target {
  /** A few characters on the square, such as the move card that it takes. */
  tag?: string;
  /** What choosing it means. */
  label: string;
}

interface BoardProps {
  cards: readonly BoardCard[];
  spaces: readonly Space[];
  players: readonly Located[];
  /** The update that led here. */
  update?: readonly LogLine[];
  targets?: ReadonlyMap<string, Target>;
  /** The square of the player's choice that was sent. */
  chosen?: string;
  /** The square that the player is looking at, and has not sent. */
  selected?: string;
  /** Cards to point out, as they would make a hap. */
  wanted?: readonly string[];
  /** Hears of a tap on any square, whether it is a target or not. */
  onSelect?: (square: string) => void;
  /** Drawn over the squares. */
  children?: ComponentChildren;
}

const LINES = Array.from({ length: BOARD_SIDE }, (_, index) => index);
const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
};
/** With more targets than this, Tab would be slower than the arrow keys. */
const TAB_STOPS_MAX = 10;

function contentsOf({ cards, spaces, players, wanted }: BoardProps, square: string) {
  const card = cards.find(({ at }) => at === square)?.card;
  const space = spaces.find(({ at }) => at === square)?.number;
  const completes = card !== undefined && wanted?.includes(card);
  const words = [
    card
      ? cardName(card)
      : space
        ? t("space {space}, {title}", { space, title: spaceTitle(space) })
        : t("empty"),
    ...(completes ? [t("makes a hap")] : []),
    ...players.filter(({ at }) => at === square).map(({ name }) => t("{name} is here", { name })),
  ];
  return { card, space, completes, description: `${square}: ${words.join(", ")}` };
}

function stepFocus(event: KeyboardEvent, square: string): void {
  const step = ARROWS[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation();
  const { column, row } = placeOf(square);
  document
    .querySelector<HTMLElement>(`[data-square="${squareAt(column + step[0], row + step[1])}"]`)
    ?.focus();
}

function Coordinates() {
  return (
    <>
      <div class="files" aria-hidden="true">
        {LINES.map((column) => (
          <span>{squareAt(column, 0).charAt(0)}</span>
        ))}
      </div>
      <div class="ranks" aria-hidden="true">
        {LINES.map((row) => (
          <span>{row + 1}</span>
        ))}
      </div>
    </>
  );
}

/** Explains the square that is pointed at. Its name is spoken already, but a space's text is not. */
function Caption({ pointed }: { pointed?: { space?: number; description: string } }) {
  return (
    <p class="caption soft" aria-live="polite">
      {pointed?.space ? (
        <SpaceText space={pointed.space} />
      ) : (
        <span aria-hidden="true">
          {pointed?.description ?? t("Tap a numbered space to see what it does.")}
        </span>
      )}
    </p>
  );
}

export function Board(props: BoardProps) {
  const { targets, chosen, selected, onSelect } = props;
  const [focused, setFocused] = useState("");
  const [pointedAt, pointAt] = useState("");
  const fewTargets = targets && targets.size > 0 && targets.size <= TAB_STOPS_MAX;
  const drawSquare = (square: string) => {
    const { card, space, completes, description } = contentsOf(props, square);
    const target = targets?.get(square);
    const classes = [
      "square",
      space && "special",
      target && "lit",
      square === chosen && "chosen",
      square === selected && "selected",
    ];
    return (
      <button
        type="button"
        class={classes.filter(Boolean).join(" ")}
        data-square={square}
        aria-pressed={target && square === (selected ?? chosen)}
        tabIndex={(fewTargets ? target : square === (focused || "A1")) ? 0 : -1}
        onFocus={() => {
          setFocused(square);
          pointAt(square);
        }}
        onPointerEnter={() => pointAt(square)}
        onKeyDown={(event) => stepFocus(event, square)}
        onClick={() => {
          pointAt(square);
          onSelect?.(square);
        }}
      >
        <span class="unseen">{target ? `${description}. ${target.label}` : description}</span>
        <span class="face" aria-hidden="true">
          {card && <Card silent card={card} />}
          {space && (
            <>
              <b>{space}</b>
              <small>{spaceTitle(space)}</small>
            </>
          )}
          {completes && <span class="completes">{t("hap")}</span>}
          {target && (target.tag || square === chosen) && (
            <span class="route">{square === chosen ? "✓" : target.tag}</span>
          )}
        </span>
      </button>
    );
  };
  return (
    <div class="board-frame">
      <div class="board" role="group" aria-label={t("Board")}>
        <Coordinates />
        <div class="squares">
          {LINES.flatMap((row) => LINES.map((column) => drawSquare(squareAt(column, row))))}
          <Motion
            players={props.players}
            update={props.update ?? []}
            isFilled={(square) => [...props.cards, ...props.spaces].some(({ at }) => at === square)}
          />
          {props.children}
        </div>
      </div>
      <Caption pointed={pointedAt ? contentsOf(props, pointedAt) : undefined} />
    </div>
  );
}
