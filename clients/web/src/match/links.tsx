/**
 * The pages that turn a link into a token. Each says where its link leads before anything is used
 * up. Taking a seat needs a click, because chat programs open links to make previews.
 */
import { HapError, isOver, newRequestId, type PreviewLinkResponse } from "@hap-hall/client";
import { useEffect } from "preact/hooks";
import { mayPass, server } from "../app/api";
import { useLoad, useTitle } from "../app/hooks";
import { withRequestId } from "../app/request-id";
import { seatTokens, secretOf, tagOf } from "../app/secrets";
import { store, readStored } from "../app/storage";
import { asUser, SignInError, user, useUser } from "../app/user";
import { NameField } from "../home/name";
import { MatchFacts } from "../home/summary";
import { Action, Loading, Notice } from "../ui/controls";
import { errorText } from "../words/server";
import { t } from "../words/text";
import { AccessCheck } from "./access";
import { enter, EnterPage } from "./enter";

/** A link can be used up, and a table can fill, while its page is open. */
const REFRESH_MS = 5000;

const TITLES: Partial<Record<string, string>> = {
  "claim.used": t("This link has been used"),
  "join.started": t("This match is full"),
  "join.full": t("This match is full"),
  "match.over": t("This match is over"),
};

const keyOf = (error: unknown) => (error instanceof HapError ? error.key : "");

function Unusable({ error }: { error: unknown }) {
  if (!error) return <Loading />;
  const title = mayPass(error) ? t("The match has not loaded") : t("This link does not work");
  return <Notice title={TITLES[keyOf(error)] ?? title}>{errorText(error)}</Notice>;
}

/** A seat link works without a user, as on a server that admits no guests. */
async function userTokenIfAny(): Promise<string> {
  try {
    return (await user()).token;
  } catch (error) {
    if (mayPass(error) || error instanceof SignInError) throw error;
    return "";
  }
}

/** A seat link, and what this browser has done with it. */
class SeatLink {
  #requestKey: string;
  #tokenKey: string;

  constructor(
    readonly matchId: string,
    readonly code: string,
  ) {
    this.#requestKey = `claiming.${matchId}.${tagOf(code)}`;
    this.#tokenKey = `claimed.${matchId}.${tagOf(code)}`;
  }

  /** The request id outlasts the tab, as nothing else can recover a seat whose reply was lost. */
  async claim(requestId = readStored(this.#requestKey) || newRequestId()): Promise<string> {
    const request = { matchId: this.matchId, requestId, userToken: await userTokenIfAny() };
    store(this.#requestKey, requestId);
    const { token } = await server.withToken(this.code).lobby.claimSeat(request);
    store(this.#tokenKey, token);
    return token;
  }

  /** Where the link leads, or its seat's token if it was this browser that used it. */
  async preview(): Promise<{ offer?: PreviewLinkResponse; token?: string }> {
    const { matchId, code } = this;
    try {
      return { offer: await server.withToken(code).lobby.previewLink({ matchId }) };
    } catch (error) {
      if (keyOf(error) !== "claim.used") throw error;
      // Earlier releases stored one claim for each match, under keys without a tag.
      const earlier = readStored(`claimed.${matchId}`) === code ? seatTokens(matchId)[0] : "";
      const token = readStored(this.#tokenKey) || earlier;
      if (token) return { token };
      const requestId = readStored(this.#requestKey) || readStored(`claiming.${matchId}`);
      if (!requestId) throw error;
      return { token: await this.claim(requestId) };
    }
  }
}

/** Whoever plays or hosts a match already has most likely opened somebody else's link. */
async function partInMatch(matchId: string): Promise<string | undefined> {
  const check = new AccessCheck(matchId);
  if ((await check.seats(seatTokens(matchId))).length > 0)
    return t("This browser has a seat in this match already.");
  return (await check.host()) && t("You are this match's host.");
}

function Claim({ link }: { link: SeatLink }) {
  const { matchId } = link;
  const { value, error } = useLoad(() => link.preview(), [], { refreshMs: REFRESH_MS });
  const { offer, token } = value ?? {};
  const { value: own, error: ownError } = useLoad(
    async () => ({ part: await partInMatch(matchId) }),
    [],
  );
  useEffect(() => {
    if (token) enter("play", matchId, token);
  }, [token]);
  useTitle(t("Your seat"));
  if (!offer?.match || !own) return <Unusable error={error ?? ownError} />;
  const { match, seat: name } = offer;
  const hasEnded = isOver(match);
  const doubt =
    !hasEnded &&
    own.part &&
    `${own.part} ${t("If you take this seat, its link no longer works for {name}.", { name })}`;
  return (
    <div class="page slim">
      <div class="panel">
        <h1>{hasEnded ? t("This match is over") : t("A seat is saved for {name}", { name })}</h1>
        <MatchFacts match={match} />
        <p>
          {hasEnded
            ? t("This link is for the seat of {name}, and can still show how it went.", { name })
            : t(
                "This link works once. After that the seat belongs to this browser, and not even the host can play it.",
              )}
        </p>
        {doubt && <p class="warning">{doubt}</p>}
        <Action
          kind="primary large"
          confirm={doubt}
          run={async () => enter("play", matchId, await link.claim())}
        >
          {hasEnded ? t("See the result") : t("Take my seat")}
        </Action>
      </div>
    </div>
  );
}

export function ClaimPage({ matchId }: { matchId: string }) {
  const code = secretOf("claim", matchId);
  return code ? <Claim link={new SeatLink(matchId, code)} /> : <EnterPage matchId={matchId} />;
}

export function JoinPage({ matchId }: { matchId: string }) {
  const request = { matchId, invitation: secretOf("join", matchId) };
  const { value: me } = useUser();
  const { value: offer, error } = useLoad(
    () => asUser(({ lobby }) => lobby.previewLink(request)),
    [],
    { refreshMs: REFRESH_MS },
  );
  const join = async () => {
    const { token } = await withRequestId(`join.${matchId}`, (requestId) =>
      asUser(({ lobby }) => lobby.joinMatch({ ...request, requestId })),
    );
    enter("play", matchId, token);
  };
  useTitle(t("Join a match"));
  // A seat that came by a seat link may be unknown to the server as this user's.
  const holdsSeat = error !== undefined && seatTokens(matchId).length > 0;
  if (offer?.seated || holdsSeat) return <EnterPage matchId={matchId} />;
  if (!offer?.match || !me) return <Unusable error={error} />;
  return (
    <div class="page slim">
      <form class="panel">
        <h1>{t("Join the table")}</h1>
        <MatchFacts match={offer.match} />
        <p>
          {t(["{count} seat is free.", "{count} seats are free."], {
            count: offer.match.freeSeats,
          })}{" "}
          {t("You can leave again until the match starts.")}
        </p>
        <NameField me={me} />
        <Action submits kind="primary large" run={join}>
          {t("Join the match")}
        </Action>
      </form>
    </div>
  );
}
