// Hap Hall beside Colyseus with Redis, in turns. It needs a release build, and installs the rest.
// Each measurement's own figures go to standard error. It exits with 1 if a target is missed.
import { run } from "../system/harness/programs.mjs";
import { PEERS, buildSdk, checkMachine, installPeers } from "./prepare.mjs";
import { MACHINE, figuresOf, hapBench, median, printTable } from "./rig.mjs";
import { quit, readFlags, verdict } from "./rig.mjs";

// A row reads one field from a workload. Its target is the highest `ratio`, or our highest figure.
// prettier-ignore
const ROWS = {
  "paced": ["Server CPU an order, 200 a second through the SDKs (µs)", "paced", "cpuUsPerOrder", { ratio: 0.75 }],
  "clients": ["The clients' CPU in that run (cores)", "paced", "driverCores", { ratio: 2 }],
  "paced-bytes": ["Bytes to the table an order in that run", "paced", "bytesPerOrder", { most: 2500 }],
  "busy": ["Server CPU an order, 2,000 a second with users (µs)", "busy", "cpuUsPerOrder", { ratio: 0.5 }],
  "bytes": ["Bytes to the table an order in that run", "busy", "bytesPerOrder", { most: 2500 }],
  "ack": ["p99 acknowledgement in that run (ms)", "busy", "ackMsP99", { most: 15 }],
  "closed": ["Server CPU an order, closed loop (µs)", "closed", "cpuUsPerOrder", { ratio: 0.6 }],
  "json": ["The same with our frames in JSON (µs)", "json", "cpuUsPerOrder", { ratio: 0.8 }],
  "set-up": ["Set-up CPU a match (µs)", "closed", "setupCpuUsPerMatch", { ratio: 0.5 }],
  "lone": ["p99 acknowledgement with one match (ms)", "lone", "ackMsP99", { ratio: 1 }],
  "idle-memory": ["Memory of an idle match with six sockets (KiB)", "idle", "rssKiBPerIdleMatch", { ratio: 0.2 }],
  "idle-cpu": ["CPU of 1,000 idle matches (cores)", "idle", "idleCores", { ratio: 0.1 }],
};

const USAGE = `Usage: node tests/bench/compare.mjs [--runs 3] [--rows NAME,NAME] [--smoke]
  --rows   Any of: ${Object.keys(ROWS).join(", ")}
  --smoke  Tiny sizes, to see that everything runs. No verdicts are given.`;

const flags = readFlags(USAGE, { runs: 3, rows: Object.keys(ROWS).join(","), smoke: false });
const rows = flags.rows.split(",").map((name) => {
  if (!Object.hasOwn(ROWS, name)) quit(`There is no row "${name}".\n${USAGE}`);
  const [title, workload, field, target] = ROWS[name];
  return { title, workload, field, target };
});

const [PACED, CROWD, WAVE] = flags.smoke ? [6, 60, 6] : [300, 1000, 150];
const TIME = flags.smoke ? "--seconds 1 --warm-up 1" : "--seconds 8 --warm-up 4";
const LONE = `--matches 1 --seconds ${flags.smoke ? 1 : 3} --warm-up 2`;
// Three rounds of every match take 9 s at this rate.
const BUSY = `--matches ${CROWD} --rate ${2 * CROWD}`;

// Each workload's two commands, ours first. Those that are not `hap bench` are for peers/run.mjs.
const WORKLOADS = {
  paced: [`hap-hall paced --matches ${PACED}`, `colyseus paced --matches ${PACED}`],
  busy: [`hap bench --only load ${BUSY} --seconds 9 --warm-up 1`, `colyseus paced ${BUSY}`],
  closed: [
    `hap bench --only load --matches ${WAVE} ${TIME}`,
    `colyseus load --matches ${WAVE} ${TIME}`,
  ],
  json: [
    `hap bench --only load --frames json --matches ${WAVE} ${TIME}`,
    `colyseus load --matches ${WAVE} ${TIME}`,
  ],
  lone: [`hap bench --only load ${LONE}`, `colyseus load ${LONE}`],
  idle: [`hap bench --only idle --idle-matches ${CROWD}`, `colyseus idle --matches ${CROWD}`],
};
const workloads = [...new Set(rows.map(({ workload }) => workload))];

async function measure(command) {
  if (command.startsWith("hap bench ")) return hapBench(command.replace("hap bench ", ""));
  const env = { HAP_BIN_DIR: process.env.HAP_BIN_DIR };
  const args = ["run.mjs", ...command.split(" ")];
  return figuresOf(await run(process.execPath, args, { cwd: PEERS, env, limitMs: 600_000 }));
}

/** The figures of each command. The products take turns to go first. */
async function runOnce(number) {
  const figures = new Map();
  for (const workload of workloads) {
    const [ours, theirs] = WORKLOADS[workload];
    for (const command of number % 2 ? [ours, theirs] : [theirs, ours]) {
      if (figures.has(command)) continue;
      figures.set(command, await measure(command));
      console.error(`Run ${number}: ${command}: ${JSON.stringify(figures.get(command))}`);
    }
  }
  return figures;
}

checkMachine(CROWD);
installPeers();
if (workloads.includes("paced")) buildSdk();

const runs = [];
while (runs.length < flags.runs) runs.push(await runOnce(runs.length + 1));

/** Our values of a field and theirs, one from each run. */
const valuesOf = (workload, field) =>
  WORKLOADS[workload].map((command) => runs.map((figures) => figures.get(command)[field]));
const shown = (value) =>
  value.toLocaleString("en-US", { maximumSignificantDigits: value < 1000 ? 3 : 4 });

function rowOf({ title, workload, field, target }) {
  const [ours, theirs] = valuesOf(workload, field);
  const ratios = ours.map((value, i) => value / theirs[i]);
  const isMet = target.ratio ? median(ratios) <= target.ratio : median(ours) <= target.most;
  return [
    title,
    ...[ours, theirs, ratios].map(median).map(shown),
    `${shown(Math.min(...ratios))} to ${shown(Math.max(...ratios))}`,
    target.ratio ? `Ratio ${target.ratio}` : `Ours ${shown(target.most)}`,
    flags.smoke ? "" : verdict(isMet),
  ];
}

if (flags.smoke) console.log("A smoke run: the sizes and rates are far below those in the titles.");
console.log(`Medians of ${flags.runs} on ${MACHINE}. Each ratio is taken within one run.\n`);
printTable([
  ["", "Hap Hall", "Colyseus with Redis", "Ratio", "Range", "Target, at most", ""],
  ...rows.map(rowOf),
]);

const played = workloads.filter((workload) => workload !== "idle");
if (played.length > 0) {
  console.log(
    "\nA driver near 1 core is the limit: its orders bunch up, which flatters the server.",
  );
  console.log("Colyseus's driver is in Node, and ours is too in `paced`, but otherwise in C.\n");
  const medians = (workload, field) => valuesOf(workload, field).map(median).map(shown);
  printTable([
    ["Workload", "Our driver's cores", "Theirs", "Our orders a second", "Theirs"],
    ...played.map((name) => [
      name,
      ...medians(name, "driverCores"),
      ...medians(name, "ordersPerSec"),
    ]),
  ]);
}
