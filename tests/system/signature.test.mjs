// An export's signature, checked with Node's own Ed25519 and no code of ours but the generated types.
import { ExportResponseSchema, MatchRecordSchema } from "@hap-hall/client";
import assert from "node:assert/strict";
import { createPublicKey, verify } from "node:crypto";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fromBinary, fromJson } from "@bufbuild/protobuf";
import { readCorpus } from "../chaos/frozen/corpus.mjs";
import { replay } from "../chaos/frozen/calls.mjs";
import { Schema } from "../chaos/frozen/schema.mjs";
import { ROOT, run, scratch, startStack } from "./harness/index.mjs";

const firstRelease = new Schema(readCorpus(join(ROOT, "tests/chaos/frozen/format-1")).schema);
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

async function play(game) {
  const match = await stack.create({ game, seats: ["결", { bot: "greedy" }] });
  const start = await match.view("결");
  await match.skipTo("finished");
  return { start, exported: await match.read("결", "MatchService/Export") };
}

for (const game of ["hap-hunt", "gyul-hap"]) {
  test(`the signed bytes of a ${game} export verify, and are its record`, async () => {
    const { start, exported } = await play(game);
    const { record, signedRecord, signature, serverKey } = fromJson(ExportResponseSchema, exported);
    assert.equal(serverKey, start.settings.serverKey);
    const x = Buffer.from(serverKey, "hex").toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    assert.ok(verify(null, signedRecord, key, Buffer.from(signature, "hex")));
    assert.equal(record.standings.length, 2);
    assert.deepEqual(fromBinary(MatchRecordSchema, signedRecord), record);
  });

  test(`a ${game} export verifies as a client of the first release saves it`, async () => {
    const { exported } = await play(game);
    const saved = firstRelease.project("ExportResponse", exported);
    assert.deepEqual([saved.record.format, saved.record.entries[0].decided], [2, undefined]);
    const sound = await replay(saved);
    assert.equal(sound.code, 0, sound.stderr);

    saved.record.entries[0].created.request.title = "changed";
    const changed = await replay(saved);
    assert.equal(changed.code, 1);
    assert.match(changed.stderr, /export the match again.*signature does not match/);
  });
}

test("the example in docs/audit.md accepts an export, and refuses one that was changed", async () => {
  const [, script] = readFileSync(join(ROOT, "docs/audit.md"), "utf8").match(
    /^```js\n([^]*?)^```/m,
  );
  const { start, exported } = await play("gyul-hap");
  const cwd = scratch();
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "start.json"), JSON.stringify(start));
  const check = (changes) => {
    writeFileSync(join(cwd, "match.json"), JSON.stringify({ ...exported, ...changes }));
    return run(process.execPath, ["--input-type=module", "-e", script], { cwd });
  };
  const sound = await check({});
  assert.equal(sound.code, 0, sound.stderr);

  const bytes = Buffer.from(exported.signedRecord, "base64");
  bytes[bytes.length - 1] ^= 1;
  assert.match(
    (await check({ signedRecord: bytes.toString("base64") })).stderr,
    /\]: bad signature/,
  );
  assert.match(
    (await check({ record: { ...exported.record, standings: [] } })).stderr,
    /\]: record was changed/,
  );
});
