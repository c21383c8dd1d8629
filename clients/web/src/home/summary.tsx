/** Names a match to somebody who is not inside it. */
import type { MatchSummary, View } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { findGame } from "../games/list";
import { dateAndTime, list, matchTitle } from "../ui/format";
import { t } from "../words/text";

export type Summary = Pick<
  MatchSummary,
  | "matchId"
  | "game"
  | "title"
  | "pace"
  | "phase"
  | "round"
  | "players"
  | "deadline"
  | "startsAt"
  | "hostSees"
  | "variant"
>;

const NAMES_SHOWN = 4;

export function summaryOf(view: View): Summary {
  const { title = "", pace = "", hostSees = "", variant = "", startsAt } = view.settings ?? {};
  return {
    ...view,
    title,
    pace,
    hostSees,
    startsAt,
    variant,
    players: view.seats.map(({ name }) => name).filter(Boolean),
  };
}

/** When a match that waits for its time starts. The host can put that off, which moves only the deadline. */
export function startTimeOf({ startsAt, deadline }: Summary): string | undefined {
  return startsAt && dateAndTime(deadline ?? startsAt);
}

/** It has a line of its own, since a phone cuts off the end of a row's facts. */
function StartTime({ match }: { match: Summary }) {
  const time = match.phase === "open" && startTimeOf(match);
  return time ? <small>{t("Starts on {time}", { time })}</small> : null;
}

function phaseOf({ game, phase, round }: Summary): string {
  if (phase === "open") return "";
  if (phase === "finished") return t("Finished");
  return phase === "aborted" ? t("Aborted") : findGame(game).phaseName(phase, round);
}

function namesOf({ players }: Summary, most: number): string {
  const count = players.length - most;
  return list(count > 0 ? [...players.slice(0, most), t("{count} more", { count })] : players);
}

const titleOf = ({ title, game }: Summary) => matchTitle(title) || findGame(game).title;

function factsOf(match: Summary, ...more: string[]): string {
  const { title, game, pace, variant } = match;
  const facts = [title && findGame(game).title, pace !== "live" && t("A move a day")];
  const form = findGame(game).variantNames?.[variant];
  // A phase may bear the variant's name.
  return [...new Set([...facts, form, phaseOf(match)]), ...more].filter(Boolean).join(" · ");
}

export function HostSeesAll() {
  return (
    <p class="warning">
      {t(
        "The host sees every hand, score, order and trade, but not the players' private messages.",
      )}
    </p>
  );
}

/** For a page that is about this one match. Every page that gives a seat shows it first. */
export function MatchFacts({ match }: { match: Summary }) {
  return (
    <div class="match-facts">
      <b>{titleOf(match)}</b>
      <small>{factsOf(match)}</small>
      <StartTime match={match} />
      {match.players.length > 0 && (
        <small>{t("Players: {names}", { names: namesOf(match, 2 * NAMES_SHOWN) })}</small>
      )}
      {match.hostSees && <HostSeesAll />}
    </div>
  );
}

interface RowProps {
  match: Summary;
  /** The page that the row opens. */
  page: "match" | "join";
  /** Why the user has lost their seat or their place. */
  notice?: string;
  children: ComponentChildren;
}

export function MatchRow({ match, page, notice, children }: RowProps) {
  return (
    <li>
      <a class="match-row" href={`#/${page}/${match.matchId}`}>
        <span class="grow">
          <b>{titleOf(match)}</b>
          <small>{factsOf(match, namesOf(match, NAMES_SHOWN))}</small>
          <StartTime match={match} />
          {match.hostSees && <small>{t("The host sees every hand")}</small>}
          {notice && <small>{notice}</small>}
        </span>
        {children}
      </a>
    </li>
  );
}
