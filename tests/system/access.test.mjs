// Every public method, with every kind of token, over Connect, gRPC and the WebSocket.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { fromJson } from "@bufbuild/protobuf";
import { Code, createClient } from "@connectrpc/connect";
import { Http2SessionManager, createGrpcTransport } from "@connectrpc/connect-node";
import { HOST, JWT_SECRET, jwt, refused, startStack, until } from "./harness/index.mjs";
import { methods } from "./harness/schema.mjs";
import { Socket } from "./harness/socket.mjs";

const SECRET = "a secret for tests, of thirty-two characters or more";
const KEYS = [`new-${randomUUID()}`, `old-${randomUUID()}`];
/** Made with SECRET, to expire in 2020. */
const EXPIRED = "seat_ABBeXwBoYWJjZGVmZ2hpamtsbW5vAAAAAACLGp0Hzry-wir3HzNvIsvq";

const OVER = "failed_precondition";
const INVALID = "invalid_argument";
const VIEWERS = "seat host key spectator moderator";
const ANYBODY = `${VIEWERS} user claim`;

// Who may call, what they are answered, and what the request holds beside the match's id, and what
// more it holds with an API key. The match has been aborted, so most commands that are let
// through fail for that reason, and change nothing.
const ROWS = {
  "LobbyService/CreateMatch": ["key user", INVALID],
  "LobbyService/ClaimSeat": ["claim", "ok", { requestId: "the same claim" }],
  "LobbyService/JoinMatch": ["user key", OVER, {}, { userId: "somebody else" }],
  // The row of ClaimSeat has used the link up by now.
  "LobbyService/PreviewLink": ["user claim", OVER],
  "LobbyService/LeaveMatch": ["seat", OVER],
  "LobbyService/StartMatch": ["host key", OVER],
  "LobbyService/EnterMatch": ["user key", "ok", {}, { userId: "somebody else" }],
  "LobbyService/TakeTome": ["seat", OVER],
  "LobbyService/PickPowers": ["seat", OVER],
  "MatchService/GetView": [VIEWERS, "ok"],
  "MatchService/Watch": [VIEWERS, "ok"],
  "MatchService/ListEvents": [VIEWERS, "ok"],
  "MatchService/ListRounds": [VIEWERS, "ok"],
  "MatchService/GetReport": [VIEWERS, "ok"],
  "MatchService/GetPicture": [VIEWERS, "ok"],
  "MatchService/GetHistory": [VIEWERS, "ok"],
  "MatchService/Export": [VIEWERS, "ok"],
  "MatchService/GetRules": [ANYBODY, "ok"],
  "HuntService/ChooseStart": ["seat", OVER],
  "HuntService/SubmitOrder": ["seat", OVER],
  "HuntService/AmendOrder": ["seat", OVER],
  "HuntService/WithdrawOrder": ["seat", OVER],
  "HuntService/PreviewOrder": ["seat", OVER],
  "HuntService/OfferTrade": ["seat", OVER],
  "HuntService/PreviewTrade": ["seat", OVER],
  "HuntService/AcceptTrade": ["seat", OVER],
  "HuntService/DeclineTrade": ["seat", OVER],
  "HuntService/WithdrawTrade": ["seat", OVER],
  "HuntService/ShowCards": ["seat", OVER],
  "GyulService/SubmitAnswer": ["seat", OVER],
  "GyulService/StartRound": ["seat", OVER],
  "GyulService/HurryBots": ["seat", OVER],
  "TableService/SetReady": ["seat", OVER],
  "TableService/RequestExtension": ["seat", OVER],
  "TableService/Resign": ["seat", OVER],
  "TableService/Concede": ["seat", OVER],
  "TableService/ClaimWin": ["seat", OVER],
  "TableService/SendChat": ["seat host key", "ok", { text: "Good game." }],
  "TableService/SendPrivateChat": ["seat host key", "ok", { text: "Psst.", players: ["dan"] }],
  "TableService/Mute": ["seat", INVALID],
  "TableService/ReportMessage": ["seat host key", "not_found"],
  "AdminService/SearchMatches": ["key moderator", INVALID, { pageToken: "?" }],
  "AdminService/ListEndedMatches": ["key moderator", INVALID, { cursor: "?" }],
  "AdminService/ListReports": ["key moderator", "ok"],
  "AdminService/ReadReport": ["key moderator", "not_found"],
  "AdminService/CloseReport": ["key moderator", "not_found"],
  "AdminService/DeleteMessage": ["key moderator", "not_found"],
  "AdminService/ListFailedDeliveries": ["key moderator", "ok"],
  "AdminService/Redeliver": ["key", "ok"],
  "AdminService/SilenceSeat": ["key moderator", "ok", { player: "dan" }],
  "HostService/ClosePhase": ["host key", OVER],
  "HostService/ReopenPhase": ["host key", OVER],
  "HostService/ExtendPhase": ["host key", OVER],
  "HostService/SetDeadline": ["host key", OVER],
  "HostService/SetClockRules": ["host key", OVER],
  "HostService/PauseMatch": ["host key", OVER],
  "HostService/ResumeMatch": ["host key", OVER],
  "HostService/AbortMatch": ["host key", OVER],
  "HostService/EnterSubmission": ["host key", OVER],
  "HostService/ReplacePlayer": ["host key", OVER],
  "HostService/AdjustPlayer": ["host key", OVER],
  "HostService/FreezeSeat": ["host key", OVER],
  "HostService/RemovePlayer": ["host key", OVER],
  "HostService/ReissueLinks": ["host key", INVALID],
  "HostService/AddCohost": ["host key", OVER],
  "HostService/RemoveCohost": ["host key", INVALID],
  "HostService/GetLinks": ["host key", "ok"],
  "DiscordService/SetMatchChannel": ["host key", "ok"],
  "DiscordService/SetSeatChannel": ["seat host key", "permission_denied", { url: "?" }],
  "DiscordService/SetMention": ["seat host key", INVALID, { discordId: "?" }],
  "DiscordService/ListChannels": ["seat host key", "ok"],
  "UserService/SignInGuest": ["no token", "ok", { name: "Guest" }],
  "UserService/WhoAmI": [ANYBODY, "ok"],
  // Users may erase only themselves.
  "UserService/EraseUser": ["key", "ok", { userId: "somebody else" }],
  "UserService/BlockUser": ["user", "permission_denied"],
  "UserService/UnblockUser": ["user", INVALID],
  "UserService/ListBlocks": ["user", "ok"],
  "AdminService/BanUser": ["key moderator", "ok", { userId: "somebody else", seconds: 60 }],
  "AdminService/UnbanUser": ["key moderator", "ok", { userId: "somebody else" }],
  "AdminService/ListBans": ["key moderator", "ok"],
  "DirectoryService/ListMatches": ["key user moderator", "ok"],
  "DirectoryService/ListMyMatches": ["key user moderator", INVALID, { pageToken: "?" }],
  "DirectoryService/QuickMatch": ["user", INVALID],
  "DirectoryService/Rematch": ["seat", "ok"],
  "RatingService/GetLeaderboard": ["key user moderator", "ok", { game: "hap-hunt" }],
  "RatingService/GetPlayer": ["key user moderator", INVALID],
  "RatingService/SetPlayerHidden": [
    "key moderator",
    "ok",
    { game: "hap-hunt", userId: "somebody else" },
  ],
};

const userJwt = (claims, secret) => jwt("7", "Uma", claims, secret);
const unsigned = (token) =>
  `${Buffer.from('{"alg":"none"}').toString("base64url")}.${token.split(".")[1]}.`;

const alter = (token) => token.slice(0, 12) + (token[12] === "A" ? "B" : "A") + token.slice(13);

let stack, socket, match, kinds, sessionManager;

before(async () => {
  const env = { HAP_SECRET: SECRET, HAP_JWT_SECRET: JWT_SECRET, HAP_API_KEY: KEYS.join(", ") };
  stack = await startStack({ env: { ...env, HAP_LOG_LEVEL: "debug" } });
  const seats = ["ann", "bob", "cat", "dan"];
  match = await stack.create({ seats, listed: true, links: true });
  const codes = match.created.seats.map(({ claimCode }) => claimCode);
  const [ann, bob, cat] = await Promise.all(
    codes.slice(0, 3).map(async (code) => (await match.send(code, "LobbyService/ClaimSeat")).token),
  );
  await match.send(HOST, "HostService/ReplacePlayer", { player: "cat", bot: "random" });
  await match.skipTo("round", 2);
  await match.send(HOST, "HostService/AbortMatch");
  const revoked = { ...match.created };
  await match.send(KEYS[0], "HostService/ReissueLinks", { host: true, spectators: true });
  const { hostToken, spectatorToken } = await match.read(KEYS[0], "HostService/GetLinks");
  Object.assign(match.created, { hostToken, spectatorToken });
  const other = await stack.create();
  const guest = await stack.retry("UserService/SignInGuest", undefined, { name: "Gus" });
  kinds = {
    none: {},
    nonsense: { token: "nonsense" },
    expired: { token: EXPIRED },
    altered: { token: alter(ann) },
    "a seat's, relabelled as the host's": { token: ann.replace("seat", "host") },
    "an altered key": { token: alter(KEYS[0]) },
    "an expired JWT": { token: userJwt({ exp: 1600000000 }) },
    "a JWT under another secret": { token: userJwt({}, SECRET) },
    "an unsigned JWT": { token: unsigned(userJwt()) },
    seat: { token: ann, role: "seat" },
    "another seat's": { token: bob, role: "seat" },
    revoked: { token: cat, role: "seat", isRevoked: true },
    host: { token: match.token(HOST), role: "host" },
    spectator: { token: match.created.spectatorToken, role: "spectator" },
    "a revoked host's": { token: revoked.hostToken, role: "host", isRevoked: true },
    "a revoked spectator's": { token: revoked.spectatorToken, role: "spectator", isRevoked: true },
    claim: { token: codes[3], role: "claim" },
    "another match's seat": { token: other.token("ann"), role: "seat", isForeign: true },
    "another match's host": { token: other.token(HOST), role: "host", isForeign: true },
    "another match's spectator": {
      token: other.created.spectatorToken,
      role: "spectator",
      isForeign: true,
    },
    key: { token: KEYS[0], role: "key" },
    "the key being rotated out": { token: KEYS[1], role: "key" },
    moderator: { token: stack.moderatorKey, role: "moderator" },
    guest: { token: guest.token, role: "user" },
    "a platform's user": { token: userJwt(), role: "user" },
  };
  sessionManager = new Http2SessionManager(stack.url);
  // The socket has no token of its own, and stays open once a call has brought a valid one.
  socket = await Socket.open(stack.url);
  await socket.call("UserService/WhoAmI", KEYS[0]);
});

after(async () => {
  socket?.close();
  sessionManager?.abort();
  await stack.stop();
});

function expectedAnswer([allowed, answer], { role, isForeign, isRevoked }, isAboutMatch) {
  if (allowed === "no token") return answer;
  if (!role) return "unauthenticated";
  if (!allowed.split(" ").includes(role) || (isAboutMatch && isForeign)) return "permission_denied";
  return isAboutMatch && isRevoked ? "unauthenticated" : answer;
}

async function overHttp(name, token, body) {
  if (methods.get(name).methodKind === "unary") return stack.call(name, token, body);
  const { error } = await stack.watch(token, body).done;
  if (error) throw error;
}

async function overGrpc(name, token, body) {
  const { parent, localName, input, methodKind } = methods.get(name);
  const client = createClient(parent, createGrpcTransport({ baseUrl: stack.url, sessionManager }));
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const reply = client[localName](fromJson(input, body), { headers });
  try {
    if (methodKind === "unary") await reply;
    else for await (const message of reply) assert.ok(message);
  } catch ({ code }) {
    throw { code: Code[code].replace(/\B[A-Z]/g, "_$&").toLowerCase() };
  }
}

const codeOf = (call) =>
  call.then(
    () => "ok",
    (error) => error.code,
  );

test("every method in proto/ has a row", () => {
  assert.deepEqual(Object.keys(ROWS).sort(), [...methods.keys()].sort());
});

for (const [name, row] of Object.entries(ROWS)) {
  test(`${name} gives each kind of token its answer`, async () => {
    const isAboutMatch = "matchId" in methods.get(name).input.field;
    const shared = { ...(isAboutMatch && { matchId: match.id }), ...row[2] };
    const [expected, found] = [{}, {}];
    const tries = Object.entries(kinds).map(async ([kind, holder]) => {
      const body = { ...shared, ...(holder.role === "key" && row[3]) };
      const answer = expectedAnswer(row, holder, isAboutMatch);
      expected[kind] = `${answer} ${answer} ${answer}`;
      const calls = [overHttp, overGrpc, socket.call.bind(socket)].map((over) =>
        over(name, holder.token, body),
      );
      found[kind] = (await Promise.all(calls.map(codeOf))).join(" ");
    });
    await Promise.all(tries);
    assert.deepEqual(found, expected);
  });
}

test("a seat's token shows that seat, and the others show none", async () => {
  const shown = async (kind) => (await match.view(kinds[kind].token)).you?.name;
  const holders = ["seat", "another seat's", "host", "spectator", "key"];
  assert.deepEqual(await Promise.all(holders.map(shown)), [
    "ann",
    "bob",
    undefined,
    undefined,
    undefined,
  ]);
});

test("a moderator sees just what a spectator sees", async () => {
  const seen = async ({ token }) => [
    await match.view(token),
    await match.read(token, "MatchService/ListEvents"),
    await match.read(token, "MatchService/Export"),
  ];
  assert.deepEqual(await seen(kinds.moderator), await seen(kinds.spectator));
});

test("a refusal says which token would do", async () => {
  const close = (token) => stack.call("HostService/ClosePhase", token, { matchId: match.id });
  await refused(close(), "unauthenticated", /Authorization: Bearer TOKEN/);
  await refused(close(EXPIRED), "unauthenticated", /expired/);
  await refused(
    close(kinds.seat.token),
    "permission_denied",
    /takes an API key or the host's token, not a seat's/,
  );
});

test("a claim counts for a user only with that user's own token", async () => {
  const linked = await stack.create({ links: true });
  const claim = (userToken) =>
    linked.send(linked.created.seats[0].claimCode, "LobbyService/ClaimSeat", { userToken });
  await refused(claim(alter(kinds.guest.token)), "unauthenticated", /^userToken/);
  await refused(claim(KEYS[0]), INVALID, /^userToken/);
  const { token } = await claim(kinds.guest.token);
  assert.equal((await linked.read(kinds.guest.token, "LobbyService/EnterMatch")).seatToken, token);
});

test("a JWT stops working on an open socket when it expires", async () => {
  // Until one is made and checked within its two seconds, however busy the machine is.
  const admitted = await until("a brief JWT to be taken", async () => {
    const fresh = await Socket.open(stack.url);
    fresh.send({ token: userJwt({ exp: Math.floor(Date.now() / 1000) + 2 }) });
    await until("an answer", () => fresh.frames.length);
    return fresh.replies.length === 0 && fresh;
  });
  await until(
    "it to expire",
    async () => (await codeOf(admitted.call("UserService/WhoAmI"))) === "unauthenticated",
    { everyMs: 200 },
  );
  admitted.close();
});

test("no token or secret reaches the log, even at the level debug", async () => {
  const token = kinds.seat.token;
  await (await fetch(`${stack.url}/${token}?token=${token}`)).text();
  await refused(stack.call(token, token), "unimplemented");
  await refused(stack.call("MatchService/GetView", token, { [token]: token }), INVALID);
  await refused(stack.call("MatchService/GetView", KEYS[0], { matchId: token }), "not_found");
  await stack.stop();
  assert.match(stack.output, /MatchService\/GetView: not_found/);
  const tokens = Object.values(kinds).flatMap(({ token }) => token ?? []);
  for (const secret of [SECRET, JWT_SECRET, ...tokens]) {
    assert.ok(!stack.output.includes(secret.slice(-20)), `the log holds ${secret}`);
  }
});
