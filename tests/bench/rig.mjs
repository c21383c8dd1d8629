// What the benchmarks of a whole server share.
import { readFileSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { SERVICES, hap } from "../system/harness/programs.mjs";

export const SEATS = ["p1", "p2", "p3", "p4", "p5", "p6"];
export const MACHINE = `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`;

/** Ends the program because it cannot run as it was asked to. */
export function quit(message) {
  console.error(message);
  process.exit(2);
}

/** Reads flags. The type of each default, a boolean, a string or a number, is that of its flag. */
export function readFlags(usage, defaults, args = process.argv.slice(2)) {
  const options = Object.entries(defaults).map(([name, value]) => [
    name,
    { type: typeof value === "boolean" ? "boolean" : "string" },
  ]);
  if (args.includes("--help")) {
    console.log(usage);
    process.exit(0);
  }
  const flags = { ...defaults };
  try {
    const { values } = parseArgs({ args, options: Object.fromEntries(options) });
    for (const [name, value] of Object.entries(values)) {
      const isNumber = typeof defaults[name] === "number";
      if (isNumber && !/^[1-9]\d{0,6}$/.test(value)) {
        throw new Error(`--${name} takes a whole number from 1 to 9999999, not "${value}".`);
      }
      flags[name] = isNumber ? Number(value) : value;
    }
  } catch (error) {
    quit(`${error.message}\n${usage}`);
  }
  return flags;
}

/** Runs `act(0)` to `act(count - 1)`, at most `width` at a time. */
export async function repeat(count, width, act) {
  let next = 0;
  const lane = async () => {
    while (next < count) await act(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

export function quantile(values, share) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

export const median = (values) => quantile(values, 0.5);

/** The figures of a program that prints them as its last line, in JSON. */
export function figuresOf({ code, stdout, stderr }) {
  if (code !== 0) throw new Error(`the run failed: ${stderr}`);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** A word such as HAP_BATCH_MS=0 among the flags goes into the environment. */
export async function hapBench(flags) {
  const words = flags.split(" ");
  const isSetting = (word) => word.startsWith("HAP_");
  const env = Object.fromEntries(words.filter(isSetting).map((word) => word.split("=")));
  const args = ["bench", "--json", ...words.filter((word) => !isSetting(word))];
  return figuresOf(await hap(args, { env, limitMs: 600_000 }));
}

/** A process's time on a CPU so far, in all its threads. */
export function cpuMicros(pid) {
  const nanos = (task) => readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8").split(" ")[0];
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanos(task) / 1000, 0);
}

export function residentMiB(pid) {
  return /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

/** The sum of `measure(pid)` over Redis and every copy of every service. */
export function overServer(stack, measure) {
  const copies = (name) => Array.from({ length: stack.replicas }, (_, i) => stack.pid(name, i + 1));
  return [stack.pid("redis"), ...SERVICES.flatMap(copies)].reduce((n, pid) => n + measure(pid), 0);
}

/** The cores that the server uses while `work` runs. */
export async function coresDuring(stack, work) {
  const [cpu, wall] = [overServer(stack, cpuMicros), performance.now()];
  await work();
  return (overServer(stack, cpuMicros) - cpu) / 1000 / (performance.now() - wall);
}

/** The cell that says whether a target is met. A miss also fails the program. */
export function verdict(isMet) {
  if (!isMet) process.exitCode = 1;
  return isMet ? "met" : "MISSED";
}

/** Prints a Markdown table whose first row is its head. */
export function printTable([head, ...rows]) {
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}
