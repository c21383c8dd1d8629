/** Turns the API's notation for cards into things to draw and words to say. */
import { t } from "../words/text";

export interface Face {
  shape: string;
  colour: string;
  background: string;
  marked: boolean;
}

const SHAPES: Record<string, string> = { T: "triangle", S: "square", C: "circle" };
const COLOURS: Record<string, string> = { R: "red", B: "blue", G: "green" };
const BACKGROUNDS: Record<string, string> = { B: "black", G: "grey", W: "white" };

const WORDS: Record<string, string> = {
  triangle: t("triangle"),
  square: t("square"),
  circle: t("circle"),
  star: t("star"),
  moon: t("moon"),
  sun: t("sun"),
  red: t("red"),
  blue: t("blue"),
  green: t("green"),
  black: t("black"),
  grey: t("grey"),
  white: t("white"),
};

export const ALL_CARDS = Object.keys(SHAPES).flatMap((shape) =>
  Object.keys(COLOURS).flatMap((colour) =>
    Object.keys(BACKGROUNDS).map((background) => shape + colour + background),
  ),
);

/** Reads `SRB`, `SRB*` or `star-red-black`. A card that lies face down has no face. */
export function faceOf(card: string): Face | undefined {
  const [shape, colour, background] = card.includes("-")
    ? card.split("-")
    : [SHAPES[card.charAt(0)], COLOURS[card.charAt(1)], BACKGROUNDS[card.charAt(2)]];
  if (!shape || !colour || !background) return undefined;
  return { shape, colour, background, marked: card.endsWith("*") };
}

export function cardName(card: string): string {
  const face = faceOf(card);
  if (!face) return t("a card face down");
  const name = t("{colour} {shape} on {background}", {
    colour: WORDS[face.colour] ?? face.colour,
    shape: WORDS[face.shape] ?? face.shape,
    background: WORDS[face.background] ?? face.background,
  });
  return face.marked ? t("{card}, marked", { card: name }) : name;
}
