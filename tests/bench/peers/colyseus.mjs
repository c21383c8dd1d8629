// Colyseus with Redis: starts the two, and plays the toy game through Colyseus's own SDK.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { fileURLToPath } from "node:url";
import { WebSocket } from "ws";
import { freePort } from "../../system/harness/ports.mjs";
import { scratch } from "../../system/harness/programs.mjs";
import { until } from "../../system/harness/wait.mjs";
import { PLAYERS, ROUNDS, gameAt, orderFor, viewOf } from "./game.mjs";
import { Player } from "./player.mjs";

// The SDK prefers Node's own WebSocket where there is one. Both products are to use the same class.
globalThis.WebSocket = WebSocket;
const { Client } = await import("@colyseus/sdk");

const HOST = "127.0.0.1";
const SERVER = fileURLToPath(new URL("colyseus-server.mjs", import.meta.url));
const GAMES = Array.from({ length: ROUNDS + 2 }, (_, round) => gameAt(round));

async function isListening(port) {
  const socket = connect(port, HOST);
  await once(socket, "connect");
  socket.destroy();
  return true;
}

async function launch(port, command, args, env) {
  const child = spawn(command, args.map(String), {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "ignore", "inherit"],
  });
  // It must end before the scratch folder is removed, which also happens at exit.
  process.prependListener("exit", () => child.kill("SIGKILL"));
  await once(child, "spawn");
  await until(command, () => child.exitCode !== null || isListening(port));
  assert.equal(child.exitCode, null, `${command} did not start`);
  child.on("exit", () => assert.ok(child.killed, `${command} ended during the run`));
  return child;
}

class ColyseusPlayer extends Player {
  #room;
  #seat;
  #view;
  #answer;

  constructor(room, seat) {
    super();
    this.#room = room;
    this.#seat = seat;
    room.reconnection.enabled = false;
    room.onMessage("ack", () => this.#answer.resolve());
    room.onMessage("refused", () => this.#answer.reject(new Error("An order was refused.")));
    room.onMessage("submitted", () => {});
    room.onMessage("view", (view) => {
      this.#view = view;
      this.see(view.round);
    });
  }

  send(round) {
    this.#room.send("order", orderFor(round, this.#seat));
    return new Promise((resolve, reject) => (this.#answer = { resolve, reject }));
  }

  /** Fails unless its view is what the rules give. */
  checkView() {
    assert.deepEqual(this.#view, viewOf(GAMES[this.round], this.#seat));
  }

  leave() {
    return this.#room.leave();
  }
}

/** With `notices`, the table is told who has submitted, as Hap Hall's always is. */
export async function start({ notices = false } = {}) {
  const [port, redisPort] = [await freePort(), await freePort()];
  const redis = await launch(redisPort, "redis-server", [
    ...["--bind", HOST, "--port", redisPort, "--dir", scratch()],
    ...["--appendonly", "yes", "--appendfsync", "everysec", "--save", ""],
  ]);
  const node = await launch(port, process.execPath, [SERVER], {
    NODE_ENV: "production",
    PORT: port,
    REDIS_PORT: redisPort,
    NOTICES: notices ? "on" : "off",
  });
  const sdk = new Client(`http://${HOST}:${port}`);
  let serial = 0;

  async function openMatch() {
    const matchId = `m${++serial}`;
    const players = [];
    for (let seat = 0; seat < PLAYERS; seat++) {
      const joining = seat
        ? sdk.joinById(matchId, { seat })
        : sdk.create("match", { matchId, seat });
      players.push(new ColyseusPlayer(await joining, seat));
      await players[seat].reach(1);
    }
    return players;
  }

  async function stop() {
    for (const child of [node, redis]) if (child.kill("SIGKILL")) await once(child, "exit");
  }

  return { pids: { node: node.pid, redis: redis.pid }, openMatch, stop };
}
