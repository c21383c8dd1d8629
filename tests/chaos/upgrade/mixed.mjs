// A deployment in which each copy runs either the last release or this build.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { BIN, run, until } from "../../system/harness/index.mjs";
import { Deployment } from "../rig/deployment.mjs";
import { buildRelease } from "./release.mjs";

const REGISTRY_KEY = "hap:{registry}:copies";
const REGISTRY_EXPIRY_MS = 3000;

/**
 * As a client it knows only the release's fields, so that both builds' answers can be compared.
 * Exports are kept whole, since their signatures cover every field.
 */
class MixedDeployment extends Deployment {
  async call(method, ...rest) {
    const reply = await super.call(method, ...rest);
    const isExport = method === "MatchService/Export";
    return isExport ? reply : this.release.schema.projectReply(method, reply);
  }

  watch(...parts) {
    const stream = super.watch(...parts);
    const { schema } = this.release;
    return Object.create(stream, {
      events: { get: () => schema.project("Event", stream.events) },
      view: { get: () => schema.project("View", stream.view) },
    });
  }

  isOld(copy) {
    return dirname(copy.command) === this.release.bin;
  }

  async #replace(copies, bin) {
    for (const copy of copies) {
      if (copy.isRunning) assert.equal(await copy.kill("SIGTERM"), 0, copy.output.slice(-3000));
      copy.command = join(bin, `hap-${copy.service}`);
      await copy.start().ready();
    }
  }

  /** Stops each copy in turn, and starts this build in its place. */
  upgrade(...copies) {
    return this.#replace(copies, BIN);
  }

  /** Stops each copy in turn, and starts the release in its place. */
  rollBack(...copies) {
    return this.#replace(copies, this.release.bin);
  }

  /** Waits for a heartbeat of every lobby after `timeMs`, and returns the time of the latest. */
  #lobbiesBeatAfter(timeMs) {
    return until(
      "the lobbies' heartbeats",
      async () => {
        const words = await this.redis.ask("ZRANGE", REGISTRY_KEY, 0, -1, "WITHSCORES");
        const beats = words.filter((_, i) => words[i - 1]?.startsWith("lobby\t")).map(Number);
        const fresh = beats.filter((beatMs) => beatMs > timeMs);
        return fresh.length === this.of("lobby").length && Math.max(...fresh);
      },
      { everyMs: 200 },
    );
  }

  /** Waits until no lobby can still count a copy that has stopped as live. */
  async stoppedCopiesForgotten() {
    const beatMs = await this.#lobbiesBeatAfter(Date.now());
    await this.#lobbiesBeatAfter(beatMs + REGISTRY_EXPIRY_MS);
  }

  /** Runs `hap admin` of the build in `bin`. */
  admin(bin, ...words) {
    const env = { ...this.env, HAP_REDIS_URL: `redis://127.0.0.1:${this.redis.port}` };
    return run(join(bin, "hap"), ["admin", ...words], { env });
  }

  /** A match's format, as an operator finds it. */
  async formatOf({ id }) {
    const { code, stdout, stderr } = await this.admin(BIN, "match", id);
    assert.equal(code, 0, stderr);
    return Number(stdout.match(/^Format +(\d+)$/m)[1]);
  }

  /** Fails if any copy has ever taken a match for damaged. */
  async assertNoDamage() {
    assert.deepEqual(await this.redis.ask("KEYS", "*:aside"), []);
    for (const { name, output } of this.copies) {
      assert.equal(output.match(/.*damaged.*/)?.[0], undefined, name);
    }
  }
}

/** A deployment of the release that lasts as long as the test. */
export async function deployRelease(test, options) {
  const release = await buildRelease();
  const deployment = await MixedDeployment.start({ ...options, bin: release.bin });
  test.after(() => deployment.stop());
  return Object.assign(deployment, { release });
}
