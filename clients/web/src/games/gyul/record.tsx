/** Gyul! Hap!'s part of the history, the score sheets and the replay. */
import type { Settings, Standing, Verdict, View } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useLoad } from "../../app/hooks";
import { ownSeat } from "../../match/rounds";
import { useMatch, type MatchState } from "../../match/state";
import { Loading, Problem } from "../../ui/controls";
import { list, signed } from "../../ui/format";
import { rich, t } from "../../words/text";
import type { Award, GameRecord, Played, ScoreEntry } from "../record";
import { Bonuses } from "./bonuses";
import { isOnOwnClock } from "./own-clock";
import { GyulReplay } from "./replay";
import { Review, roundName, RoundResult, tiebreakerOf } from "./result";
import { Verdicts } from "./sheet";

/** A seat's points in a round; undefined if it sat the round out. */
function pointsOf({ result, players }: Played, seat: number): number | undefined {
  return result?.points.find(({ name }) => name === players[seat])?.score;
}

interface AnswersProps {
  played: Played;
  verdicts?: readonly Verdict[];
  /** The board that the answers refer to, if it is not the viewer's. */
  symbols?: readonly string[];
}

function Answers({ played, verdicts = [], symbols = [] }: AnswersProps) {
  if (verdicts.length === 0) return <p class="soft">{t("No answer was given.")}</p>;
  const board = symbols.length > 0 ? symbols : (played.result?.symbols ?? []);
  return <Verdicts verdicts={verdicts} symbols={board} />;
}

function RevealedAnswers({ played, seat }: { played: Played; seat: number }) {
  const { view, client } = useMatch();
  const { phase, round, players } = played;
  const { value, problem } = useLoad(
    () => client.match.getHistory({ matchId: view.matchId, phase, round }),
    [round],
  );
  if (!value) return problem ? <Problem text={problem} /> : <Loading />;
  const sheet = value.sheets.find(({ name }) => name === players[seat]);
  return <Answers played={played} verdicts={sheet?.verdicts} symbols={sheet?.symbols} />;
}

/** Another player's answers take a costly read for each round, so they wait to be asked for. */
function RivalsAnswers(props: { played: Played; seat: number }) {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary class="soft">{t("Answers")}</summary>
      {wasOpened && <RevealedAnswers {...props} />}
    </details>
  );
}

function isUnscored({ round }: Played, settings?: Settings): boolean {
  return round === 0 || tiebreakerOf(round, settings) > 0;
}

function entries(played: Played, seat: number, view: View): ScoreEntry[] {
  const points = pointsOf(played, seat);
  if (points === undefined) return [];
  const reasons =
    seat === ownSeat(view) ? (
      <Answers played={played} verdicts={played.result?.verdicts} />
    ) : (
      <RivalsAnswers played={played} seat={seat} />
    );
  const title = roundName(played.round, view.settings);
  return [{ title, points, isUnscored: isUnscored(played, view.settings), reasons }];
}

function Details({ played }: { played: Played }) {
  const { view } = useMatch();
  const { result } = played;
  if (!result) return null;
  return (
    <>
      {isUnscored(played, view.settings) && (
        <p class="soft">{t("This round's points are no part of the score.")}</p>
      )}
      <Review result={result} />
      {pointsOf(played, ownSeat(view)) !== undefined && (
        <div>
          <h2 class="label">{t("My answers")}</h2>
          <Answers played={played} verdicts={result.verdicts} />
        </div>
      )}
      <div>
        <h2 class="label">{t("At the table")}</h2>
        <p>{result.points.map(({ name, score }) => `${name} ${signed(score)}`).join(" · ")}</p>
      </div>
    </>
  );
}

function missedText(missed: readonly Played[], _seat: number, settings?: Settings): string {
  const rounds = list(missed.map(({ round }) => roundName(round, settings)));
  return t("{rounds} closed without an answer from you, and earned you nothing.", { rounds });
}

function awards({ headOfHousehold }: Standing): Award[] {
  const meaning = rich("<b>Head of Household</b> is the title of the one winner of the match.");
  return headOfHousehold ? [{ name: t("Head of Household"), count: 1, meaning }] : [];
}

function decider({ view: { standings, lastRound, settings }, events }: MatchState) {
  const name = standings.find(({ headOfHousehold }) => headOfHousehold)?.name;
  if (!name) return undefined;
  if (events.some(({ key }) => key === "gyul.event.won-by-draw"))
    return t("The lead was still tied at the end, so a draw from the seed chose {name}.", { name });
  // A forfeit can end the match between tiebreakers, and then none of them has decided it.
  const best = lastRound?.points.filter(({ rank }) => rank === 1) ?? [];
  if (!lastRound || !tiebreakerOf(lastRound.round, settings) || best.length > 1) return undefined;
  return t("The lead was tied, and {name} won the tiebreaker. Its points do not count.", { name });
}

function LastRound() {
  const { lastRound, settings } = useMatch().view;
  if (!lastRound) return null;
  return (
    <div class="stack">
      {isOnOwnClock(settings) && <Bonuses />}
      <RoundResult result={lastRound} />
    </div>
  );
}

function latest({ lastRound: result, seats }: View): Played | undefined {
  const players = seats.map(({ name }) => name);
  return result && { phase: "round", round: result.round, players, log: [], result };
}

export const gyulRecord: GameRecord = {
  nameOf: ({ round }, settings) => roundName(round, settings),
  latest,
  entries,
  Details,
  wasMissed: (played, seat) =>
    pointsOf(played, seat) !== undefined && played.result?.verdicts.length === 0,
  missedText,
  awards,
  decider,
  LastRound,
  Replay: GyulReplay,
};
