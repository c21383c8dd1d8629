import type { MatchSummary } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { asUser } from "../app/user";
import { findGame, GAMES } from "../games/list";
import { Countdown } from "../ui/clock";
import { Action, Panel, Problem } from "../ui/controls";
import { Segments } from "../ui/fields";
import { count, list } from "../ui/untranslated";
import { quickMatch } from "./start";

const REFRESH_MS = 4000;
const PAGE_SIZE = 6;
const NAMES_SHOWN = 4;

/** Follows a listing one page at a time. `pager` holds the buttons that turn the page. */
export function usePages<Page extends { nextPageToken: string }>(
  load: (pageToken: string) => Promise<Page>,
  refreshMs?: number,
) {
  const [tokens, setTokens] = useState<string[]>([]);
  const token = tokens.at(-1) ?? "";
  const { value: page, problem } = useLoad(() => load(token), [token], { refreshMs });
  const next = page?.nextPageToken;
  const pager = (token || next) && (
    <div class="spread">
      <button
        type="button"
        class="quiet"
        disabled={!token}
        onClick={() => setTokens(tokens.slice(0, -1))}
      >
        Previous
      </button>
      <button
        type="button"
        class="quiet"
        disabled={!next}
        onClick={() => setTokens([...tokens, next ?? ""])}
      >
        Next
      </button>
    </div>
  );
  return { page, problem, pager };
}

function MatchRow({
  match,
  href,
  notice,
  children,
}: {
  match: MatchSummary;
  href: string;
  /** Why the user has lost their seat or their place. */
  notice?: string;
  children: ComponentChildren;
}) {
  const { title, players, phase, round, pace } = match;
  const game = findGame(match.game);
  const others = players.length - NAMES_SHOWN;
  const names = [...players.slice(0, NAMES_SHOWN), ...(others > 0 ? [`${others} more`] : [])];
  const facts = [
    title && game.title,
    pace !== "live" && pace,
    phase !== "open" && game.phaseName(phase, round),
    list(names),
  ];
  return (
    <li>
      <a class="match-row" href={href}>
        <span class="grow">
          <b>{title || game.title}</b>
          <small>{facts.filter(Boolean).join(" · ")}</small>
          {notice && <small>{notice}</small>}
        </span>
        {children}
      </a>
    </li>
  );
}

export function MyMatches() {
  const { page, problem, pager } = usePages(
    (pageToken) => asUser.directory.listMyMatches({ pageToken, pageSize: PAGE_SIZE }),
    REFRESH_MS,
  );
  return (
    <Panel title="My matches">
      {page?.matches.length === 0 && (
        <p class="soft">The matches that you play will wait for you here.</p>
      )}
      <ul class="rows">
        {page?.matches.map(
          ({ match, owed, rank, notice }) =>
            match && (
              <MatchRow
                key={match.matchId}
                match={match}
                href={`#/match/${match.matchId}`}
                notice={notice}
              >
                <span class="state">
                  {owed.length > 0 && (
                    <span class="badge" title={owed.join(" ")}>
                      Your turn
                    </span>
                  )}
                  {rank > 0 && <span class="tag">{rank === 1 ? "Won" : `Place ${rank}`}</span>}
                  {match.deadline && <Countdown deadline={match.deadline} now={Date.now} />}
                </span>
              </MatchRow>
            ),
        )}
      </ul>
      {pager}
      <Problem text={problem} />
    </Panel>
  );
}

function Listed({ state }: { state: string }) {
  const { page, problem, pager } = usePages(
    (pageToken) => asUser.directory.listMatches({ state, pageToken, pageSize: PAGE_SIZE }),
    REFRESH_MS,
  );
  const open = state === "open";
  return (
    <>
      {page?.matches.length === 0 && (
        <p class="soft">
          {open
            ? "No table has a free seat. A quick match opens one."
            : "No listed match is being played."}
        </p>
      )}
      <ul class="rows">
        {page?.matches.map((match) => (
          <MatchRow
            key={match.matchId}
            match={match}
            href={`#/${open ? "join" : "match"}/${match.matchId}`}
          >
            <span class="tag">{open ? count(match.freeSeats, "free seat") : "Watch"}</span>
          </MatchRow>
        ))}
      </ul>
      {pager}
      <Problem text={problem} />
    </>
  );
}

export function ListedMatches() {
  const [state, setState] = useState("open");
  return (
    <Panel title="Open matches">
      <Segments
        bare
        label="Show"
        value={state}
        onChange={setState}
        options={[
          ["open", "To join"],
          ["running", "To watch"],
        ]}
      />
      <Listed key={state} state={state} />
      <div>
        {GAMES.map(
          (game) =>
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
