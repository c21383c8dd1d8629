/** What the viewer must not miss, at the bottom of the screen: refusals, news and private messages. */
import { isOver, type Event } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useStorage } from "../app/hooks";
import { list } from "../ui/format";
import { markActed } from "../ui/taps";
import { Prose } from "../words/server";
import { t } from "../words/text";
import { refusalText } from "./commands";
import { conversationsOf, eventsAfterMark, setMark, timeOf, unreadIn } from "./conversations";
import { openConversation } from "./side";
import { useMatch, type MatchState } from "./state";

/** These stay until they are dismissed. */
const LASTING_EVENTS = ["replaced", "resigned", "forfeit"];
/** These, and a game's urgent events, also go when the phase that they concern is over. */
const PASSING_EVENTS = ["extended", "outage"];
const NEWS_SHOWN = 3;

function newsOf(match: MatchState): Event[] {
  const { game, view, events } = match;
  if (isOver(view)) return [];
  const opening = events.findLast(({ kind }) => kind === "phase");
  const isNews = (event: Event) =>
    LASTING_EVENTS.includes(event.kind) ||
    ([...PASSING_EVENTS, ...game.urgentEvents].includes(event.kind) &&
      (!opening || timeOf(event) >= timeOf(opening)));
  return eventsAfterMark(match, "news").filter(isNews).slice(-NEWS_SHOWN);
}

interface AlertProps {
  kind?: string;
  onRead?: () => void;
  onDismiss: () => void;
  children: ComponentChildren;
}

function Alert({ kind = "", onRead, onDismiss, children }: AlertProps) {
  // The alert goes at once, and a second tap would reach whatever it covered.
  const once = (act: () => void) => () => {
    markActed();
    act();
  };
  return (
    <div class={`alert ${kind}`}>
      <div class="grow" role={kind === "refused" ? "alert" : "status"}>
        {children}
      </div>
      {onRead && (
        <button type="button" class="quiet" onClick={once(onRead)}>
          {t("Read")}
        </button>
      )}
      <button type="button" class="quiet" aria-label={t("Dismiss")} onClick={once(onDismiss)}>
        ✕
      </button>
    </div>
  );
}

/** Keeps the style sheets' `--alerts` equal to the element's height. */
function useHeightInStyles() {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    const { style } = document.documentElement;
    const observer = new ResizeObserver(() =>
      style.setProperty("--alerts", `${element.current?.offsetHeight ?? 0}px`),
    );
    if (element.current) observer.observe(element.current);
    return () => {
      observer.disconnect();
      style.removeProperty("--alerts");
    };
  }, []);
  return element;
}

export function Alerts() {
  const match = useMatch();
  const { view, queue, refusalsShown } = match;
  useStorage();
  const refused = queue.commands.filter(
    ({ state, control, step }) =>
      state === "refused" && !(step === view.step && refusalsShown.includes(control)),
  );
  const news = newsOf(match);
  const undismissed = eventsAfterMark(match, "private-news");
  const writers = conversationsOf(match).filter(
    (name) => name && unreadIn(match, name).some((event) => undismissed.includes(event)),
  );
  return (
    <section ref={useHeightInStyles()} class="alerts" aria-label={t("Alerts")}>
      {refused.length > 0 && (
        <Alert kind="refused" onDismiss={() => queue.dismiss(refused)}>
          {refusalText(refused)}
        </Alert>
      )}
      {news.length > 0 && (
        <Alert onDismiss={() => setMark(match, "news")}>
          {news.map((event) => (
            <p key={event.seq}>
              <Prose of={event} />
            </p>
          ))}
        </Alert>
      )}
      {writers.length > 0 && (
        <Alert
          onRead={() => openConversation(match, writers[0] ?? "")}
          onDismiss={() => setMark(match, "private-news")}
        >
          {t("A private message from {players}.", { players: list(writers) })}
        </Alert>
      )}
    </section>
  );
}
