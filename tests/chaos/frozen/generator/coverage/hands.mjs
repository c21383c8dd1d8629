// Works out from a round's history what each player held when haps were formed.

const HAP_STEP = 7;
const GAINS = ["keep", "card", "steal"];
const LOSSES = ["discard", "stolen"];

function isHap(cards) {
  if (cards.filter((card) => card.endsWith("*")).length > 1) return false;
  return [0, 1, 2].every((i) => new Set(cards.map((card) => card[i])).size !== 2);
}

/** For each player who scored: their `haps`, and the cards `left` over. */
export function scoredHands({ position, log = [] }) {
  return (position?.players ?? []).flatMap(({ name, cards = [] }) => {
    const own = log.filter(({ player, step }) => player === name && step >= HAP_STEP);
    const cardsOf = (kinds) =>
      own.filter(({ kind }) => kinds.includes(kind)).flatMap((line) => line.cards ?? []);
    const haps = own.filter(({ kind }) => kind === "hap").map((line) => line.cards);
    const left = [...cards, ...cardsOf(LOSSES)];
    for (const card of cardsOf(GAINS)) left.splice(left.indexOf(card), 1);
    return haps.length > 0 ? [{ haps, left }] : [];
  });
}

export const sizeOf = ({ haps, left }) => 3 * haps.length + left.length;

/** Whether one of the haps could give way to another, which would make a second largest set. */
export function hasOtherLargestSet({ haps, left }) {
  return haps.some((hap) =>
    hap.some((card) =>
      left.some((second, i) =>
        left
          .slice(i + 1)
          .some(
            (third) =>
              isHap([card, second, third]) &&
              `${[card, second, third].sort()}` !== `${[...hap].sort()}`,
          ),
      ),
    ),
  );
}
