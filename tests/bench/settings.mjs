// What each setting and size does to the cost of an order: node tests/bench/settings.mjs [RUNS]
import { MACHINE, hapBench, median, printTable, verdict } from "./rig.mjs";

const RUNS = Number(process.argv[2] ?? 3);
// No deadline falls due in these matches, so the timers have no work to share.
const SERVICES = ["gateway", "lobby", "resolver", "scoring"];
const GROWTH_MAX = 1.2;
const UNEVENNESS_MAX = 1.25; // The busiest copy, against the mean of its service.

const VARIANTS = [
  "--matches 150",
  "--fsync always",
  "--curve",
  "--matches 1500",
  "--replicas 2 --matches 600",
  "--replicas 4 --matches 600",
  "--game gyul",
  "--matches 1500 --rate 3000 --rounds 2",
  "--matches 1",
  "--matches 1 --fsync always",
];

const results = new Map(VARIANTS.map((flags) => [flags, []]));
for (let i = 0; i < RUNS; i++) {
  for (const [flags, list] of results) {
    list.push(await hapBench(`--only load --warm-up 0 --seconds 3 ${flags}`));
    console.error(flags, JSON.stringify(list.at(-1)));
  }
}
const middle = (flags, pick) => median(results.get(flags).map(pick));
const cost = (flags) => middle(flags, (figures) => figures.cpuUsPerOrder);

console.log(`Medians of ${RUNS} on ${MACHINE}\n`);
printTable([
  ["`hap bench`", "CPU an order (µs)", "Ratio", "Orders a second", "Ack p50 (ms)", "p99 (ms)"],
  ...VARIANTS.map((flags) => [
    `\`${flags}\``,
    cost(flags),
    (cost(flags) / cost(VARIANTS[0])).toFixed(2),
    ...["ordersPerSec", "ackMsP50", "ackMsP99"].map((name) => middle(flags, (f) => f[name])),
  ]),
]);
const growth = cost("--matches 1500") / cost("--matches 150");
console.log(`\nFrom 150 to 1,500 matches: ${growth.toFixed(2)}x, ${verdict(growth < GROWTH_MAX)}`);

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
