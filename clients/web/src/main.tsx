// The shared styles come first, so that a game's style sheet can override them.
import "./styles/index.css";
import { render } from "preact";
import { App } from "./app/app";
import { preloadFastGames } from "./games/load";

render(<App />, document.body);
preloadFastGames();
