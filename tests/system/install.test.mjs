// `cmake --install`, from the release build, used outside the checkout.
import assert from "node:assert/strict";
import { readdirSync, readlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  ROOT,
  SERVICES,
  run,
  scratch,
  servedScripts,
  startStack,
  until,
} from "./harness/index.mjs";

const BUILD = join(ROOT, "build");

async function succeed(command, ...args) {
  const { code, stdout, stderr } = await run(command, args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

async function playFrom(prefix, t) {
  assert.deepEqual(
    readdirSync(join(prefix, "share/hap-hall/catalogue/en")),
    readdirSync(join(ROOT, "catalogue/en")),
  );
  const stack = await startStack({ bin: join(prefix, "bin") });
  t.after(() => stack.stop());
  const page = await fetch(stack.url);
  assert.equal(page.status, 200);
  assert.match(await page.text(), /app\.js/);
  assert.match(await servedScripts(stack.url), /Hap Hunt/);
  const match = await stack.create();
  assert.equal((await match.skipTo("finished")).standings.length, 2);
}

test("an installed copy serves the web client and runs a match", async (t) => {
  const prefix = scratch();
  await succeed("cmake", "--install", BUILD, "--prefix", prefix);
  await playFrom(prefix, t);
});

test("an upgrade in place moves each copy to the new programs while play goes on", async (t) => {
  const prefix = scratch();
  await succeed("cmake", "--install", BUILD, "--prefix", prefix);
  const stack = await startStack({ bin: join(prefix, "bin"), replicas: 2 });
  t.after(() => stack.stop());
  const match = await stack.create();
  await match.skipTo("round", 1);
  const copies = [...SERVICES].reverse().flatMap((name) => [1, 2].map((copy) => [name, copy]));
  const isOld = (copy) => readlinkSync(`/proc/${stack.pid(...copy)}/exe`).endsWith("(deleted)");

  // CMake skips a file that looks up to date.
  for (const name of SERVICES) utimesSync(join(prefix, "bin", `hap-${name}`), 0, 0);
  await succeed("cmake", "--install", BUILD, "--prefix", prefix);
  for (const [index, copy] of copies.entries()) {
    assert.ok(isOld(copy));
    await Promise.all([stack.kill(...copy, "SIGTERM"), match.orderAll()]);
    await until("the new program", () => !isOld(copy));
    await match.reach("round", index + 2);
  }
});
