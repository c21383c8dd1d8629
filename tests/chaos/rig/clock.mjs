// The store's clock, by which every deadline runs. A test moves it forward instead of waiting, so
// its phases can be too long to end by accident, however slow the machine is.
import assert from "node:assert/strict";
import { until } from "../../system/harness/index.mjs";
import { Redis } from "./redis.mjs";

const OFFSET_KEY = "test:clock-offset";

// The copies' heartbeats move with the clock, so that no copy seems dead.
const MOVE_CLOCK = `
  for _, copy in ipairs(redis.call('ZRANGE', 'hap:{registry}:copies', 0, -1)) do
    redis.call('ZINCRBY', 'hap:{registry}:copies', ARGV[1], copy)
  end
  redis.call('INCRBY', '${OFFSET_KEY}', ARGV[1])`;

// A shard's pulse starts with the time of its last beat, as in store.lua.
const MOVE_PULSES = `
  for _, key in ipairs(redis.call('KEYS', '*:pulse')) do
    local last = struct.unpack('<d', redis.call('GET', key))
    redis.call('SETRANGE', key, 0, struct.pack('<d', last + ARGV[1]))
  end`;
const READ_PULSES = `
  local times = redis.call('KEYS', '*:pulse')
  for i, key in ipairs(times) do times[i] = struct.unpack('<d', redis.call('GET', key)) end
  return times`;

export class StoreClock {
  #offsetMs = 0;
  #redis;

  /** The services have no switch for this, so it adds an offset to now_ms() inside Redis. */
  static async of({ redis }) {
    const libraries = await redis.ask("FUNCTION", "LIST", "WITHCODE");
    const code = libraries.map((fields) => fields.at(-1)).find((text) => text.includes("is_at"));
    const offset = `(redis.call('GET', '${OFFSET_KEY}') or 0)`;
    const moved = code.replace("return time[1] * 1000", `$& + ${offset}`);
    assert.notEqual(moved, code);
    await redis.ask("FUNCTION", "LOAD", "REPLACE", moved);
    const clock = new StoreClock();
    clock.#redis = redis;
    return clock;
  }

  nowMs() {
    return Date.now() + this.#offsetMs;
  }

  /** When a timer last pulsed any shard. */
  async lastPulseMs() {
    return Math.max(...(await this.#pulses()));
  }

  #pulses() {
    return this.#redis.ask("EVAL", READ_PULSES, 0);
  }

  /** Waits until the store has missed its pulse for `lengthMs` more, and repeats `meanwhile`. */
  async silence(lengthMs, meanwhile) {
    const beganMs = this.nowMs();
    let failure;
    const hasLasted = async () => {
      const nowMs = this.nowMs();
      await meanwhile?.().catch((error) => (failure = error));
      return failure || nowMs - Math.max(beganMs, await this.lastPulseMs()) >= lengthMs;
    };
    await until("the pulse to be missed", hasLasted, { everyMs: 250 });
    assert.ifError(failure);
  }

  /** Moves to `timeMs` as if an outage had lasted until then. It works while Redis is down. */
  async stayDownUntil(timeMs) {
    if (this.#redis.isRunning) return this.#move(this.#redis, MOVE_CLOCK, timeMs);
    const onAnotherPort = await Redis.start({ dir: this.#redis.dir });
    await this.#move(onAnotherPort, MOVE_CLOCK, timeMs);
    await onAnotherPort.stop();
  }

  /** Waits for a new pulse in each shard, then moves to `timeMs` as if the timers had kept it up. */
  async stayUpUntil(timeMs) {
    const askedMs = this.nowMs();
    await until("a pulse", async () => Math.min(...(await this.#pulses())) > askedMs);
    await this.#move(this.#redis, MOVE_CLOCK + MOVE_PULSES, timeMs);
  }

  async #move(redis, script, timeMs) {
    const byMs = timeMs - this.nowMs();
    assert.ok(byMs > 0, "the clock only moves forward");
    await redis.ask("EVAL", script, 0, byMs);
    this.#offsetMs += byMs;
  }
}
