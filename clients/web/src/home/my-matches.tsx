/** The user's matches: those on the server's list, and those that only this browser knows of. */
import { isOver, type MyMatch } from "@hap-hall/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { asUser, type User } from "../app/user";
import { Deadline } from "../ui/clock";
import { Panel, Problem } from "../ui/controls";
import { say } from "../words/server";
import { t } from "../words/text";
import { PAGE_SIZE, REFRESH_MS } from "./listings";
import { loadOpenedMatches, type MyRow } from "./opened";
import { usePages } from "./pages";
import { MatchRow } from "./summary";

/** For the rows that cost a call each, and for a hidden tab, whose title says when a match waits. */
const SLOW_REFRESH_MS = 20_000;

function useSlowTicks(): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((old) => old + 1), SLOW_REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return ticks;
}

function rowsOf({ match, owedPhrases, rank, noticePhrase }: MyMatch): MyRow[] {
  const notice = noticePhrase && say(noticePhrase);
  return match ? [{ match, owed: owedPhrases.map(say), rank, notice }] : [];
}

/** The server's own order: the matches that wait, then those that go on, then those that are over. */
const urgencyOf = ({ match, owed }: MyRow) => (owed.length > 0 ? 2 : isOver(match) ? 0 : 1);

/** Without a user there are only the matches whose links were opened here. */
export function useMyMatches(me: User | undefined) {
  const version = `${useSlowTicks()} ${me?.playerId}`;
  const { page, problem, pager, isFirst } = usePages(
    async (pageToken) =>
      me
        ? asUser(({ directory }) => directory.listMyMatches({ pageToken, pageSize: PAGE_SIZE }))
        : { matches: [], nextPageToken: "" },
    { refreshMs: REFRESH_MS, version },
  );
  const opened = useLoad(loadOpenedMatches, [], { version });
  const listed = page?.matches.flatMap(rowsOf) ?? [];
  const isListed = ({ match }: MyRow) => listed.some((row) => row.match.matchId === match.matchId);
  const unlisted = isFirst ? (opened.value ?? []).filter((row) => !isListed(row)) : [];
  const rows = [...listed, ...unlisted].sort((one, other) => urgencyOf(other) - urgencyOf(one));
  // Whatever waits is on the first page, so a later page keeps that page's answer.
  const isWaiting = useRef(false);
  if (isFirst) isWaiting.current = rows.some(({ owed }) => owed.length > 0);
  return {
    rows,
    pager,
    problem: problem ?? opened.problem,
    isEmpty: page !== undefined && opened.value !== undefined && rows.length === 0,
    isWaiting: isWaiting.current,
  };
}

export function MyMatches({ rows, pager, problem, isEmpty }: ReturnType<typeof useMyMatches>) {
  return (
    <Panel title={t("My matches")}>
      {isEmpty && <p class="soft">{t("The matches that you play will wait for you here.")}</p>}
      <ul class="rows">
        {rows.map(({ match, owed, rank, notice }) => (
          <MatchRow key={match.matchId} match={match} page="match" notice={notice}>
            <span class="state">
              {owed.length > 0 && (
                <span class="badge" title={owed.join(" ")}>
                  {t("Your turn")}
                </span>
              )}
              {rank > 0 && (
                <span class="tag">{rank === 1 ? t("Won") : t("Place {rank}", { rank })}</span>
              )}
              {match.deadline && (
                <Deadline deadline={match.deadline} now={Date.now} pace={match.pace} />
              )}
            </span>
          </MatchRow>
        ))}
      </ul>
      {pager}
      <Problem text={problem} />
    </Panel>
  );
}
