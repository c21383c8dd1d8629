// The chaos test that reports.test.mjs runs: node subject.mjs FAULT
// A copy suffers the fault and is started again, so that only its output can give it away.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { run, scratch, until } from "../../system/harness/index.mjs";
import { deploy } from "../rig/deployment.mjs";

const FAULTS = {
  kill: (copy) => copy.kill(),
  segfault: (copy) => copy.kill("SIGSEGV"),

  // Memory that only a global variable points to then counts as leaked.
  async leak(copy) {
    copy.env.LSAN_OPTIONS = "use_globals=0";
    await copy.restart();
    await copy.kill("SIGTERM");
    delete copy.env.LSAN_OPTIONS;
  },

  // No service is known to have undefined behaviour, so a program that has stands in for one.
  async overflow(copy) {
    const { command } = copy;
    await copy.kill();
    copy.command = join(scratch(), "overflow");
    const flags = ["-fsanitize=undefined", "-x", "c", "-", "-o", copy.command];
    const input = "int main(int argc, char **argv) { return __INT_MAX__ + argc; }";
    const { code, stderr } = await run("cc", flags, { input });
    assert.equal(code, 0, stderr);
    copy.start();
    await until("the program to end", () => !copy.isRunning);
    copy.command = command;
  },
};

test("a copy suffers a fault", async (t) => {
  const [copy] = (await deploy(t, { copies: 1 })).of("resolver");
  await FAULTS[process.argv[2]](copy);
  await copy.start().ready();
  console.log("the copy is back");
});
