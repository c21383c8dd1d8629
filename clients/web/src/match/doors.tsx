/** The pages that turn a link into a token. Taking a seat needs a click: previews open links too. */
import { newRequestId } from "@hap-hall/client";
import { useEffect } from "preact/hooks";
import { server } from "../app/api";
import { useLoad, useTitle } from "../app/hooks";
import { go, keepSecret, secretOf } from "../app/router";
import { keep, recall } from "../app/storage";
import { asUser, user } from "../app/user";
import { NameField } from "../home/name";
import { Form, Loading, Notice, Problem } from "../ui/controls";

function sit(matchId: string, token: string): void {
  keepSecret("play", matchId, token);
  go(`play/${matchId}`, true);
}

async function claim(matchId: string, code: string): Promise<void> {
  // The id outlives the page, so a claim whose answer was lost gives the same token again.
  const requestId = recall(`claiming.${matchId}`) || newRequestId();
  keep(`claiming.${matchId}`, requestId);
  // A server without guests still honours its links.
  const userToken = await user().then(
    ({ token }) => token,
    () => "",
  );
  const { token } = await server.withToken(code).lobby.claimSeat({ matchId, requestId, userToken });
  keep(`claimed.${matchId}`, code);
  sit(matchId, token);
}

export function ClaimPage({ matchId }: { matchId: string }) {
  const code = secretOf("claim", matchId);
  useTitle("Your seat");
  if (!code || code === recall(`claimed.${matchId}`)) return <EnterPage matchId={matchId} />;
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
    sit(matchId, (await asUser.lobby.joinMatch({ matchId, invitation })).token);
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

/** Finds the best door that opens to a token of this browser's, or else of its user's. */
async function bestDoor(matchId: string): Promise<string> {
  let refusal: unknown = new Error("Ask its host for a link");
  const refused = (error: unknown) => {
    refusal = error;
    return undefined;
  };
  const granted = await asUser.lobby.enterMatch({ matchId }).catch(refused);
  if (granted?.hostToken) keepSecret("host", matchId, granted.hostToken);
  const doors = [
    ["play", granted?.seatToken],
    ["host", ""],
    ["watch", granted?.spectatorToken],
  ] as const;
  for (const [door, fresh] of doors) {
    for (const token of [secretOf(door, matchId), fresh]) {
      if (!token || !(await server.withToken(token).match.getView({ matchId }).catch(refused)))
        continue;
      keepSecret(door, matchId, token);
      return door;
    }
  }
  throw refusal;
}

export function EnterPage({ matchId }: { matchId: string }) {
  const { value: door, problem } = useLoad(() => bestDoor(matchId), [matchId]);
  useEffect(() => {
    if (door) go(`${door}/${matchId}`, true);
  }, [door, matchId]);
  return problem ? <Notice title="This match is closed to you">{problem}</Notice> : <Loading />;
}
