// Runs the commands of a page of the manual as they are written.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { freePort } from "./ports.mjs";
import { BIN, LONG, ROOT, environment, run, scratch } from "./programs.mjs";
import { until } from "./wait.mjs";

const BLOCK = /(?:<!-- test: (serves|skip)\b.*-->\n+)?^```sh\n([^]*?)^```$/gm;
const MADE = /^(\.git|build[^/]*|data|clients\/js\/src\/gen)$|(^|\/)(node_modules|dist)$/;
const LIMIT_MS = LONG ? 900_000 : 120_000;

/** A copy of the project's files. Unless the run is long, `deploy/run` skips the build. */
function freshCheckout() {
  const checkout = join(scratch(), "hap-hall");
  cpSync(ROOT, checkout, { recursive: true, filter: (path) => !MADE.test(relative(ROOT, path)) });
  if (!LONG) {
    const script = `#!/bin/sh\nmkdir -p build\nln -sfn '${BIN}' build/bin\nexec build/bin/hap up "$@"\n`;
    writeFileSync(join(checkout, "deploy/run"), script);
  }
  return checkout;
}

/** Starts a block that goes on running, and waits until it prints its address and answers. */
async function serve(t, script, ports, options) {
  const child = spawn("bash", ["-c", script], { ...options, detached: true });
  const closed = once(child, "close");
  t.after(async () => {
    if (child.exitCode === null) process.kill(-child.pid, "SIGINT");
    await closed;
  });
  let output = "";
  for (const pipe of [child.stdout, child.stderr]) pipe.on("data", (text) => (output += text));
  const address = new RegExp(`http://[\\w.]+:(${ports.join("|")})\\b`);
  const answers = async () => (await fetch(output.match(address)[0])).text();
  await until(
    `a server from:\n${script}`,
    () => child.exitCode !== null || answers().then(() => true),
    { limitMs: LIMIT_MS },
  );
  assert.equal(child.exitCode, null, `${script}\n${output}`);
  return output;
}

/**
 * Runs each `sh` block of `page` in turn, in a fresh checkout, as one shell session that stops at the
 * first failure. `<!-- test: serves -->` before a block leaves it running until the test `t` ends,
 * as in a terminal of its own; `<!-- test: skip, because ... -->` leaves it out.
 *
 * Each key of `replace` is replaced by its value. Then each of `ports` is replaced by a free one, and
 * the first is also the default of `hap up`. Returns `outputs`, one for each block that ran, and the
 * `ports` used, by the number written.
 */
export async function followManual(t, page, { ports = [8080], env = {}, replace = {} } = {}) {
  const used = {};
  for (const port of ports) used[port] = await freePort();
  const written = new RegExp(`\\b(${ports.join("|")})\\b`, "g");
  const text = Object.entries(replace)
    .reduce((text, [from, to]) => text.replaceAll(from, to), readFileSync(join(ROOT, page), "utf8"))
    .replace(written, (port) => used[port]);

  const session = join(scratch(), "session");
  writeFileSync(session, "");
  const resume = `set -aeo pipefail\nsource '${session}'`;
  const save = `{ export -p; declare -f; printf 'cd %q\\n' "$PWD"; } > '${session}'`;
  const options = {
    cwd: freshCheckout(),
    env: { HAP_PORT: `${used[ports[0]]}`, npm_config_prefer_offline: "true", ...env },
  };

  const outputs = [];
  for (const [, mark, commands] of text.matchAll(BLOCK)) {
    if (mark === "serves") {
      const script = `${resume}\n${commands}`;
      outputs.push(
        await serve(t, script, Object.values(used), { ...options, env: environment(options.env) }),
      );
    } else if (mark !== "skip") {
      const script = `${resume}\n${commands}\n${save}`;
      const { code, stdout, stderr } = await run("bash", ["-c", script], {
        ...options,
        limitMs: LIMIT_MS,
      });
      assert.equal(code, 0, `${page}:\n${commands}\n${stdout}${stderr}`);
      outputs.push(stdout);
    }
  }
  assert.ok(outputs.length > 0, `${page} has no commands`);
  return { outputs, ports: used };
}
