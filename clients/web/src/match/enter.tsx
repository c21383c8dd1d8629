/** The page that takes the user into a match by the best way that they have. */
import { useEffect, useState } from "preact/hooks";
import { mayPass } from "../app/api";
import { Ban, isBan } from "../app/ban";
import { useLoad, useTitle } from "../app/hooks";
import { isMember } from "../app/member";
import { go } from "../app/router";
import { seatTokens, secretOf, storeSecret } from "../app/secrets";
import { SignedIn } from "../app/sign-in";
import { readFromTab, storeInTab } from "../app/storage";
import { asUser, SignInError, useUser } from "../app/user";
import { summaryOf, MatchFacts } from "../home/summary";
import { Loading, Notice } from "../ui/controls";
import { t } from "../words/text";
import { AccessCheck, type Access } from "./access";

/** Leaves the present page out of the history, since it would only lead here again. */
export function enter(kind: Access["kind"], matchId: string, token: string): void {
  storeSecret(kind, matchId, token);
  go(`${kind}/${matchId}`, true);
}

/** Set while a tab watches because a link without a token, such as a post's, found no seat here. */
export const seatlessKey = (matchId: string) => `seatless.${matchId}`;

export const findSeatAdvice = () =>
  t(
    "If you play in this match, open the link in the browser in which you took your seat. There, “Other device” in the Table tab gives a link for this one. If that browser is lost, ask the host for a new seat link.",
  );

/** The user's seats, or else the host's view, or else a spectator's. */
async function waysIn(matchId: string): Promise<Access[]> {
  const check = new AccessCheck(matchId);
  let notGranted: unknown;
  const granted = await asUser(({ lobby }) => lobby.enterMatch({ matchId })).catch(
    (error: unknown) => {
      if (mayPass(error)) throw error;
      notGranted = error;
    },
  );
  if (granted?.hostToken) storeSecret("host", matchId, granted.hostToken);
  const tabSeat = await check.token("play", readFromTab(`play.${matchId}`));
  if (tabSeat) return [tabSeat];
  const seats = await check.seats([...seatTokens(matchId), granted?.seatToken ?? ""]);
  if (seats.length > 0) return seats;
  const host = await check.host();
  if (host) return [host];
  // A banned player is told so, and is not made a spectator without a word.
  const ban = [notGranted, check.refusal].find(isBan);
  if (ban && !(notGranted instanceof SignInError)) throw ban;
  const watcher =
    (await check.token("watch", secretOf("watch", matchId))) ??
    (await check.token("watch", granted?.spectatorToken));
  if (watcher) return [watcher];
  throw notGranted instanceof SignInError ? notGranted : (check.refusal ?? notGranted);
}

function SeatChoice({ matchId, seats }: { matchId: string; seats: readonly Access[] }) {
  const nameOf = ({ view }: Access) => view.you?.name ?? "";
  const sorted = [...seats].sort((one, other) => nameOf(one).localeCompare(nameOf(other)));
  useTitle(t("Which seat?"));
  return (
    <div class="page slim">
      <div class="panel">
        <h1>{t("Which seat?")}</h1>
        {seats[0] && <MatchFacts match={summaryOf(seats[0].view)} />}
        <p>{t("More than one seat of this match has been opened in this browser.")}</p>
        {sorted.map((seat) => (
          <button type="button" class="large" onClick={() => enter("play", matchId, seat.token)}>
            {t("Play as {name}", { name: nameOf(seat) })}
          </button>
        ))}
      </div>
    </div>
  );
}

/** `isLinked` says that a link from outside the hall led here. */
export function EnterPage({ matchId, isLinked }: { matchId: string; isLinked?: boolean }) {
  // A platform's member has the same seats in every browser.
  const mayPlayElsewhere = isLinked && !isMember;
  // A member who signs in again may find a way in that was shut before.
  const isSignedOut = useUser().error instanceof SignInError;
  const [attempt, setAttempt] = useState({});
  const inputs = [matchId, isSignedOut, attempt];
  const { value: ways, problem, error } = useLoad(() => waysIn(matchId), inputs);
  const only = ways?.length === 1 ? ways[0] : undefined;
  useEffect(() => {
    if (only?.kind === "watch" && mayPlayElsewhere) storeInTab(seatlessKey(matchId), "yes");
    if (only) enter(only.kind, matchId, only.token);
  }, [only]);
  if (ways && !only) return <SeatChoice matchId={matchId} seats={ways} />;
  if (!problem) return <Loading />;
  if (isBan(error))
    return (
      <div class="page slim">
        <div class="panel">
          <h1>{t("This match is closed to you")}</h1>
          <Ban ban={error} retry={() => setAttempt({})} />
          <a class="button" href="#/">
            {t("Back to the hall")}
          </a>
        </div>
      </div>
    );
  const title = mayPass(error) ? t("The match has not loaded") : t("This match is closed to you");
  return (
    <SignedIn>
      <Notice title={title} advice={mayPlayElsewhere && !mayPass(error) && findSeatAdvice()}>
        {problem}
      </Notice>
    </SignedIn>
  );
}
