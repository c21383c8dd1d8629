// A sanitizer's report fails a chaos test. This needs the programs of build-asan/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { BIN, run } from "../../system/harness/index.mjs";

const SUBJECT = fileURLToPath(new URL("subject.mjs", import.meta.url));

const runWith = (fault) =>
  run(process.execPath, [SUBJECT, fault], {
    env: { HAP_BIN_DIR: BIN, NODE_TEST_CONTEXT: undefined },
  });

test("a chaos test passes if a copy is merely killed and started again", async () => {
  const { code, stdout } = await runWith("kill");
  assert.equal(code, 0, stdout);
});

for (const [fault, report] of [
  ["segfault", /ERROR: AddressSanitizer: SEGV/],
  ["leak", /ERROR: LeakSanitizer: detected memory leaks/],
  ["overflow", /runtime error: signed integer overflow/],
]) {
  test(`it fails if the copy reported a fault before it was started again: ${fault}`, async () => {
    const { code, stdout } = await runWith(fault);
    assert.match(stdout, /the copy is back/);
    assert.match(stdout, report);
    assert.equal(code, 1);
  });
}
