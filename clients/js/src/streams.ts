/** The two ways to receive `MatchService/Watch`. Each makes one attempt; `Watch` reconnects. */
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import type { Transport } from "@connectrpc/connect";
import { bearer } from "./calls.js";
import { HapError } from "./error.js";
import { MatchService, WatchRequestSchema, WatchResponseSchema } from "./gen/hap/v1/match_pb.js";
import type { WatchRequest, WatchResponse } from "./gen/hap/v1/match_pb.js";
import { RefusalSchema } from "./gen/hap/v1/phrase_pb.js";
import { ClientFrameSchema, ServerFrameSchema } from "./gen/hap/v1/socket_pb.js";
import type { SocketError } from "./gen/hap/v1/socket_pb.js";

const PING_EVERY_MS = 10_000;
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

/** The browser's `WebSocket`, or a class like it, such as that of the `ws` package. */
export type WebSocketClass = new (url: string) => unknown;

export function httpStream(transport: Transport): Stream {
  const client = createClient(MatchService, transport);
  return async ({ token, request, signal, receive }) => {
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
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  };
}

function openingFrame({ token, request }: StreamCall): Uint8Array {
  const body = toBinary(WatchRequestSchema, request);
  const calls = [{ id: 1, method: `${MatchService.typeName}/Watch`, body }];
  return toBinary(ClientFrameSchema, create(ClientFrameSchema, { token, calls }));
}

function errorOf({ code, message, details }: SocketError): HapError {
  const detail = details.find(({ type }) => type === RefusalSchema.typeName);
  return new HapError(code, message, {
    refusal: detail && fromBinary(RefusalSchema, detail.value),
  });
}

export function socketStream(url: string, Socket: WebSocketClass): Stream {
  return (call) =>
    new Promise((resolve, reject) => {
      const socket = new Socket(`${url.replace(/^http/, "ws")}/ws`) as WebSocket;
      let heard = false;
      const finish = (error?: unknown) => {
        clearInterval(pinger);
        call.signal.removeEventListener("abort", stop);
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.close();
        if (error) reject(error);
        else resolve();
      };
      const stop = () => finish();
      const lost = () => finish(new HapError("unavailable", "The connection was lost."));
      // The server answers an empty frame with one, so a whole period of silence is a dead link.
      const pinger = setInterval(() => {
        if (!heard) return lost();
        heard = false;
        socket.send(new Uint8Array());
      }, PING_EVERY_MS);
      const read = (data: ArrayBuffer) => {
        for (const reply of fromBinary(ServerFrameSchema, new Uint8Array(data)).replies) {
          if (reply.error) throw errorOf(reply.error);
          if (!reply.more) return finish();
          call.receive(fromBinary(WatchResponseSchema, reply.body));
        }
      };
      call.signal.addEventListener("abort", stop);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => socket.send(openingFrame(call));
      socket.onclose = lost;
      // A close always follows, but `ws` throws an error that has no listener.
      socket.onerror = () => undefined;
      socket.onmessage = ({ data }) => {
        heard = true;
        try {
          read(data);
        } catch (error) {
          finish(error);
        }
      };
    });
}
