/** Hap Cards and Gyul symbols. Each colour has its own pattern, so none depends on hue alone. */
import { cardName, faceOf } from "./notation";

const SIDE = 48;
const PATTERNS: Record<string, string> = { red: "solid", blue: "striped", green: "dotted" };

function spiked(spikes: number, outer: number, inner: number, centreY: number): string {
  const corners = Array.from({ length: 2 * spikes }, (_, index) => {
    const radius = index % 2 ? inner : outer;
    const angle = (Math.PI * index) / spikes;
    const x = SIDE / 2 + radius * Math.sin(angle);
    return `${x.toFixed(1)} ${(centreY - radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join("L")}Z`;
}

const OUTLINES: Record<string, string> = {
  triangle: "M24 8L41 38H7Z",
  square: "M10.5 10.5h27v27h-27Z",
  circle: "M24 9a15 15 0 1 0 0 30a15 15 0 1 0 0-30Z",
  star: spiked(5, 18.5, 8.4, 25.6),
  moon: "M27 7.5A16.8 16.8 0 1 0 40.5 32A14.3 14.3 0 0 1 27 7.5Z",
  sun: "M24 13.5a10.5 10.5 0 1 0 0 21a10.5 10.5 0 1 0 0-21Z",
};

const SUN_RAYS = Array.from({ length: 8 }, (_, index) => index * 45);

/** The fills that every card refers to. The page holds one copy. */
export function CardPatterns() {
  return (
    <svg class="patterns" aria-hidden="true">
      <pattern id="striped" width="5" height="5" patternUnits="userSpaceOnUse">
        <rect width="5" height="5" class="blue" />
        <rect y="1" width="5" height="1.3" class="ink" />
      </pattern>
      <pattern id="dotted" width="8" height="8" patternUnits="userSpaceOnUse">
        <rect width="8" height="8" class="green" />
        <circle cx="2" cy="2" r="1.2" class="ink" />
        <circle cx="6" cy="6" r="1.2" class="ink" />
      </pattern>
      {/* Coarser, for cards drawn small. */}
      <pattern id="striped-coarse" href="#striped" patternTransform="scale(1.7)" />
      <pattern id="dotted-coarse" href="#dotted" patternTransform="scale(1.6)" />
    </svg>
  );
}

/** `silent` is for a card whose container already says its name. */
export function Card({ card, silent }: { card: string; silent?: boolean }) {
  const face = faceOf(card);
  const name = cardName(card);
  return (
    <svg
      class={`card on-${face?.background ?? "back"}`}
      viewBox={`0 0 ${SIDE} ${SIDE}`}
      role={silent ? undefined : "img"}
      aria-label={silent ? undefined : name}
      aria-hidden={silent}
    >
      <rect class="ground" x=".5" y=".5" width="47" height="47" rx="6" />
      {face ? (
        <g class={`figure ${PATTERNS[face.colour] ?? ""}`}>
          <path d={OUTLINES[face.shape]} />
          {face.shape === "sun" &&
            SUN_RAYS.map((angle) => (
              <path class="ray" d="M24 4.5l3.2 6.5h-6.4Z" transform={`rotate(${angle} 24 24)`} />
            ))}
        </g>
      ) : (
        <path class="query" d="M18 19a6 6 0 1 1 9 5.2c-2 1.2-3 2-3 4.3M24 34.5v.1" />
      )}
      {face?.marked && <path class="mark" d="M31 .5h10.5a6 6 0 0 1 6 6V17Z" />}
    </svg>
  );
}

export function Cards({ cards, small }: { cards: readonly string[]; small?: boolean }) {
  return (
    <span class={small ? "cards small" : "cards"}>
      {cards.map((card) => (
        <Card card={card} />
      ))}
    </span>
  );
}
