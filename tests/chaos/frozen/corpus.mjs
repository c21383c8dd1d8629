// The files of a corpus, each compressed with Brotli. A corpus is:
//
//   dump      Redis's snapshot
//   schema    the descriptor set of the release's proto/ folder
//   expected  what the release answered about that snapshot:
//     frozenMs     when the snapshot was made
//     webhookPort  the port on loopback that its webhooks go to
//     platform     `callers` by label, their `reads`, and `ratedLater` (see ratings.mjs)
//     matches      each with its `name`, `matchId`, `callers`, `reads` and `resends`; if it was
//                  over, its `exported` record and its `printed` replay; if not, perhaps the
//                  `ending` that it comes to; and perhaps its `webhooks`
//
// A read or a resend is `{ who, method, body, answer }`, where `who` is a caller's label.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

const FILES = { dump: "dump.rdb.br", schema: "schema.binpb.br", expected: "expected.json.br" };

export function readCorpus(folder) {
  const read = (part) => brotliDecompressSync(readFileSync(join(folder, FILES[part])));
  return { dump: read("dump"), schema: read("schema"), expected: JSON.parse(read("expected")) };
}

export function writeCorpus(folder, { dump, schema, expected }) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  const write = (part, bytes) =>
    writeFileSync(join(folder, FILES[part]), brotliCompressSync(bytes, { params }));
  mkdirSync(folder, { recursive: true });
  write("dump", dump);
  write("schema", schema);
  write("expected", JSON.stringify(expected));
}
