// What a server and this driver use while some work is done, read in the same way for every product.
import { execFileSync } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";
import { cpuMicros, quantile } from "../rig.mjs";

const MICROS_PER_TICK = 1e6 / Number(execFileSync("getconf", ["CLK_TCK"]));

// Bytes are counted at the sockets, below either SDK, so framing and pings count too.
const openSockets = new Set();
let bytesOfClosed = 0;
subscribe("net.client.socket", ({ socket }) => {
  openSockets.add(socket);
  socket.once("close", () => {
    openSockets.delete(socket);
    bytesOfClosed += socket.bytesRead;
  });
});

export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const rounded = (value, decimals = 0) => Number(value.toFixed(decimals));

/** The CPU of a process's children that have ended, such as Redis's log rewrites. */
function childrenMicros(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, system] = fields.slice(13, 15).map(Number);
  return (user + system) * MICROS_PER_TICK;
}

/** Totals over one or more pieces of work. Times are in microseconds. */
export class Meter {
  byProcess = {};
  driver = 0;
  wall = 0;
  bytesReceived = 0;
  #pids;

  constructor(server) {
    this.#pids = server.pids;
  }

  /** The CPU of all the server's processes, Redis included. */
  get server() {
    return sum(Object.values(this.byProcess));
  }

  async during(work) {
    this.#add(-1);
    const result = await work();
    this.#add(1);
    return result;
  }

  #add(sign) {
    for (const [name, pid] of Object.entries(this.#pids)) {
      this.byProcess[name] ??= 0;
      this.byProcess[name] += sign * (cpuMicros(pid) + childrenMicros(pid));
    }
    this.driver += sign * sum(Object.values(process.cpuUsage()));
    this.wall += sign * performance.now() * 1000;
    const bytesOfOpen = sum([...openSockets].map((socket) => socket.bytesRead));
    this.bytesReceived += sign * (bytesOfClosed + bytesOfOpen);
  }
}

/**
 * The figures of play, under the names that `hap bench --json` gives them. `play` metered the
 * orders, and `all` also what followed them.
 */
export function playFigures(latenciesMs, play, all = play) {
  const orders = latenciesMs.length;
  const shares = Object.entries(all.byProcess).map(([name, us]) => [name, rounded(us / orders, 1)]);
  return {
    orders,
    ordersPerSec: rounded(orders / (play.wall / 1e6)),
    ackMsP50: rounded(quantile(latenciesMs, 0.5), 2),
    ackMsP99: rounded(quantile(latenciesMs, 0.99), 2),
    bytesPerOrder: rounded(all.bytesReceived / orders),
    cpuUsPerOrder: rounded(all.server / orders, 1),
    cpuUsPerOrderByProcess: Object.fromEntries(shares),
    serverCores: rounded(play.server / play.wall, 2),
    driverCores: rounded(play.driver / play.wall, 3),
  };
}
