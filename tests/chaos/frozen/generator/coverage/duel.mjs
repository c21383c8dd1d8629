// What a corpus must hold of the duel: each verdict, each way to win, and each state of a turn.
import { all, each, hasEvent, isGame, isIn } from "./items.mjs";

const VERDICTS = ["hap", "repeat", "not-hap", "gyul", "early-gyul", "pass", "timeout"];

export function duelItems() {
  const items = {
    ...each(
      "verdict",
      VERDICTS,
      (result) =>
        ({ events }) =>
          events.some(({ verdicts }) => verdicts?.[0].result === result),
    ),
    ...each("won", ["duel.$", "fewer wrong calls", "the seed's draw"], (words) =>
      hasEvent("phase", new RegExp(words)),
    ),
    ...each("phase", ["break", "round", "finished"], isIn),
    ...each("event", ["entered", "frozen", "replaced", "extended"], (kind) => hasEvent(kind)),
    "a turn that started afresh": hasEvent("turn", /afresh/),
    paused: ({ view }) => view.paused,
  };
  return Object.fromEntries(
    Object.entries(items).map(([item, holds]) => [
      `duel, ${item}`,
      all(isGame("gyul-duel"), holds),
    ]),
  );
}
