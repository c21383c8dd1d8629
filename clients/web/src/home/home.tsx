import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { mayPass } from "../app/api";
import { Ban, isBan } from "../app/ban";
import { useLoad, useTitle } from "../app/hooks";
import { isMember } from "../app/member";
import { site } from "../app/site";
import { asUser, isAllowed, useUser } from "../app/user";
import type { Game } from "../games/game";
import { GAMES } from "../games/list";
import { Cards } from "../ui/card";
import { Action, Loading, Panel, Problem } from "../ui/controls";
import { Primer } from "../ui/primer";
import { rich, t } from "../words/text";
import { Blocks } from "./blocks";
import { BotLevelField } from "./bot-level";
import { ListedMatches } from "./listings";
import { MyMatches, useMyMatches } from "./my-matches";
import { NameField } from "./name";
import { playBots, quickMatch } from "./start";

interface TileProps {
  game: Game;
  mayCreate: boolean;
  mayQueue: boolean;
}

function GameTile({ game, mayCreate, mayQueue }: TileProps) {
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
      {mayCreate && <BotLevelField game={game.name} />}
      <div class="row">
        {mayCreate && (
          <Action kind="primary large" run={() => playBots(game)}>
            {t("Play against bots")}
          </Action>
        )}
        {mayQueue && (
          <Action kind="large" run={() => quickMatch(game)}>
            {t("Quick match")}
          </Action>
        )}
        {mayCreate && game.tutorial && (
          <Action kind="large" run={() => playBots(game, game.tutorial)}>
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

/** The server tells of a ban only by refusing, so the hall asks to enter one of the user's matches. */
function useBan(matchId: string | undefined) {
  const [version, setVersion] = useState({});
  const { error } = useLoad(
    async () => matchId && asUser(({ lobby }) => lobby.enterMatch({ matchId })),
    [Boolean(matchId)],
    { version },
  );
  return { ban: isBan(error) ? error : undefined, retry: () => setVersion({}) };
}

export function Home() {
  const { value: me, problem, error } = useUser();
  const mine = useMyMatches(me);
  const { ban, retry } = useBan(me && mine.rows[0]?.match.matchId);
  const mayCreate = !ban && isAllowed(me, "CreateMatch");
  const mayQueue = !ban && isAllowed(me, "QuickMatch");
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
          {!ban && !mayCreate && !mayQueue && (
            <p>
              {t("The organisers make the matches here. Follow their link, or join an open match.")}
            </p>
          )}
        </div>
        {me ? <NameField me={me} /> : <Problem text={problem} />}
      </div>
      {ban && (
        <Panel title={t("You are banned")} kind="urgent">
          <Ban ban={ban} retry={retry} />
        </Panel>
      )}
      {(mayCreate || mayQueue) && (
        <div class="columns game-tiles">
          {GAMES.map((game) => (
            <GameTile game={game} mayCreate={mayCreate} mayQueue={mayQueue} />
          ))}
        </div>
      )}
      {mayCreate && (
        <section class="panel invite" aria-label={t("Play with friends")}>
          <div>
            <h2>{t("Play with friends")}</h2>
            <p class="soft">{t("Set the table and the pace, then share a link.")}</p>
          </div>
          <a class="button" href="#/new">
            {t("Create a match")}
          </a>
        </section>
      )}
      {me && (
        <div class="columns">
          <MyMatches {...mine} />
          <ListedMatches mayQueue={mayQueue} />
        </div>
      )}
      {me && <Blocks />}
      <WhatIsAHap />
    </div>
  );
}
