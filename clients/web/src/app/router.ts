/** Routes live in the fragment, which browsers never send, so no server or proxy logs a secret. */
import { useLayoutEffect, useState } from "preact/hooks";
import { isFramed } from "./frame";
import { site } from "./site";
import { historyState, isMember, type HistoryState } from "./member";
import { forgetSecret, isLinkKind, lend, secretOf, tryInTab, type LinkKind } from "./secrets";

export interface Route {
  page: string;
  matchId: string;
  /** Counts navigations, so that a link to the same page with a new secret reloads it. */
  visit: number;
  /** The page is one of the hall's own, or was reached from one and not by a link from outside. */
  viaHall: boolean;
}

let visits = 0;
let viaHall = historyState().viaHall ?? false;

export function linkTo(kind: LinkKind, matchId: string, secret: string): string {
  return new URL(
    `./#/${kind}/${matchId}/${secret}`,
    site.publicUrl ? `${site.publicUrl}/` : location.href,
  ).href;
}

/** `replace` is for leaving a page that the Back button should skip. */
export function go(path: string, replace = false): void {
  // Unlike assigning to `location`, this also redraws when the path is the present one.
  history[replace ? "replaceState" : "pushState"](null, "", `#/${path}`);
  dispatchEvent(new Event("hashchange"));
}

/** Forgets a seat that was given up, and goes to `path` unless the player has moved on already. */
export function leaveSeat(matchId: string, path: string): void {
  forgetSecret("play", matchId, secretOf("play", matchId));
  if (location.hash.startsWith(`#/play/${matchId}`)) go(path);
}

/** Reads the address, and moves any secret out of it and out of the history. */
function takeRoute(): Route {
  const [, page = "", matchId = "", secret] = location.hash.split("/");
  const isLink = secret && isLinkKind(page);
  // Nobody sees a frame's address, so a token can stay there, and be there again after Back.
  const isLent = isLink && isFramed && page !== "claim" && page !== "join";
  if (isLink) (isLent ? lend : tryInTab)(page, matchId, secret);
  viaHall = !isLink && (viaHall || matchId === "");
  const state: HistoryState = { isMember, viaHall };
  history.replaceState(state, "", isLink && !isLent ? `#/${page}/${matchId}` : null);
  return { page, matchId, visit: visits++, viaHall };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(takeRoute);
  // An ordinary effect runs only after the first paint, and would miss a link opened before it.
  useLayoutEffect(() => {
    const onChange = () => {
      setRoute(takeRoute());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", onChange);
    return () => {
      removeEventListener("hashchange", onChange);
    };
  }, []);
  return route;
}
