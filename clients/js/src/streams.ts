/** The two ways to receive `MatchService/Watch`. Each makes one attempt; `Watch` reconnects. */
import { createClient } from "@connectrpc/connect";
import type { Transport } from "@connectrpc/connect";
import { bearer } from "./calls.js";
import { Connection } from "./connection.js";
import type { WebSocketClass } from "./connection.js";
import { encode } from "./encode.js";
import { HapError } from "./error.js";
import { decodeWatchResponse } from "./gen/decoders.js";
import { MatchService, WatchRequestSchema } from "./gen/hap/v1/match_pb.js";
import type { WatchRequest, WatchResponse } from "./gen/hap/v1/match_pb.js";
import type { WatchSockets } from "./watch-sockets.js";

/** A quiet HTTP stream cannot be told from a dead one, so it is opened afresh after this long. */
const HTTP_SILENCE_MS = 60_000;

export interface StreamCall {
  token: string;
  request: WatchRequest;
  signal: AbortSignal;
  receive(response: WatchResponse): void;
}

/** Resolves when the stream ends in good order or is aborted; rejects when it fails. */
export type Stream = (call: StreamCall) => Promise<void>;

export function httpStream(transport: Transport): Stream {
  const client = createClient(MatchService, transport);
  return async ({ token, request, signal, receive }) => {
    // The transport encodes it again, but would not say which field is at fault.
    encode(WatchRequestSchema, request);
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    let timer = setTimeout(abort, HTTP_SILENCE_MS);
    let heard = false;
    signal.addEventListener("abort", abort);
    try {
      const options = { headers: bearer(token), signal: attempt.signal };
      for await (const response of client.watch(request, options)) {
        heard = true;
        clearTimeout(timer);
        timer = setTimeout(abort, HTTP_SILENCE_MS);
        receive(response);
      }
    } catch (error) {
      if (!attempt.signal.aborted) throw error;
      if (!heard) throw new HapError("deadline_exceeded", "The server does not answer.");
    } finally {
      // The request is still open if `receive` has thrown.
      abort();
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  };
}

/** Each attempt has a socket of its own, which other calls may use once the watch is working. */
export function socketStream(url: string, Socket: WebSocketClass, sockets: WatchSockets): Stream {
  return async ({ token, request, signal, receive }) => {
    const body = encode(WatchRequestSchema, request);
    const connection = new Connection(url, Socket);
    const take = (message: Uint8Array) => {
      sockets.add(request.matchId, connection);
      receive(decodeWatchResponse(message));
    };
    try {
      const method = MatchService.method.watch;
      await connection.call({ method, body, token, signal, receive: take });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      sockets.remove(request.matchId, connection);
    }
  };
}
