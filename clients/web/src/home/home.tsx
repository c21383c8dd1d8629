import type { ComponentChildren } from "preact";
import { mayPass } from "../app/api";
import { useTitle } from "../app/hooks";
import { isMember } from "../app/member";
import { site } from "../app/site";
import { useUser } from "../app/user";
import type { Game } from "../games/game";
import { GAMES } from "../games/list";
import { Cards } from "../ui/card";
import { Action, Loading, Panel, Problem } from "../ui/controls";
import { Primer } from "../ui/primer";
import { rich, t } from "../words/text";
import { ListedMatches } from "./listings";
import { MyMatches, useMyMatches } from "./my-matches";
import { NameField } from "./name";
import { playBots, quickMatch } from "./start";

function GameTile({ game }: { game: Game }) {
  const { cards, blurb, size } = game.tile;
  return (
    <section class="panel game-tile" aria-label={game.title}>
      <div class="spread">
        <h2>{game.title}</h2>
        <span aria-hidden="true">
          <Cards cards={cards} />
        </span>
      </div>
      <p class="grow">{blurb}</p>
      <p class="soft">{size}</p>
      <div class="row">
        <Action kind="primary large" run={() => playBots(game)}>
          {t("Play against bots")}
        </Action>
        <Action kind="large" run={() => quickMatch(game)}>
          {t("Quick match")}
        </Action>
        {game.tutorial && (
          <Action kind="large" run={() => playBots(game, game.tutorial?.match)}>
            {t("Learn by playing")}
          </Action>
        )}
      </div>
    </section>
  );
}

/** For a visitor who is nobody's user, on a server that admits no guests. */
function WayIn({ refusal, children }: { refusal: string; children: ComponentChildren }) {
  return (
    <div class="page">
      <div class="welcome">
        <div class="stack tight">
          <h1>{t("This hall is by invitation.")}</h1>
          <p class="lead" role="alert">
            {refusal}
          </p>
        </div>
      </div>
      {children}
      <div class="columns">
        <Panel title={t("To play")}>
          <p>
            {t(
              "Open the seat link that your host sent you. It needs no account, and in the same browser it also takes you back to your match.",
            )}
          </p>
          <p>
            {t("If you play through a club or another site, sign in there and follow its link.")}
          </p>
        </Panel>
        <Panel title={t("To host")}>
          <p>
            {rich(
              "Whoever runs this server makes a match with <code>hap create</code>, which prints a link for each player and one for the host.",
            )}
          </p>
          <p>{rich("They can also let anybody in, by setting <code>HAP_GUESTS=on</code>.")}</p>
        </Panel>
      </div>
      <WhatIsAHap />
    </div>
  );
}

function WhatIsAHap() {
  return (
    <Panel title={t("What is a hap?")}>
      <Primer />
      <a class="more" href="#/learn">
        {t("How the games are played")}
      </a>
    </Panel>
  );
}

export function Home() {
  const { value: me, problem, error } = useUser();
  const mine = useMyMatches(me);
  useTitle(mine.isWaiting ? `● ${t("Your turn")}` : "");
  if (!site.guests && !me && !mayPass(error)) {
    if (!problem) return <Loading />;
    return <WayIn refusal={problem}>{mine.rows.length > 0 && <MyMatches {...mine} />}</WayIn>;
  }
  return (
    <div class="page">
      <div class="welcome">
        <div class="stack tight">
          <h1>{t("Three cards make a hap.")}</h1>
          <p class="lead">
            {t(["{count} game of spotting them.", "{count} games of spotting them."], {
              count: GAMES.length,
            })}{" "}
            {site.guests && !isMember && t("No account needed.")}
          </p>
        </div>
        {me ? <NameField me={me} /> : <Problem text={problem} />}
      </div>
      <div class="columns">
        {GAMES.map((game) => (
          <GameTile game={game} />
        ))}
      </div>
      <section class="panel invite" aria-label={t("Play with friends")}>
        <div>
          <h2>{t("Play with friends")}</h2>
          <p class="soft">{t("Set the table and the pace, then share a link.")}</p>
        </div>
        <a class="button" href="#/new">
          {t("Create a match")}
        </a>
      </section>
      {me && (
        <div class="columns">
          <MyMatches {...mine} />
          <ListedMatches />
        </div>
      )}
      <WhatIsAHap />
    </div>
  );
}
