/** Hap Hunt's part of the history, the score sheets and the replay. */
import type { LogLine, View } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { list, points, roundOf } from "../../ui/format";
import { t } from "../../words/text";
import type { GameRecord, Played, ScoreEntry } from "../record";
import { sumOf, withLossesPaid } from "./points";
import { HuntReplay } from "./replay";
import { awards } from "./terms";
import { Update, UpdateLines } from "./update";

const NO_ORDER_KEYS = ["hunt.ruling.no-order", "hunt.ruling.no-pick"];
/** A power that is switched off pays nothing, which a score sheet has to explain. */
const DISABLED_KEY = "hunt.power.interaction-2.disabled";
const ADJUSTMENT_REASON_KEY = "hunt.adjust.reason";

function nameOf({ phase, round }: Played): string {
  if (phase === "adjustment") return t("The host's adjustment");
  if (phase === "draft") return t("Draft, round {round}", { round });
  return phase === "round" ? roundOf(round) : t("The start");
}

function latest({ phase, round, seats, you, yourUpdate, lastUpdate }: View): Played | undefined {
  if (phase !== "round" || round === 1) return undefined;
  // A substitute's lines may still bear the name of the player before them.
  const players = seats.map(({ name }) => (name === you?.name && yourUpdate[0]?.player) || name);
  return { phase, round: round - 1, players, log: [...yourUpdate, ...lastUpdate] };
}

function linesOf({ log, players }: Played, seat: number): LogLine[] {
  return log.filter(({ player }) => player === players[seat]);
}

/** A round's points, and apart from them those that come at the end of the match. */
function entries(played: Played, seat: number): ScoreEntry[] {
  const lines = linesOf(played, seat);
  const ending = lines.filter(({ kind }) => kind === "end" || kind === "tome");
  const hasPenalty = lines.some(({ kind }) => kind === "penalty");
  const isReason = (line: LogLine) =>
    line.points !== 0 || line.key === DISABLED_KEY || (hasPenalty && line.kind === "ruling");
  const parts = [
    [nameOf(played), lines.filter((line) => isReason(line) && !ending.includes(line))],
    [t("The end of the match"), ending],
  ] as const;
  const hostsReason = played.log.filter(({ key }) => key === ADJUSTMENT_REASON_KEY);
  return parts
    .filter(([, part]) => part.length > 0)
    .map(([title, part]) => ({
      title,
      points: sumOf(part),
      reasons: <UpdateLines lines={[...part, ...hostsReason]} />,
    }));
}

function missedText(missed: readonly Played[], seat: number): string {
  const lines = missed.flatMap((played) => withLossesPaid(linesOf(played, seat)));
  const cost = -sumOf(lines.filter(({ kind }) => kind === "penalty"));
  const closed = t(
    [
      "Round {rounds} closed without your move, so you moved at random.",
      "Rounds {rounds} closed without your move, so you moved at random.",
    ],
    { count: missed.length, rounds: list(missed.map(({ round }) => String(round))) },
  );
  const price =
    cost > 0
      ? t("That cost you {points}.", { points: points(cost) })
      : t("You had no points to pay the penalty with.");
  return `${closed} ${price}`;
}

function LastRound() {
  const { you, yourUpdate } = useMatch().view;
  if (!you || yourUpdate.length === 0) return null;
  return (
    <Panel title={t("Your last round")}>
      <UpdateLines lines={yourUpdate} />
    </Panel>
  );
}

export const huntRecord: GameRecord = {
  nameOf,
  latest,
  entries,
  Details: ({ played }) => <Update lines={played.log} />,
  wasMissed: (played, seat) => linesOf(played, seat).some(({ key }) => NO_ORDER_KEYS.includes(key)),
  missedText,
  awards,
  LastRound,
  Replay: HuntReplay,
};
