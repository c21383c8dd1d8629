// Where the built programs are, and the scratch folders that they run with.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BIN = resolve(ROOT, process.env.HAP_BIN_DIR ?? "build/bin");
export const LONG = process.env.HAP_LONG === "1";
export const SERVICES = ["gateway", "lobby", "timer", "resolver", "scoring"];

/** This process's environment without any Hap Hall setting, plus `extra`. */
export function environment(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("HAP_"));
  return { ...Object.fromEntries(inherited), ...extra };
}

let scratchRoot;

/** A new empty folder, removed when the test process ends. */
export function scratch() {
  if (!scratchRoot) {
    scratchRoot = mkdtempSync(join(tmpdir(), "hap-"));
    process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 5 }));
  }
  return mkdtempSync(join(scratchRoot, "t"));
}

/** Runs a program to its end: `{ code, stdout, stderr }`. */
export async function run(command, args, { input = "", env, cwd, limitMs = 120_000 } = {}) {
  const child = spawn(command, args, { cwd, env: environment(env), timeout: limitMs });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  child.stdin.on("error", () => {}).end(input);
  const [code] = await once(child, "close");
  return { code, ...output };
}

/** Runs `hap` to its end. */
export const hap = (args, options) => run(join(BIN, "hap"), args, options);
