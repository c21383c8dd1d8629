// Real Sentinels, and a primary and a replica for them to watch.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, scratch, until } from "../../system/harness/index.mjs";
import { Redis } from "./redis.mjs";

/** Sentinel's own waits are seconds long, and a pause of 2 s would stop it for half a minute. */
const HASTE = ["INFO-PERIOD", 300, "PUBLISH-PERIOD", 300, "TILT-TRIGGER", 600_000];

export class Sentinel extends Redis {
  /** Watches the primary at `port` under the name `main`. `lines` go into its sentinel.conf. */
  static async start(port, { quorum = 1, password, lines = [] } = {}) {
    const dir = scratch();
    const own = await freePort();
    const file = join(dir, "sentinel.conf");
    const all = [
      `port ${own}`,
      "bind 127.0.0.1",
      `dir ${dir}`,
      `sentinel monitor main 127.0.0.1 ${port} ${quorum}`,
      ...(password ? [`requirepass ${password}`] : []),
      ...lines,
    ];
    writeFileSync(file, `${all.join("\n")}\n`);
    const sentinel = new Sentinel(`sentinel:${own}`, "redis-sentinel", [file]);
    return Object.assign(sentinel, { port: own, password, dir }).start().ready();
  }

  async ready() {
    await until(this.name, () => this.ask("SENTINEL", "DEBUG", ...HASTE));
    return this;
  }

  text(...words) {
    const login = this.password ? ["--no-auth-warning", "-a", this.password] : [];
    return super.text(...login, ...words);
  }

  /** What it knows of the primary, by field. */
  async primary() {
    const list = await this.ask("SENTINEL", "MASTER", "main");
    return Object.fromEntries(list.flatMap((name, i) => (i % 2 ? [] : [[name, list[i + 1]]])));
  }
}

/** A primary, its replica and three Sentinels, with TLS between all of them. */
export class SentinelGroup {
  servers = [];
  sentinels = [];

  /** `user` is a line of redis.conf that both servers get. */
  static async start({ authority, user, sentinelPassword }) {
    const group = new SentinelGroup();
    const tlsSettings = async () => ({
      ...(await authority.redisSettings()),
      "tls-replication": "yes",
    });
    while (group.servers.length < 2) {
      const tls = await tlsSettings();
      const server = await Redis.start({
        ...tls,
        "repl-diskless-sync-delay": 0,
        appendfsync: "everysec",
      });
      group.servers.push(Object.assign(server, { tlsPort: tls["tls-port"] }));
      server.args.push("--user", ...user); // For when it is started again.
      await server.ask("ACL", "SETUSER", ...user);
    }
    const [primary, replica] = group.servers;
    await replica.ask("REPLICAOF", "127.0.0.1", primary.tlsPort);
    while (group.sentinels.length < 3) {
      const tls = await tlsSettings();
      const lines = [
        ...Object.entries(tls).map((setting) => setting.join(" ")),
        "sentinel down-after-milliseconds main 2000",
        "sentinel failover-timeout main 4000",
      ];
      const options = { quorum: 2, password: sentinelPassword, lines };
      const sentinel = await Sentinel.start(primary.tlsPort, options);
      group.sentinels.push(Object.assign(sentinel, { tlsPort: tls["tls-port"] }));
    }
    await group.settled();
    return group;
  }

  /** Waits until all the Sentinels know each other and a working replica: `[primary, replica]`. */
  settled() {
    const look = async () => {
      const roles = await Promise.all(this.servers.map((server) => server.ask("ROLE")));
      const primary = this.servers[roles.findIndex(([role]) => role === "master")];
      const replica = this.servers[roles.findIndex((role) => role[3] === "connected")];
      for (const sentinel of this.sentinels) {
        const known = await sentinel.primary();
        const isSettled =
          Number(known.port) === primary?.tlsPort &&
          known.flags === "master" &&
          known["num-other-sentinels"] === "2" &&
          known["num-slaves"] === "1";
        if (!isSettled) return undefined;
      }
      return replica && [primary, replica];
    };
    return until("the Sentinels to agree", look, { everyMs: 200, limitMs: 120_000 });
  }

  /** Waits until every Sentinel names another primary than this. */
  async replaced(primary) {
    for (const sentinel of this.sentinels) {
      const isReplaced = async () => Number((await sentinel.primary()).port) !== primary.tlsPort;
      await until("a failover", isReplaced, { everyMs: 200, limitMs: 120_000 });
    }
  }

  /**
   * A Sentinel refuses until it has seen that the replica is fit to take over, and may give up a
   * failover that it has begun. So this asks for as long as it is idle and names that primary.
   */
  askForFailover(primary) {
    const [sentinel] = this.sentinels;
    const ask = async () => {
      const { port, flags } = await sentinel.primary();
      if (Number(port) !== primary.tlsPort) return true;
      if (!flags.includes("failover_in_progress"))
        await sentinel.ask("SENTINEL", "FAILOVER", "main");
      return false;
    };
    return until("a Sentinel to make a failover", ask, { everyMs: 200 });
  }

  stop() {
    return Promise.all([...this.sentinels, ...this.servers].map((program) => program.stop()));
  }
}
