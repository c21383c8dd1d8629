/** The Chat tab: the table's conversation, and a private one with each other player. */
import type { Event, View } from "@hap-hall/client";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useIsInSight, useTabState } from "../app/hooks";
import { Unread } from "../ui/tabs";
import { Prose } from "../words/server";
import { t } from "../words/text";
import { LineForm } from "./commands";
import {
  conversationOf,
  conversationsOf,
  isListed,
  readMark,
  setMark,
  unreadIn,
} from "./conversations";
import { Message } from "./message";
import type { Queued } from "./queue";
import { ReportMessage } from "./report-message";
import { rivalsOf, useMatch, viewerKey } from "./state";

const LINES_SHOWN = 300;
const NEAR_END_PX = 80;

function Line({ event }: { event: Event }) {
  const { EventActions } = useMatch().game;
  if (event.kind === "chat")
    return (
      <p>
        <Message {...event} />
      </p>
    );
  return (
    <div class="notice">
      <p class="soft">
        <Prose of={event} />
      </p>
      {EventActions && <EventActions event={event} />}
    </div>
  );
}

/** Why a conversation lacks the other player's messages, if it does. */
function whyHidden({ muted, blocked }: View, player: string): string | undefined {
  if (!muted.includes(player)) return undefined;
  return blocked.includes(player)
    ? t("You have blocked {player}, so their messages are hidden.", { player })
    : t("You have muted {player}, so their messages are hidden.", { player });
}

function Log({ conversation }: { conversation: string }) {
  const match = useMatch();
  const { view, events, queue } = match;
  const lines = events
    .filter((event) => isListed(match, event) && conversationOf(match, event) === conversation)
    .slice(-LINES_SHOWN);
  const unsent = queue.commands.filter(
    ({ control, state }) => control === `chat.${conversation}` && state !== "refused",
  ) as Queued<"table.sendChat">[];
  const note =
    whyHidden(view, conversation) ?? (lines.length === 0 && t("Nothing has been said yet."));
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [lines.at(-1), unsent.length]);
  const isInSight = useIsInSight(() => log.current);
  useEffect(() => {
    if (isInSight) setMark(match, readMark(conversation));
  }, [isInSight, lines.at(-1)]);
  return (
    <div
      ref={log}
      class={conversation ? "chat private" : "chat"}
      role="log"
      aria-label={t("Messages")}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {lines.map((event) => (
        <Line key={event.seq} event={event} />
      ))}
      {note && <p class="soft">{note}</p>}
      {unsent.map(({ id, request }) => (
        <div key={id}>
          <Message player={view.you?.name ?? ""} text={request.text ?? ""} />{" "}
          <small>{t("Sending…")}</small>
        </div>
      ))}
    </div>
  );
}

/** Why the server would refuse any message to `to`, if it would. */
function whyClosed(view: View, to: string): string | undefined {
  const { silenced, settings } = view;
  if (settings?.chat === "off") return t("Chat is off in this match.");
  if (silenced) return t("You cannot write here, because a moderator has silenced you.");
  if (to && settings?.chat === "table") return t("This match has no private messages.");
  if (to && !rivalsOf(view).includes(to))
    return t("{player} is no longer in this match.", { player: to });
  return undefined;
}

/** A draft is stored under its control's name, so it is there again when the field is. */
function Composer({ to }: { to: string }) {
  const closed = whyClosed(useMatch().view, to);
  if (closed) return <p class="warning">{closed}</p>;
  const audience = to ? t("Only to {player}", { player: to }) : t("To everybody");
  return (
    <LineForm
      control={`chat.${to}`}
      label={t("Message")}
      placeholder={audience}
      button={to ? t("Send privately") : t("Send")}
      commandFor={(text) => ({ method: "table.sendChat", request: { text, to } })}
    />
  );
}

export function Chat() {
  const match = useMatch();
  const [current, choose] = useTabState(viewerKey(match, "conversation"));
  // The chosen one stays even if its player has gone, so that no draft changes its audience.
  const conversations = [...new Set([...conversationsOf(match), current])];
  return (
    <>
      {conversations.length > 1 && (
        <div class="conversations" role="group" aria-label={t("Conversations")}>
          {conversations.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === current}
              onClick={() => choose(name)}
            >
              <bdi>{name || t("Everybody")}</bdi>
              <Unread count={unreadIn(match, name).length} />
            </button>
          ))}
        </div>
      )}
      <Log key={current} conversation={current} />
      {match.view.role !== "spectator" && <Composer to={current} />}
      <ReportMessage conversation={current} />
    </>
  );
}
