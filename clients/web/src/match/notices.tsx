/** What a viewer should read before they go on, above the game. Each stays until it is dismissed. */
import { isOver, type Event } from "@hap-hall/client";
import { Fragment, type ComponentChildren } from "preact";
import { saveAndShow, useStorage, useTabState } from "../app/hooks";
import { readStored, store } from "../app/storage";
import { HostSeesAll } from "../home/summary";
import { t } from "../words/text";
import { eventsAfterMark, isOwn, isPlayUndone, setMark } from "./conversations";
import { findSeatAdvice, seatlessKey } from "./enter";
import { EventText } from "./event-text";
import { ratingText } from "./result";
import { isRacing, useMatch, viewerKey } from "./state";

const CORRECTIONS = [
  "reopened",
  "undone",
  "returned",
  "adjusted",
  "adjustment",
  "frozen",
  "unfrozen",
];

function Box(props: { label: string; onClose: () => void; children: ComponentChildren }) {
  return (
    <section class="panel notices" aria-label={props.label}>
      <div class="stack tight" role="status">
        {props.children}
      </div>
      <button type="button" onClick={props.onClose}>
        {t("Got it")}
      </button>
    </section>
  );
}

function Corrections() {
  const match = useMatch();
  const { view, events } = match;
  const countAfter = (event: Event, wanted: string) =>
    events.filter(({ kind, seq }) => kind === wanted && seq > event.seq).length;
  // Undone play is news until the phase that it was made in has opened again, and closed.
  const isPast = (event: Event) => {
    if (!isPlayUndone(event)) return false;
    const stepsBack = countAfter(event, "reopened") + 1;
    const closes = countAfter(event, "phase") - stepsBack;
    return closes > stepsBack;
  };
  const unseen = eventsAfterMark(match, "corrections").filter(
    (event) =>
      CORRECTIONS.includes(event.kind) &&
      !isPast(event) &&
      (view.you || !isOwn(view, { ...event, player: "" })),
  );
  if (unseen.length === 0) return null;
  const isStillOpen = (event: Event) =>
    event.kind === "reopened" && countAfter(event, "phase") === 1;
  return (
    <Box label={t("The host's corrections")} onClose={() => setMark(match, "corrections")}>
      {unseen.map((event) => (
        <Fragment key={event.seq}>
          <p>
            <EventText event={event} />
          </p>
          {isStillOpen(event) && (
            <p>
              <b>
                {t(
                  "What was submitted for it is back, and can be changed. Its result, and every later order, offer and trade, is undone.",
                )}
              </b>
            </p>
          )}
        </Fragment>
      ))}
      {view.settings?.corrected && <p>{ratingText(view.settings)}</p>}
    </Box>
  );
}

/** A seat's own token opens the match at once, so its player may have passed no page that said this. */
function Overseen() {
  const match = useMatch();
  const key = viewerKey(match, "told-host-sees");
  if (!match.view.you || !match.view.settings?.hostSees || readStored(key)) return null;
  return (
    <Box label={t("The host sees every hand")} onClose={() => saveAndShow(store, key, "yes")}>
      <HostSeesAll />
    </Box>
  );
}

function Seatless() {
  const { matchId, role } = useMatch().view;
  const [isSeatless, setSeatless] = useTabState(seatlessKey(matchId));
  if (!isSeatless || role !== "spectator") return null;
  return (
    <Box label={t("Your seat")} onClose={() => setSeatless("")}>
      <p>
        <b>{t("This browser has no seat in this match, so you are watching.")}</b>{" "}
        {findSeatAdvice()}
      </p>
    </Box>
  );
}

export function Notices() {
  const match = useMatch();
  useStorage();
  if (isOver(match.view) || isRacing(match)) return null;
  return (
    <>
      <Seatless />
      <Overseen />
      <Corrections />
    </>
  );
}
