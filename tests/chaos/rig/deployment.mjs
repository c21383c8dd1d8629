// The five services as separate copies, each behind links of its own, with no supervisor but the test.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Stack, freePort, until } from "../../system/harness/index.mjs";
import { Multiplexer } from "./multiplexer.mjs";
import { Program } from "./program.mjs";
import { Link } from "./proxy.mjs";
import { Redis } from "./redis.mjs";

export const SERVICES = ["gateway", "lobby", "timer", "resolver", "scoring"];
const SHARDS = 64;
/** One call in so many goes by Connect, and the rest by WebSocket. A prime, to reach each gateway. */
const HTTP_EVERY = 23;
const SECRET = "a secret for tests, and for nothing else";

/** One copy of a service. `inLink` carries the calls to it, and `redisLink` its own to Redis. */
class Copy extends Program {
  async #admin(path) {
    const response = await fetch(`http://127.0.0.1:${this.env.HAP_ADMIN_PORT}${path}`);
    return { ok: response.ok, text: await response.text() };
  }

  async ready() {
    await until(
      `${this.name} to be ready`,
      async () => !this.isRunning || (await this.#admin("/readyz")).ok,
    );
    assert.ok(this.isRunning, `${this.name} ended: ${this.output.slice(-3000)}`);
    return this;
  }

  async restart(signal) {
    const code = await this.kill(signal);
    await this.start().ready();
    return code;
  }

  /** The sum of a metric over its labels. */
  async metric(name) {
    const lines = (await this.#admin("/metrics")).text.split("\n");
    const own = lines.filter((line) => line.split(/[ {]/)[0] === name);
    return own.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
}

/** A client too: each call goes to the next gateway, as through a load balancer. */
export class Deployment extends Stack {
  copies = [];
  #turn = 0;

  /** Options: `copies` of each service, `env`, `redis`, `bin`, and `hasLinks` for proxies. */
  static async start({ copies = 2, env, redis, bin, hasLinks = false } = {}) {
    const deployment = new this({ bin, env: { HAP_SECRET: SECRET, ...env } });
    Object.assign(deployment, { hasLinks, redis: redis ?? (await Redis.start()) });
    for (let i = 0; i < copies; i++) for (const service of SERVICES) await deployment.add(service);
    if (deployment.redis.isRunning === false) return deployment;
    return deployment.ready().catch(async (error) => {
      await deployment.stop().catch(() => {});
      throw error;
    });
  }

  async ready() {
    for (const copy of this.copies) await copy.ready();
    return this;
  }

  /** Waits for the timers' first pulse, before which no outage can be noticed. */
  pulsed() {
    return until(
      "a pulse",
      async () => (await this.redis.ask("KEYS", "*:pulse")).length === SHARDS,
    );
  }

  of(service) {
    return this.copies.filter((copy) => copy.service === service);
  }

  async add(service) {
    const port = await freePort();
    const inLink = this.hasLinks ? await Link.to(port) : undefined;
    const redisLink =
      this.hasLinks && !this.redis.nodes ? await Link.to(this.redis.port) : undefined;
    const copy = new Copy(
      `${service}-${this.of(service).length + 1}`,
      join(this.bin, `hap-${service}`),
      [],
      {
        HAP_REDIS_URL: `redis://127.0.0.1:${(redisLink ?? this.redis).port}`,
        HAP_ADMIN_PORT: await freePort(),
        HAP_PORT: port,
        HAP_RPC_PORT: port,
        HAP_ADVERTISE_PORT: inLink?.port ?? 0,
        ...this.env,
      },
    );
    Object.assign(copy, { service, inLink, redisLink, port: inLink?.port ?? port });
    this.copies.push(copy);
    return copy.start();
  }

  isReady() {
    this.#nextGateway();
    return super.isReady();
  }

  #nextGateway() {
    const gateways = this.of("gateway");
    const gateway = gateways[this.#turn++ % gateways.length];
    this.url = `http://127.0.0.1:${gateway.port}`;
    return gateway;
  }

  call(...parts) {
    const gateway = this.#nextGateway();
    if (this.#turn % HTTP_EVERY === 0) return super.call(...parts);
    if (gateway.socket?.isClosed !== false) gateway.socket = new Multiplexer(gateway.port);
    return gateway.socket.call(...parts);
  }

  watch(...parts) {
    this.#nextGateway();
    return super.watch(...parts);
  }

  /** Of a service's copies, the one whose commits go up while `act` runs. */
  async writer(service, act) {
    const commits = () =>
      Promise.all(this.of(service).map((copy) => copy.metric("hap_commits_total")));
    const before = await commits();
    await act();
    const after = await commits();
    return this.of(service).find((_, i) => after[i] > before[i]);
  }

  /** Stops everything, and fails if any copy crashed, leaked or did not stop cleanly. */
  async stop() {
    this.close();
    for (const { socket } of this.copies) socket?.close();
    const running = this.copies.filter((copy) => copy.isRunning);
    const codes = await Promise.all(running.map((copy) => copy.kill("SIGTERM")));
    for (const copy of this.copies) for (const link of [copy.inLink, copy.redisLink]) link?.close();
    await this.redis.stop();
    this.output = this.copies.map((copy) => copy.output).join("");
    await super.stop();
    for (const { name, strayEndings, output } of this.copies)
      assert.deepEqual(
        strayEndings,
        [],
        `${name} ended by ${strayEndings}: ${output.slice(-2000)}`,
      );
    running.forEach((copy, i) =>
      assert.equal(codes[i], 0, `${copy.name}: ${copy.output.slice(-2000)}`),
    );
  }
}

/** A deployment that lasts as long as the test. */
export async function deploy(test, options) {
  const deployment = await Deployment.start(options);
  test.after(() => deployment.stop());
  return deployment;
}
