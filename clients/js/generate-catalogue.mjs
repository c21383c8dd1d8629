// Writes the English catalogue, which the server is compiled from too, as a module of the SDK.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../../catalogue/en/", import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
const parts = files.sort().map((name) => JSON.parse(readFileSync(new URL(name, folder), "utf8")));

writeFileSync(
  new URL("src/gen/catalogue.ts", import.meta.url),
  `// Generated from catalogue/en.
import type { Catalogue } from "../render.js";

/** Every sentence of the server, by its key. */
export const englishCatalogue: Catalogue = ${JSON.stringify(Object.assign({}, ...parts), null, 2)};
`,
);
