// The release build, which is in build/ whichever build the other tests drive.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, run } from "./harness/index.mjs";

const PROGRAMS = ["hap", "hap-gateway", "hap-lobby", "hap-timer", "hap-resolver", "hap-scoring"];

const MARKS = {
  "position independence": /FLAGS_1.*\bPIE\b/,
  "read-only relocations": /GNU_RELRO/,
  "binding at the start": /BIND_NOW/,
  "a stack that cannot be executed": /GNU_STACK.* RW +0x/,
  "stack canaries": /__stack_chk_fail/,
  "fortified C library calls": /__\w*printf_chk/,
  assertions: /__assert_fail/,
};

for (const program of PROGRAMS) {
  test(`${program} is hardened`, async () => {
    const args = [
      "--wide",
      "--segments",
      "--dynamic",
      "--dyn-syms",
      join(ROOT, "build/bin", program),
    ];
    const { code, stdout, stderr } = await run("readelf", args, { env: { LC_ALL: "C" } });
    assert.equal(code, 0, stderr);
    assert.deepEqual(
      Object.keys(MARKS).filter((name) => !MARKS[name].test(stdout)),
      [],
    );
    assert.doesNotMatch(stdout, /TEXTREL|RPATH|RUNPATH|LOAD.* RWE /);
  });
}
