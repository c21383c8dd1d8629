/** The current user: a platform's user, or a guest account that is made on the first visit. */
import { HapError } from "@hap-hall/client";
import { server } from "./api";
import { store, storeInTab, readStored } from "./storage";

export interface User {
  token: string;
  name: string;
  playerId: string;
  guest: boolean;
}

const ADJECTIVES = ["Brisk", "Calm", "Clever", "Keen", "Lucky", "Merry", "Nimble", "Quiet", "Sly"];
const ANIMALS = ["Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Magpie", "Otter", "Tiger"];

let current: Promise<User> | undefined;

function anyOf(words: readonly string[]): string {
  return words[Math.floor(Math.random() * words.length)] ?? "";
}

async function signInGuest(name: string, earlierToken: string): Promise<User> {
  const guest = await server.users.signInGuest({ name, token: earlierToken });
  store("guest", guest.token);
  store("name", guest.name);
  return { ...guest, guest: true };
}

/** Returns the token's user, or nothing if the token has expired or is from another server. */
async function identify(token: string): Promise<User | undefined> {
  if (!token) return undefined;
  try {
    return { ...(await server.withToken(token).users.whoAmI()), token };
  } catch (error) {
    if (error instanceof HapError && error.code === "unauthenticated") return undefined;
    throw error;
  }
}

async function signIn(): Promise<User> {
  const member = await identify(readStored("member"));
  if (member && !member.guest) return member;
  // Each visit renews a guest's token, so a regular keeps their matches and rating.
  const guest = await identify(readStored("guest"));
  const name = readStored("name") || `${anyOf(ADJECTIVES)} ${anyOf(ANIMALS)}`;
  return signInGuest(name, guest?.token ?? "");
}

export function user(): Promise<User> {
  current ??= signIn().catch((error: unknown) => {
    current = undefined;
    throw error;
  });
  return current;
}

/** Calls that are made meanwhile wait for the new name, and keep the old one if it is refused. */
export function rename(name: string): Promise<User> {
  const before = user();
  const after = before.then(({ token }) => signInGuest(name, token));
  current = after.catch(() => before);
  return after;
}

/** Switches this tab to the user whom a platform's token names. Other tabs keep their guest. */
export function adoptUser(token: string): void {
  storeInTab("member", token);
  current = undefined;
}

export const asUser = server.withToken(async () => (await user()).token);
