/** Makes a call that starts something safe to repeat, after a lost reply or a reload. */
import { newRequestId } from "@hap-hall/client";
import { mayPass } from "./api";
import { readStored, storeInTab } from "./storage";
import { SignInError } from "./user";

const keyOf = (purpose: string) => `request.${purpose}`;

/** Whether a call for this purpose was sent, and the server's answer is still unknown. */
export function isUnanswered(purpose: string): boolean {
  return readStored(keyOf(purpose)) !== "";
}

/** Every try for one purpose carries the same request id, until the server has answered one. */
export async function withRequestId<Reply>(
  purpose: string,
  call: (requestId: string) => Promise<Reply>,
): Promise<Reply> {
  const key = keyOf(purpose);
  const earlierId = readStored(key);
  const requestId = earlierId || newRequestId();
  storeInTab(key, requestId);
  try {
    const reply = await call(requestId);
    storeInTab(key, "");
    return reply;
  } catch (error) {
    // A refused sign-in says nothing of what became of an earlier try.
    if (!mayPass(error)) storeInTab(key, error instanceof SignInError ? earlierId : "");
    throw error;
  }
}
