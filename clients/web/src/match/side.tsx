/** The tabs beside the game. */
import { saveAndShow, useTabState } from "../app/hooks";
import { storeInTab } from "../app/storage";
import { Tabs, type Tab } from "../ui/tabs";
import { t } from "../words/text";
import { About } from "./about";
import { Chat } from "./chat";
import { conversationsOf, unreadIn } from "./conversations";
import { useHostTab } from "./host-tab";
import { onlyBotsAgainst, useMatch, viewerKey, type MatchState } from "./state";

function openTab(match: MatchState, tab: string): void {
  saveAndShow(storeInTab, viewerKey(match, "tab"), tab);
  // The page may be too short to scroll that far until the tab has been drawn.
  requestAnimationFrame(() => document.querySelector(".side")?.scrollIntoView({ block: "start" }));
}

export function openConversation(match: MatchState, conversation: string): void {
  storeInTab(viewerKey(match, "conversation"), conversation);
  openTab(match, "chat");
}

/** On a narrow screen the tabs come after the game, which can be several screens long. */
export function HostShortcut() {
  const match = useMatch();
  const { game, view, host } = match;
  if (!host || game.isRace?.(view) || (view.you && onlyBotsAgainst(view))) return null;
  const open = () => {
    openTab(match, "host");
    document.querySelector<HTMLElement>(".side [role=tab]:last-child")?.focus();
  };
  return (
    <button type="button" class="quiet host-shortcut" onClick={open}>
      {t("Go to the Host tab")} <span aria-hidden="true">↓</span>
    </button>
  );
}

export function SidePanel() {
  const match = useMatch();
  const { game, view, host } = match;
  const [chosen, choose] = useTabState(viewerKey(match, "tab"));
  const unread = conversationsOf(match).flatMap((name) => unreadIn(match, name));
  const hostTab = useHostTab(host !== undefined);
  const gameTab = game.sideTab?.(view);
  const tabs: Tab[] = [
    ...(gameTab ? [gameTab] : []),
    { id: "chat", name: t("Chat"), badge: unread.length, body: <Chat /> },
    { id: "table", name: t("Table"), body: <About /> },
    ...(host ? [{ id: "host", name: t("Host"), body: hostTab }] : []),
  ];
  const hosting =
    host && view.phase !== "open" && (!view.you || view.seats.some((seat) => seat.unclaimed));
  const usual = hosting ? "host" : gameTab && !gameTab.lazy ? gameTab.id : "chat";
  const current = tabs.some(({ id }) => id === chosen) ? chosen : usual;
  return (
    // Typing in a tab selects it, so that a new phase does not switch to another default. This must
    // not redraw the tab, which would undo a checkbox between its input and change events.
    <div class="side" onInput={() => storeInTab(viewerKey(match, "tab"), current)}>
      <Tabs tabs={tabs} current={current} onChange={choose} />
    </div>
  );
}
