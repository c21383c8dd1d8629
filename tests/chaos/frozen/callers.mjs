// Turns a caller that a corpus names into a token that is good today.
//
// A caller is `{ apiKey: true }`, a platform's user `{ userId, name }`, or `{ token }` as the
// release gave it out. A match's tokens expire three years after it was made, and the server gives
// out no later ones. So the test, which knows the secret, signs the same claims with a new expiry.
import { jwt } from "../../system/harness/index.mjs";
import { blake2b } from "./blake2b.mjs";

/** The `HAP_SECRET` of every corpus. Match ids, tokens and signatures depend on it. */
export const SECRET = "the secret of the frozen matches, and of nothing else";
export const PLATFORM = { apiKey: true };

// These follow common/auth/token.c and common/auth/keys.c.
const ROLES = { user: 2, host: 3, seat: 4, watch: 5, claim: 6 };
const EXPIRY_BYTES = 5;
const MAC_BYTES = 16;
const TOKEN_KEY = blake2b(Buffer.from("token"), 32, blake2b(Buffer.from(SECRET), 32));

const DAY_SECONDS = 24 * 3600;

function renew(token) {
  const [, prefix, encoded] = token.match(/^([a-z]+)_(.*)$/);
  const claims = Buffer.from(encoded, "base64url").subarray(0, -MAC_BYTES);
  claims.writeUIntLE(Math.floor(Date.now() / 1000) + DAY_SECONDS, 0, EXPIRY_BYTES);
  const mac = blake2b(Buffer.concat([Buffer.of(ROLES[prefix]), claims]), MAC_BYTES, TOKEN_KEY);
  return `${prefix}_${Buffer.concat([claims, mac]).toString("base64url")}`;
}

const renewed = new Map();

export function tokenOf(server, { apiKey, userId, name, token }) {
  if (apiKey) return server.apiKey;
  if (userId) return jwt(userId, name);
  if (!renewed.has(token)) renewed.set(token, renew(token));
  return renewed.get(token);
}
