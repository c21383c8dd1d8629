/** The Chat tab: players' messages, and the events that no other part of the screen shows. */
import type { Event } from "@hap-hall/client";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { Form } from "../ui/controls";
import { SelectField, TextField } from "../ui/fields";
import { Prose } from "./prose";
import { rivalsOf, useMatch } from "./state";

/** The screen already shows these events, so the chat leaves them out. It lists unknown kinds. */
const HIDDEN_EVENTS = [
  "phase",
  "submitted",
  "withdrawn",
  "ready",
  "waiting",
  "reminder",
  "withheld",
];
const LINES_SHOWN = 300;
const NEAR_END_PX = 80;

function Line({ event }: { event: Event }) {
  const { EventActions } = useMatch().game;
  const { kind, player, to, text } = event;
  if (kind === "chat") {
    return (
      <p>
        <b class={player ? undefined : "tag"}>
          <bdi>{player || "Host"}</bdi>
        </b>{" "}
        {to && (
          <>
            <span class="tag private">
              to <bdi>{to}</bdi>
            </span>{" "}
          </>
        )}
        <bdi>{text}</bdi>
      </p>
    );
  }
  return (
    <div class="notice">
      <p class="soft">
        <Prose text={text} />
      </p>
      {EventActions && <EventActions event={event} />}
    </div>
  );
}

/** Chooses whether a message goes to everybody or to one player. */
export function Audience({
  value,
  onChange,
  bare,
}: {
  value: string;
  onChange: (to: string) => void;
  bare?: boolean;
}) {
  const rivals = rivalsOf(useMatch().view).map((name) => [name, `Only to ${name}`] as const);
  return (
    <SelectField
      bare={bare}
      label="Audience"
      value={value}
      onChange={onChange}
      options={[["", "To everybody"], ...rivals]}
    />
  );
}

function Composer() {
  const { view, client } = useMatch();
  const [text, setText] = useState("");
  const [to, setTo] = useState("");
  const send = async () => {
    await client.table.sendChat({ matchId: view.matchId, text, to });
    setText((typed) => (typed.startsWith(text) ? typed.slice(text.length) : typed));
  };
  return (
    <Form kind="stack tight" run={send}>
      {view.you && <Audience bare value={to} onChange={setTo} />}
      <div class="inline">
        <TextField
          bare
          required
          label="Message"
          placeholder="Say something"
          value={text}
          onChange={setText}
        />
        <button>Send</button>
      </div>
    </Form>
  );
}

export function Chat() {
  const { game, view, events } = useMatch();
  const hidden = [...HIDDEN_EVENTS, ...game.hiddenEvents];
  const lines = events
    .filter(
      (event) =>
        !hidden.includes(event.kind) &&
        !(event.kind === "chat" && view.muted.includes(event.player)),
    )
    .slice(-LINES_SHOWN);
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [lines.at(-1)]);
  return (
    <>
      <div
        ref={log}
        class="chat"
        role="log"
        aria-label="Messages"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        }}
      >
        {lines.length === 0 && <p class="soft">Nothing has been said yet.</p>}
        {lines.map((event) => (
          <Line key={event.seq} event={event} />
        ))}
      </div>
      {view.role !== "spectator" && <Composer />}
    </>
  );
}
