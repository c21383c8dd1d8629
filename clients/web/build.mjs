// Bundles the web client into the folder given (dist if none), with a .gz beside each file.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { noticesOf } from "./notices.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const out = resolve(process.argv[2] ?? join(here, "dist"));

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: { app: "src/main.tsx" },
  outdir: out,
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  // The SDK is taken from its sources, so it needs no build of its own first.
  conditions: ["hap-source"],
});

const locale = (name) => JSON.parse(readFileSync(join(here, "locales", `${name}.json`), "utf8"));

const files = [
  // English is in the script. Only a reader of another language fetches that language's file.
  ["ko.json", JSON.stringify({ page: locale("page.ko"), server: locale("server.ko") })],
  ...outputFiles.map(({ path, contents }) => [basename(path), contents]),
  ["notices.txt", noticesOf(metafile, here)],
  ...readdirSync(join(here, "public")).map((name) => [
    name,
    readFileSync(join(here, "public", name)),
  ]),
];
mkdirSync(out, { recursive: true });
for (const [name, contents] of files) {
  writeFileSync(join(out, name), contents);
  writeFileSync(join(out, `${name}.gz`), gzipSync(contents, { level: 9 }));
}
