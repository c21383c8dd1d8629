/** The tokens and codes that the user holds for each match. */
import {
  readFromBrowser,
  readFromTab,
  readStored,
  store,
  storedKeys,
  storeInTab,
  unstore,
} from "./storage";

/** The pages whose links carry a secret: `#/PAGE/MATCH/SECRET`. */
const LINK_KINDS = ["play", "host", "watch", "claim", "join"] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

/** So many of the latest matches that were opened here are offered in the hall. */
const OPENED_MAX = 12;
const OPENED = "opened.";

/**
 * The tokens in the address of a frame. The site around it decides who may have them, and gives
 * them on each visit, so they are never stored, and the browser's next user cannot find them.
 */
const lent = new Map<string, string>();

export function lend(kind: LinkKind, matchId: string, token: string): void {
  lent.set(`${kind}.${matchId}`, token);
}

export function isLinkKind(page: string): page is LinkKind {
  return (LINK_KINDS as readonly string[]).includes(page);
}

/** A secret's last characters, which tell it from another in a key, and sign nothing. */
export const tagOf = (secret: string) => secret.slice(-10);

const seatKey = (matchId: string, token: string) => `seat.${matchId}.${tagOf(token)}`;

/** The token of each seat of the match that was opened in this browser, this tab's first. */
export function seatTokens(matchId: string): string[] {
  const key = `play.${matchId}`;
  const others = storedKeys(`seat.${matchId}.`).map(readStored);
  return [...new Set([readStored(key), readFromBrowser(key) ?? "", ...others])].filter(Boolean);
}

/** A tab keeps the seat that it has. One that has none gets none while there is a choice. */
export function secretOf(kind: LinkKind, matchId: string): string {
  const key = `${kind}.${matchId}`;
  const hasChoice = kind === "play" && seatTokens(matchId).length > 1;
  return lent.get(key) ?? (hasChoice ? (readFromTab(key) ?? "") : readStored(key));
}

/** For a secret that is not yet known to work, so that a broken link replaces no good token. */
export function tryInTab(kind: LinkKind, matchId: string, secret: string): void {
  storeInTab(`${kind}.${matchId}`, secret);
}

/** The matches that were played or hosted here, the latest first. */
export function openedMatches(): string[] {
  return storedKeys(OPENED)
    .sort((one, other) => Number(readStored(other)) - Number(readStored(one)))
    .map((key) => key.slice(OPENED.length));
}

/** Takes a match out of `openedMatches`. Its tokens stay, so its address still opens it. */
export function unlistMatch(matchId: string): void {
  store(OPENED + matchId, "");
}

/** For a secret that works. */
export function storeSecret(kind: LinkKind, matchId: string, secret: string): void {
  const key = `${kind}.${matchId}`;
  if (lent.get(key) === secret) return;
  lent.delete(key);
  if (kind === "play")
    for (const token of [readFromBrowser(key), secret])
      if (token) store(seatKey(matchId, token), token);
  store(key, secret);
  if (kind !== "play" && kind !== "host") return;
  store(OPENED + matchId, String(Date.now()));
  openedMatches().slice(OPENED_MAX).forEach(unlistMatch);
}

/** For a secret that works no more. Others of its kind stay. */
export function forgetSecret(kind: LinkKind, matchId: string, secret: string): void {
  if (lent.get(`${kind}.${matchId}`) === secret) lent.delete(`${kind}.${matchId}`);
  unstore(`${kind}.${matchId}`, secret);
  unstore(seatKey(matchId, secret), secret);
}
