// Small helpers for writing coverage items. An item is a test of the evidence about one match.

/** One item for each value: `each("power", POWERS, (power) => (match) => ...)`. */
export function each(heading, values, itemFor) {
  return Object.fromEntries(values.map((value) => [`${heading}: ${value}`, itemFor(value)]));
}

/** Some viewer has an event of this kind, whose text matches. */
export const hasEvent =
  (kind, pattern = /(?:)/) =>
  ({ events }) =>
    events.some((event) => event.kind === kind && pattern.test(event.text));

/** The printed replay, which has every line of the draft and the updates, has one that matches. */
export const hasLine =
  (pattern) =>
  ({ printed = "" }) =>
    pattern.test(printed);

/** The export has a command of this kind, for which `holds` is true. */
export const hasCommand =
  (kind, holds = () => true) =>
  ({ commands }) =>
    commands(kind).some(holds);

export const all =
  (...items) =>
  (match) =>
    items.every((holds) => holds(match));

export const isRunning = (match) => match.isRunning;
export const isGame =
  (game) =>
  ({ view }) =>
    view.game === game;
export const isIn =
  (phase) =>
  ({ view }) =>
    view.phase === phase;
