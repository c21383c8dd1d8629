/** What the form for a new match holds, and the request that it becomes. The server judges it. */
import { BOARD_SIDE, squareAt } from "../ui/notation";
import type { MatchRequest } from "./start";

export interface SeatForm {
  /** `me`, `open`, `link`, or a kind of bot. */
  kind: string;
  name: string;
  tome: boolean;
}

export const emptySeat = (kind: string): SeatForm => ({ kind, name: "", tome: false });

export const EMPTY_FORM = {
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

export type MatchForm = typeof EMPTY_FORM;

const SQUARES = Array.from({ length: BOARD_SIDE ** 2 }, (_, index) =>
  squareAt(index % BOARD_SIDE, Math.floor(index / BOARD_SIDE)),
);

const words = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

function seatOf({ kind, name, tome }: SeatForm, index: number, myName: string) {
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

function huntPart(form: MatchForm) {
  const { refillDeadHand, openTomes } = form;
  return {
    phaseLengths: {
      open: +form.open,
      pregame: +form.pregame,
      draft: +form.draft,
      placement: +form.placement,
      round: +form.round,
    },
    houseRules: { rounds: +form.rounds, refillDeadHand, openTomes },
    spaces: words(form.spaces).map((at, index) => ({ at, number: index + 1 })),
    board: boardOf(form.cards),
  };
}

function gyulPart(form: MatchForm) {
  const { skipTest, verdictsAtEnd } = form;
  const boards = form.boards.split("\n").map(words);
  return {
    phaseLengths: { open: +form.open, countdown: +form.countdown, round: +form.round },
    gyulRules: { rounds: +form.rounds, skipTest, verdictsAtEnd },
    gyulBoards: boards.filter((symbols) => symbols.length > 0).map((symbols) => ({ symbols })),
  };
}

export function requestOf(form: MatchForm, myName: string): MatchRequest {
  const { game, title, pace, listed, seed, fillWith } = form;
  const hunt = game === "hap-hunt";
  return {
    game,
    title,
    pace,
    listed,
    seed,
    fillWith,
    phaseSeconds: +form.phaseSeconds,
    replaceAfterMissed: +form.replaceAfterMissed,
    seats: form.seats.map((seat, index) =>
      seatOf({ ...seat, tome: hunt && seat.tome }, index, myName),
    ),
    ...(hunt ? huntPart(form) : gyulPart(form)),
  };
}
