// The checks on proto/ can fail. That they pass is for `npm run proto:check`.
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch } from "./harness/index.mjs";

const CHANGES = [
  [
    "a renumbered field",
    "uint32 wins = 7;",
    "uint32 wins = 70;",
    /field "7" with name "wins".* was deleted/,
  ],
  [
    "a badly named field",
    "uint32 wins = 7;",
    "uint32 wins = 7; uint32 Bad = 70;",
    /lower_snake_case/,
  ],
  [
    "a field with no comment",
    "uint32 wins = 7;",
    "uint32 wins = 7; uint32 more = 70;",
    /more has no comment/,
  ],
  ["a reworded comment", "// Rated matches played.", "// Played.", /docs\/api.md is out of date/],
];

for (const [name, from, to, complaint] of CHANGES) {
  test(`${name} is caught`, async () => {
    const cwd = scratch();
    for (const path of ["proto", "docs/api.md", "package.json"]) {
      cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
    }
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    const file = join(cwd, "proto/hap/v1/rating.proto");
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    const { code, stdout, stderr } = await run("npm", ["run", "--silent", "proto:check"], { cwd });
    assert.notEqual(code, 0);
    assert.match(stdout + stderr, complaint);
  });
}
