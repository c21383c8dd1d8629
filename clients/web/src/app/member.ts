/**
 * A member is a platform's user, who signs a tab in with a JWT. A page belongs to one member, or to
 * none, for as long as it lives. Changing to another user reloads it, so that nothing in memory and
 * no late reply can pass from one user to the next.
 */
import { keysOf, read, write } from "./web-storage";

/** `#/user/JWT`, or `#/user/JWT/PATH` to go on to `#/PATH`. */
const SIGN_IN_LINK = /^#\/user\/([^/]+)\/?(.*)/;
const MEMBER_KEYS = "user.";

interface Payload {
  sub: string;
  exp: number;
}

interface Claims {
  /** The start of each key that is stored for this user. A guest's keys have none. */
  keyPrefix: string;
  expiresMs?: number;
}

/** What a token says of itself. Only the server can tell whether it is true. */
function claimsOf(jwt = ""): Claims {
  if (!jwt) return { keyPrefix: "" };
  try {
    const base64 = (jwt.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const { sub, exp } = JSON.parse(new TextDecoder().decode(bytes)) as Payload;
    return { keyPrefix: `${MEMBER_KEYS}${encodeURIComponent(sub)}/`, expiresMs: exp * 1000 };
  } catch {
    return { keyPrefix: `${MEMBER_KEYS}/` };
  }
}

const tabToken = () => read("sessionStorage", "member");
const isSameUser = (one?: string, other?: string) =>
  claimsOf(one).keyPrefix === claimsOf(other).keyPrefix;

/** A tab forgets all that it held for one member when it passes to somebody else. */
function storeToken(jwt: string): void {
  if (!isSameUser(jwt, tabToken()))
    for (const key of keysOf("sessionStorage"))
      if (key.startsWith(MEMBER_KEYS)) write("sessionStorage", key, "");
  write("sessionStorage", "member", jwt);
}

/** Moves a token out of the address and out of the history. */
function takeFromAddress(): { jwt?: string; path?: string } {
  const [, jwt, path] = SIGN_IN_LINK.exec(location.hash) ?? [];
  if (jwt) history.replaceState(null, "", `#/${path}`);
  return { jwt, path };
}

/** What the router keeps with each entry in the history, which outlasts a reload without storage. */
export interface HistoryState {
  isMember?: boolean;
  viaHall?: boolean;
}

export const historyState = () => (history.state ?? {}) as HistoryState;

/** A member whose token a reload has lost gets one that the server refuses, and so is no guest. */
let token = takeFromAddress().jwt ?? tabToken() ?? (historyState().isMember ? "lost" : "");
storeToken(token);

export const { keyPrefix } = claimsOf(token);
export const isMember = token !== "";

/** Fires `change` when the member has a new token. */
export const renewals = new EventTarget();

let isAccepted = !isMember || read("sessionStorage", `${keyPrefix}accepted`) !== undefined;
/** It is set while the page reloads for another user. */
let nextToken: string | undefined;
/** Where that user is to arrive. */
let nextPath = "";

export const memberToken = () => token;
export const expiresMs = () => claimsOf(token).expiresMs;

/**
 * Whether the page is known to be its user's. It is false until the server has accepted one of the
 * member's tokens in this tab, so that an old or made-up token opens nothing that they left here.
 */
export const isVerified = () => isAccepted;

export function markVerified(): void {
  isAccepted = true;
  write("sessionStorage", `${keyPrefix}accepted`, "1");
}

function leaveFor(jwt: string, keepsAddress = false): void {
  nextToken = jwt;
  // The address carries the token over the reload, even where storage is refused.
  if (!keepsAddress) history.replaceState(null, "", jwt ? `#/user/${jwt}/${nextPath}` : "#/");
  document.body.hidden = true;
  location.reload();
}

/** Renews the member's token, or changes to the user whom it names. An empty one signs out. */
export function adoptToken(jwt: string, path = ""): void {
  storeToken(jwt);
  nextPath = path;
  if (!isSameUser(jwt, token) || nextToken !== undefined) return leaveFor(jwt);
  token = jwt;
  renewals.dispatchEvent(new Event("change"));
}

// This listener is added before the router's, which must not act for a user who is leaving.
addEventListener("hashchange", (event) => {
  const { jwt, path } = takeFromAddress();
  if (jwt) adoptToken(jwt, path);
  // A change of address cancels the reload. One that the page itself made, on a late reply to the
  // old user, is also undone.
  else if (nextToken !== undefined) leaveFor(nextToken, event.isTrusted);
  if (nextToken !== undefined) event.stopImmediatePropagation();
});

// Back can revive a page that the browser kept whole, after the tab has passed to another user.
let tokenWhenHidden: string | undefined;
addEventListener("pagehide", () => (tokenWhenHidden = tabToken()));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || isSameUser(tokenWhenHidden, tabToken())) return;
  nextPath = "";
  leaveFor(tabToken() ?? "");
});
