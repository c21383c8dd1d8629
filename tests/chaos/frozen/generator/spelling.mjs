// The odd ways in which people may write what they send. A stored match must keep their meaning.

const SHAPES = { T: "triangle", S: "square", C: "circle" };
const COLOURS = { R: "red", B: "blue", G: "green" };
const BACKGROUNDS = { B: ["black"], G: ["grey", "gray"], W: ["white"] };
const COMPASS_WORDS = { N: "north", E: "east", S: "south", W: "west" };
const SCREEN_WORDS = { N: "up", E: "right", S: "down", W: "left" };
const SPACES = [" ", "  ", "\t", "\u00a0", "\u3000"];

/** Now and then changes the case of ASCII letters, and adds outer spaces. */
export function oddly(random, text) {
  if (random.chance(0.85)) return text;
  const flip = (letter) => (random.chance(0.5) ? letter.toUpperCase() : letter.toLowerCase());
  const space = () => (random.chance(0.4) ? random.pick(SPACES) : "");
  return space() + text.replace(/[a-z]/gi, flip) + space();
}

export function oddCard(random, card) {
  if (random.chance(0.7)) return oddly(random, card);
  const [shape, colour, background, mark = ""] = card;
  const words = [SHAPES[shape], COLOURS[colour], random.pick(BACKGROUNDS[background])];
  return oddly(random, words.join(random.pick(["-", " ", "_", ""])) + mark);
}

export function oddDirection(random, direction) {
  if (random.chance(0.85)) return oddly(random, direction);
  const words = random.pick([COMPASS_WORDS, SCREEN_WORDS]);
  return oddly(random, [...direction].map((letter) => words[letter]).join(""));
}

const fullWidth = (text) =>
  text.replace(/[!-~]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));

/** Ways to type a hap, in which a, b and c stand for its digits. */
export const HAP_FORMS = [
  ...["abc", "a b c", "a,b,c", "a, b, c", "a-b-c", "a.b.c", "a/b/c", "a;b;c", "ab c", " abc! "],
  ...["[a, b, c]", "(a b c)", "{abc}", "a\tb\tc", "a\u00a0b\u00a0c", "a\u2003b\u2013c"],
  ...["a\u3001b\u3000c\u3002", "\ufeffabc", "HAP abc", "abc HAP!", "합 abc", "합abc"],
  `${"합".normalize("NFD")} abc`,
];

/** Forms that format 1 reads, and that a later release may refuse in a new match. */
export const LOOSE_HAP_FORMS = ["a:b:c", "a\nb\r\nc"];

/** Messages that format 1 reads three digits at a time, though that is not what they mean. */
export const MISREAD_MESSAGES = [
  "1. 357\n2. 468\n3. 129",
  "2:15 357",
  "1) 357\n2) 468\n3) 129",
  "12 345 6",
];

export const GYUL_FORMS = [
  "gyul",
  "GYUL",
  "gyul!",
  "Gyeol",
  "결",
  "결".normalize("NFD"),
  fullWidth("Gyul!"),
];

export function typeHap(random, hap) {
  const digits = random.shuffled([...hap]);
  const form = random.pick([...HAP_FORMS, ...LOOSE_HAP_FORMS]);
  const typed = form.replace(/[abc]/g, (letter) => digits["abc".indexOf(letter)]);
  return random.chance(0.05) ? fullWidth(typed) : typed;
}
