/** Keeps this browser in as the host when the host's link is reissued. */
import { newRequestId } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { persist, server } from "../app/api";
import { secretOf, storeSecret } from "../app/secrets";
import { readStored, store } from "../app/storage";
import { asUser } from "../app/user";

/**
 * The secret for which the server will exchange the present token, once that has revoked itself. It
 * is stored before it is sent, so that neither a lost reply nor a reload locks the host out.
 */
export function reissueSecret(matchId: string): string {
  const key = `reissue.${secretOf("host", matchId)}`;
  if (!readStored(key)) store(key, newRequestId());
  return readStored(key);
}

/** Returns undefined if the server refuses the call, and keeps trying while it is away or busy. */
function unlessRefused<Reply>(call: () => Promise<Reply>): Promise<Reply | undefined> {
  return persist(call).catch(() => undefined);
}

/** The token that works now, or an empty string if this browser has no right to it. */
export async function validHostToken(matchId: string, token: string): Promise<string> {
  const secret = readStored(`reissue.${token}`);
  const host = server.withToken(token).host;
  const links = await unlessRefused(() => host.getLinks({ matchId, secret }));
  // A co-host is not given the host's token, and keeps their own.
  if (links) return links.hostToken || token;
  const granted = await unlessRefused(() => asUser(({ lobby }) => lobby.enterMatch({ matchId })));
  return granted && granted.hostToken !== token ? granted.hostToken : "";
}

/** `hostToken` is empty if this browser has none, or has one that was revoked for good. */
export function useHostToken(matchId: string, isWanted: boolean) {
  const [hostToken, setHostToken] = useState(() => (isWanted ? secretOf("host", matchId) : ""));
  const renewHostToken = () => {
    if (!hostToken) return;
    void validHostToken(matchId, hostToken).then((valid) => {
      if (valid) storeSecret("host", matchId, valid);
      setHostToken(valid);
    });
  };
  return { hostToken, renewHostToken };
}
