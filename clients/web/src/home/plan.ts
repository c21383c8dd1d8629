/** What the form for a new match holds, and the request that it becomes. The server judges it. */
import { BOARD_SIDE, squareAt } from "../ui/notation";
import type { MatchPlan } from "./start";

export interface SeatDraft {
  /** `me`, `open`, `link`, or a kind of bot. */
  kind: string;
  name: string;
  tome: boolean;
}

export const emptySeat = (kind: string): SeatDraft => ({ kind, name: "", tome: false });

export const FIRST_DRAFT = {
  game: "hap-hunt",
  title: "",
  pace: "live",
  listed: false,
  fillWith: "nobody",
  seats: ["me", "open", "open", "open"].map(emptySeat),
  phaseSeconds: "",
  open: "",
  pregame: "",
  draft: "",
  placement: "",
  round: "",
  countdown: "",
  rounds: "",
  replaceAfterMissed: "",
  refillDeadHand: false,
  openTomes: false,
  skipTest: false,
  verdictsAtEnd: false,
  spaces: "",
  cards: "",
  boards: "",
  seed: "",
};

export type Draft = typeof FIRST_DRAFT;

const SQUARES = Array.from({ length: BOARD_SIDE ** 2 }, (_, index) =>
  squareAt(index % BOARD_SIDE, Math.floor(index / BOARD_SIDE)),
);

const words = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

function seatOf({ kind, name, tome }: SeatDraft, index: number, myName: string) {
  if (kind === "me") return { name: myName, me: true, tome };
  if (kind === "open") return { tome };
  if (kind === "link") return { name: name.trim() || `Player ${index + 1}`, tome };
  return { name: name.trim() || `Bot ${index + 1}`, bot: kind, tome };
}

/** Cards are written in reading order, with `-` on each special space. */
function boardOf(text: string) {
  const cells = words(text);
  if (cells.length > 0 && cells.length !== SQUARES.length) {
    throw new Error(
      `The cards on the board need ${SQUARES.length} entries, and there are ${cells.length}`,
    );
  }
  return cells
    .map((card, index) => ({ at: SQUARES[index], card }))
    .filter(({ card }) => card !== "-");
}

function huntPart(draft: Draft) {
  const { refillDeadHand, openTomes } = draft;
  return {
    phaseLengths: {
      open: +draft.open,
      pregame: +draft.pregame,
      draft: +draft.draft,
      placement: +draft.placement,
      round: +draft.round,
    },
    houseRules: { rounds: +draft.rounds, refillDeadHand, openTomes },
    spaces: words(draft.spaces).map((at, index) => ({ at, number: index + 1 })),
    board: boardOf(draft.cards),
  };
}

function gyulPart(draft: Draft) {
  const { skipTest, verdictsAtEnd } = draft;
  const boards = draft.boards.split("\n").map(words);
  return {
    phaseLengths: { open: +draft.open, countdown: +draft.countdown, round: +draft.round },
    gyulRules: { rounds: +draft.rounds, skipTest, verdictsAtEnd },
    gyulBoards: boards.filter((symbols) => symbols.length > 0).map((symbols) => ({ symbols })),
  };
}

export function planOf(draft: Draft, myName: string): MatchPlan {
  const { game, title, pace, listed, seed, fillWith } = draft;
  const hunt = game === "hap-hunt";
  return {
    game,
    title,
    pace,
    listed,
    seed,
    fillWith,
    phaseSeconds: +draft.phaseSeconds,
    replaceAfterMissed: +draft.replaceAfterMissed,
    seats: draft.seats.map((seat, index) =>
      seatOf({ ...seat, tome: hunt && seat.tome }, index, myName),
    ),
    ...(hunt ? huntPart(draft) : gyulPart(draft)),
  };
}
