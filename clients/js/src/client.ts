import { createConnectTransport } from "@connectrpc/connect-web";
import { callsOf } from "./calls.js";
import type { Calls, TokenSource } from "./calls.js";
import type { WebSocketClass } from "./connection.js";
import { AdminService } from "./gen/hap/v1/admin_pb.js";
import { DirectoryService } from "./gen/hap/v1/directory_pb.js";
import { DiscordService } from "./gen/hap/v1/discord_pb.js";
import { GyulService } from "./gen/hap/v1/gyul_pb.js";
import { HostService } from "./gen/hap/v1/host_pb.js";
import { HuntService } from "./gen/hap/v1/hunt_pb.js";
import { LobbyService } from "./gen/hap/v1/lobby_pb.js";
import { MatchService } from "./gen/hap/v1/match_pb.js";
import { RatingService } from "./gen/hap/v1/rating_pb.js";
import { TableService } from "./gen/hap/v1/table_pb.js";
import { UserService } from "./gen/hap/v1/user_pb.js";
import { httpStream, socketStream } from "./streams.js";
import { WatchSockets } from "./watch-sockets.js";
import { Watch } from "./watch.js";
import type { WatchOptions } from "./watch.js";

export interface ClientOptions {
  /** The server, such as `https://hap.example.com`. */
  url: string;
  /** An API key, a user's token or a match's token. Only `users.signInGuest` needs none. */
  token?: TokenSource;
  /** How long a call is sent again while the server is away; 30 seconds if left out. */
  retryMs?: number;
  /**
   * What `watch` connects with, and what then carries the calls about its match. If left out: the
   * browser's own, and elsewhere an HTTP stream.
   */
  WebSocket?: WebSocketClass;
  /** In place of the global `fetch`. Every call then goes through it, and none over a WebSocket. */
  fetch?: typeof fetch;
}

/** Every call of the API, under one token. Failures are thrown as `HapError`. */
export interface HapClient {
  users: Calls<typeof UserService>;
  lobby: Calls<typeof LobbyService>;
  directory: Calls<typeof DirectoryService>;
  ratings: Calls<typeof RatingService>;
  match: Calls<typeof MatchService>;
  hunt: Calls<typeof HuntService>;
  gyul: Calls<typeof GyulService>;
  table: Calls<typeof TableService>;
  host: Calls<typeof HostService>;
  discord: Calls<typeof DiscordService>;
  admin: Calls<typeof AdminService>;
  /** Follows a match, reconnecting and resuming by itself. */
  watch(matchId: string, options?: WatchOptions): Watch;
  /** A client of the same server under another token. The two share their watches' sockets. */
  withToken(token: TokenSource): HapClient;
}

export function createHapClient(options: ClientOptions): HapClient {
  return clientOf(options, new WatchSockets());
}

function clientOf(options: ClientOptions, sockets: WatchSockets): HapClient {
  const { token = "", retryMs = 30_000 } = options;
  const url = new URL(options.url).href.replace(/\/+$/, "");
  const transport = createConnectTransport({
    baseUrl: url,
    useBinaryFormat: true,
    fetch: options.fetch,
  });
  // A program's own `fetch` may add headers or keep count, so no call may go round it.
  const link = { transport, sockets, isHttpOnly: Boolean(options.fetch), token, retryMs };
  const Socket = options.WebSocket ?? (typeof document === "undefined" ? undefined : WebSocket);
  const stream = Socket ? socketStream(url, Socket, sockets) : httpStream(transport);
  return {
    users: callsOf(UserService, link),
    lobby: callsOf(LobbyService, link),
    directory: callsOf(DirectoryService, link),
    ratings: callsOf(RatingService, link),
    match: callsOf(MatchService, link),
    hunt: callsOf(HuntService, link),
    gyul: callsOf(GyulService, link),
    table: callsOf(TableService, link),
    host: callsOf(HostService, link),
    discord: callsOf(DiscordService, link),
    admin: callsOf(AdminService, link),
    watch: (matchId, watchOptions = {}) => new Watch(stream, token, matchId, watchOptions),
    withToken: (other) => clientOf({ ...options, token: other }, sockets),
  };
}
