// The checks on proto/ can fail. That they pass is for `npm run proto:check`.
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, ROOT, run, scratch } from "./harness/index.mjs";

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

const OMISSIONS = [
  ["visibility", "visibility: VISIBILITY_UNLESS_ADDRESSED", /SendChat .*state its visibility/],
  ["content", " [(holds) = HOLDS_CHAT]", /SendChatRequest.text is stored/],
];

for (const [name, option, complaint] of OMISSIONS) {
  test(`a command that does not state its ${name} fails the build`, async () => {
    const cwd = scratch();
    cpSync(join(ROOT, "proto"), cwd, { recursive: true });
    const file = join(cwd, "hap/v1/table.proto");
    writeFileSync(file, readFileSync(file, "utf8").replace(option, ""));
    await run(join(ROOT, "node_modules/.bin/buf"), ["build", "-o", "set.binpb"], { cwd });
    const generator = join(BIN, "../proto/method_table");
    const { code, stderr } = await run(generator, ["set.binpb", "table.c"], { cwd });
    assert.equal(code, 1);
    assert.match(stderr, complaint);
  });
}
