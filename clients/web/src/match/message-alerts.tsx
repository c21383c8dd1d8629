/** Points to private messages that the viewer has not read. */
import { withoutDeleted, type Event, type HapClient, type View } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { go } from "../app/router";
import { Alert } from "../ui/alert";
import { list } from "../ui/format";
import { t } from "../words/text";
import {
  conversationOf,
  conversationsOf,
  eventsAfterMark,
  setMark,
  unreadIn,
} from "./conversations";
import { openConversation } from "./side";
import { onlyBotsAgainst, useMatch, type MatchState } from "./state";

/** `isForHost` is for the host's messages on the page of her seat, which has to be left to read them. */
function Unread({ match, isForHost }: { match: MatchState; isForHost?: boolean }) {
  const undismissed = eventsAfterMark(match, "private-news");
  const unread = conversationsOf(match)
    .flatMap((name) => (name ? unreadIn(match, name) : []))
    .filter((event) => undismissed.includes(event));
  const [first] = unread;
  if (!first) return null;
  const writers = unread.map(({ player, cohost }) => player || cohost || t("Host"));
  const players = list([...new Set(writers)]);
  const follow = () => {
    openConversation(match, conversationOf(match, first));
    if (isForHost) go(`host/${match.view.matchId}`);
  };
  return (
    <Alert link={{ text: t("Read"), follow }} onDismiss={() => setMark(match, "private-news")}>
      {isForHost
        ? t("A message for the host from {players}.", { players })
        : t("A private message from {players}.", { players })}
    </Alert>
  );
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
