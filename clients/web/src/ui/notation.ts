/** Turns the API's notation for cards into things to draw and words to say. */

export interface Face {
  shape: string;
  colour: string;
  background: string;
  marked: boolean;
}

const SHAPES: Record<string, string> = { T: "triangle", S: "square", C: "circle" };
const COLOURS: Record<string, string> = { R: "red", B: "blue", G: "green" };
const BACKGROUNDS: Record<string, string> = { B: "black", G: "grey", W: "white" };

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
  if (!face) return "a card face down";
  return `${face.colour} ${face.shape} on ${face.background}${face.marked ? ", marked" : ""}`;
}
