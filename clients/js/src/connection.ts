/** One WebSocket and the calls that are open on it. proto/hap/v1/socket.proto has the protocol. */
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMethod, MessageInitShape } from "@bufbuild/protobuf";
import { HapError } from "./error.js";
import { decodeServerFrame } from "./gen/decoders.js";
import { RefusalSchema } from "./gen/hap/v1/phrase_pb.js";
import { ClientFrameSchema } from "./gen/hap/v1/socket_pb.js";
import type { SocketError, SocketReply } from "./gen/hap/v1/socket_pb.js";
import { RECOVERY_GRACE_MS, onOffline, onOnline } from "./online.js";

/** A link that has brought nothing for this long is pinged. */
const PING_AFTER_MS = 10_000;
/** That time is rounded down to this, so that a program's many sockets share their wake-ups. */
const PING_TICK_MS = 250;
/** The server answers every ping, so this much silence after a ping or a call is a dead link. */
const SILENCE_MS = 10_000;
/** A browser that has lost its network may still reach a server on its own machine, so it asks. */
const OFFLINE_SILENCE_MS = 1000;
/** Half of the gateway's limits on a frame and on a socket's open calls; see docs/limits.md. */
const CALL_BYTES_MAX = 32 * 1024;
const OPEN_CALLS_MAX = 512;

/** The browser's `WebSocket`, or a class like it, such as that of the `ws` package. */
export type WebSocketClass = new (url: string) => unknown;

export interface ConnectionCall {
  method: DescMethod;
  body: Uint8Array;
  token: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Takes a stream's messages. */
  receive?(body: Uint8Array): void;
}

interface OpenCall {
  receive?(body: Uint8Array): void;
  /** Takes the last reply's body, or why the call failed. */
  end(outcome: Uint8Array | HapError): void;
}

function errorOf({ code, message, details }: SocketError): HapError {
  const detail = details.find(({ type }) => type === RefusalSchema.typeName);
  return new HapError(code, message, {
    refusal: detail && fromBinary(RefusalSchema, detail.value),
  });
}

/**
 * It closes when its last call ends, so a command still gets its reply after the watch that opened
 * the connection is over. Make the first call at once. The socket has no token of its own: each call
 * brings one, so calls under different tokens can share it.
 */
export class Connection {
  #socket: WebSocket;
  #calls = new Map<number, OpenCall>();
  #lastId = 0;
  /** The frames that wait for the socket to open, until it has. */
  #unsent?: Uint8Array[] = [];
  #pinger?: ReturnType<typeof setTimeout>;
  /** When the last frame came, by `performance.now()`. */
  #heardMs = performance.now();
  /** Each drops the connection, unless the server is heard from first. */
  #silenceTimers: ReturnType<typeof setTimeout>[] = [];
  #stopListening: (() => void)[];

  constructor(url: string, Socket: WebSocketClass) {
    const socket = new Socket(`${url.replace(/^http/, "ws")}/ws`) as WebSocket;
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const frame of this.#unsent ?? []) socket.send(frame);
      this.#unsent = undefined;
    };
    socket.onmessage = ({ data }) => this.#read(data);
    socket.onclose = () => this.#fail();
    // A close always follows, but `ws` throws an error that has no listener.
    socket.onerror = () => undefined;
    this.#pingWhenQuiet();
    this.#stopListening = [
      onOnline(() => this.#ping(RECOVERY_GRACE_MS)),
      onOffline(() => this.#ping(OFFLINE_SILENCE_MS)),
    ];
  }

  /**
   * Whether the call would fare as it does over HTTP. A token with odd characters would not, as a
   * header loses the spaces around it. The socket may also have closed a moment ago.
   */
  canCarry(token: string, body: Uint8Array): boolean {
    return (
      /^[!-~]+$/.test(token) &&
      token.length + body.length <= CALL_BYTES_MAX &&
      this.#calls.size > 0 &&
      this.#calls.size < OPEN_CALLS_MAX
    );
  }

  /** Gives a unary call's response, or no bytes when a stream ends in good order. */
  call({ method, body, token, timeoutMs, signal, receive }: ConnectionCall): Promise<Uint8Array> {
    const id = ++this.#lastId;
    const name = `${method.parent.typeName}/${method.name}`;
    return new Promise((resolve, reject) => {
      const cancel = () => this.#giveUp(id, new HapError("canceled", "The call was canceled."));
      const timeOut = () =>
        this.#giveUp(id, new HapError("deadline_exceeded", "The server does not answer."));
      this.#send({ calls: [{ id, method: name, body, token, timeoutMs }] });
      this.#expectAnswer(SILENCE_MS);
      // This timer is set after the one for silence, so a dead link is dropped before a resend.
      const timer = timeoutMs && setTimeout(timeOut, timeoutMs);
      const end = (outcome: Uint8Array | HapError) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        if (outcome instanceof HapError) reject(outcome);
        else resolve(outcome);
      };
      this.#calls.set(id, { receive, end });
      signal?.addEventListener("abort", cancel);
    });
  }

  #pingWhenQuiet(): void {
    const dueMs = this.#heardMs + PING_AFTER_MS;
    const leftMs = Math.ceil(dueMs - (dueMs % PING_TICK_MS) - performance.now());
    this.#pinger = setTimeout(() => this.#pingWhenQuiet(), leftMs > 0 ? leftMs : PING_AFTER_MS);
    if (leftMs <= 0) this.#ping(SILENCE_MS);
  }

  #ping(withinMs: number): void {
    this.#send({});
    this.#expectAnswer(withinMs);
  }

  #expectAnswer(withinMs: number): void {
    this.#silenceTimers.push(setTimeout(() => this.#fail(), withinMs));
  }

  #send(frame: MessageInitShape<typeof ClientFrameSchema>): void {
    const bytes = toBinary(ClientFrameSchema, create(ClientFrameSchema, frame));
    if (this.#unsent) this.#unsent.push(bytes);
    else this.#socket.send(bytes);
  }

  #read(data: ArrayBuffer): void {
    this.#heardMs = performance.now();
    this.#silenceTimers.splice(0).forEach(clearTimeout);
    try {
      for (const reply of decodeServerFrame(new Uint8Array(data)).replies) {
        this.#take(reply);
      }
    } catch (cause) {
      this.#fail(HapError.from(cause));
    }
  }

  #take({ id, body, error, more }: SocketReply): void {
    if (id === 0) this.#fail(error && errorOf(error));
    else if (more) this.#calls.get(id)?.receive?.(body);
    else this.#end(id, error ? errorOf(error) : body);
  }

  #giveUp(id: number, error: HapError): void {
    // Closing the socket cancels its last call.
    if (this.#calls.size > 1) this.#send({ cancel: [id] });
    this.#end(id, error);
  }

  /** The server's reason is about the socket. A unary call's outcome is open, whatever it says. */
  #fail(reason?: HapError): void {
    const lost = new HapError("unavailable", "The connection was lost.", { cause: reason });
    for (const [id, { receive }] of this.#calls) this.#end(id, (receive && reason) ?? lost);
  }

  #end(id: number, outcome: Uint8Array | HapError): void {
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    call.end(outcome);
    if (this.#calls.size === 0) this.#close();
  }

  #close(): void {
    clearTimeout(this.#pinger);
    this.#silenceTimers.splice(0).forEach(clearTimeout);
    for (const stop of this.#stopListening) stop();
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }
}
