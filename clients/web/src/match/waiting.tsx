/** The screen of a match that still has free seats, or waits for its start time. */
import type { Seat } from "@hap-hall/client";
import { useStorage } from "../app/hooks";
import { leaveSeat } from "../app/router";
import { BotLevelField, botLevelOf } from "../home/bot-level";
import { startTimeOf, summaryOf } from "../home/summary";
import { Panel } from "../ui/controls";
import { wordFor } from "../words/server";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { SeatLinks } from "./host-links";
import { PlayerName } from "./status";
import { useMatch } from "./state";

function SeatRow({ seat: { name, bot } }: { seat: Seat }) {
  const { view, host } = useMatch();
  const isMine = name === view.you?.name;
  if (!name)
    return (
      <li>
        <span class="who soft">
          <span class="pawn free" />
          {t("Free seat")}
        </span>
      </li>
    );
  return (
    <li>
      <PlayerName name={name} />
      {bot && <span class="tag">{t("{level} bot", { level: wordFor(bot) })}</span>}
      {isMine && <span class="tag">{t("you")}</span>}
      {host && !isMine && (
        <CommandButton
          kind="quiet"
          method="host.removePlayer"
          request={{ player: name }}
          subject={name}
          label={t("Remove {player}", { player: name })}
          confirm={t("{player} loses the seat, and cannot join this match again.", {
            player: name,
          })}
        >
          {t("Remove")}
        </CommandButton>
      )}
    </li>
  );
}

export function WaitingRoom() {
  const { view, host } = useMatch();
  const { matchId, seats } = view;
  useStorage();
  const count = seats.filter(({ name }) => !name).length;
  const seatsToFill = t(["{count} seat to fill", "{count} seats to fill"], { count });
  const summary = summaryOf(view);
  const start = startTimeOf(summary);
  return (
    <Panel title={count > 0 ? seatsToFill : t("Every seat is taken")}>
      {summary.variant && <p class="soft">{summary.variant}</p>}
      {start && <p>{t("The match starts on {time}.", { time: start })}</p>}
      {host && <SeatLinks />}
      {!host && !start && (
        <p>{t("The match starts when the table is full, or when the clock runs out.")}</p>
      )}
      <ul class="rows">
        {seats.map((seat) => (
          <SeatRow seat={seat} />
        ))}
      </ul>
      {host && count > 0 && <BotLevelField game={view.game} />}
      <div class="buttons">
        {host && count === 0 && (
          <CommandButton
            method="lobby.startMatch"
            confirm={t("The match starts before its time, and some players may not be here yet.")}
          >
            {t("Start now")}
          </CommandButton>
        )}
        {host && count > 0 && (
          <>
            <CommandButton
              kind="primary wide"
              method="lobby.startMatch"
              request={{ fillWith: botLevelOf(view.game) }}
              subject="bots"
            >
              {t("Fill with bots and start")}
            </CommandButton>
            <CommandButton method="lobby.startMatch">{t("Start as we are")}</CommandButton>
          </>
        )}
        {view.you && (
          <CommandButton
            method="lobby.leaveMatch"
            onStored={() => leaveSeat(matchId, host ? `host/${matchId}` : "")}
          >
            {t("Leave")}
          </CommandButton>
        )}
      </div>
    </Panel>
  );
}
