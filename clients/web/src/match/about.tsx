/** The seats, the settings, the rules, and what a player may do about their own seat. */
import { isOver, type Seat, type Settings } from "@hap-hall/client";
import { leaveSeat, linkTo } from "../app/router";
import { secretOf } from "../app/secrets";
import type { LoadedGame } from "../games/game";
import { HostSeesAll } from "../home/summary";
import { Copyable, DialogButton } from "../ui/controls";
import { list } from "../ui/format";
import { Primer } from "../ui/primer";
import { wordFor } from "../words/server";
import { rich, t } from "../words/text";
import { NotifySwitch } from "./attention";
import { ClockRules } from "./clock-rules";
import { CommandButton } from "./commands";
import { SeatDiscord } from "./seat-discord";
import { BlockButton, MuteButton } from "./mute";
import { Report } from "./report";
import { ExitTags, ratingText } from "./result";
import { useMatch } from "./state";
import { PlayerName } from "./status";

function SeatRow({ seat }: { seat: Seat }) {
  const { name, bot, tome, unclaimed, frozen, forfeit } = seat;
  const { view } = useMatch();
  const tags = [
    name === view.you?.name && t("you"),
    bot && t("{level} bot", { level: wordFor(bot) }),
    tome && t("tome"),
    unclaimed && t("not here yet"),
    frozen && forfeit !== "frozen" && t("frozen"),
  ];
  return (
    <li>
      <span class="row grow">
        <PlayerName name={name} />
        {tags.map((tag) => tag && <span class="tag">{tag}</span>)}
        <ExitTags {...seat} />
      </span>
      {name !== view.you?.name && !bot && (
        <>
          <MuteButton kind="quiet" player={name} />
          <BlockButton kind="quiet" player={name} />
        </>
      )}
    </li>
  );
}

function factsOf(game: LoadedGame, settings: Settings) {
  const { pace, seedChosen, replaceAfterMissed, chat } = settings;
  return [
    pace === "live" ? t("Live.") : t("By correspondence."),
    ratingText(settings),
    ...game.facts(settings),
    replaceAfterMissed > 0 &&
      t(
        [
          "A bot takes a seat after {count} missed round.",
          "A bot takes a seat after {count} missed rounds.",
        ],
        { count: replaceAfterMissed },
      ),
    chat === "table" && t("This match has no private messages."),
    chat === "off" && t("Chat is off in this match."),
    seedChosen && t("The creator could know every draw."),
  ].filter(Boolean);
}

function Help() {
  const { game, rules, view } = useMatch();
  return (
    <>
      <Primer exampleCard={game.exampleCard} />
      <game.Rules rules={rules} settings={view.settings} />
    </>
  );
}

function OtherDevice() {
  const { matchId } = useMatch().view;
  return (
    <DialogButton title={t("Other device")}>
      {() => (
        <Copyable
          label={t("Whoever has this link plays your seat")}
          text={linkTo("play", matchId, secretOf("play", matchId))}
        />
      )}
    </DialogButton>
  );
}

function OwnSeat() {
  const { game, view, host } = useMatch();
  const { matchId } = view;
  const own = view.seats.find(({ name }) => name === view.you?.name);
  const rivals = view.seats.filter((seat) => seat !== own && !seat.forfeit);
  const isLastLeft = view.seats.length > 1 && rivals.length === 0 && !own?.forfeit;
  // Version 1 of the rules has no conceding, and does not put a player last for resigning.
  const hasForfeits = view.settings?.rulesVersion !== 1;
  const resigning = hasForfeits
    ? t("A bot takes your seat for the rest of the match, and you take last place.")
    : t("A bot takes your seat for the rest of the match.");
  // Only the host can add time to the wait for the start, or to a race.
  const isHostsClock = view.phase === "open" || game.isRace?.(view);
  const count = own?.extensionsLeft ?? 0;
  const mayExtend = view.settings?.pace !== "live" && !isHostsClock && count > 0;
  if (own?.frozen) return null;
  return (
    <>
      {mayExtend && (
        <CommandButton
          method="table.requestExtension"
          confirm={t(
            [
              "You may add 12 hours to a deadline once more in this match.",
              "You may add 12 hours to a deadline {count} more times in this match.",
            ],
            { count },
          )}
        >
          {t("Add 12 hours")}
        </CommandButton>
      )}
      {isLastLeft && (
        <CommandButton
          method="table.claimWin"
          confirm={t("Everybody else has forfeited. The match ends now, and you win it.")}
        >
          {t("Claim the win")}
        </CommandButton>
      )}
      {view.phase !== "open" && (
        <CommandButton
          kind="danger"
          method="table.resign"
          confirm={resigning}
          onStored={() => leaveSeat(matchId, host ? `host/${matchId}` : "")}
        >
          {t("Resign")}
        </CommandButton>
      )}
      {view.phase !== "open" && hasForfeits && rivals.length === 1 && (
        <CommandButton
          kind="danger"
          method="table.concede"
          confirm={t("The match ends now, and you lose it.")}
        >
          {t("Concede")}
        </CommandButton>
      )}
    </>
  );
}

export function About() {
  const { game, view } = useMatch();
  return (
    <>
      <ul class="rows">{view.seats.map((seat) => seat.name && <SeatRow seat={seat} />)}</ul>
      <p class="soft">{view.settings && factsOf(game, view.settings).join(" ")}</p>
      <ClockRules />
      {view.cohosts.length > 0 && (
        <p class="soft">{t("Co-hosts: {names}", { names: list(view.cohosts) })}</p>
      )}
      {view.settings?.hostSees && <HostSeesAll />}
      <div class="buttons">
        <DialogButton title={t("How to play")}>{() => <Help />}</DialogButton>
        <DialogButton title={t("Round report")}>{() => <Report />}</DialogButton>
        {view.you && <DialogButton title={t("My Discord")}>{() => <SeatDiscord />}</DialogButton>}
        {view.you && !isOver(view) && <OtherDevice />}
        {view.you && !isOver(view) && <OwnSeat />}
      </div>
      {view.you && !isOver(view) && <NotifySwitch />}
      <details>
        <summary class="soft">{t("Fair draws")}</summary>
        <p class="soft">
          {rich(
            "Every draw comes from one seed, which is revealed at the end. Its SHA-256 is <code>{hash}</code>.",
            { hash: view.settings?.seedHash },
          )}{" "}
          {view.seed && rich("The seed is <code>{seed}</code>.", { seed: view.seed })}
        </p>
      </details>
    </>
  );
}
