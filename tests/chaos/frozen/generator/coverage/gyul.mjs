// What a corpus must hold of Gyul! Hap!: each way to type an answer, each verdict, and tiebreakers.
import { GYUL_FORMS, HAP_FORMS, LOOSE_HAP_FORMS, MISREAD_MESSAGES } from "../spelling.mjs";
import { all, each, hasCommand, hasEvent, hasLine, isIn, isRunning } from "./items.mjs";

const VERDICTS = [
  "hap",
  "repeat",
  "not-hap",
  "gyul",
  "first-gyul",
  "early-gyul",
  "closed",
  "received",
];

/** Shows line breaks and everything beyond ASCII as escapes, as some forms look alike. */
const escaped = (text) =>
  JSON.stringify(text).replace(
    /[^ -~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

function typedItems(forms) {
  return Object.fromEntries(
    forms.map((form) => {
      const literal = form.replace(/[[\](){}.]/g, "\\$&");
      const pattern = new RegExp(literal.replace(/[abc]/g, "[1-9]"));
      return [
        `an answer typed as ${escaped(form)}`,
        hasCommand("submitAnswer", ({ text }) => pattern.test(text)),
      ];
    }),
  );
}

/** The event before a void round's says what voided it. */
const voidedBy =
  (kind) =>
  ({ events }) =>
    events.some((event, i) => event.kind === kind && events[i + 1]?.kind === "void");

/** `format` is that of the exports. */
export function gyulItems(format) {
  const inTiebreaker = ({ view }) => view.tiebreak;
  return {
    ...typedItems([
      ...HAP_FORMS,
      ...GYUL_FORMS,
      ...(format === 1 ? [...LOOSE_HAP_FORMS, ...MISREAD_MESSAGES] : []),
    ]),
    ...each(
      "verdict",
      VERDICTS,
      (result) =>
        ({ events }) =>
          events.some(({ verdicts }) => verdicts?.some((verdict) => verdict.result === result)),
    ),
    ...each("a round voided by", ["paused", "outage"], voidedBy),
    ...each("in a tiebreaker", ["break", "round"], (phase) => all(inTiebreaker, isIn(phase))),
    ...each("in a window", ["round-started", "round-ended", "round-void", "progress"], (kind) =>
      hasEvent(kind),
    ),
    "in a tiebreaker: window": all(inTiebreaker, isIn("window")),
    "a bonus for the fastest GYUL": hasLine(/Fastest correct GYUL/),
    "an answer in full-width digits": hasCommand("submitAnswer", ({ text }) =>
      /[１-９]/.test(text),
    ),
    "a tiebreaker that was played": hasLine(/a tiebreaker/),
    "a winner by the seed's draw": hasEvent("phase", /by the seed's draw/),
    "supplied boards": ({ request }) => request?.gyulBoards,
    "verdicts at the end, finished": ({ request }) => request?.gyulRules?.verdictsAtEnd,
    "verdicts at the end, running": all(
      isRunning,
      ({ view }) => view.settings.gyulRules?.verdictsAtEnd,
    ),
    "a test round": hasLine(/the test, unscored/),
    "running, with answers on a sheet": ({ views }) => views.some(({ sheet }) => sheet?.verdicts),
  };
}
