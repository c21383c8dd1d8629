import { create, fromBinary, getOption } from "@bufbuild/protobuf";
import type {
  DescMessage,
  DescMethodUnary,
  DescService,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { backOff } from "./backoff.js";
import { encode } from "./encode.js";
import { HapError } from "./error.js";
import { MatchService } from "./gen/hap/v1/match_pb.js";
import { Cost, call as callOption } from "./gen/hap/v1/options_pb.js";
import { RECOVERY_GRACE_MS } from "./online.js";
import type { WatchSockets } from "./watch-sockets.js";

const TRY_TIMEOUT_MS = 10_000;
/** An export can run to tens of megabytes, which a slow link needs longer for. */
const EXPORT_TRY_TIMEOUT_MS = 120_000;

/** A token, or a function that is asked for one before each try, as short-lived JWTs need. */
export type TokenSource = string | (() => string | Promise<string>);

export interface CallOptions {
  /** Gives up the call, with the code `canceled`. A command may take effect all the same. */
  signal?: AbortSignal;
}

/** A service's unary methods, as functions. */
export type Calls<Service extends DescService> = {
  [
    Name in keyof Service["method"] as Service["method"][Name] extends DescMethodUnary
      ? Name
      : never
  ]: Service["method"][Name] extends DescMethodUnary<infer Input, infer Output>
    ? (request?: MessageInitShape<Input>, options?: CallOptions) => Promise<MessageShape<Output>>
    : never;
};

/** How calls reach the server, and as whom. */
export interface Link {
  transport: Transport;
  sockets: WatchSockets;
  isHttpOnly: boolean;
  token: TokenSource;
  retryMs: number;
}

export async function tokenOf(source: TokenSource): Promise<string> {
  return typeof source === "string" ? source : source();
}

export function bearer(token: string): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

const ID_DIGITS = "0123456789abcdefghijklmnopqrstuv";
const ID_LENGTH = 28;
/** Asking for random bytes costs about the same however many they are, so 64 ids share one call. */
const randomBytes = new Uint8Array(64 * ID_LENGTH);
let bytesLeft = 0;

/** Node 18 has no global `crypto`. An id need only differ from its sender's other ids. */
export function newRequestId(): string {
  if (bytesLeft === 0) {
    if (globalThis.crypto) globalThis.crypto.getRandomValues(randomBytes);
    else randomBytes.set(randomBytes.map(() => Math.random() * 256));
    bytesLeft = randomBytes.length;
  }
  let id = "";
  while (id.length < ID_LENGTH) id += ID_DIGITS[(randomBytes[--bytesLeft] ?? 0) % ID_DIGITS.length];
  return id;
}

/** What all the tries of one call have in common. */
interface Call {
  link: Link;
  method: DescMethodUnary;
  request: Record<string, unknown>;
  body: Uint8Array;
  /** Empty if the request names no match. */
  matchId: string;
  signal?: AbortSignal;
  /** When the tries stop, by `Date.now()`. */
  endMs: number;
}

/** `getOption` decodes the option afresh each time. */
const costs = new Map<DescMethodUnary, Cost>();

/**
 * The answer of a call that replays the match grows with the match. On a socket it could pass the
 * limit on waiting output, and would hold up the views and replies behind it.
 */
function isLargeRead(method: DescMethodUnary): boolean {
  if (!costs.has(method)) costs.set(method, getOption(method, callOption).cost);
  return costs.get(method) === Cost.REPLAY;
}

/** @param recovered Aborts when a link comes back, after which this try may be on a dead one. */
async function tryOverHttp(call: Call, token: string, recovered: AbortSignal): Promise<unknown> {
  const { link, method, request, signal, endMs } = call;
  const timeoutMs = method === MatchService.method.export ? EXPORT_TRY_TIMEOUT_MS : TRY_TIMEOUT_MS;
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal?.addEventListener("abort", abort);
  recovered.onabort = () => {
    const willResend = Date.now() + RECOVERY_GRACE_MS < endMs;
    if (willResend && !isLargeRead(method)) timer = setTimeout(abort, RECOVERY_GRACE_MS);
  };
  try {
    const headers = bearer(token);
    return (await link.transport.unary(method, attempt.signal, timeoutMs, headers, request))
      .message;
  } catch (cause) {
    if (!attempt.signal.aborted) throw cause;
    throw new HapError("unavailable", "The connection was lost.", { cause });
  } finally {
    clearTimeout(timer);
    recovered.onabort = null;
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Takes the socket of a watch on the call's match if there is one, and otherwise HTTP. Node makes a
 * controller's signal when it is first read, which is slow, so a call on a socket does not read it.
 */
async function tryOnce(call: Call, token: string, recovery: AbortController): Promise<unknown> {
  const { link, method, body, matchId, signal } = call;
  if (signal?.aborted) throw signal.reason;
  const connection = link.sockets.of(matchId).find((one) => one.canCarry(token, body));
  if (!connection || link.isHttpOnly || isLargeRead(method)) {
    return tryOverHttp(call, token, recovery.signal);
  }
  const reply = await connection.call({ method, body, token, timeoutMs: TRY_TIMEOUT_MS, signal });
  return fromBinary(method.output, reply);
}

/** Every try carries the same request id, so the server applies a command once. */
async function send(
  link: Link,
  method: DescMethodUnary,
  init: MessageInitShape<DescMessage> = {},
  { signal }: CallOptions = {},
): Promise<unknown> {
  const request: Record<string, unknown> = { ...create(method.input, init) };
  if (request.requestId === "") request.requestId = newRequestId();
  const body = encode(method.input, request);
  const matchId = String(request.matchId ?? "");
  const call = { link, method, request, body, matchId, signal, endMs: Date.now() + link.retryMs };
  let uncertain: HapError | undefined;
  for (let failures = 0; ; failures++) {
    const token = await tokenOf(link.token);
    const recovery = new AbortController();
    const stopListening = link.sockets.onRecovery(matchId, () => recovery.abort());
    try {
      return await tryOnce(call, token, recovery);
    } catch (cause) {
      if (signal?.aborted) throw new HapError("canceled", "The call was canceled.", { cause });
      const error = HapError.from(cause);
      // A resend that is over a limit has not found out whether the earlier try was stored.
      const isResendOverLimit = error.code === "resource_exhausted" && "requestId" in request;
      if (error.transient) uncertain = error;
      else if (!uncertain || !isResendOverLimit) throw error;
      if (Date.now() >= call.endMs) throw uncertain;
      await backOff(failures, signal, recovery.signal);
    } finally {
      stopListening();
    }
  }
}

export function callsOf<Service extends DescService>(service: Service, link: Link): Calls<Service> {
  const entries = service.methods
    .filter((method) => method.methodKind === "unary")
    .map((method) => [method.localName, send.bind(null, link, method as DescMethodUnary)]);
  return Object.fromEntries(entries) as Calls<Service>;
}
