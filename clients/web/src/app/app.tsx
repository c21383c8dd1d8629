import { useErrorBoundary } from "preact/hooks";
import { Create } from "../home/create";
import { Home } from "../home/home";
import { Leaderboards } from "../home/leaderboards";
import { Learn } from "../home/learn";
import { ClaimPage, EnterPage, JoinPage } from "../match/links";
import { MatchPage } from "../match/page";
import { CardPatterns } from "../ui/card";
import { Notice } from "../ui/controls";
import { errorText } from "../words/server";
import { LanguageSwitch } from "../words/switch";
import { useRoute, type Route } from "./router";
import { ThemeSwitch } from "./theme";

function Page({ page, matchId }: Route) {
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (fault)
    return <Notice title="This page broke">{errorText(fault)} A reload loses nothing.</Notice>;
  switch (page) {
    case "":
      return <Home />;
    case "new":
      return <Create />;
    case "learn":
      return <Learn />;
    case "leaders":
      return <Leaderboards />;
    case "claim":
      return <ClaimPage matchId={matchId} />;
    case "join":
      return <JoinPage matchId={matchId} />;
    case "match":
      return <EnterPage matchId={matchId} />;
    case "play":
    case "host":
    case "watch":
      return <MatchPage kind={page} matchId={matchId} />;
    default:
      return <Notice title="No such page">Check that the whole link was copied.</Notice>;
  }
}

export function App() {
  const route = useRoute();
  // A site that frames a match has its own navigation.
  const framed = window.self !== window.top;
  return (
    <>
      <CardPatterns />
      <header class="masthead" hidden={framed && route.matchId !== ""}>
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width="26" height="26" />
          Hap Hall
        </a>
        <nav aria-label="Site">
          <a href="#/learn">Learn</a>
          <a href="#/leaders">Leaders</a>
        </nav>
        <LanguageSwitch />
        <ThemeSwitch />
      </header>
      <main>
        <Page key={route.visit} {...route} />
      </main>
    </>
  );
}
