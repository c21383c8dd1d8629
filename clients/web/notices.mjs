// The text of notices.txt: what the licences of the bundled packages ask to be passed on.
import { readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";

const RULE = `\n\n${"=".repeat(80)}\n\n`;
/** Apache-2.0 asks that a copy of it go with the code, and the packages under it ship none. */
const APACHE_TEXT = new URL("third-party/Apache-2.0.txt", import.meta.url);

/**
 * Words that a package's notices must hold for each licence that it declares. A licence that is not
 * here fails the build, so that somebody reads what it asks for.
 */
const PROOFS = {
  MIT: /Permission is hereby granted/,
  "BSD-3-Clause": /Redistribution and use in source and binary forms/,
  "Apache-2.0": /Apache License/,
};

const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/** The files that gave bytes to the bundle, by the folder of their package. */
function bundledFiles(metafile, root) {
  const packages = new Map();
  for (const { inputs } of Object.values(metafile.outputs)) {
    for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
      const [folder] = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path) ?? [];
      if (!folder || bytesInOutput === 0) continue;
      const key = resolve(root, folder);
      packages.set(key, [...(packages.get(key) ?? []), resolve(root, path)]);
    }
  }
  return packages;
}

/** The comment that opens a source file, if it is a copyright notice. Minifying drops these. */
function headerOf(path) {
  const [comment = ""] = /^(\/\/.*\n)+|^\/\*[^]*?\*\//.exec(read(path)) ?? [];
  return /copyright/i.test(comment) ? comment.replace(/^\/\/ ?/gm, "") : "";
}

function describe(folder, files) {
  const { name, version, license } = JSON.parse(read(join(folder, "package.json")));
  const shipped = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => read(join(folder, file)));
  const texts = [...shipped, ...files.sort().map(headerOf)].map((text) => text.trim());
  const notices = [...new Set(texts.filter(Boolean))].join("\n\n- - -\n\n");
  const licences = (license || "no licence").split(/[()]| AND /).filter(Boolean);
  for (const licence of licences) {
    if (!PROOFS[licence]) {
      throw new Error(`${name} is bundled under "${licence}", which notices.mjs does not know`);
    }
    if (!PROOFS[licence].test(notices) || !/copyright/i.test(notices)) {
      throw new Error(`${name} is bundled, but no notice for ${licence} was found in it`);
    }
  }
  return { licences, text: `${name} ${version}\nLicence: ${licences.join(" and ")}\n\n${notices}` };
}

/**
 * Throws if a bundled package has no notice.
 * @param metafile What esbuild says went into the bundle, with paths relative to `root`.
 */
export function noticesOf(metafile, root) {
  const packages = [...bundledFiles(metafile, root)].sort().map((entry) => describe(...entry));
  const sections = [
    "Hap Hall's web client includes the packages below. Each licence covers its package alone.",
    ...packages.map(({ text }) => text),
  ];
  if (packages.some(({ licences }) => licences.includes("Apache-2.0"))) {
    sections.push(`The text of Apache-2.0, for the packages that name it:\n${read(APACHE_TEXT)}`);
  }
  return `${sections.join(RULE).trimEnd()}\n`;
}
