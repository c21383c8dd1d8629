// One process's share of the players in live.mjs, which tells it each step to take.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import WebSocket from "ws";
import { Client, sleep, until } from "../system/harness/index.mjs";
import { SEATS, repeat } from "./rig.mjs";

const WATCH = "hap.v1.MatchService/Watch";
const matches = [];
let client;

/** A protobuf field with a length, of under 16 KiB. */
function field(number, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = content.length;
  const length = size < 128 ? [size] : [128 + (size % 128), size >> 7];
  return Buffer.concat([Buffer.from([number * 8 + 2, ...length]), content]);
}

function onFrame(match, data) {
  const now = Date.now();
  for (const { body, error } of JSON.parse(data).replies ?? []) {
    if (error) throw new Error(`a stream failed: ${error.message}`);
    if (body?.view?.phase !== "round") continue;
    if (body.view.round > match.round) match.lateMs ??= now - match.deadlineMs;
    match.round = body.view.round;
    match.deadlineMs = Date.parse(body.view.deadline);
  }
}

/** The first seat reads its views, in JSON. The others take theirs in binary and drop them. */
async function watch(match, token, isReader, { url, index }) {
  // An address has fewer ports than all the crowds have sockets.
  const options = { localAddress: `127.0.0.${index + 1}`, perMessageDeflate: false };
  const socket = new WebSocket(`${url.replace("http", "ws")}/ws`, options);
  await once(socket, "open");
  if (isReader) {
    const call = { id: 1, method: WATCH, body: { matchId: match.id } };
    socket.on("message", (data) => onFrame(match, data));
    socket.send(JSON.stringify({ token, calls: [call] }));
  } else {
    const call = field(2, [8, 1], field(2, WATCH), field(3, field(1, match.id)));
    socket.send(Buffer.concat([field(1, token), call]));
  }
  await once(socket, "message");
}

const steps = {
  /** Creates the matches evenly over the length of a round, and waits until all are in one. */
  async gather(options) {
    const { url, apiKey, count, socketsEach, roundSeconds } = options;
    client = new Client(url);
    const start = Date.now();
    await repeat(count, 16, async (i) => {
      await sleep(Math.max(0, start + (i * roundSeconds * 1000) / count - Date.now()));
      const { matchId, hostToken, seats } = await client.call("LobbyService/CreateMatch", apiKey, {
        requestId: randomUUID(),
        game: "hap-hunt",
        phaseSeconds: 1,
        phaseLengths: { round: roundSeconds },
        seats: SEATS.map((name) => ({ name })),
      });
      const match = { id: matchId, hostToken };
      matches.push(match);
      const watchers = seats.slice(0, socketsEach);
      await Promise.all(watchers.map(({ token }, seat) => watch(match, token, !seat, options)));
    });
    await until("round 1", () => matches.every((match) => match.round), { everyMs: 500 });
    return count * socketsEach;
  },

  async awaitRound() {
    for (const match of matches) match.lateMs = undefined;
    const haveClosed = () => matches.every((match) => match.lateMs !== undefined);
    await until("the next round", haveClosed, { everyMs: 500 });
    return matches.map((match) => match.lateMs);
  },

  /** Each host extends the round, so that it ends in the second after `atMs`. */
  async align({ atMs }) {
    matches.sort((a, b) => b.deadlineMs - a.deadlineMs);
    await repeat(matches.length, 16, async (i) => {
      const match = matches[i];
      // A round that is about to close would race with its extension.
      await until("a round with time left", () => match.deadlineMs > Date.now() + 1000);
      const seconds = Math.ceil((atMs - match.deadlineMs) / 1000);
      await client.call("HostService/ExtendPhase", match.hostToken, { matchId: match.id, seconds });
    });
    const isAligned = ({ deadlineMs }) => deadlineMs >= atMs && deadlineMs < atMs + 1000;
    await until("the new deadlines", () => matches.every(isAligned), { everyMs: 500 });
    return [];
  },
};

process.on("message", async (options) => process.send(await steps[options.name](options)));
process.on("disconnect", () => process.exit());
