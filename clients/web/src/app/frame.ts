/**
 * Lets a site that frames the page renew its member's token. The gateway's `frame-ancestors` limits
 * who the parent can be, and what is posted to it holds no secret.
 */
import { adoptToken, expiresMs, memberToken, renewals } from "./member";

export const isFramed = window.parent !== window;

const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const EXPIRY_NOTICE_MS = 60_000;
/** A site that fails to answer, or answers with a bad token, is asked no more often than this. */
const ASK_AGAIN_MS = 10_000;
const ANSWER_WAIT_MS = 2000;
const CHECK_EVERY_MS = 1000;

const askedMs = { expiring: -Infinity, refused: -Infinity };
let refusedToken: string | undefined;

function askIfNeeded(): void {
  const isRefused = refusedToken === memberToken();
  const isExpiring = Date.now() + EXPIRY_NOTICE_MS > (expiresMs() ?? Infinity);
  const reason = isRefused ? "refused" : "expiring";
  if (!(isRefused || isExpiring) || performance.now() < askedMs[reason] + ASK_AGAIN_MS) return;
  askedMs[reason] = performance.now();
  window.parent.postMessage({ type: "hap.token-needed", reason }, "*");
}

function onMessage({ source, data }: MessageEvent<unknown>): void {
  const { type, token } = Object(data) as Record<string, unknown>;
  if (source !== window.parent || type !== "hap.token") return;
  // A site whose own session has ended may post its login page, which must not sign the user out.
  if (typeof token === "string" && JWT.test(token.trim())) adoptToken(token.trim());
  else console.warn("Hap Hall ignored a hap.token message whose token is no JWT.");
}

if (isFramed) {
  addEventListener("message", onMessage);
  setInterval(askIfNeeded, CHECK_EVERY_MS);
}

/** Tells the framing site that a token was refused, and gives it a moment to send another. */
export async function awaitRenewal(token: string): Promise<void> {
  if (!isFramed || token !== memberToken()) return;
  refusedToken = token;
  askIfNeeded();
  await new Promise((resolve) => {
    const signal = AbortSignal.timeout(ANSWER_WAIT_MS);
    signal.onabort = resolve;
    renewals.addEventListener("change", resolve, { signal });
  });
}
