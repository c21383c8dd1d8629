/** Points to private messages that the viewer has not read. */
import { withoutDeleted, type Event, type HapClient, type View } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { go } from "../app/router";
import { Alert } from "../ui/alert";
import { list } from "../ui/format";
import { t } from "../words/text";
import {
  conversationsOf,
  eventsAfterMark,
  partiesOf,
  setMark,
  titleOf,
  unreadIn,
} from "./conversations";
import { authorOf } from "./message";
import { openConversation } from "./side";
import { onlyBotsAgainst, useMatch, type MatchState } from "./state";

/** More would cover a phone's board. The next one shows when one of these goes. */
const CONVERSATIONS_SHOWN = 3;

const dismissedMark = (conversation: string) => `private-news.${conversation}`;

/** What the host or a co-host wrote to a player is no message for the others who host. */
function newsIn(match: MatchState, conversation: string): Event[] {
  const undismissed = eventsAfterMark(match, dismissedMark(conversation));
  return unreadIn(match, conversation).filter(
    (event) => undismissed.includes(event) && (match.view.you || event.player),
  );
}

function alertText(conversation: string, news: readonly Event[], isForHost?: boolean): string {
  const players = list([...new Set(news.map(authorOf))]);
  if (isForHost) return t("A message for the host from {players}.", { players });
  if (partiesOf(conversation).length === 1)
    return t("A private message from {players}.", { players });
  const group = titleOf(conversation);
  return t("A message from {players} in your group with {group}.", { players, group });
}

/** `isForHost` is for the host's messages on the page of her seat, which has to be left to read them. */
function Unread({ match, isForHost }: { match: MatchState; isForHost?: boolean }) {
  const alerts = conversationsOf(match).flatMap((name) => {
    const news = name ? newsIn(match, name) : [];
    if (news.length === 0) return [];
    const follow = () => {
      openConversation(match, name);
      if (isForHost) go(`host/${match.view.matchId}`);
    };
    return (
      <Alert
        key={name}
        link={{ text: t("Read"), follow }}
        onDismiss={() => setMark(match, dismissedMark(name))}
      >
        {alertText(name, news, isForHost)}
      </Alert>
    );
  });
  return <>{alerts.slice(0, CONVERSATIONS_SHOWN)}</>;
}

/** A host who plays watches as her seat, and what is written to the host is in another stream. */
function HostsUnread({ host }: { host: HapClient }) {
  const match = useMatch();
  const [hosts, setHosts] = useState<{ view: View; events: Event[] }>();
  useEffect(() => {
    let events: Event[] = [];
    const watch = host.watch(match.view.matchId, {
      stayOpen: true,
      onUpdate: (update) => {
        events = withoutDeleted(update.startOver?.events ?? [...events, ...update.events]);
        setHosts({ view: update.view, events });
      },
    });
    return () => watch.close();
  }, [host]);
  return hosts ? <Unread isForHost match={{ ...match, ...hosts, viewer: "host" }} /> : null;
}

export function MessageAlerts() {
  const match = useMatch();
  const { view, host } = match;
  return (
    <>
      <Unread match={match} />
      {host && view.you && !onlyBotsAgainst(view) && <HostsUnread host={host} />}
    </>
  );
}
