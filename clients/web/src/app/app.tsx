import { useErrorBoundary } from "preact/hooks";
import { Create } from "../home/create";
import { Home } from "../home/home";
import { Leaderboards } from "../home/leaderboards";
import { Learn } from "../home/learn";
import { EnterPage } from "../match/enter";
import { ClaimPage, JoinPage } from "../match/links";
import { MatchPage } from "../match/page";
import { CardPatterns } from "../ui/card";
import { Notice } from "../ui/controls";
import { language } from "../words/language";
import { errorText } from "../words/server";
import { LanguageSwitch } from "../words/switch";
import { t } from "../words/text";
import { isFramed } from "./frame";
import { useRoute, type Route } from "./router";
import { SignedIn } from "./sign-in";
import { ThemeSwitch } from "./theme";

/** The pages that act as the user. */
function userPage({ page, matchId }: Route) {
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
    default:
      return (
        <Notice title={t("No such page")}>{t("Check that the whole link was copied.")}</Notice>
      );
  }
}

function Page(route: Route) {
  const { page, matchId } = route;
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (fault)
    return (
      <Notice title={t("This page broke")}>
        {errorText(fault)} {t("A reload loses nothing.")}
      </Notice>
    );
  // A match has tokens of its own, so it plays on whatever becomes of the user's.
  if (page === "play" || page === "host" || page === "watch")
    return <MatchPage kind={page} matchId={matchId} />;
  if (page === "match") return <EnterPage matchId={matchId} isLinked={!route.viaHall} />;
  return <SignedIn>{userPage(route)}</SignedIn>;
}

function Masthead() {
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" width="26" height="26" />
        {t("Hap Hall")}
      </a>
      <nav aria-label={t("Site")}>
        <a href="#/learn">{t("Learn")}</a>
        <a href="#/leaders">{t("Leaders")}</a>
      </nav>
      <LanguageSwitch />
      <ThemeSwitch />
    </header>
  );
}

export function App() {
  const route = useRoute();
  const isHall = route.matchId === "";
  const isTranslated = language !== "en";
  // A site that frames a single match has its own navigation, and its players have no hall.
  const isLoneMatch = isFramed && !route.viaHall;
  return (
    <>
      <CardPatterns />
      {!isLoneMatch && <Masthead />}
      <main class={isLoneMatch ? "lone-match" : undefined}>
        <Page key={route.visit} {...route} />
      </main>
      {(isHall || isTranslated || isLoneMatch) && (
        <footer class="footer soft">
          {isTranslated && (
            <p>{t("This translation is machine-written, and no native speaker has checked it.")}</p>
          )}
          {isLoneMatch && <LanguageSwitch />}
          {isHall && (
            <a href="notices.txt" target="_blank" rel="noreferrer">
              {t("Third-party notices")}
            </a>
          )}
        </footer>
      )}
    </>
  );
}
