/** Tells a player who comes back what happened without them. */
import { isOver } from "@hap-hall/client";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { readStored, store } from "../app/storage";
import type { Played } from "../games/record";
import { DialogButton, Problem } from "../ui/controls";
import { signed } from "../ui/format";
import { t } from "../words/text";
import { History } from "./history";
import { entriesOf, idOf, isAdjustment, ownSeat, totalOf } from "./rounds";
import { isFrozen, useMatch, viewerKey, type MatchState } from "./state";

/** Comes before every round, of which a game's first may have the number 0. */
const NO_ROUND = -1;

const isRound = ({ phase }: Played) => phase === "round";

/**
 * The last round whose outcome the viewer has seen, and a way to say that they have seen `latest`.
 * It is unknown if this browser is new to the match, and the viewer missed the latest round.
 */
function useSeen(latest: number, missedLatest: boolean): [number | undefined, () => void] {
  const key = viewerKey(useMatch(), "seen");
  const [, redraw] = useState({});
  const drawn = useRef(latest);
  const markSeen = () => store(key, String(latest));
  // This runs before the page is drawn, so that a round that was watched never flashes a notice.
  useMemo(() => {
    const stored = readStored(key);
    const isNext = latest > drawn.current && latest <= Math.max(drawn.current, 0) + 1;
    const wasWatched = isNext && !document.hidden;
    // The mark is ahead of the match if the server has gone back to an earlier state.
    if (((wasWatched || !stored) && !missedLatest) || (stored && Number(stored) > latest))
      markSeen();
    drawn.current = latest;
  }, [latest]);
  const stored = readStored(key);
  const dismiss = () => {
    markSeen();
    redraw({});
  };
  return [stored ? Number(stored) : undefined, dismiss];
}

/** Whether a round closed with nothing from the viewer, unless their seat was frozen by then. */
function wasMissed({ game, view, events }: MatchState, played: Played): boolean {
  const seat = ownSeat(view);
  if (!isRound(played) || !game.record.wasMissed(played, seat)) return false;
  const openings = events.filter(({ kind }) => kind === "phase");
  const close = openings[openings.findLastIndex((event) => idOf(event) === idOf(played)) + 1];
  const change = events.findLast(
    ({ kind, player, seq }) =>
      (kind === "frozen" || kind === "unfrozen") &&
      [played.players[seat], view.you?.name].includes(player) &&
      seq < (close?.seq ?? 0),
  );
  return change?.kind !== "frozen";
}

function sinceText(count: number, change: number): string {
  const closed = t(
    [
      "{count} round has closed since you last looked.",
      "{count} rounds have closed since you last looked.",
    ],
    { count },
  );
  if (change === 0) return `${closed} ${t("In all, your score has not changed.")}`;
  return `${closed} ${t("In all, your score has changed by {change}.", { change: signed(change) })}`;
}

function Summary({
  latest,
  seen,
  onClose,
}: {
  latest: Played;
  seen?: number;
  onClose: () => void;
}) {
  const match = useMatch();
  const { game, view, events, rounds } = match;
  const seat = ownSeat(view);
  const adjustments = events.filter(({ kind }) => kind === "adjusted").length;
  const load = async () => {
    if (seen === latest.round - 1 && adjustments === 0) return [latest];
    const all = await rounds.upTo(view);
    const isSeen = (played: Played) =>
      isRound(played) && (seen === undefined ? !wasMissed(match, played) : played.round <= seen);
    const isOwnAdjustment = (played: Played) =>
      isAdjustment(played) && entriesOf(match, [played], seat).length > 0;
    return all
      .slice(all.findLastIndex(isSeen) + 1)
      .filter((played) => isRound(played) || isOwnAdjustment(played));
  };
  const version = `${latest.round}/${adjustments}`;
  const { value: unseen, problem } = useLoad(load, [], { version });
  const notice = useRef<HTMLElement>(null);
  // A browser restores the scrolling of a page that is reloaded, which could hide the notice.
  useEffect(() => notice.current?.scrollIntoView({ block: "nearest" }), [unseen === undefined]);
  if (!unseen) return <Problem text={problem} />;
  const missed = unseen.filter((played) => wasMissed(match, played));
  const change = totalOf(entriesOf(match, unseen, seat));
  return (
    <section ref={notice} class="missed" aria-label={t("What you missed")}>
      <p role="status">
        {missed.length > 0 && <b>{game.record.missedText(missed, seat, view.settings)} </b>}
        {missed.length < unseen.length && sinceText(unseen.filter(isRound).length, change)}
      </p>
      <div class="row">
        <DialogButton kind="quiet" title={t("What happened")}>
          {() => <History only={unseen} />}
        </DialogButton>
        <button type="button" class="quiet" onClick={onClose}>
          {t("Got it")}
        </button>
      </div>
    </section>
  );
}

function Unseen() {
  const match = useMatch();
  const { game, view } = match;
  const latest = game.record.latest(view);
  const missedLatest = latest !== undefined && wasMissed(match, latest);
  const [seen, dismiss] = useSeen(latest?.round ?? NO_ROUND, missedLatest);
  if (isFrozen(view, view.you?.name)) return null;
  if (!latest || seen === latest.round || game.isRace?.(view)) return null;
  return <Summary latest={latest} seen={seen} onClose={dismiss} />;
}

/** Once the match is over, the score sheet says it all. */
export function Missed() {
  const { view } = useMatch();
  return view.you && !isOver(view) ? <Unseen /> : null;
}
