import type { ComponentChildren } from "preact";
import { t } from "../words/text";
import { isFramed } from "./frame";
import { adoptToken } from "./member";
import { site } from "./site";
import { SignInError, useUser } from "./user";

/** Shows its children, unless the server refuses the member's token. */
export function SignedIn({ children }: { children: ComponentChildren }) {
  const { error } = useUser();
  if (!(error instanceof SignInError)) return <>{children}</>;
  return (
    <div class="page slim">
      <div class="panel">
        <h1>{t("Sign in again")}</h1>
        <p role="alert">{error.message}</p>
        <p class="soft">{t("Your matches are kept for you.")}</p>
        {!isFramed && (
          <button type="button" onClick={() => adoptToken("")}>
            {site.guests ? t("Continue as a guest") : t("Continue without signing in")}
          </button>
        )}
      </div>
    </div>
  );
}
