import { useState } from "preact/hooks";
import { useLoad, type LoadOptions } from "../app/hooks";
import { t } from "../words/text";

/** Follows a listing one page at a time. `pager` holds the buttons that turn the page. */
export function usePages<Page extends { nextPageToken: string }>(
  load: (pageToken: string) => Promise<Page>,
  options?: LoadOptions,
) {
  const [tokens, setTokens] = useState<string[]>([]);
  const token = tokens.at(-1) ?? "";
  const { value: page, problem } = useLoad(() => load(token), [token], options);
  const next = page?.nextPageToken;
  const pager = (token || next) && (
    <div class="spread">
      <button
        type="button"
        class="quiet"
        disabled={!token}
        onClick={() => setTokens(tokens.slice(0, -1))}
      >
        {t("Previous")}
      </button>
      <button
        type="button"
        class="quiet"
        disabled={!next}
        onClick={() => setTokens([...tokens, next ?? ""])}
      >
        {t("Next")}
      </button>
    </div>
  );
  return { page, problem, pager, isFirst: token === "" };
}
