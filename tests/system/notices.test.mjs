// The notices that the licences of the web client's bundled packages ask for.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { noticesOf } from "../../clients/web/notices.mjs";
import { ROOT, run, scratch, startStack } from "./harness/index.mjs";

const manifestOf = (name) =>
  JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8"));

/** All that a package needs when it runs. The build finds its list another way, from the bundle. */
const dependenciesOf = (name) =>
  Object.keys(manifestOf(name).dependencies ?? {}).flatMap((one) => [one, ...dependenciesOf(one)]);

test("the gateway serves the notice of every bundled package", async (t) => {
  const folder = scratch();
  const build = await run(process.execPath, [join(ROOT, "clients/web/build.mjs"), folder]);
  assert.equal(build.code, 0, build.stderr);
  const stack = await startStack({ env: { HAP_WEB_DIR: folder } });
  t.after(() => stack.stop());
  const response = await fetch(`${stack.url}/notices.txt`);
  assert.equal(response.headers.get("content-type"), "text/plain; charset=utf-8");
  const text = await response.text();

  const expected = dependenciesOf("@hap-hall/web")
    .filter((name) => !name.startsWith("@hap-hall/"))
    .map((name) => `${name} ${manifestOf(name).version}`);
  assert.deepEqual(new Set(text.match(/^.+(?=\nLicence: )/gm)), new Set(expected));
  for (const notice of [
    readFileSync(join(ROOT, "node_modules/preact/LICENSE"), "utf8").trim(),
    "Buf Technologies, Inc.",
    "The Connect Authors",
    "Copyright 2008 Google Inc.",
    "Neither the name of Google Inc.",
    "END OF TERMS AND CONDITIONS",
  ]) {
    assert.ok(text.includes(notice), notice);
  }
});

test("a bundled package with no notice, or an unknown licence, fails the build", () => {
  const root = scratch();
  const path = "node_modules/@some/thing/index.js";
  const metafile = { outputs: { "app.js": { inputs: { [path]: { bytesInOutput: 1 } } } } };
  mkdirSync(join(root, path, ".."), { recursive: true });
  const bundle = (license, source) => {
    const manifest = { name: "@some/thing", version: "1.0.0", license };
    writeFileSync(join(root, path, "../package.json"), JSON.stringify(manifest));
    writeFileSync(join(root, path), source);
    return noticesOf(metafile, root);
  };
  const header = "// Copyright Ann\n// Permission is hereby granted\n";
  assert.match(bundle("MIT", header), /^Copyright Ann$/m);
  assert.throws(() => bundle("MIT", ""), /@some\/thing .* no notice for MIT/);
  assert.throws(() => bundle("(MIT AND BSD-3-Clause)", header), /no notice for BSD-3-Clause/);
  for (const license of ["GPL-3.0", "", undefined]) {
    assert.throws(() => bundle(license, header), /does not know/);
  }
});
