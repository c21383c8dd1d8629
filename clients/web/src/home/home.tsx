import { useLoad, useTitle } from "../app/hooks";
import { user } from "../app/user";
import type { Game } from "../games/game";
import { GAMES } from "../games/list";
import { Cards } from "../ui/card";
import { Action, Panel, Problem } from "../ui/controls";
import { Primer } from "../ui/primer";
import { ListedMatches, MyMatches } from "./listings";
import { NameField } from "./name";
import { playBots, quickMatch } from "./start";

const GAME_COUNT = ["Two", "Three", "Four", "Five"][GAMES.length - 2] ?? GAMES.length;
const LEAD = `${GAME_COUNT} games of spotting them.`;
const LEARN_LINK = `How ${GAMES.length === 2 ? "both" : "the"} games are played`;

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
          Play against bots
        </Action>
        <Action kind="large" run={() => quickMatch(game)}>
          Quick match
        </Action>
      </div>
    </section>
  );
}

export function Home() {
  const { value: me, problem } = useLoad(user, []);
  useTitle("");
  return (
    <div class="page">
      <div class="welcome">
        <div class="stack tight">
          <h1>Three cards make a hap.</h1>
          <p class="lead">
            {LEAD}
            {!problem && " No account needed."}
          </p>
        </div>
        {me ? <NameField me={me} /> : <Problem text={problem} />}
      </div>
      <div class="columns">
        {GAMES.map((game) => (
          <GameTile game={game} />
        ))}
      </div>
      <section class="panel invite" aria-label="Play with friends">
        <div>
          <h2>Play with friends</h2>
          <p class="soft">Set the table and the pace, then share a link.</p>
        </div>
        <a class="button" href="#/new">
          Create a match
        </a>
      </section>
      {me && (
        <div class="columns">
          <MyMatches />
          <ListedMatches />
        </div>
      )}
      <Panel title="What is a hap?">
        <Primer />
        <a href="#/learn">{LEARN_LINK}</a>
      </Panel>
    </div>
  );
}
