// What each setting and size does to the cost of an order: node tests/bench/settings.mjs [RUNS]
import { MACHINE, hapBench, median, printTable, quit, verdict } from "./rig.mjs";

const RUNS = Number(process.argv[2] ?? 3);
if (!Number.isInteger(RUNS) || RUNS < 1) quit("Usage: node tests/bench/settings.mjs [RUNS]");
// No deadline falls due in these matches, so the timers have no work to share.
const SERVICES = ["gateway", "lobby", "resolver", "scoring"];
const GROWTH_MAX = 1.2;
const UNEVENNESS_MAX = 1.25; // The busiest copy, against the mean of its service.

const CLOSED_LOOP = [
  "--matches 150",
  "--fsync always",
  "--curve",
  "--matches 1500",
  "--replicas 2 --matches 600",
  "--replicas 4 --matches 600",
  "--game gyul",
  "--views whole",
  "--users on",
  "--matches 1",
  "--matches 1 --fsync always",
];
const PACED = "--matches 1000 --rate 2000";
const CHAT = `${PACED} --chat 1`;
const UNBATCHED = `HAP_BATCH_MS=0 ${PACED}`;
const PACED_VARIANTS = [PACED, `${PACED} --users off`, `${PACED} --views whole`, CHAT, UNBATCHED];
const VARIANTS = [...CLOSED_LOOP, ...PACED_VARIANTS];

const results = new Map(VARIANTS.map((flags) => [flags, []]));
for (let i = 0; i < RUNS; i++) {
  for (const [flags, list] of results) {
    const seconds = PACED_VARIANTS.includes(flags) ? 9 : 3;
    list.push(await hapBench(`--only load --warm-up 0 --seconds ${seconds} ${flags}`));
    console.error(flags, JSON.stringify(list.at(-1)));
  }
}
const middle = (flags, pick) => median(results.get(flags).map(pick));
const cost = (flags) => middle(flags, (figures) => figures.cpuUsPerOrder);

console.log(`Medians of ${RUNS} on ${MACHINE}\n`);
for (const variants of [CLOSED_LOOP, PACED_VARIANTS]) {
  const fields = ["ordersPerSec", "bytesPerOrder", "ackMsP50", "ackMsP99"];
  const titles = ["Orders a second", "Bytes an order", "Ack p50 (ms)", "p99 (ms)"];
  printTable([
    ["`hap bench`", "CPU an order (µs)", "Ratio", ...titles],
    ...variants.map((flags) => [
      `\`${flags}\``,
      cost(flags),
      (cost(flags) / cost(variants[0])).toFixed(2),
      ...fields.map((name) => middle(flags, (figures) => figures[name])),
    ]),
  ]);
  console.log();
}

/** What one message of chat adds to a figure that is given for each order. */
function perMessage(name) {
  const [withChat, without] = [CHAT, PACED].map((flags) => middle(flags, (f) => f[name]));
  return Math.round((withChat - without) * middle(CHAT, (f) => f.orders / f.messages));
}

const [micros, bytes] = ["cpuUsPerOrder", "bytesPerOrder"].map(perMessage);
console.log(`A message of chat: ${micros} µs and ${bytes} bytes`);
const growth = cost("--matches 1500") / cost("--matches 150");
console.log(`From 150 to 1,500 matches: ${growth.toFixed(2)}x, ${verdict(growth < GROWTH_MAX)}`);

/** Over set-up and play together, as the lobby works only in the first. */
function unevenness(figures, service) {
  const ordersPerMatch = figures.orders / figures.matchesFinished;
  const copies = Object.entries(figures.cpuUsPerOrderByProcess)
    .filter(([name]) => name.startsWith(service))
    .map(([name, micros]) => micros * ordersPerMatch + figures.setupCpuUsPerMatchByProcess[name]);
  return Math.max(...copies) / (copies.reduce((a, b) => a + b) / copies.length);
}

for (const flags of VARIANTS.filter((variant) => variant.includes("--replicas"))) {
  const shares = SERVICES.map((service) => middle(flags, (f) => unevenness(f, service)));
  const text = SERVICES.map((service, i) => `${service} ${shares[i].toFixed(2)}`).join(", ");
  const isEven = Math.max(...shares) <= UNEVENNESS_MAX;
  console.log(`Busiest copy against the mean, ${flags}: ${text}: ${verdict(isEven)}`);
}
