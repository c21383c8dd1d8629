// The shape of the C source, as docs/architecture.md describes it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./harness/index.mjs";

// A folder may include those before it, and none after.
const LAYERS = "base json auth match games record runtime http rpc store service worker".split(" ");
const GAMELESS = ["base", "match", "rpc", "store", "service", "worker"];

const files = ["common", "services", "clients/cli"]
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  )
  .filter((path) => /\.[ch]$/.test(path))
  .map((path) => {
    const text = readFileSync(join(ROOT, path), "utf8");
    const includes = text.matchAll(/^#include "((?:common|services|clients)\/.*)"/gm);
    return { path, text, includes: [...includes].map((found) => found[1]) };
  });

const layerOf = (path) =>
  path.startsWith("common/") ? LAYERS.indexOf(path.split("/")[1]) : LAYERS.length;

/** The first circle among modules, a module being a header with its source file; or undefined. */
function findCircle(among) {
  const uses = new Map();
  for (const { path, includes } of among) {
    const module = path.slice(0, -2);
    const others = includes.map((other) => other.slice(0, -2)).filter((other) => other !== module);
    uses.set(module, [...(uses.get(module) ?? []), ...others]);
  }
  const clear = new Set();
  function visit(module, trail) {
    if (trail.includes(module)) return [...trail.slice(trail.indexOf(module)), module];
    if (clear.has(module)) return undefined;
    for (const other of uses.get(module) ?? []) {
      const circle = visit(other, [...trail, module]);
      if (circle) return circle;
    }
    clear.add(module);
  }
  return [...uses.keys()].map((module) => visit(module, [])).find(Boolean);
}

test("a folder includes only the layers below it", () => {
  assert.ok(files.length > 300);
  for (const { path, includes } of files) {
    assert.ok(layerOf(path) >= 0, `${path} is in no known layer`);
    for (const other of includes) {
      assert.ok(layerOf(other) <= layerOf(path), `${path} includes ${other}`);
    }
  }
});

test("the shared folders name no game, and a game names no other", () => {
  for (const { path, text } of files) {
    if (GAMELESS.some((folder) => path.startsWith(`common/${folder}/`))) {
      assert.equal(text.match(/.*(hunt|gyul|duel).*/i)?.[0], undefined, path);
    }
    const game = path.match(/games\/(hunt|gyul|duel)\//)?.[1];
    // The duel is played on the boards of Gyul! Hap!, which knows nothing of it.
    const others = {
      hunt: /games\/(gyul|duel)\//,
      gyul: /games\/(hunt|duel)\//,
      duel: /games\/hunt\//,
    };
    if (game) assert.doesNotMatch(text, others[game], path);
  }
});

test("the modules of matches, games and records include each other in no circle", () => {
  // The rules engines are left out: there the hooks of powers call the code that calls them.
  const among = files.filter(
    ({ path }) =>
      /^common\/(match|record|games)\//.test(path) && !/\/(haps|rules|powers)\//.test(path),
  );
  assert.equal(findCircle(among)?.join(" > "), undefined);
  const back = { path: "common/match/events.c", includes: ["common/match/phase.h"] };
  assert.ok(findCircle([...among, back]));
});
