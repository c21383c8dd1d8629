/**
 * The pages that turn a link into a token. Taking a seat needs a click, because chat programs open
 * links to make previews.
 */
import { newRequestId } from "@hap-hall/client";
import { useEffect } from "preact/hooks";
import { server } from "../app/api";
import { useLoad, useTitle } from "../app/hooks";
import { go, storeSecret, secretOf } from "../app/router";
import { store, readStored } from "../app/storage";
import { asUser, user } from "../app/user";
import { NameField } from "../home/name";
import { Form, Loading, Notice, Problem } from "../ui/controls";

function enterSeat(matchId: string, token: string): void {
  storeSecret("play", matchId, token);
  go(`play/${matchId}`, true);
}

async function claim(matchId: string, code: string): Promise<void> {
  // The request id is stored, so that repeating a claim whose reply was lost gives the same token.
  const requestId = readStored(`claiming.${matchId}`) || newRequestId();
  store(`claiming.${matchId}`, requestId);
  // A seat link works without a user, as on a server that admits no guests.
  const userToken = await user().then(
    ({ token }) => token,
    () => "",
  );
  const { token } = await server.withToken(code).lobby.claimSeat({ matchId, requestId, userToken });
  store(`claimed.${matchId}`, code);
  enterSeat(matchId, token);
}

export function ClaimPage({ matchId }: { matchId: string }) {
  const code = secretOf("claim", matchId);
  useTitle("Your seat");
  if (!code || code === readStored(`claimed.${matchId}`)) return <EnterPage matchId={matchId} />;
  return (
    <div class="page slim">
      <Form kind="panel" run={() => claim(matchId, code)}>
        <h1>A seat is saved for you</h1>
        <p>
          This link works once. After that the seat belongs to this browser, and not even the host
          can play it.
        </p>
        <button class="primary large">Take my seat</button>
      </Form>
    </div>
  );
}

export function JoinPage({ matchId }: { matchId: string }) {
  const { value: me, problem } = useLoad(user, []);
  const join = async () => {
    const invitation = secretOf("join", matchId);
    enterSeat(matchId, (await asUser.lobby.joinMatch({ matchId, invitation })).token);
  };
  useTitle("Join a match");
  if (secretOf("play", matchId)) return <EnterPage matchId={matchId} />;
  return (
    <div class="page slim">
      <Form kind="panel" run={join}>
        <h1>Join the table</h1>
        <p>A seat is free. You can leave again until the match starts.</p>
        {me ? <NameField me={me} /> : <Problem text={problem} />}
        <button class="primary large">Join the match</button>
      </Form>
    </div>
  );
}

/**
 * Returns the first of `play`, `host` and `watch` for which this browser has a token that works.
 * For each it tries the stored token, and then one that the server grants to the user.
 */
async function bestLinkKind(matchId: string): Promise<string> {
  let refusal: unknown = new Error("Ask its host for a link");
  const refused = (error: unknown) => {
    refusal = error;
    return undefined;
  };
  const granted = await asUser.lobby.enterMatch({ matchId }).catch(refused);
  if (granted?.hostToken) storeSecret("host", matchId, granted.hostToken);
  const candidates = [
    ["play", granted?.seatToken],
    ["host", ""],
    ["watch", granted?.spectatorToken],
  ] as const;
  for (const [kind, fresh] of candidates) {
    for (const token of [secretOf(kind, matchId), fresh]) {
      if (!token || !(await server.withToken(token).match.getView({ matchId }).catch(refused)))
        continue;
      storeSecret(kind, matchId, token);
      return kind;
    }
  }
  throw refusal;
}

export function EnterPage({ matchId }: { matchId: string }) {
  const { value: kind, problem } = useLoad(() => bestLinkKind(matchId), [matchId]);
  useEffect(() => {
    if (kind) go(`${kind}/${matchId}`, true);
  }, [kind, matchId]);
  return problem ? <Notice title="This match is closed to you">{problem}</Notice> : <Loading />;
}
