// A process that a test starts, kills and freezes. Nothing restarts it but the test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { environment } from "../../system/harness/index.mjs";

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export class Program {
  /** Everything that it has printed, over all its lives. */
  output = "";
  /** The signals that ended it though the test had not asked it to end, as in a crash. */
  strayEndings = [];
  #child;
  #closed;
  #isAskedToEnd;

  constructor(name, command, args, env = {}) {
    Object.assign(this, { name, command, args, env });
  }

  get pid() {
    return this.#child.pid;
  }

  get isRunning() {
    return running.has(this.#child);
  }

  start() {
    const child = spawn(this.command, this.args.map(String), {
      env: environment(this.env),
      stdio: ["ignore", "pipe", "pipe"],
    });
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding("utf8").on("data", (text) => (this.output += text));
    }
    running.add(child);
    this.#child = child;
    this.#isAskedToEnd = false;
    child.on("exit", (_, signal) => {
      if (signal && !this.#isAskedToEnd) this.strayEndings.push(signal);
    });
    this.#closed = once(child, "close").finally(() => running.delete(child));
    return this;
  }

  freeze() {
    this.#child.kill("SIGSTOP");
  }

  thaw() {
    this.#child.kill("SIGCONT");
  }

  /** Waits until it has ended, and returns its exit code. */
  async kill(signal = "SIGKILL") {
    this.#isAskedToEnd = true;
    // LeakSanitizer stops a process that is ending, and waits for ever if a late thaw undoes that.
    if (signal !== "SIGKILL") this.thaw();
    this.#child.kill(signal);
    const [code] = await this.#closed;
    return code;
  }
}
