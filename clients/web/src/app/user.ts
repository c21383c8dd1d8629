/** The current user: a platform's member, or a guest account that is made on the first visit. */
import { HapError, type HapClient, type WhoAmIResponse } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { t } from "../words/text";
import { server } from "./api";
import { awaitRenewal } from "./frame";
import { useLoad, type Loaded } from "./hooks";
import { isMember, markVerified, memberToken, renewals } from "./member";
import { store, readStored } from "./storage";

export type User = WhoAmIResponse & { token: string };

/** Whether to offer a call. Until the server has said what it disallows, everything is offered. */
export function isAllowed(
  who: WhoAmIResponse | undefined,
  method: "CreateMatch" | "QuickMatch" | "Rematch",
): boolean {
  return !who?.disallowed.includes(method);
}

/** False for somebody who has only opened a match's link, and for whom no guest was made. */
export const hasAccount = () => isMember || readStored("guest") !== "";

/** The server does not accept the member's token, and only the platform can give another. */
export class SignInError extends Error {}

type Call<Reply> = (client: HapClient) => Promise<Reply>;

const ADJECTIVES = [
  t("Brisk"),
  t("Calm"),
  t("Keen"),
  t("Lucky"),
  t("Merry"),
  t("Nimble"),
  t("Sly"),
];
const ANIMALS = [t("Badger"), t("Crane"), t("Fox"), t("Hare"), t("Magpie"), t("Otter"), t("Tiger")];

let current: Promise<User> | undefined;
const listeners = new Set<() => void>();

function replaceUser(next: Promise<User> | undefined): void {
  current = next;
  for (const listener of listeners) listener();
}

renewals.addEventListener("change", () => replaceUser(undefined));

const isUnauthenticated = (error: unknown): error is HapError =>
  error instanceof HapError && error.code === "unauthenticated";

function signInError(key = ""): SignInError {
  if (key === "jwt.expired")
    return new SignInError(t("Your sign-in has expired. Sign in again through the platform."));
  return new SignInError(t("Your sign-in is not valid. Sign in again through the platform."));
}

/** If the token is refused, a framing site gets one chance to renew it before the call fails. */
async function asMember<Reply>(call: Call<Reply>, mayRenew = true): Promise<Reply> {
  const token = memberToken();
  try {
    return await call(server.withToken(token));
  } catch (error) {
    if (!isUnauthenticated(error)) throw error;
    if (mayRenew) await awaitRenewal(token);
    if (token !== memberToken()) return asMember(call, false);
    const refusal = Promise.reject(signInError(error.key));
    replaceUser(refusal);
    return refusal;
  }
}

async function signInMember(): Promise<User> {
  const member = await asMember((client) => client.users.whoAmI());
  // The server also knows a guest's token and a match's, neither of which signs a member in.
  if (member.guest || !member.playerId) throw signInError();
  markVerified();
  return { ...member, token: memberToken() };
}

function anyOf(words: readonly string[]): string {
  return words[Math.floor(Math.random() * words.length)] ?? "";
}

async function signInGuest(name: string, earlierToken: string): Promise<User> {
  const guest = await server.users.signInGuest({ name, token: earlierToken });
  store("guest", guest.token);
  store("name", guest.name);
  return { ...(await server.withToken(guest.token).users.whoAmI()), token: guest.token };
}

/** Each visit renews a guest's token, so a regular keeps their matches and rating. */
async function renewGuest(): Promise<User> {
  const anyName = t("{adjective} {animal}", {
    adjective: anyOf(ADJECTIVES),
    animal: anyOf(ANIMALS),
  });
  const name = readStored("name") || anyName;
  try {
    return await signInGuest(name, readStored("guest"));
  } catch (error) {
    // The token has expired, or is from another server.
    if (isUnauthenticated(error)) return signInGuest(name, "");
    throw error;
  }
}

/** A sign-in that fails is tried afresh by the next call, unless it needs a new token. */
export function user(): Promise<User> {
  current ??= (isMember ? signInMember() : renewGuest()).catch((error: unknown) => {
    if (!(error instanceof SignInError)) current = undefined;
    throw error;
  });
  return current;
}

/** The user, loaded again whenever a member's token is renewed or refused. */
export function useUser(): Loaded<User> {
  const [version, setVersion] = useState({});
  useEffect(() => {
    const listener = () => setVersion({});
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return useLoad(user, [], { version });
}

/** Calls that are made meanwhile wait for the new name, and keep the old one if it is refused. */
export function rename(name: string): Promise<User> {
  const before = user();
  const after = before.then(({ token }) => signInGuest(name, token));
  current = after.catch(() => before);
  return after;
}

/** Makes a call under the user's own token. */
export async function asUser<Reply>(call: Call<Reply>): Promise<Reply> {
  const { token } = await user();
  return isMember ? asMember(call) : call(server.withToken(token));
}
