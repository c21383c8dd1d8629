// Reads the client's words. Each file in `locales/` may go on in a game's own `locales/` folder.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const games = join(here, "src", "games");

/** The contents of each file of a name such as `page.ko`, the shared one first. */
export function readLocaleParts(name) {
  const folders = readdirSync(games).map((game) => join(games, game));
  return [here, ...folders.sort()]
    .map((folder) => join(folder, "locales", `${name}.json`))
    .filter(existsSync)
    .map((path) => JSON.parse(readFileSync(path, "utf8")));
}

export function readLocale(name) {
  return Object.assign({}, ...readLocaleParts(name));
}
