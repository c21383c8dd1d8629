/** The matches that anybody may join or watch. */
import { useState } from "preact/hooks";
import { asUser } from "../app/user";
import { GAMES } from "../games/list";
import { Action, Panel, Problem } from "../ui/controls";
import { Segments } from "../ui/fields";
import { t } from "../words/text";
import { usePages } from "./pages";
import { quickMatch } from "./start";
import { MatchRow } from "./summary";

export const REFRESH_MS = 4000;
export const PAGE_SIZE = 6;

function Listed({ state, mayQueue }: { state: string; mayQueue: boolean }) {
  const { page, problem, pager } = usePages(
    (pageToken) =>
      asUser(({ directory }) => directory.listMatches({ state, pageToken, pageSize: PAGE_SIZE })),
    { refreshMs: REFRESH_MS },
  );
  const open = state === "open";
  return (
    <>
      {page?.matches.length === 0 && (
        <p class="soft">
          {open ? t("No table has a free seat.") : t("No listed match is being played.")}{" "}
          {open && mayQueue && t("A quick match opens one.")}
        </p>
      )}
      <ul class="rows">
        {page?.matches.map((match) => (
          <MatchRow key={match.matchId} match={match} page={open ? "join" : "match"}>
            <span class="tag">
              {open
                ? t(["{count} free seat", "{count} free seats"], { count: match.freeSeats })
                : t("Watch")}
            </span>
          </MatchRow>
        ))}
      </ul>
      {pager}
      <Problem text={problem} />
    </>
  );
}

export function ListedMatches({ mayQueue }: { mayQueue: boolean }) {
  const [state, setState] = useState("open");
  return (
    <Panel title={t("Open matches")}>
      <Segments
        bare
        label={t("Which matches")}
        value={state}
        onChange={setState}
        options={[
          ["open", t("To join")],
          ["running", t("To watch")],
        ]}
      />
      <Listed key={state} state={state} mayQueue={mayQueue} />
      <div>
        {GAMES.map(
          (game) =>
            mayQueue &&
            game.correspondenceLabel && (
              <Action kind="quiet" run={() => quickMatch(game, "correspondence")}>
                {game.correspondenceLabel}
              </Action>
            ),
        )}
      </div>
    </Panel>
  );
}
