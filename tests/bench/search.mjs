// What a page of a search costs with few matches stored and with many: node tests/bench/search.mjs
// The first 1,000 are real. The rest are older copies of their entries, which the index's own Lua
// function writes; no page that is measured reaches them. Then it times the calls about one match
// while the same lobby makes a page of 100 long matches that it has not cached.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  HOST,
  JWT_SECRET,
  jwt,
  many,
  redis,
  run,
  startStack,
  until,
} from "../system/harness/index.mjs";
import { MACHINE, SEATS, cpuMicros, median, printTable, quantile, repeat } from "./rig.mjs";

const [FEW, MANY] = [1000, Number(process.argv[2] ?? 100_000)];
const CALLS = 300;
const REPEATS = 5;
const RATIO_MAX = 1.25;
// A page that finds nothing is all look-ups in Redis. It makes as many in a large index as in a small
// one, but that no longer fits the processor's caches.
const EMPTY_RATIO_MAX = 2;
const KEYS = ["terms", "items", "ended", "state"].map((name) => `hap:{search}:${name}`);

const stack = await startStack({
  env: { HAP_JWT_SECRET: JWT_SECRET, HAP_REDIS_SYNC: "no", HAP_TOKEN_CALLS_PER_SECOND: "100000" },
});
const admin = (method, body) => stack.retry(`AdminService/${method}`, stack.apiKey, body);
const settled = () =>
  until("the outbox", async () => (await redis(stack, "KEYS", "*:outbox")).length === 0);
const labels = (object) => Object.entries(object).map(([key, value]) => ({ key, value }));

const PAGES = {
  "No condition": ["SearchMatches", {}],
  "A state, a game, a user and a label": [
    "SearchMatches",
    { state: "aborted", game: "hap-hunt", userId: "u0", metadata: labels({ cup: "winter" }) },
  ],
  "Two labels that half have each, and none both": [
    "SearchMatches",
    { metadata: labels({ odd: "yes", even: "yes" }) },
    EMPTY_RATIO_MAX,
  ],
  "Ended matches": ["ListEndedMatches", {}],
};

async function makeMatch(index) {
  const match = await stack.create({
    pace: "correspondence",
    seats: SEATS.map((name, seat) => ({ name, userId: `u${(index % 10) * 6 + seat}` })),
    metadata: labels({ cup: "winter", [index % 2 ? "odd" : "even"]: "yes" }),
  });
  await match.send(HOST, "HostService/AbortMatch");
}

/** Files `count` copies of the stored entries, under new ids. */
async function fillIndex(count) {
  const functions = await redis(stack, "FUNCTION", "LIST");
  const put = functions
    .find((name) => name.includes("item_version"))
    .replace("item_version", "put");
  const hashesInHex = `local all = {}
    for i, item in ipairs(redis.call('HVALS', KEYS[1])) do
      all[i] = cmsgpack.unpack(item)[4]:gsub('.', function(c) return ('\\\\x%02x'):format(c:byte()) end)
    end
    return all`;
  const hashes = await redis(stack, "EVAL", hashesInHex, 1, KEYS[1]);
  const lines = many(count, (index) => {
    const id = `h${String(index).padStart(15, "0")}`;
    const place = (2 ** 48 - 2 - index).toString(16) + id;
    const item = `1 tagtagta ${place} "${hashes[index % hashes.length]}" 1`;
    return `FCALL ${put} 4 ${KEYS.join(" ")} ${id} ${Date.now() * 2} 0 ${item}\r\n`;
  });
  const socket = readFileSync(join(stack.dir, "redis-url"), "utf8").trim().slice("unix://".length);
  await run("redis-cli", ["-s", socket, "--pipe"], { input: lines.join(""), limitMs: 600_000 });
}

const servingMicros = () =>
  ["gateway", "lobby", "redis"].reduce((sum, name) => sum + cpuMicros(stack.pid(name)), 0);

async function costs() {
  const samples = Object.values(PAGES).map(() => []);
  for (let round = 0; round < REPEATS; round++) {
    for (const [row, [method, body]] of Object.values(PAGES).entries()) {
      const start = servingMicros();
      await repeat(CALLS, 8, () => admin(method, body));
      samples[row].push((servingMicros() - start) / CALLS);
    }
  }
  return samples.map(median);
}

async function makeLongMatch() {
  const seats = SEATS.map(() => ({ bot: "random" }));
  const metadata = labels({ size: "long" });
  await (await stack.create({ seats, metadata, houseRules: { rounds: 100 } })).reach("finished");
}

/** How long the lobby takes to answer each call about an open match, until `work` is done. */
async function latenciesDuring(work) {
  const match = await stack.create({ seats: [{ name: "ann", userId: "ann" }, {}] });
  let isDone = false;
  const done = work().finally(() => (isDone = true));
  const times = [];
  while (!isDone) {
    const start = performance.now();
    await match.read(jwt("ann"), "LobbyService/EnterMatch");
    times.push(performance.now() - start);
  }
  await done;
  return `${median(times).toFixed(1)} ms, p99 ${quantile(times, 0.99).toFixed(1)} ms`;
}

const usedBytes = async () => /used_memory:(\d+)/.exec(await redis(stack, "INFO", "memory"))[1];

await repeat(FEW, 32, makeMatch);
await settled();
const few = await costs();
const bytesBefore = await usedBytes();
await fillIndex(MANY - FEW);
const bytesEach = ((await usedBytes()) - bytesBefore) / (MANY - FEW);
const stored = Number(await redis(stack, "HLEN", KEYS[1]));
if (stored !== MANY) throw new Error(`the index has ${stored} matches`);
const lots = await costs();

console.log(MACHINE);
printTable([
  ["A page of 20", `µs with ${FEW}`, `µs with ${MANY}`, "Ratio"],
  ...Object.entries(PAGES).map(([name, [, , ratioMax = RATIO_MAX]], row) => {
    const ratio = lots[row] / few[row];
    if (ratio > ratioMax) process.exitCode = 1;
    return [name, few[row].toFixed(0), lots[row].toFixed(0), ratio.toFixed(2)];
  }),
]);
console.log(`The index takes ${bytesEach.toFixed(0)} bytes a match, with 6 users and 2 labels.`);

await repeat(100, 4, makeLongMatch);
await settled();
await stack.kill("lobby");
await admin("SearchMatches", { reported: true });
console.log(`Alone: ${await latenciesDuring(() => new Promise((done) => setTimeout(done, 1000)))}`);
const longPage = async () => {
  const start = performance.now();
  const page = await admin("SearchMatches", { metadata: labels({ size: "long" }), pageSize: 100 });
  console.log(
    `${page.matches.length} long matches in ${(performance.now() - start).toFixed(0)} ms`,
  );
};
console.log(`Beside that page: ${await latenciesDuring(longPage)}`);
await stack.stop();
