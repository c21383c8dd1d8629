// Bundles the web client into the folder given (dist if none), with a .gz beside each file.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { readLocale } from "./locales.mjs";
import { noticesOf } from "./notices.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const out = resolve(process.argv[2] ?? join(here, "dist"));

/**
 * Leaves out of the SDK's English the sentences that the page rewords, and those that never reach
 * a browser. A test holds the Korean to exactly the keys that do reach one. The page's
 * rewordings include those in the games' folders.
 */
const shownCatalogue = {
  name: "shown-catalogue",
  setup(bundler) {
    bundler.onLoad({ filter: /gen[\\/]catalogue\.ts$/ }, ({ path }) => {
      const all = JSON.parse(/= (\{.*\});/s.exec(readFileSync(path, "utf8"))[1]);
      const [shown, reworded] = [readLocale("server.ko"), readLocale("server.en")];
      const kept = Object.entries(all).filter(([key]) => key in shown && !(key in reworded));
      const catalogue = JSON.stringify(Object.fromEntries(kept));
      return { contents: `export const englishCatalogue = ${catalogue};` };
    });
    bundler.onLoad({ filter: /server\.en\.json$/ }, () => ({
      contents: JSON.stringify(readLocale("server.en")),
      loader: "json",
    }));
  },
};

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: { app: "src/main.tsx" },
  outdir: out,
  write: false,
  metafile: true,
  bundle: true,
  // The Host tab and each game's screens are chunks of their own, which are fetched on demand.
  splitting: true,
  chunkNames: "chunk-[hash]",
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  // The SDK is taken from its sources, so it needs no build of its own first.
  conditions: ["hap-source"],
  plugins: [shownCatalogue],
});

/** The page names the chunks that the script imports at once, so that they arrive with it. */
function withPreloads(html) {
  const { imports } = Object.entries(metafile.outputs).find(([path]) => /app\.js$/.test(path))[1];
  const links = imports
    .filter(({ kind }) => kind === "import-statement")
    .map(({ path }) => `  <link rel="modulepreload" href="${basename(path)}" />\n  `);
  return String(html).replace("</head>", `${links.join("")}</head>`);
}

const files = [
  // English is in the script. Only a reader of another language fetches that language's file.
  ["ko.json", JSON.stringify({ page: readLocale("page.ko"), server: readLocale("server.ko") })],
  // app.css has every style, so the chunks' own style sheets are not needed.
  ...outputFiles
    .map(({ path, contents }) => [basename(path), contents])
    .filter(([name]) => !/^chunk-.*\.css$/.test(name)),
  ["notices.txt", noticesOf(metafile, here)],
  ...readdirSync(join(here, "public")).map((name) => {
    const contents = readFileSync(join(here, "public", name));
    return [name, name === "index.html" ? withPreloads(contents) : contents];
  }),
];
mkdirSync(out, { recursive: true });
for (const name of readdirSync(out)) if (name.startsWith("chunk-")) rmSync(join(out, name));
for (const [name, contents] of files) {
  writeFileSync(join(out, name), contents);
  writeFileSync(join(out, `${name}.gz`), gzipSync(contents, { level: 9 }));
}
