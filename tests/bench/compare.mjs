// Hap Hall beside Colyseus with Redis, in turns: node tests/bench/compare.mjs HARNESS [RUNS]
// HARNESS is a folder whose run.mjs plays a six-player game on Colyseus, and prints the same
// fields as `hap bench --json`. Each run's own figures go to standard error.
import { freePort, run } from "../system/harness/index.mjs";
import { MACHINE, figuresOf, hapBench, median, printTable, verdict } from "./rig.mjs";

const [harness, runs = 3] = process.argv.slice(2);
if (!harness) {
  console.error("Usage: node tests/bench/compare.mjs HARNESS [RUNS]");
  process.exit(2);
}

async function peerBench(flags) {
  const args = `run.mjs colyseus-redis --sync message --port ${await freePort()} ${flags}`;
  return figuresOf(await run("node", args.split(" "), { cwd: harness, limitMs: 600_000 }));
}

const LONE = "--only load --matches 1 --seconds 3";
const SUBJECTS = {
  peer: () => peerBench("--only load,idle"),
  binary: () => hapBench("--only load,idle"),
  json: () => hapBench("--only load --frames json"),
  peerLone: () => peerBench(LONE),
  lone: () => hapBench(LONE),
};

// What is measured, its field, our subject, theirs, and the highest ratio that meets the target.
const ROWS = [
  ["CPU an order, binary frames (µs)", "cpuUsPerOrder", "binary", "peer", 0.6],
  ["CPU an order, JSON frames (µs)", "cpuUsPerOrder", "json", "peer", 0.8],
  ["Memory of an idle match with six sockets (KiB)", "rssKiBPerIdleMatch", "binary", "peer", 0.2],
  ["CPU of 1,000 idle matches (cores)", "idleCores", "binary", "peer", 0.1],
  ["Set-up CPU a match (µs)", "setupCpuUsPerMatch", "binary", "peer", 0.5],
  ["p99 acknowledgement with one match (ms)", "ackMsP99", "lone", "peerLone", 1],
];

const results = [];
while (results.length < Number(runs)) {
  const result = {};
  for (const [name, measure] of Object.entries(SUBJECTS)) {
    result[name] = await measure();
    console.error(name, JSON.stringify(result[name]));
  }
  results.push(result);
}

console.log(`Medians of ${runs} on ${MACHINE}\n`);
printTable([
  ["", "Hap Hall", "Colyseus with Redis", "Ratio", "Target", ""],
  ...ROWS.map(([title, field, subject, rival, target]) => {
    const [ours, theirs] = [subject, rival].map((who) => median(results.map((r) => r[who][field])));
    const ratio = ours / theirs;
    return [title, ours, theirs, ratio.toFixed(3), target, verdict(ratio <= target)];
  }),
]);
