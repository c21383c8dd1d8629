// A healthy receiver's delay, alone and beside 2,000 matches whose receiver hangs, and what a
// webhook costs a timer in a month-long match and in a new one:
// node tests/bench/webhooks.mjs
import { MONTH, playLongMatch } from "../chaos/rig/long-match.mjs";
import { HOST, sleep, startReceiver, startStack, until } from "../system/harness/index.mjs";
import { MACHINE, cpuMicros, median, printTable, quantile, repeat, verdict } from "./rig.mjs";

const STUCK_MATCHES = 2000;
const SAMPLES = 100;
const SAMPLE_EVERY_MS = 370; // Out of step with the outbox's polls.
const RATIO_MAX = 1.5;
const COST_RATIO_MAX = 2;

const cleanups = [];
const scope = { after: (cleanup) => cleanups.push(cleanup) };
const [hanging, healthy] = [await startReceiver(scope), await startReceiver(scope)];
hanging.answer = () => {};
const stack = await startStack({ env: { HAP_WEBHOOK_HOSTS: "127.0.0.1", HAP_REDIS_SYNC: "no" } });
const create = ({ url }) => stack.create({ game: "gyul-hap", webhook: { url } });

/** From each new match's answer to its first webhook. */
async function delays() {
  const sample = async (index) => {
    await sleep(index * SAMPLE_EVERY_MS);
    const { id } = await create(healthy);
    const createdMs = Date.now();
    const arrival = () => healthy.requests.find(({ body }) => body.includes(id));
    return (await until("a webhook", arrival, { limitMs: 600_000 })).atMs - createdMs;
  };
  return Promise.all(Array.from({ length: SAMPLES }, (_, index) => sample(index)));
}

/** The timer's CPU for each of the webhooks that follow the match's first. */
async function microsPerWebhook(length) {
  const webhook = { url: healthy.url, types: ["deadline.moved"] };
  const client = { create: (settings) => stack.create({ ...settings, webhook }) };
  const match = await playLongMatch(client, length);
  const extend = async () => {
    const count = healthy.requests.length;
    await match.send(HOST, "HostService/ExtendPhase", { seconds: 1 });
    await until("a webhook", () => healthy.requests.length > count);
  };
  await extend();
  const before = cpuMicros(stack.pid("timer"));
  await repeat(SAMPLES, 1, extend);
  return Math.round((cpuMicros(stack.pid("timer")) - before) / SAMPLES);
}

const [young, old] = [
  await microsPerWebhook({ rounds: 2, messages: 0 }),
  await microsPerWebhook(MONTH),
];
const alone = await delays();
await repeat(STUCK_MATCHES, 16, () => create(hanging));
const beside = await delays();
for (const cleanup of cleanups) cleanup();
await stack.stop();

const row = (name, of) => {
  const ratio = of(beside) / of(alone);
  return [name, of(alone), of(beside), `${ratio.toFixed(2)}x`, verdict(ratio <= RATIO_MAX)];
};
console.log(MACHINE);
printTable([
  ["Delay", "Alone, ms", "Beside a receiver that hangs, ms", "Ratio", `Within ${RATIO_MAX}x`],
  row("Median", median),
  row("95th percentile", (values) => quantile(values, 0.95)),
]);
printTable([
  ["Timer's CPU", "New match, µs", "Month-long match, µs", "Ratio", `Within ${COST_RATIO_MAX}x`],
  [
    "One webhook",
    young,
    old,
    `${(old / young).toFixed(2)}x`,
    verdict(old <= COST_RATIO_MAX * young),
  ],
]);
