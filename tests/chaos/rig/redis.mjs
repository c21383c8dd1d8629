// Real Redis servers, alone or as a cluster, and redis-cli to look into them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BIN, environment, freePort, run, scratch, until } from "../../system/harness/index.mjs";
import { Program } from "./program.mjs";

export class Redis extends Program {
  /** `settings` are redis.conf's. By default it syncs before it answers, as under `hap up`. */
  static async start(settings = {}, env = {}) {
    const port = await freePort();
    const all = {
      port,
      bind: "127.0.0.1",
      dir: scratch(),
      save: "",
      appendonly: "yes",
      appendfsync: "always",
      ...settings,
    };
    const flags = Object.entries(all).flatMap(([name, value]) => [`--${name}`, value]);
    // With SIGXFSZ ignored, a limit on file size fails writes as a full disk does.
    const redis = new Redis(
      `redis:${port}`,
      "sh",
      ["-c", 'trap "" XFSZ; exec redis-server "$@"', "sh", ...flags],
      env,
    );
    Object.assign(redis, { port, dir: all.dir });
    return redis.start().ready();
  }

  /** As docs/durability.md tells those who run a Redis of their own. */
  start() {
    execFileSync(join(BIN, "hap"), ["admin", "trim-aof", this.dir], { env: environment() });
    return super.start();
  }

  async ready() {
    await until(this.name, () => this.ask("DBSIZE").then(() => true));
    return this;
  }

  /** A command's reply as text. */
  async text(...words) {
    const { code, stdout, stderr } = await run(
      "redis-cli",
      ["-e", "-p", this.port, ...words].map(String),
    );
    assert.equal(code, 0, `${words[0]}: ${stdout}${stderr}`);
    return stdout.trim();
  }

  /** A command's reply as a value. */
  async ask(...words) {
    return JSON.parse(await this.text("-2", "--json", ...words));
  }

  async logKey(matchId) {
    return (await this.ask("KEYS", `*:log:${matchId}`))[0];
  }

  async setDiskFull(isFull) {
    const limit = `--fsize=${isFull ? 1 : "unlimited"}:`;
    assert.equal((await run("prlimit", ["--pid", String(this.pid), limit])).code, 0);
  }

  stop() {
    return this.kill();
  }
}

const SLOTS = 16384;
const PRIMARIES = 3;

/** Three primaries with a replica each. */
export class Cluster {
  /** `envs` has the environments of the first nodes, which are the primaries. */
  static async start(envs = []) {
    const start = async (env) => {
      const busPort = await freePort();
      const node = await Redis.start(
        {
          "cluster-enabled": "yes",
          "cluster-port": busPort,
          "cluster-node-timeout": 2000,
          "cluster-replica-validity-factor": 0,
          "cluster-allow-replica-migration": "no",
          "repl-diskless-sync-delay": 0,
          appendfsync: "everysec",
        },
        env,
      );
      return Object.assign(node, { busPort, id: await node.ask("CLUSTER", "MYID") });
    };
    const cluster = new Cluster();
    cluster.nodes = [];
    while (cluster.nodes.length < 2 * PRIMARIES)
      cluster.nodes.push(await start(envs[cluster.nodes.length]));
    cluster.port = cluster.nodes[0].port;
    await cluster.#join();
    return cluster.settled();
  }

  async #join() {
    const edge = (i) => Math.floor((i * SLOTS) / PRIMARIES);
    for (const [i, node] of this.nodes.entries()) {
      await node.ask("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      if (i < PRIMARIES) await node.ask("CLUSTER", "ADDSLOTSRANGE", edge(i), edge(i + 1) - 1);
      for (const { port, busPort } of this.nodes.slice(0, i)) {
        await node.ask("CLUSTER", "MEET", "127.0.0.1", port, busPort);
      }
    }
    for (const [i, replica] of this.nodes.slice(PRIMARIES).entries()) {
      await until("a replica", () => replica.ask("CLUSTER", "REPLICATE", this.nodes[i].id));
    }
  }

  async primaries() {
    const roles = await Promise.all(this.nodes.map((node) => node.isRunning && node.ask("ROLE")));
    return this.nodes.filter((_, i) => roles[i][0] === "master");
  }

  async replicaOf(primary) {
    const [, , [[, port]]] = await primary.ask("ROLE");
    return this.nodes.find((node) => node.port === Number(port));
  }

  /** Waits until all agree on the slots, and every primary has its replica. */
  async settled() {
    const isSettled = async (node) => {
      const [role, , replicas, state] = await node.ask("ROLE");
      const known = await node.text("CLUSTER", "NODES");
      return (
        (role === "master" ? replicas.length === 1 : state === "connected") &&
        known.match(/slave /g).length === PRIMARIES &&
        !known.includes("fail") &&
        (await node.text("CLUSTER", "INFO")).includes("cluster_state:ok")
      );
    };
    for (const node of this.nodes)
      await until("the cluster", () => isSettled(node), { everyMs: 100 });
    return this;
  }

  /** Moves a slot a few keys at a time, so that clients meet ASK, TRYAGAIN and MOVED. */
  async moveSlot(slot, from, to) {
    await to.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", from.id);
    await from.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", to.id);
    for (;;) {
      const keys = await from.ask("CLUSTER", "GETKEYSINSLOT", slot, 2);
      if (keys.length === 0) break;
      await from.ask("MIGRATE", "127.0.0.1", to.port, "", 0, 10_000, "KEYS", ...keys);
    }
    for (const node of [to, from]) await node.ask("CLUSTER", "SETSLOT", slot, "NODE", to.id);
  }

  stop() {
    return Promise.all(this.nodes.map((node) => node.stop()));
  }
}
