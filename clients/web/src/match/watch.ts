/** Keeps a match's view and events up to date. */
import { isMessage } from "@hap-hall/client";
import type { Event, HapClient, HapError, Update, View, Watch } from "@hap-hall/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { noteServerReached } from "../app/hooks";
import { storeInTab } from "../app/storage";
import type { CommandQueue } from "./queue";

interface WatchState {
  view?: View;
  /** All of them from number 1. A deleted message has given its place to the notice of that. */
  events: Event[];
  /** Rises each time that the match's history is replaced. */
  history: number;
  /** The server has lost events, and the viewer has yet to dismiss the notice of that. */
  wentBack?: boolean;
  lost?: boolean;
  refusal?: HapError;
}

/** Forgets what this browser has stored about a history that is gone. */
function forgetLostHistory({ matchId }: View): void {
  storeInTab(`replay.${matchId}`, "");
}

/**
 * Puts each `deleted` event in its message's place. It names no players, so it takes the message's
 * too, and stays in that conversation.
 */
function afterDeletions(events: readonly Event[]): Event[] {
  const placed = [...events];
  for (const notice of events.filter(({ kind }) => kind === "deleted")) {
    const message = placed.find(({ messageId }) => messageId === notice.messageId);
    if (!message || !isMessage(message)) continue;
    const { seq, at, player, to, members, withHost } = message;
    placed.splice(placed.indexOf(notice), 1);
    placed[placed.indexOf(message)] = { ...notice, seq, at, player, to, members, withHost };
  }
  return placed;
}

function updated(old: WatchState, { view, events, startOver }: Update): WatchState {
  if (!startOver) return { ...old, view, events: afterDeletions([...old.events, ...events]) };
  const history = old.history + 1;
  return { ...old, view, events: afterDeletions(startOver.events), history, wentBack: true };
}

/** A new `client`, as after a reissued link, goes on from where the last one had got to. */
export function useWatch(client: HapClient, matchId: string, queue: CommandQueue) {
  const [state, setState] = useState<WatchState>({ events: [], history: 0 });
  const watch = useRef<Watch>();
  const position = useRef<{ after?: number; cursor?: string }>({});
  useEffect(() => {
    watch.current = client.watch(matchId, {
      ...position.current,
      stayOpen: true,
      onUpdate: (update) => {
        position.current = { after: update.view.seq, cursor: update.cursor };
        if (update.startOver) forgetLostHistory(update.view);
        queue.see(update.view, update.startOver !== undefined);
        if (update.events.some(({ kind }) => kind === "deleted")) queue.forgetCountedMessage();
        setState((old) => updated(old, update));
      },
      onState: (state, error) => {
        if (state === "connected") noteServerReached();
        setState((old) => ({
          ...old,
          lost: state === "reconnecting",
          refusal: state === "closed" ? error : undefined,
        }));
      },
    });
    return () => watch.current?.close();
  }, [client, matchId]);
  return {
    ...state,
    now: () => watch.current?.now() ?? Date.now(),
    dismissWentBack: () => setState((old) => ({ ...old, wentBack: false })),
  };
}
