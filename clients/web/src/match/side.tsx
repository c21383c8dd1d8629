/** The tabs beside the game. */
import { timestampMs, type Event } from "@hap-hall/client";
import { useEffect } from "preact/hooks";
import { useTabState } from "../app/hooks";
import { Tabs, type Tab } from "../ui/tabs";
import { About } from "./about";
import { Chat } from "./chat";
import { HostPanel } from "./host";
import { useMatch } from "./state";

const timeOf = ({ at }: Event) => (at ? timestampMs(at) : 0);
/** An event's time is noted beside its number, which a restore may give to another event. */
const markOf = (event?: Event) => (event ? `${event.seq}@${timeOf(event)}` : "");

/** The events after the marked one, or after its time if it is gone. */
function eventsAfter(events: readonly Event[], mark: string): readonly Event[] {
  const [seq = 0, time = 0] = mark.split("@").map(Number);
  if (markOf(events[seq - 1]) === mark) return events.slice(seq);
  return events.filter((event) => timeOf(event) > time);
}

export function SidePanel() {
  const { game, view, events, host } = useMatch();
  const [chosen, choose] = useTabState(`tab.${view.role}.${view.matchId}`);
  const [read, setRead] = useTabState(`read.${view.role}.${view.matchId}`);
  const unread = eventsAfter(events, read).filter(
    (event) =>
      (event.kind === "chat" || game.messageEvents?.includes(event.kind)) &&
      event.player !== view.you?.name,
  );
  const gameTab = game.sideTab?.(view);
  const tabs: Tab[] = [
    ...(gameTab ? [gameTab] : []),
    { id: "Chat", name: "Chat", badge: unread.length, body: <Chat /> },
    { id: "Table", name: "Table", body: <About /> },
    ...(host ? [{ id: "Host", name: "Host", body: <HostPanel host={host} /> }] : []),
  ];
  const hosting =
    host && view.phase !== "open" && (!view.you || view.seats.some((seat) => seat.unclaimed));
  const usual = hosting ? "Host" : gameTab && !gameTab.lazy ? gameTab.id : "Chat";
  const current = tabs.some(({ id }) => id === chosen) ? chosen : usual;
  useEffect(() => {
    if (current === "Chat") setRead(markOf(events.at(-1)));
  }, [current, view.seq]);
  return (
    // Typing in a tab selects it, so that a new phase does not switch to another default.
    <div class="side" onInput={() => choose(current)}>
      <Tabs tabs={tabs} current={current} onChange={choose} />
    </div>
  );
}
