/** The Chat tab: the table's conversation, and the private ones with players and the host. */
import { isMessage, type Event, type View } from "@hap-hall/client";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useIsInSight, useTabState } from "../app/hooks";
import { Unread } from "../ui/tabs";
import { t } from "../words/text";
import { LineForm } from "./commands";
import {
  conversationOf,
  conversationsOf,
  HOST,
  isEntry,
  isListed,
  isPrivate,
  partiesOf,
  titleOf,
  readMark,
  receiversOf,
  setMark,
  unreadIn,
} from "./conversations";
import { EventText } from "./event-text";
import { Message, MessageLine } from "./message";
import { NewGroup } from "./new-group";
import type { Queued } from "./queue";
import { ReportMessage } from "./report-message";
import { rivalsOf, useMatch, viewerKey } from "./state";

const LINES_SHOWN = 300;
const NEAR_END_PX = 80;

function Line({ event }: { event: Event }) {
  const match = useMatch();
  const { EventActions, phaseName } = match.game;
  if (isMessage(event))
    return (
      <p>
        <Message event={event} />
      </p>
    );
  return (
    <div class="notice">
      <p class="soft">
        {isPrivate(match, event) && !conversationOf(match, event) && (
          <>
            <b class="tag private">{t("Private")}</b>{" "}
          </>
        )}
        {isEntry(event) && `${phaseName(event.phase, event.round)} · `}
        <EventText event={event} />
      </p>
      {EventActions && <EventActions event={event} />}
    </div>
  );
}

/** Why a conversation lacks a player's messages, if it does. */
function whyHidden({ muted, blocked }: View, conversation: string): string | undefined {
  const player = partiesOf(conversation).find((party) => muted.includes(party));
  if (!player) return undefined;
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
          <MessageLine
            player={view.you?.name ?? ""}
            cohost={view.cohost}
            text={request.text ?? ""}
          />{" "}
          <small>{t("Sending…")}</small>
        </div>
      ))}
    </div>
  );
}

/** Why the server would refuse any message to these parties, if it would. */
function whyClosed(view: View, parties: readonly string[]): string | undefined {
  const { silenced, settings, you } = view;
  // The match's setting does not keep the host and one player from writing to each other.
  const isHostAndOne = parties.length === 1 && (!you || parties[0] === HOST);
  const level = isHostAndOne ? "" : settings?.chat;
  if (level === "off") return t("Chat is off in this match.");
  if (silenced) return t("You cannot write here, because a moderator has silenced you.");
  if (parties.length > 0 && level === "table") return t("This match has no private messages.");
  const player = parties.find((party) => party !== HOST && !rivalsOf(view).includes(party));
  return player && t("{player} is no longer in this match.", { player });
}

function commandFor({ you }: View, parties: readonly string[], text: string) {
  const players = parties.filter((party) => party !== HOST);
  const host = parties.includes(HOST);
  if (parties.length === 0 || (you && !host && players.length === 1))
    return { method: "table.sendChat", request: { text, to: players[0] } } as const;
  return { method: "table.sendPrivateChat", request: { text, players, host } } as const;
}

function Locked({ onChoose }: { onChoose: (conversation: string) => void }) {
  const hasHost = receiversOf(useMatch()).includes(HOST);
  return (
    <>
      <p class="warning" role="status">
        {t(
          "Chat is locked until this phase closes, so that nobody passes on answers. Your draft is kept.",
        )}
      </p>
      {hasHost && (
        <button type="button" onClick={() => onChoose(HOST)}>
          {t("Write to the host")}
        </button>
      )}
    </>
  );
}

/** A draft is stored under its control's name, so it is there again when the field is. */
function Composer({ to, onChoose }: { to: string; onChoose: (conversation: string) => void }) {
  const { view } = useMatch();
  const parties = partiesOf(to);
  const closed = whyClosed(view, parties);
  if (closed) return <p class="warning">{closed}</p>;
  const audience = to ? t("Only to {player}", { player: titleOf(to) }) : t("To everybody");
  const isLocked = view.chatLocked && view.you !== undefined && to !== HOST;
  // A lock leaves the field in place. Otherwise the keys of somebody who is typing as a round opens
  // would go to the board, and count as answers.
  return (
    <>
      <LineForm<"table.sendChat" | "table.sendPrivateChat">
        isHeld={isLocked}
        control={`chat.${to}`}
        label={t("Message")}
        placeholder={audience}
        button={to ? t("Send privately") : t("Send")}
        commandFor={(text) => commandFor(view, parties, text)}
      />
      {isLocked && <Locked onChoose={onChoose} />}
    </>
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
              <bdi>{titleOf(name)}</bdi>
              <Unread count={unreadIn(match, name).length} />
            </button>
          ))}
        </div>
      )}
      <NewGroup onChoose={choose} />
      {partiesOf(current).includes(HOST) && match.view.cohosts.length > 0 && (
        <p class="soft">{t("The co-hosts read this too.")}</p>
      )}
      <Log key={current} conversation={current} />
      {match.view.role !== "spectator" && <Composer to={current} onChoose={choose} />}
      <ReportMessage conversation={current} />
    </>
  );
}
