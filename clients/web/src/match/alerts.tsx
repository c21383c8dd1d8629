/** What the viewer must not miss, floating over the page: refusals, news and private messages. */
import { isOver, type Event } from "@hap-hall/client";
import { useEffect, useRef } from "preact/hooks";
import { useStorage } from "../app/hooks";
import { Alert } from "../ui/alert";
import { t } from "../words/text";
import { refusalText, useDismissOnceRead } from "./commands";
import { eventsAfterMark, isEntry, setMark, timeOf } from "./conversations";
import { EventText } from "./event-text";
import { MessageAlerts } from "./message-alerts";
import { RematchAlert } from "./rematch";
import { isRacing, useMatch, type MatchState } from "./state";

/** These stay until they are dismissed. */
const LASTING_EVENTS = ["replaced", "resigned", "forfeit", "clock-rules"];
/** These, and a game's urgent events, also go when the phase or turn that they concern is over. */
const PASSING_EVENTS = ["extended", "deadline", "outage"];
/** In a race these are alerts too, since their notice above the game waits for the break. */
const RACE_EVENTS = ["frozen", "unfrozen"];
/** The keys of events that are no news to the host, who caused them. */
const HOSTS_DOING =
  /^event\.(host-extended|replaced(?!\.for-absence)|deadline-set|schedule-|early-close-|extensions-)/;
const NEWS_SHOWN = 3;

function newsOf(match: MatchState): Event[] {
  const { game, view, events, host } = match;
  if (isOver(view)) return [];
  const opening = events.findLast(({ kind }) => kind === "phase");
  const start = events.findLast(({ kind }) => kind === "phase" || kind === "turn");
  const passing = [
    ...PASSING_EVENTS,
    ...game.urgentEvents,
    ...(isRacing(match) ? RACE_EVENTS : []),
  ];
  const isNews = (event: Event) => {
    // An entry can close its own phase, and then has the same time as the next one's opening.
    if (isEntry(event)) return event.seq > (opening?.seq ?? 0);
    if (passing.includes(event.kind)) return !start || timeOf(event) >= timeOf(start);
    return LASTING_EVENTS.includes(event.kind);
  };
  const unseen = eventsAfterMark(match, "news").filter(isNews);
  const isOwnDoing = ({ key, cohost }: Event) =>
    host && HOSTS_DOING.test(key) && cohost === view.cohost;
  return unseen.filter((event) => !isOwnDoing(event)).slice(-NEWS_SHOWN);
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
  const { game, view, queue, refusalsShown } = match;
  useStorage();
  const refused = queue.commands.filter(
    ({ state, control, step }) =>
      state === "refused" && !(step === view.step && refusalsShown.includes(control)),
  );
  useDismissOnceRead(refused);
  const news = newsOf(match);
  return (
    <section ref={useHeightInStyles()} class="alerts" aria-label={t("Alerts")}>
      {refused.length > 0 && (
        <Alert isError onDismiss={() => queue.dismiss(refused)}>
          {refusalText(refused)}
        </Alert>
      )}
      {news.length > 0 && (
        <Alert onDismiss={() => setMark(match, "news")}>
          {news.map((event) => (
            <p key={event.seq}>
              <EventText event={event} />
            </p>
          ))}
        </Alert>
      )}
      <RematchAlert />
      <MessageAlerts />
      {game.Alerts && <game.Alerts />}
    </section>
  );
}
