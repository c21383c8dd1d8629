import { create } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { backOff } from "./backoff.js";
import { tokenOf } from "./calls.js";
import type { TokenSource } from "./calls.js";
import { Delivered } from "./delivered.js";
import { HapError } from "./error.js";
import { WatchRequestSchema } from "./gen/hap/v1/match_pb.js";
import type { WatchResponse } from "./gen/hap/v1/match_pb.js";
import type { Event, View } from "./gen/hap/v1/view_pb.js";
import { copyView, patchInPlace } from "./patch.js";
import type { Stream } from "./streams.js";

/** What another try would only hear again. Any other failure may be the link's, or may pass. */
const REFUSALS = [
  "unauthenticated",
  "permission_denied",
  "not_found",
  "invalid_argument",
  "failed_precondition",
  "out_of_range",
  "unimplemented",
  "data_loss",
];

export type ConnectionState = "connecting" | "connected" | "reconnecting" | "closed";

export interface StartOver {
  /** Every event from number 1, this update's included. They replace all that you have. */
  events: Event[];
}

export interface Update {
  /** The whole view, `settings` included. */
  view: View;
  /** The events since the last update. Each comes once and in order, across reconnections too. */
  events: Event[];
  /** Set if events that you had are gone, as after a restore. Commands may have gone with them. */
  startOver?: StartOver;
  /** With `view.seq`, what a later watch needs in order to go on from here. */
  cursor?: string;
}

export interface WatchOptions {
  /** The number of the last event that you have; 0, the default, brings them all. */
  after?: number;
  /** With `after`: the `cursor` of the update that brought that event. */
  cursor?: string;
  /** Go on after the match ends, for chat and a rematch. */
  stayOpen?: boolean;
  onUpdate?(update: Update): void;
  /** `error` says why the link is being made again, or why the watch closed for good. */
  onState?(state: ConnectionState, error?: HapError): void;
}

/** Whether the match has finished or was aborted. */
export function isOver(view: { phase: string }): boolean {
  return view.phase === "finished" || view.phase === "aborted";
}

/** One update that says what two in a row did. */
function merge(first: Update | undefined, second: Update): Update {
  if (!first) return second;
  const merged = { ...second, events: [...first.events, ...second.events] };
  if (!first.startOver) return merged;
  const events = second.startOver?.events ?? [...first.startOver.events, ...second.events];
  return { ...merged, startOver: { events } };
}

/**
 * A match, followed until it ends, `close()` is called or the server refuses the token. Use the
 * callbacks, or `for await`, which skips to the latest view whenever the loop's body is slow.
 */
export class Watch implements AsyncIterable<Update> {
  state: ConnectionState = "connecting";
  /** The latest view. */
  view?: View;
  /** The refusal that closed the watch, if one did. */
  error?: HapError;
  /** The server's clock less this machine's. */
  clockOffsetMs = 0;

  #options: WatchOptions;
  /** What the next patch applies to: the program gets only copies, which it may change. */
  #base?: View;
  #after: number;
  #cursor: string;
  #backlog: Event[] = [];
  /** The backlog begins at number 1, and replaces what was delivered. */
  #isStartingOver = false;
  #delivered: Delivered;
  #stop = new AbortController();
  #listeners = new Set<(update?: Update) => void>();

  /** Made by `HapClient.watch`. */
  constructor(stream: Stream, token: TokenSource, matchId: string, options: WatchOptions) {
    this.#options = options;
    this.#after = options.after ?? 0;
    this.#cursor = options.cursor ?? "";
    this.#delivered = new Delivered(this.#after);
    void this.#run(stream, token, matchId);
  }

  /** The server's clock, in milliseconds since 1970: compare deadlines with this. */
  now(): number {
    return Date.now() + this.clockOffsetMs;
  }

  close(): void {
    this.#stop.abort();
    this.#enter("closed", this.error);
    for (const listener of this.#listeners) listener();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Update> {
    let pending: Update | undefined = this.view && { view: this.view, events: [] };
    let wake: (() => void) | undefined;
    this.#listeners.add((update) => {
      if (update) pending = merge(pending, update);
      wake?.();
    });
    try {
      while (pending || this.state !== "closed") {
        const update = pending;
        pending = undefined;
        if (update) yield update;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
      if (this.error) throw this.error;
    } finally {
      this.close();
    }
  }

  #enter(state: ConnectionState, error?: HapError): void {
    if (this.state === state || this.state === "closed") return;
    this.state = state;
    // Apart from the stream, so that a callback's exception is not taken for a lost link.
    queueMicrotask(() => this.#options.onState?.(state, error));
  }

  /** The view that a message brings, whole or as a patch. */
  #viewOf({ view, patch }: WatchResponse): View | undefined {
    if (view) view.settings ??= this.#base?.settings;
    if (view || !patch) return view;
    if (!this.#base) throw new Error("A patch came before any view.");
    return patchInPlace(this.#base, patch);
  }

  #receive(response: WatchResponse, first: boolean): void {
    if (this.state === "closed") return;
    const { events, now, cursor, startOver } = response;
    const base = this.#viewOf(response);
    if (now) {
      // A message's delay only ever lowers the estimate, so a connection's highest is its best.
      const offsetMs = timestampMs(now) - Date.now();
      this.clockOffsetMs = first ? offsetMs : Math.max(this.clockOffsetMs, offsetMs);
    }
    if (startOver) {
      this.#isStartingOver = true;
      this.#after = 0;
      this.#backlog = [];
    }
    if (cursor) this.#cursor = cursor;
    for (const event of events) {
      if (event.seq <= this.#after) continue;
      this.#after = event.seq;
      this.#backlog.push(event);
    }
    if (!base) return;
    this.#base = base;
    const view = copyView(base);
    this.view = view;
    this.#enter("connected");
    const update = this.#takeUpdate(view);
    queueMicrotask(() => this.#options.onUpdate?.(update));
    for (const listener of this.#listeners) listener(update);
  }

  #takeUpdate(view: View): Update {
    const events = this.#backlog.splice(0);
    const update: Update = { view, events, cursor: this.#cursor };
    if (this.#isStartingOver) {
      this.#isStartingOver = false;
      // A program that does not know of `startOver` still gets no event twice.
      update.events = events.filter((event) => !this.#delivered.has(event));
      update.startOver = { events };
      this.#delivered = new Delivered(0);
    }
    this.#delivered.add(events, this.now());
    return update;
  }

  async #run(stream: Stream, source: TokenSource, matchId: string): Promise<void> {
    const { signal } = this.#stop;
    const { stayOpen } = this.#options;
    let patches = true;
    for (let failures = 0; !signal.aborted; await backOff(failures++, signal)) {
      let messages = 0;
      const receive = (response: WatchResponse) => {
        this.#receive(response, messages++ === 0);
        failures = 0;
        // The next stream may reach a newer gateway than this one did.
        patches = true;
      };
      try {
        const request = create(WatchRequestSchema, {
          matchId,
          after: this.#after,
          cursor: this.#cursor,
          stayOpen,
          settingsOnce: true,
          patches,
        });
        const token = await tokenOf(source);
        if (!signal.aborted) await stream({ token, request, signal, receive });
        if (!stayOpen && this.view && isOver(this.view)) break;
      } catch (cause) {
        const error = HapError.from(cause);
        // A gateway of release 0.1.0 refuses the fields that it does not know: `patches` and `cursor`.
        // The program's own cursor is kept, so that it hears of a bad one.
        if (error.code === "invalid_argument" && patches) {
          patches = false;
          if (this.view) this.#cursor = "";
          continue;
        }
        if (REFUSALS.includes(error.code)) {
          this.error = error;
          break;
        }
        this.#enter("reconnecting", error);
      }
    }
    this.close();
  }
}
