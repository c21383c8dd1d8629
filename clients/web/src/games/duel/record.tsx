/** The duel's part of the history, the score sheets and the replay. */
import type { View } from "@hap-hall/client";
import { useMatch, type MatchState } from "../../match/state";
import { Panel } from "../../ui/controls";
import { list } from "../../ui/format";
import { t } from "../../words/text";
import type { GameRecord, Played, ScoreEntry } from "../record";
import { tiebreakerOf } from "../gyul/result";
import { Calls, callsOf, isPass } from "./calls";
import { boardName, BoardResult, Review } from "./result";

function callsBy({ result, players }: Played, seat: number) {
  return callsOf(result?.calls).filter(({ player }) => player === players[seat]);
}

function entries(played: Played, seat: number, { settings }: View): ScoreEntry[] {
  const { result, players, round } = played;
  const points = result?.points.find(({ name }) => name === players[seat])?.score ?? 0;
  const calls = callsBy(played, seat).filter((call) => !isPass(call));
  const reasons = <Calls calls={calls} symbols={result?.symbols ?? []} />;
  return [{ title: boardName(round, settings), points, reasons }];
}

function Details({ played: { result } }: { played: Played }) {
  if (!result) return null;
  return (
    <>
      <Review result={result} />
      <Calls calls={callsOf(result.calls)} symbols={result.symbols} />
    </>
  );
}

/** Everything is public, so the replay needs no more than the history has. */
function Replay({ played: { result } }: { played: Played }) {
  if (!result) return null;
  return (
    <div class="duo">
      <BoardResult result={result} />
      <Panel title={t("Calls on this board")}>
        <Calls calls={callsOf(result.calls)} symbols={result.symbols} />
      </Panel>
    </div>
  );
}

function wasMissed(played: Played, seat: number): boolean {
  const calls = callsBy(played, seat);
  return calls.length > 0 && calls.every(({ result }) => result === "timeout");
}

function decider({ view: { standings, lastRound, settings }, events }: MatchState) {
  const name = standings[0]?.name ?? "";
  const hasEvent = (wanted: string) => events.some(({ key }) => key === wanted);
  if (hasEvent("duel.event.won-by-wrong-calls"))
    return t("The points were still tied at the end, and {name} made fewer wrong calls.", { name });
  if (hasEvent("duel.event.won-by-draw"))
    return t("The lead was still tied at the end, so a draw from the seed chose {name}.", { name });
  if (!hasEvent("duel.event.won") || !tiebreakerOf(lastRound?.round ?? 0, settings))
    return undefined;
  return t("The points were tied, so the duel went to a tiebreak.");
}

function LastRound() {
  const { lastRound } = useMatch().view;
  return lastRound ? <BoardResult result={lastRound} /> : null;
}

export const duelRecord: GameRecord = {
  nameOf: ({ round }, settings) => boardName(round, settings),
  latest: ({ lastRound: result, seats }) => {
    const players = seats.map(({ name }) => name);
    return result && { phase: "round", round: result.round, players, log: [], result };
  },
  entries,
  Details,
  wasMissed,
  missedText: (missed, _seat, settings) =>
    t("You ran out of time in every turn on {boards}.", {
      boards: list(missed.map(({ round }) => boardName(round, settings))),
    }),
  awards: () => [],
  decider,
  LastRound,
  Replay,
};
