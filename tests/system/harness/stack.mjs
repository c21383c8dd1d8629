// A whole server under `hap up`: a real Redis and the five services.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "./client.mjs";
import { Match } from "./match.mjs";
import { readMetric } from "./metrics.mjs";
import { PhraseCheck, phraseChecks } from "./phrases.mjs";
import { freePort } from "./ports.mjs";
import { BIN, environment, hap, scratch } from "./programs.mjs";
import { until } from "./wait.mjs";

const CRASH = /Sanitizer|runtime error:|Assertion (.* )?failed/;

export class Stack extends Client {
  /** Everything that `hap up` and its children have printed. */
  output = "";
  #child;
  #closed;

  constructor({ port, replicas = 1, env = {}, dir = scratch(), bin = BIN }) {
    super(`http://127.0.0.1:${port}`);
    const keys = { HAP_API_KEY: `key-${randomUUID()}`, HAP_MODERATOR_KEY: `mod-${randomUUID()}` };
    Object.assign(this, { port, replicas, dir, bin, env: { ...keys, ...env } });
    // Other programs may be of a release that sends no keys.
    if (bin === BIN) phraseChecks.set(this.url, new PhraseCheck());
    process.on("exit", () => this.#child?.kill("SIGKILL"));
  }

  get apiKey() {
    return this.env.HAP_API_KEY?.split(",")[0];
  }

  get moderatorKey() {
    return this.env.HAP_MODERATOR_KEY?.split(",")[0];
  }

  /** Starts it, or starts it again on the same port and data after `stop`. */
  async start() {
    const args = ["up", "--port", this.port, "--data", this.dir, "--replicas", this.replicas];
    // Tests freeze processes, and on a loaded machine may take long to thaw them.
    const patience = this.bin === BIN ? { HAP_WATCHDOG_SECONDS: "300" } : {};
    const child = spawn(join(this.bin, "hap"), args.map(String), {
      env: environment({ ...patience, ...this.env }),
      stdio: ["ignore", "pipe", "pipe"],
    });
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding("utf8").on("data", (text) => (this.output += text));
    }
    this.#child = child;
    this.#closed = once(child, "close");
    await until("hap up", async () => child.exitCode !== null || (await this.isReady()));
    assert.equal(child.exitCode, null, `hap up ended:\n${this.output}`);
    return this;
  }

  async isReady() {
    const response = await fetch(`${this.url}/readyz`);
    await response.arrayBuffer();
    return response.ok;
  }

  /** Stops it as Ctrl-C would. Fails if a process crashed or leaked, or a text lacked its key. */
  async stop(signal = "SIGINT") {
    this.close();
    this.#child?.kill(signal);
    await this.#closed;
    this.#child = undefined;
    const crash = this.output.search(CRASH);
    assert.equal(crash, -1, this.output.slice(Math.max(0, crash - 300), crash + 6000));
    assert.deepEqual([...(this.phrases?.faults ?? [])], []);
  }

  /** Sends a signal to `hap up` itself. */
  signal(name) {
    this.#child.kill(name);
  }

  /** The process id of `redis`, `gateway`, `lobby`, `timer`, `resolver` or `scoring`. */
  pid(name, copy = 1) {
    return Number(readFileSync(join(this.dir, "pids", `${name}-${copy}.pid`), "utf8"));
  }

  /** The copies that `hap admin copies` lists now. */
  async listCopies() {
    return JSON.parse((await hap(["admin", "copies", "--data", this.dir, "--json"])).stdout);
  }

  /** Gives a function that reads the gateway's metric `hap_gateway_NAME`. */
  async gatewayMetrics() {
    const gateway = await until("a listed gateway", async () =>
      (await this.listCopies()).find(({ service }) => service === "gateway"),
    );
    return (name) => readMetric(gateway, `hap_gateway_${name}`);
  }

  /** Kills one process and waits until `hap up` has started another in its place. */
  async kill(name, copy = 1, signal = "SIGKILL") {
    const pid = this.pid(name, copy);
    process.kill(pid, signal);
    await until(`a new ${name}`, () => ![pid, 0].includes(this.pid(name, copy)));
  }

  /** Creates a match with the API key. A seat may be given as just its name. */
  async create({ game = "hap-hunt", seats = ["ann", "bob"], ...settings } = {}) {
    const created = await this.command("LobbyService/CreateMatch", this.apiKey, {
      game,
      phaseSeconds: 600,
      seats: seats.map((seat) => (typeof seat === "string" ? { name: seat } : seat)),
      ...settings,
    });
    return new Match(this, created);
  }
}

/** Options: `replicas`, `env`, `dir`, `port`, `bin`. Stop it in the test's `after`. */
export async function startStack(options = {}) {
  return new Stack({ port: await freePort(), ...options }).start();
}
