/** What a new player reads. The powers and spaces are in the server's words. */
import type { GetRulesResponse } from "@hap-hall/client";
import { useLoad, useTitle } from "../app/hooks";
import { asUser } from "../app/user";
import { PowerList } from "../games/hunt/powers";
import { Cards } from "../ui/card";
import { Panel, Problem } from "../ui/controls";
import { faceOf } from "../ui/notation";

const EXAMPLES = [
  { cards: ["TRW", "SRW", "CRW"], hap: true, why: "Three shapes, one colour, one background." },
  {
    cards: ["TRB", "SBG", "CGW"],
    hap: true,
    why: "Three shapes, three colours, three backgrounds.",
  },
  { cards: ["CBG", "CBB", "CGW"], hap: false, why: "Two are blue and one is not." },
];

const GYUL_SHAPES: Record<string, string> = { triangle: "star", square: "moon", circle: "sun" };

function asSymbol(card: string): string {
  const face = faceOf(card);
  return face ? `${GYUL_SHAPES[face.shape]}-${face.colour}-${face.background}` : card;
}

/** `gyul` draws the examples with that game's shapes. */
export function Primer({ gyul }: { gyul?: boolean }) {
  return (
    <>
      <p>
        Every card has a shape, a colour and a background. Three cards are a hap when each of these
        is <b>all the same</b> or <b>all different</b>.
      </p>
      <ul class="examples">
        {EXAMPLES.map(({ cards, hap, why }) => (
          <li>
            <Cards cards={gyul ? cards.map(asSymbol) : cards} />
            <p>
              <span class={hap ? "gain" : "loss"}>{hap ? "A hap." : "Not a hap."}</span> {why}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}

export function GyulGuide() {
  return (
    <ol class="steps">
      <li>
        Pick three symbols that make a hap: <b>+1</b>. A wrong three costs <b>1</b>.
      </li>
      <li>
        When you have found them all, call GYUL: <b>+3</b>, and <b>+1</b> for being first. Too early
        costs <b>2</b>.
      </li>
      <li>Everybody has a sheet of their own, and some boards have no hap at all.</li>
    </ol>
  );
}

export function HuntGuide() {
  return (
    <ol class="steps">
      <li>Draft two powers, then pick a square to start on.</li>
      <li>
        Each round everybody moves at once, in secret. A move card says how far, and your cardinal
        card says which ways are open. It flips every round.
      </li>
      <li>Land alone on a card and it is yours. Each hap in your hand scores a point.</li>
      <li>Trade whatever you hold. The most points after the last round wins.</li>
    </ol>
  );
}

export function HuntReference({ rules }: { rules: GetRulesResponse }) {
  return (
    <>
      <details>
        <summary>The special spaces</summary>
        <ul class="rows">
          {rules.spaces.map(({ number, title, text }) => (
            <li>
              <span class="space-number">{number}</span>
              <p class="grow">
                <b>{title}.</b> {text}
              </p>
            </li>
          ))}
        </ul>
      </details>
      <details>
        <summary>The powers</summary>
        <PowerList powers={rules.powers} />
      </details>
    </>
  );
}

export function Learn() {
  const { value: rules, problem } = useLoad(() => asUser.match.getRules(), []);
  useTitle("Learn");
  return (
    <div class="page narrow">
      <h1>How to play</h1>
      <Panel title="What is a hap?">
        <Primer />
        <p class="soft">Red is always solid, blue striped and green dotted.</p>
      </Panel>
      <Panel title="Gyul! Hap!">
        <GyulGuide />
      </Panel>
      <Panel title="Hap Hunt">
        <HuntGuide />
        {rules && <HuntReference rules={rules} />}
        <Problem text={problem} />
      </Panel>
    </div>
  );
}
