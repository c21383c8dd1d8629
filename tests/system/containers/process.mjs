// Long commands whose input and output may be binary.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { ROOT, environment } from "../harness/index.mjs";

/** Starts a command in the project's root. */
export function start([program, ...args], { input, env } = {}) {
  const child = spawn(program, args, { cwd: ROOT, env: environment(env) });
  const output = { stdout: [], stderr: [] };
  for (const [name, chunks] of Object.entries(output)) {
    child[name].on("data", (chunk) => chunks.push(chunk));
  }
  child.stdin.on("error", () => {}).end(input);
  return { child, output, closed: once(child, "close") };
}

/** Its standard output, as a Buffer. Throws the end of what it printed, if it failed. */
export async function finish({ child, output, closed }) {
  const [code] = await closed;
  if (code === 0) return Buffer.concat(output.stdout);
  const printed = Buffer.concat([...output.stdout, ...output.stderr]).toString();
  throw new Error(`${child.spawnargs.join(" ")} ended with ${code}:\n${printed.slice(-3000)}`);
}
