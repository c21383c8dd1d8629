// Starts one product on loopback, measures one phase, and prints a line of JSON whose fields are
// named as those of `hap bench --json`. ../compare.mjs installs this folder and runs it.
import { quit, readFlags } from "../rig.mjs";
import { idle, load } from "./closed-loop.mjs";
import { ROUNDS_MAX, paced } from "./paced.mjs";

const USAGE = `Usage: node tests/bench/peers/run.mjs PRODUCT PHASE [flags]
  hap-hall paced   [--matches 300] [--rate 200] [--rounds 3]
  colyseus paced   [--matches 300] [--rate 200] [--rounds 3]
  colyseus load    [--matches 150] [--seconds 8] [--warm-up 4]
  colyseus idle    [--matches 1000]
Hap Hall's load and idle phases are measured by \`hap bench\`.`;

const PHASES = {
  paced: { measure: paced, defaults: { matches: 300, rate: 200, rounds: 3 } },
  load: { measure: load, defaults: { matches: 150, seconds: 8, "warm-up": 4 } },
  idle: { measure: idle, defaults: { matches: 1000 } },
};
const PRODUCTS = new Map([
  ["hap-hall", ["paced"]],
  ["colyseus", ["paced", "load", "idle"]],
]);

const [product, phase, ...args] = process.argv.slice(2);
if (!PRODUCTS.get(product)?.includes(phase)) quit(USAGE);
const flags = readFlags(USAGE, PHASES[phase].defaults, args);
if (flags.rounds > ROUNDS_MAX) quit(`--rounds takes at most ${ROUNDS_MAX}, so that no match ends.`);

// Exiting, unlike dying of a signal, stops the server.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const { start } = await import(`./${product}.mjs`);
const server = await start({ notices: phase === "paced" });
const figures = await PHASES[phase].measure(server, { ...flags, warmUp: flags["warm-up"] });
console.log(JSON.stringify({ peer: product, node: process.version, ...figures }));
await server.stop();
process.exit(0);
