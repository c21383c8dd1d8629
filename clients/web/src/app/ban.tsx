/** What a banned user is shown, and how a page comes back when the ban is over. */
import { HapError } from "@hap-hall/client";
import { useEffect } from "preact/hooks";
import { ActingButton } from "../ui/controls";
import { errorText } from "../words/server";
import { t } from "../words/text";

/** The server gives a ban's end in whole seconds, rounded down. */
const ROUNDING_MS = 1000;
/** A browser fires a longer timer at once. */
const TIMER_MAX_MS = 2 ** 31 - 1;

/** Whether the user is banned, or the token was revoked by a ban that may be over by now. */
export function isBan(error: unknown): error is HapError {
  return error instanceof HapError && ["ban.in-force", "token.revoked.banned"].includes(error.key);
}

export const banEndMs = (ban: HapError) => Date.parse(ban.params?.value ?? "") + ROUNDING_MS;

/**
 * Says when the ban ends, and calls `retry` once at that time. The button is for a ban that is
 * lifted early, and for a browser whose clock is wrong.
 */
export function Ban({ ban, retry }: { ban: HapError; retry: () => void }) {
  const endMs = banEndMs(ban);
  useEffect(() => {
    const waitMs = endMs - Date.now();
    if (!(waitMs > 0 && waitMs <= TIMER_MAX_MS)) return;
    const timer = setTimeout(retry, waitMs);
    return () => clearTimeout(timer);
  }, [endMs]);
  return (
    <>
      <p role="alert">{errorText(ban)}</p>
      <ActingButton act={retry}>{t("Check again")}</ActingButton>
    </>
  );
}
