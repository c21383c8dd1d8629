import { useLoad, useTitle } from "../app/hooks";
import { user } from "../app/user";
import { Cards } from "../ui/card";
import { Action, Panel, Problem } from "../ui/controls";
import { gameName } from "../ui/format";
import { Primer } from "./learn";
import { ListedMatches, MyMatches } from "./listings";
import { NameField } from "./name";
import { playBots, quickMatch } from "./start";

const GAMES = [
  {
    game: "gyul-hap",
    cards: ["star-red-black", "moon-blue-grey", "sun-green-white"],
    size: "1 to 50 players · about 10 minutes",
    pitch: "Find every hap among nine symbols, then be the first to call GYUL. Start here.",
  },
  {
    game: "hap-hunt",
    cards: ["TGW", "SBG", "CRB"],
    size: "2 to 6 players · 15 minutes, or a month",
    pitch: "Draft two powers, roam the board for cards, and trade your way to the most haps.",
  },
];

function GameTile({ game, cards, size, pitch }: (typeof GAMES)[number]) {
  return (
    <section class="panel game-tile" aria-label={gameName(game)}>
      <div class="spread">
        <h2>{gameName(game)}</h2>
        <span aria-hidden="true">
          <Cards cards={cards} />
        </span>
      </div>
      <p class="grow">{pitch}</p>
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
          <p class="lead">Two games of spotting them.{!problem && " No account needed."}</p>
        </div>
        {me ? <NameField me={me} /> : <Problem text={problem} />}
      </div>
      <div class="columns">
        {GAMES.map((game) => (
          <GameTile {...game} />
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
        <a href="#/learn">How both games are played</a>
      </Panel>
    </div>
  );
}
