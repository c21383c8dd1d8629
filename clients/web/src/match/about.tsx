/** The seats, the settings, the rules, and what a player may do about their own seat. */
import { isOver, type Seat, type Settings } from "@hap-hall/client";
import { leaveSeat, linkTo } from "../app/router";
import { secretOf } from "../app/secrets";
import type { Game } from "../games/game";
import { Action, Copyable, DialogButton } from "../ui/controls";
import { count } from "../ui/untranslated";
import { Primer } from "../ui/primer";
import { Report } from "./report";
import { ExitTags, ratingText } from "./result";
import { useMatch } from "./state";
import { PlayerName } from "./status";

function SeatRow({ seat }: { seat: Seat }) {
  const { name, bot, tome, unclaimed } = seat;
  const { view, client } = useMatch();
  const unmute = view.muted.includes(name);
  const action = unmute ? "Unmute" : "Mute";
  const tags = [
    name === view.you?.name && "you",
    bot && "bot",
    tome && "tome",
    unclaimed && "not here yet",
  ];
  return (
    <li>
      <span class="row grow">
        <PlayerName name={name} />
        {tags.map((tag) => tag && <span class="tag">{tag}</span>)}
        <ExitTags {...seat} />
      </span>
      {view.you && name !== view.you.name && !bot && (
        <Action
          kind="quiet"
          label={`${action} ${name}`}
          run={() => client.table.mute({ matchId: view.matchId, player: name, unmute })}
        >
          {action}
        </Action>
      )}
    </li>
  );
}

function factsOf(game: Game, settings: Settings) {
  const { pace, seedChosen, replaceAfterMissed } = settings;
  return [
    pace === "live" ? "Live." : "By correspondence.",
    ratingText(settings),
    ...game.facts(settings),
    replaceAfterMissed > 0 &&
      `A bot takes a seat after ${count(replaceAfterMissed, "missed round")}.`,
    seedChosen && "The creator could know every draw.",
  ].filter(Boolean);
}

function Help() {
  const { game, rules } = useMatch();
  return (
    <>
      <Primer exampleCard={game.exampleCard} />
      <game.Rules rules={rules} />
    </>
  );
}

function OwnSeat() {
  const { view, client, currentPhase } = useMatch();
  const { matchId } = view;
  const own = view.seats.find(({ name }) => name === view.you?.name);
  const rivals = view.seats.filter((seat) => seat !== own && !seat.forfeit);
  const isLastLeft = view.seats.length > 1 && rivals.length === 0 && !own?.forfeit;
  // Version 1 of the rules has no conceding, and does not put a player last for resigning.
  const hasForfeits = view.settings?.rulesVersion !== 1;
  const resign = async () => {
    await client.table.resign({ matchId });
    leaveSeat(matchId, "");
  };
  return (
    <>
      <DialogButton title="Other device">
        {() => (
          <Copyable
            label="Whoever has this link plays your seat"
            text={linkTo("play", matchId, secretOf("play", matchId))}
          />
        )}
      </DialogButton>
      {view.settings?.pace !== "live" && !own?.extensionUsed && (
        <Action
          confirm="You may add 12 hours to a deadline once in a match."
          run={() => client.table.requestExtension(currentPhase)}
        >
          Add 12 hours
        </Action>
      )}
      {isLastLeft && (
        <Action
          confirm="Everybody else has forfeited. The match ends now, and you win it."
          run={() => client.table.claimWin({ matchId })}
        >
          Claim the win
        </Action>
      )}
      {view.phase !== "open" && (
        <Action
          kind="danger"
          confirm={`A bot takes your seat for the rest of the match${hasForfeits ? ", and you take last place" : ""}.`}
          run={resign}
        >
          Resign
        </Action>
      )}
      {view.phase !== "open" && hasForfeits && rivals.length === 1 && (
        <Action
          kind="danger"
          confirm="The match ends now, and you lose it."
          run={() => client.table.concede({ matchId })}
        >
          Concede
        </Action>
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
      <div class="buttons">
        <DialogButton title="How to play">{() => <Help />}</DialogButton>
        <DialogButton title="Round report">{() => <Report />}</DialogButton>
        {view.you && !isOver(view) && <OwnSeat />}
      </div>
      <details>
        <summary class="soft">Fair draws</summary>
        <p class="soft">
          Every draw comes from one seed, which is revealed at the end. Its SHA-256 is{" "}
          <code>{view.settings?.seedHash}</code>.
          {view.seed && (
            <>
              {" "}
              The seed is <code>{view.seed}</code>.
            </>
          )}
        </p>
      </details>
    </>
  );
}
