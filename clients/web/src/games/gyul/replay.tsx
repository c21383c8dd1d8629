/** A round of Gyul! Hap!, with everybody's answers revealed. */
import type { GetHistoryResponse, PlayerSheet } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { PlayerName } from "../../match/status";
import { Panel } from "../../ui/controls";
import { dateAndTime, list, points } from "../../ui/format";
import { t } from "../../words/text";
import type { Played } from "../record";
import { GyulBoard } from "./board";
import { isOnOwnClock } from "./own-clock";
import { RoundResult } from "./result";
import { Verdicts } from "./sheet";

/** On their own clock each player had a board of their own, to which their answers refer. */
function OwnSheet({ sheet: { started, replay, symbols, verdicts } }: { sheet: PlayerSheet }) {
  if (!started) return <p class="soft">{t("Never started this round.")}</p>;
  return (
    <>
      <p class="soft">
        {t("Started on {time}.", { time: dateAndTime(started) })}{" "}
        {replay && t("It replaced a void round, so it had no part in the bonus.")}
      </p>
      <div class="review">
        <GyulBoard symbols={symbols} />
        <Verdicts verdicts={verdicts} symbols={symbols} />
      </div>
    </>
  );
}

export function GyulReplay({ played, history }: { played: Played; history: GetHistoryResponse }) {
  const { result, sheets } = history;
  const isOwnClock = isOnOwnClock(useMatch().view.settings);
  if (!result) return null;
  return (
    <div class="duo">
      <RoundResult result={{ ...result, verdicts: [] }} />
      <Panel title={t("Everybody's sheets")}>
        {isOwnClock && (
          <p class="soft">
            {t(
              "Each player had the board shuffled in their own way. Times run from their own start.",
            )}
          </p>
        )}
        {sheets.map((sheet) => {
          const { name, verdicts, missed } = sheet;
          return (
            <div class="stack tight">
              <div class="spread">
                <PlayerName name={name} seat={played.players.indexOf(name)} />
                <b>{points(result.points.find((line) => line.name === name)?.score ?? 0)}</b>
              </div>
              {isOwnClock ? (
                <OwnSheet sheet={sheet} />
              ) : (
                <Verdicts verdicts={verdicts} symbols={result.symbols} />
              )}
              {missed.length > 0 && (!isOwnClock || sheet.started) && (
                <p class="soft">{t("Missed {haps}.", { haps: list(missed) })}</p>
              )}
            </div>
          );
        })}
      </Panel>
    </div>
  );
}
