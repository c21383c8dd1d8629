// What correspondence matches cost while nobody is there: node tests/bench/dormant.mjs [COUNT]
// A few are played to round 10, each command stored alone as in real play. The rest are copies of
// their logs and due times under other ids, which the server reads like any other match.
import assert from "node:assert/strict";
import { firstOrder, redis, sleep, startStack, until } from "../system/harness/index.mjs";
import { SEATS, coresDuring, repeat, residentMiB, verdict } from "./rig.mjs";

const COUNT = Number(process.argv[2] ?? 100_000);
const PLAYED = 20;
const ROUND = 10;
const CACHE_MEGABYTES = 32;
const READS = Math.min(COUNT, 20_000);
const KIB_MAX = 10;

const stack = await startStack({
  env: {
    HAP_REDIS_SYNC: "everysec",
    HAP_CACHE_MEGABYTES: String(CACHE_MEGABYTES),
    HAP_LOG_LEVEL: "warn",
  },
});

/** A legal power, and one of another category if two are owed. */
function firstPicks({ picksOwed, legalPicks }, turn) {
  const first = legalPicks[turn % legalPicks.length];
  const other = legalPicks.findLast((power) => power.split("-")[0] !== first.split("-")[0]);
  return [first, other].filter(Boolean).slice(0, picksOwed);
}

async function play() {
  const match = await stack.create({ seats: SEATS, pace: "correspondence", phaseSeconds: 86_400 });
  for (let turn = 0; ;) {
    const name = SEATS[turn++ % SEATS.length];
    const { phase, round, you, ready, board } = await match.view(name);
    if (phase === "round" && round > ROUND) return match.id;
    if (ready) continue;
    if (phase === "round") {
      await match.send(name, "HuntService/SubmitOrder", { round, order: firstOrder({ you }) });
    } else if (phase === "draft") {
      await match.send(name, "LobbyService/PickPowers", { round, picks: firstPicks(you, turn) });
    } else if (phase === "placement") {
      await match.send(name, "HuntService/ChooseStart", { at: board[turn % board.length].at });
    }
    await match.send(name, "TableService/SetReady", { phase, round });
  }
}

/** As docs/storage.md gives it. */
function shardOf(id) {
  let hash = 2166136261;
  for (const byte of Buffer.from(id)) hash = Math.imul(hash ^ byte, 16777619);
  return (hash >>> 16) % 64;
}

const COPY = `for i = 3, #ARGV do
  redis.call('COPY', ARGV[1] .. ':log:' .. ARGV[2], ARGV[1] .. ':log:' .. ARGV[i])
  redis.call('ZADD', ARGV[1] .. ':due', redis.call('ZSCORE', ARGV[1] .. ':due', ARGV[2]), ARGV[i])
end`;

async function multiply(id, count) {
  const letters = (n) => [...n.toString(26).padStart(6, "0")].map((digit) => parseInt(digit, 26));
  const copies = [];
  for (let n = 0; copies.length < count; n++) {
    const copy = id.slice(0, -6) + String.fromCharCode(...letters(n).map((digit) => 97 + digit));
    if (shardOf(copy) === shardOf(id)) copies.push(copy);
  }
  const [log] = await redis(stack, "KEYS", `hap:*:log:${id}`);
  assert.deepEqual(await redis(stack, "EVAL", COPY, 0, log.split(":log:")[0], id, ...copies), []);
  return copies;
}

/** A timer that starts adds every stored match to the census and the search index. */
async function fileAll(count) {
  await stack.kill("timer");
  const isFiled = async () => Number(await redis(stack, "HLEN", "hap:{search}:items")) === count;
  await until("the search index", isFiled, { limitMs: 1_800_000, everyMs: 1000 });
}

async function redisBytes() {
  return Number(/^used_memory:(\d+)/m.exec((await redis(stack, "INFO", "memory")).join("\n"))[1]);
}

/** Once start-up and the trimming of heaps are over. */
async function restingCores() {
  await sleep(6000);
  return coresDuring(stack, () => sleep(4000));
}

const emptyCores = await restingCores();
const emptyBytes = await redisBytes();
const emptyMiB = residentMiB(stack.pid("resolver"));
const played = await Promise.all(Array.from({ length: PLAYED }, play));
const ids = [...played];
for (const id of played) ids.push(...(await multiply(id, Math.ceil(COUNT / PLAYED) - 1)));
await fileAll(ids.length);
const kib = ((await redisBytes()) - emptyBytes) / ids.length / 1024;
console.log(`${ids.length} matches after round ${ROUND}`);
console.log(`Redis: ${kib.toFixed(1)} KiB each: ${verdict(kib < KIB_MAX)}`);
const cores = await restingCores();
console.log(`CPU: ${cores.toFixed(4)} cores, and ${emptyCores.toFixed(4)} with no match`);

await repeat(READS, 16, async (i) => {
  const matchId = ids[Math.floor((i * ids.length) / READS)];
  const { view } = await stack.call("MatchService/GetView", stack.apiKey, { matchId });
  assert.equal(view.round, ROUND + 1);
});
const grownMiB = residentMiB(stack.pid("resolver")) - emptyMiB;
console.log(
  `The resolver grew by ${grownMiB.toFixed(0)} MiB in reading ${READS} of them, with ` +
    `HAP_CACHE_MEGABYTES=${CACHE_MEGABYTES}: ${verdict(grownMiB < 1.5 * CACHE_MEGABYTES)}`,
);
await stack.stop();
