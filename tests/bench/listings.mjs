// What a page of a listing costs with few matches stored and with many: node tests/bench/listings.mjs
// Every match is listed and is one user's, so both indexes grow to the full count.
import { JWT_SECRET, jwt, redis, startStack, until } from "../system/harness/index.mjs";
import { cpuMicros, median, repeat } from "./rig.mjs";

const COUNTS = [1000, Number(process.argv[2] ?? 100_000)];
const CALLS = 3000;
const REPEATS = 3;
const RATIO_MAX = 1.25;

const stack = await startStack({
  env: { HAP_JWT_SECRET: JWT_SECRET, HAP_REDIS_SYNC: "no", HAP_TOKEN_CALLS_PER_SECOND: "100000" },
});

const servingMicros = () =>
  ["gateway", "lobby", "redis"].reduce((sum, name) => sum + cpuMicros(stack.pid(name)), 0);

async function costOf(method) {
  const token = jwt("busy");
  const { nextPageToken: pageToken } = await stack.call(method, token, { pageSize: 100 });
  const costs = [];
  while (costs.length < REPEATS) {
    const start = servingMicros();
    await repeat(CALLS, 8, () => stack.call(method, token, { pageToken }));
    costs.push((servingMicros() - start) / CALLS);
  }
  return median(costs);
}

const methods = ["DirectoryService/ListMatches", "DirectoryService/ListMyMatches"];
const costs = new Map(methods.map((method) => [method, []]));
const match = {
  pace: "correspondence",
  listed: true,
  seats: [{ name: "ann", userId: "busy" }, {}],
};
for (const [step, count] of COUNTS.entries()) {
  await repeat(count - (COUNTS[step - 1] ?? 0), 64, () => stack.create(match));
  const isIndexed = async () => Number(await redis(stack, "HLEN", "hap:{listed}:items")) === count;
  await until("the index", isIndexed, { limitMs: 600_000, everyMs: 500 });
  for (const method of methods) costs.get(method).push(await costOf(method));
}
await stack.stop();

for (const [method, [few, many]] of costs) {
  const figures = [few, many].map((cost, i) => `${cost.toFixed(0)} µs with ${COUNTS[i]}`);
  console.log(`${method}: ${figures.join(", ")}: ${(many / few).toFixed(2)}x`);
  if (many / few > RATIO_MAX) process.exitCode = 1;
}
