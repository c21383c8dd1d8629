// Running `hap` against a stack, as its users do.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BIN, environment, hap, until } from "./harness/index.mjs";

/** Runs `hap`, which must succeed, and gives what it printed. */
export async function ok(args, options) {
  const { code, stdout, stderr } = await hap(args, options);
  assert.equal(code, 0, `hap ${args.join(" ")}: ${stderr}`);
  return stdout;
}

/** Runs `hap`, which must exit with `expected` and say `reason`. */
export async function fails(expected, reason, args, options) {
  const { code, stdout, stderr } = await hap(args, options);
  assert.equal(code, expected, `hap ${args.join(" ")}: ${stdout}${stderr}`);
  assert.match(stderr, reason);
}

/** Somebody who has put a link or a token in HAP_TOKEN. */
export function person(token, env = {}) {
  const options = { env: { HAP_TOKEN: token, ...env } };
  const does = (...args) => ok(args, options);
  return Object.assign(does, {
    token,
    options,
    fails: (code, reason, ...args) => fails(code, reason, args, options),
    view: async () => JSON.parse(await does("view", "--json")),
  });
}

/** A program that keeps running: `type` writes a line, and `sees` waits for new output. */
export function converse(args, env, command = join(BIN, "hap")) {
  const child = spawn(command, args, { env: environment(env), timeout: 120_000 });
  let seen = 0;
  const session = {
    output: "",
    ended: once(child, "close").then(([code]) => code),
    type: (line) => child.stdin.write(`${line}\n`),
    press: (keys) => child.stdin.write(keys),
    end: () => child.stdin.end(),
    async sees(pattern) {
      const found = await until(pattern, () => {
        assert.match(session.output.slice(seen), pattern);
        return pattern.exec(session.output.slice(seen));
      });
      seen += found.index + found[0].length;
      return found;
    },
  };
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.setEncoding("utf8").on("data", (text) => (session.output += text));
  }
  child.stdin.on("error", () => {});
  return session;
}
