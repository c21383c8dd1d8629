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
import { entriesOf, ownSeat, totalOf } from "./rounds";
import { useMatch, viewerKey } from "./state";

/** Comes before every round, of which a game's first may have the number 0. */
const NO_ROUND = -1;

/**
 * The last round whose outcome the viewer has seen, and a way to say that they have seen `latest`.
 * It is unknown if this browser is new to the match, and the viewer missed the latest round.
 */
function useSeen(latest: number, wasMissed: boolean): [number | undefined, () => void] {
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
    if (((wasWatched || !stored) && !wasMissed) || (stored && Number(stored) > latest)) markSeen();
    drawn.current = latest;
  }, [latest]);
  const stored = readStored(key);
  const dismiss = () => {
    markSeen();
    redraw({});
  };
  return [stored ? Number(stored) : undefined, dismiss];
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
  const { game, view, rounds } = match;
  const seat = ownSeat(view);
  const wasMissed = (played: Played) => game.record.wasMissed(played, seat);
  const load = async () => {
    if (seen === latest.round - 1) return [latest];
    const all = (await rounds.upTo(view)).filter(({ phase }) => phase === "round");
    const isSeen = (played: Played) =>
      seen === undefined ? !wasMissed(played) : played.round <= seen;
    return all.slice(all.findLastIndex(isSeen) + 1);
  };
  const { value: unseen, problem } = useLoad(load, [], { version: latest.round });
  const notice = useRef<HTMLElement>(null);
  // A browser restores the scrolling of a page that is reloaded, which could hide the notice.
  useEffect(() => notice.current?.scrollIntoView({ block: "nearest" }), [unseen === undefined]);
  if (!unseen) return <Problem text={problem} />;
  const missed = unseen.filter(wasMissed);
  const change = totalOf(entriesOf(match, unseen, seat));
  return (
    <section ref={notice} class="missed" aria-label={t("What you missed")}>
      <p role="status">
        {missed.length > 0 && <b>{game.record.missedText(missed, seat, view.settings)} </b>}
        {missed.length < unseen.length && sinceText(unseen.length, change)}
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
  const { game, view } = useMatch();
  const latest = game.record.latest(view);
  const wasMissed = latest !== undefined && game.record.wasMissed(latest, ownSeat(view));
  const [seen, dismiss] = useSeen(latest?.round ?? NO_ROUND, wasMissed);
  if (!latest || seen === latest.round || game.isRace?.(view)) return null;
  return <Summary latest={latest} seen={seen} onClose={dismiss} />;
}

/** Once the match is over, the score sheet says it all. */
export function Missed() {
  const { view } = useMatch();
  return view.you && !isOver(view) ? <Unseen /> : null;
}
